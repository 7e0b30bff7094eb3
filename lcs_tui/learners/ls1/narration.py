"""The events of ls1 in words, and what any learner with a stable of lists can show."""

from collections.abc import Sequence

from lcs_tui.core.events import BRED, CHOSE, COVERED, DELETED, MATCHED, Events
from lcs_tui.core.narrator import Fit, Moment, Narrator
from lcs_tui.core.notation import RuleSpec
from lcs_tui.core.population import BRED as BY_BREEDING
from lcs_tui.core.population import Population
from lcs_tui.core.readings import Readings
from lcs_tui.core.records import Array
from lcs_tui.core.views import Line, Notice, count, figure, line
from lcs_tui.learners.common import narration
from lcs_tui.learners.ls1.lists import ACTION, CHAMPION, OPERATORS, Stable
from lcs_tui.learners.ls1.state import CROWNED, JUDGED, TALLIED


def name_list(stable: Stable, entrant: int) -> str:
    if entrant == len(stable.sizes) - 1:
        return f"a child of list {stable.contest.mother}"
    return f"list {entrant}" if entrant else "the champion"


def standings(stable: Stable) -> list[Notice]:
    """Each list's merit when it last played: its mean score, less the price of its rules."""
    contest = stable.contest
    notices = [Notice("", f"generation {contest.generation:,} · child {contest.children:,} · merits")]
    for entrant, (size, merit) in enumerate(zip(stable.sizes[:-1], stable.merits, strict=False)):
        role = "winning" if entrant == (contest.mother if contest.children else contest.entrant) else "plain"
        notices.append(Notice(f"list {entrant}" if entrant else "★ champion", figure(merit), count(size, "rule"), role))
    return notices


def how_made(population: Population, slot: int) -> list[Line]:
    if population.births[slot].origin != BY_BREEDING:
        return []
    return [line(f"It was {OPERATORS[population.rules[slot].made]} from an earlier rule, and its list did no worse.")]


class Ls1Narrator(Narrator):
    def _playing(self, now: Moment) -> int:
        if len(judged := now.events.of(JUDGED)):
            return int(judged.last()["list"])
        return CHAMPION if now.run.clock.frozen or now.run.teacher.desk.aside else int(now.state.stable.contest.entrant)

    def _row_text(self, row: Array, words: bool) -> str:
        return " → ".join(self.notation.write(RuleSpec(self.notation.patterns(row[:ACTION]), int(row[ACTION])), words))

    def _turned(self, now: Moment, pattern: str, way: int) -> str:
        return "".join(pattern[bit] for bit in now.state.turned_bits[way].argsort())

    def fits(self, now: Moment, rule: RuleSpec) -> list[Fit]:
        pattern, situation = rule.patterns[0], self.situation(now.run)
        if not isinstance(self.vocabulary, Readings):
            labels = ["condition", *["turned"] * len(self.interface.symmetries) * int(now.state.settings.symmetry)]
            fits = (Fit.of(label, self._turned(now, pattern, way), situation) for way, label in enumerate(labels))
            return [min(fits, key=lambda fit: len(fit.failing))]
        texts = map(self.vocabulary.describe, (pattern, situation))
        return [Fit("condition", next(texts), next(texts), [], self.vocabulary.holds(pattern, situation))]

    def ancestry(self, population: Population, slot: int) -> list[Line]:
        return how_made(population, slot)

    def board(self, now: Moment, words: bool) -> list[Notice]:
        stable, notices = now.state.stable, super().board(now, words)
        if not len(now.events.of(JUDGED)) and (entrant := self._playing(now)):
            notices.append(Notice("", f"on trial: {name_list(stable, entrant)}"))
            for place, row in enumerate(stable.lists[entrant, : min(stable.sizes[entrant], narration.MOST_ROWS)]):
                role = "winning" if place == now.state.turn.place else "plain"
                notices.append(Notice(f"{place + 1:>2}", self._row_text(row, words), role=role))
        return notices + standings(stable)

    def explain(self, now: Moment, phase: str, events: Events, words: bool) -> str:
        if phase == "sense":
            return narration.explain_sensing(self, now, events, words)
        if phase == "match":
            return self._explain_choice(now, words)
        if not len(events.of(TALLIED, JUDGED)):
            return "The list has been edited, so the contest starts again."
        if phase == "breed":
            return self._explain_breeding(now.state.stable, events)
        tally, stable = events.of(TALLIED).last(), now.state.stable
        who = name_list(stable, self._playing(now)).capitalize()
        told = f"{who} has {figure(tally['score'])} in this trial, and has played {tally['trials']:,.0f}"
        told += f" of {tally['due']:,.0f}."
        return told + f" Its lead on its mother is {figure(tally['lead'])}." * bool(stable.contest.children)

    def _explain_breeding(self, stable: Stable, events: Events) -> str:
        judged, contest = events.of(JUDGED).last(), stable.contest
        if judged["list"] < len(stable.sizes) - 1:
            told = [f"The merit of {name_list(stable, int(judged['list']))} is {figure(judged['merit'])}."]
        elif judged["kept"]:
            told = [f"The child's merit is {figure(judged['merit'])}, so it takes its mother's place."]
        else:
            told = [f"The child is dropped after {count(judged['trials'], 'trial')}."]
        for crowned in events.of(CROWNED).all():
            changes = f"{count(len(events.of(BRED, COVERED)), 'rule')} new and {len(events.of(DELETED))} gone"
            best = int(crowned["list"])
            told.append(f"List {best} becomes the champion, with {changes}." if best else "The champion stays.")
        if contest.cases and contest.children:
            told.append(f"Next is a child of list {contest.mother}, with rules {OPERATORS[contest.operator]}.")
        return " ".join(told)

    def _explain_choice(self, now: Moment, words: bool) -> str:
        stable, entrant = now.state.stable, self._playing(now)
        who = name_list(stable, entrant) if entrant <= len(stable.sizes) - 2 else "the child"
        if not len(now.events.of(CHOSE)):
            return f"No rule of {who} matches."
        chosen = now.events.of(CHOSE).last()
        told = f"The first rule of {who} to match is number {chosen['value']:.0f} of {chosen['among']:.0f}"
        turned = ""
        if way := now.state.turn.way:
            action = self.vocabulary.actions[chosen.action or 0]
            turned = f" It matches when {self.interface.symmetries[way - 1].name}, and so calls for {action}."
        if chosen.rule:
            return f"{told}, rule {chosen.rule}: {narration.rule_text(self, now, chosen.rule, words)}.{turned}"
        if len(now.events.of(JUDGED)):  # the next child has taken its row
            return f"{told}.{turned}"
        return f"{told}: {self._row_text(stable.lists[entrant, int(chosen['value']) - 1], words)}.{turned}"

    def why(self, moments: Sequence[Moment], words: bool) -> list[Line]:
        now = moments[-1]
        lines = [narration.action_heading(self, now), line(self._explain_choice(now, words)), line()]
        deciders = now.events.of(CHOSE).rules
        for rule in now.events.of(MATCHED).rules.tolist():
            lead = ("← ", "winning") if rule in deciders else ("  outranked: ", "dim")
            lines.append(narration.rule_line(self, now, rule, words, lead))
        return [*lines, narration.situation_line(self, now, words)]
