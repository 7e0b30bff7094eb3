"""Echo's events in words."""

from collections import Counter

import numpy as np

from lcs_tui.core import events as kinds
from lcs_tui.core.events import Event, Events
from lcs_tui.core.narrator import Moment
from lcs_tui.core.population import living
from lcs_tui.core.records import Array
from lcs_tui.core.views import SERIES_ROLES, Notice, count, sentence
from lcs_tui.learners.common.habitat import PERISHED
from lcs_tui.learners.common.narration import name_pair
from lcs_tui.learners.common.news import HabitatNarrator, News
from lcs_tui.learners.echo.notation import EchoNotation
from lcs_tui.learners.echo.state import FOUGHT, GATHERED, HUNTER, SPENT, TRADED, WELLED
from lcs_tui.learners.echo.tags import DEFENCE, OFFENCE


def _attack(fought: Event) -> str:
    why = f"{count(fought['unanswered'], 'letter')} unmatched, odds {fought['odds']:.0%}"
    return f"{'eats' if fought['won'] else 'misses'} rule {fought.other}: {why}"


class EchoNarrator(HabitatNarrator):
    notation: EchoNotation

    def _trade(self, traded: Event) -> str:
        gave, got = (self.vocabulary.actions[int(traded[side])] for side in ("gave", "got"))
        return f"swaps {gave} for {got} with rule {traded.other}"

    def news(self, events: Events) -> list[News]:
        """The rarest first."""
        attacks = events.of(FOUGHT)
        return [
            *(News(each.rule, _attack(each), "warning") for each in attacks.where(b=1).all()),
            *super().news(events),
            *(News(each.rule, _attack(each), "dim") for each in attacks.where(b=0).all()),
            *(News(each.rule, self._trade(each), "good") for each in events.of(TRADED).all()[::2]),
        ]

    def survey(self, now: Moment) -> list[Notice]:
        """For each diet: its numbers, its commonest tag, and how many of it the living hunters have eaten."""
        population, notices = now.state.population, [Notice("food web", "alive eaten commonest tag", role="dim")]
        slots, eaten = living(population), now.state.meals.sum(axis=0)
        for diet, name in enumerate(("hunters", *self.vocabulary.actions[1:])):
            genomes = population.genomes[slots[population.rules["action"][slots] == diet]]
            tag, label = (OFFENCE, "offence") if diet == HUNTER else (DEFENCE, "defence")
            tags = Counter(map(tuple, genomes[:, tag : tag + 2].tolist())).most_common(1)
            shown = self.notation.in_letters(self.notation.patterns(np.array(tags[0][0]))[0]) if tags else ""
            text = f"{len(genomes):>5} {eaten[diet]:>5} {f'{label} {shown}' if shown else ''}"
            notices.append(Notice(name, text, role=SERIES_ROLES[diet]))
        return notices

    def explain(self, now: Moment, phase: str, events: Events, words: bool) -> str:
        if phase == "sense":
            if not len(events.of(WELLED)):
                return "While it is frozen, nothing stirs."
            founders = len(events.of(kinds.DRAWN))
            told = f"The springs bring {count(events.of(WELLED).total, 'unit')} up from the deep."
            return f"{count(founders, 'random creature')} settle the land. " * bool(founders) + told
        if phase == "gather":
            gathered = events.of(GATHERED)
            return sentence(
                f"{count(gathered.total, 'unit')} gathered, by {count(len(gathered), 'creature')}; "
                f"{len(gathered.where(b=1))} had to move to find any."
            )
        if phase == "meet":
            told = f"{count(len(events.of(FOUGHT)), 'attack')} and {count(len(events.of(TRADED)) // 2, 'trade')}."
        elif phase == "live":
            told = f"Upkeep takes {count(len(events.of(SPENT)), 'unit')}; {count(len(events.of(PERISHED)), 'death')}."
        elif not len(events.of(kinds.MATED)):
            return f"None has a free square, a child's letters and {now.state.settings.breed_at} units more."
        else:
            child, mated = events.of(kinds.BRED).last(), events.of(kinds.MATED).last()
            parents = name_pair(mated) if mated["crossed"] else f"rule {mated.rule} breeds alone"
            return (
                f"{count(len(events.of(kinds.BRED)), 'birth')}. {sentence(parents)}: rule {child.rule} is built from "
                f"her stores, with {count(child['mutations'], 'mutation')}, and given {count(child['change'], 'unit')}."
            )
        return told + self.headlines(events)

    def stocks(self, now: Moment) -> Array:
        return np.asarray(now.state.ground)
