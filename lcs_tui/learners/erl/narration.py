"""ERL's events in words."""

import numpy as np

from lcs_tui.core import events as kinds
from lcs_tui.core.events import Event, Events
from lcs_tui.core.narrator import Moment
from lcs_tui.core.population import living
from lcs_tui.core.records import Array
from lcs_tui.core.views import SERIES_ROLES, Notice, count
from lcs_tui.learners.common.habitat import PERISHED
from lcs_tui.learners.common.news import HabitatNarrator, News
from lcs_tui.learners.erl.cycle import BARE, ENERGY, FELT, GENES, INSTINCTS, STEPPED, VALUES, ErlState, poisons


def leanings(state: ErlState, part: int) -> Array:
    """For each living creature and gene: 1 for, -1 against, or 0."""
    genomes = state.population.genomes[living(state.population)]
    cares, signs = ((genomes[:, [word]] >> np.arange(GENES)) & 1 for word in (part, part + 1))
    return np.asarray(cares * (2 * signs - 1))


class ErlNarrator(HabitatNarrator):
    def _meal(self, stepped: Event, judged: Event | None) -> str:
        told = f"eats {self.vocabulary.actions[stepped.action or 0]} for {stepped['change']:+z.0f}"
        if judged:
            told += f", feels {judged['reward']:+z.1f}: habit {judged['before']:+z.2f} → {judged['after']:+z.2f}"
        return told

    def news(self, events: Events) -> list[News]:
        verdicts = {each.rule: each for each in events.of(FELT).all()}
        meals = sorted((each for each in events.of(STEPPED).all() if each.action), key=lambda each: each["change"])
        return super().news(events) + [
            News(each.rule, self._meal(each, verdicts.get(each.rule)), "good" if each["change"] > 0 else "warning")
            for each in meals
        ]

    def survey(self, now: Moment) -> list[Notice]:
        """What each resource does in this season, beside the mean value, instinct and habit of the living."""
        state, slots = now.state, living(now.state.population)
        if not len(slots):
            return [Notice("", "nobody is alive")]
        values, instincts = (leanings(state, part).mean(axis=0) for part in (VALUES, INSTINCTS))
        habits, harmful = state.habits[slots].mean(axis=0), self._poisons(now)
        notices = [
            Notice("on average", "       value instinct habit", role="dim"),
            Notice("energy", f"{'':6} {values[ENERGY]:+z5.1f}", role="strong"),
        ]
        for gene in range(BARE + 1, GENES):
            text = f"{'poison' if gene in harmful else 'food':6} {values[gene]:+z5.1f} {instincts[gene]:+z8.1f}"
            notices.append(
                Notice(self.vocabulary.actions[gene], f"{text} {habits[gene]:+z5.1f}", role=SERIES_ROLES[gene])
            )
        return notices

    def _poisons(self, now: Moment) -> tuple[int, int]:
        clock = now.run.clock
        return poisons(int(now.state.settings.season), int(clock.cycles) - (clock.phase == 0 and clock.steps > 0))

    def explain(self, now: Moment, phase: str, events: Events, words: bool) -> str:
        if phase == "sense":
            if now.run.clock.frozen:
                return "While it is frozen, nothing stirs."
            founders, harmful = len(events.of(kinds.DRAWN)), (self.vocabulary.actions[it] for it in self._poisons(now))
            told = f"The springs flow. In this season, {' and '.join(harmful)} are poison."
            return f"{count(founders, 'random creature')} settle the land. {told}" if founders else told
        if phase == "move":
            meals = [each["change"] for each in events.of(STEPPED).all() if each.action]
            poisoned = sum(change < 0 for change in meals)
            told = (
                f"{count(len(events.of(STEPPED)), 'step')}: {len(meals) - poisoned} to food and {poisoned} to poison."
            )
        elif phase == "learn":
            if not len(judged := events.of(FELT)):
                return "No habit changes."
            most = max(judged.all(), key=lambda each: abs(each["after"] - each["before"]))
            thing = self.vocabulary.actions[most.action] if most.action else "bare ground"
            return (
                f"{count(len(judged), 'step')} judged. By its own values, rule {most.rule} finds {thing} worth "
                f"{most['reward']:+z.1f}, so its habit goes from {most['before']:+z.2f} to {most['after']:+z.2f}."
            )
        else:
            told = f"{count(len(events.of(PERISHED)), 'death')} and {count(len(events.of(kinds.BRED)), 'birth')}."
        return told + self.headlines(events)

    def stocks(self, now: Moment) -> Array:
        return np.asarray(np.eye(GENES, dtype=np.int64)[now.state.ground] * np.sign(np.arange(GENES)))
