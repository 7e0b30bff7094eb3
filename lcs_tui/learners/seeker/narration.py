"""What the seeker and the hybrid say. A rule that has moved is shown as it lies on the real board."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lcs_tui.core.bits import unpack
from lcs_tui.core.events import ACTED, BRED, CHOSE, COVERED, DELETED, MATCHED, WON, Events
from lcs_tui.core.narrator import Fit, Moment, Narrator
from lcs_tui.core.notation import RuleSpec
from lcs_tui.core.population import Population
from lcs_tui.core.views import Insight, Line, Notice, count, figure, line, name_rules
from lcs_tui.learners.common import narration
from lcs_tui.learners.common.narration import best_first, rule_line, rule_text
from lcs_tui.learners.ls1.narration import how_made, standings
from lcs_tui.learners.seeker.notation import SeekerNotation, is_link
from lcs_tui.learners.seeker.state import CONFIRMED, GAVE_UP, GUESSED, IMAGINED, LINKED, MOVED, HybridState


def _squares(pattern: str) -> list[str]:
    return [pattern[place : place + 2] for place in range(0, len(pattern), 2)]


def _for_seat(pattern: str, seat: int) -> str:
    """From the mover's view to the world's, or back."""
    return "".join(square[::-1] for square in _squares(pattern)) if seat else pattern


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


class SeekerNarrator(Narrator):
    notation: SeekerNotation

    def situation_text(self, now: Moment, words: bool) -> str:
        return self.notation.pattern_text(_for_seat(self.situation(now.run), now.run.port.signals.seat), words)

    def _read(self, now: Moment, rule: int | None) -> RuleSpec | None:
        slots = np.flatnonzero(now.state.population.rules["id"] == rule)
        return self.learner.read(now.state.population, int(slots[0])) if len(slots) else None

    def _images(self, pattern: str) -> list[str]:
        if not self.interface.board:
            return [pattern]
        return ["".join(np.array(_squares(pattern))[each]) for each in self.interface.board.symmetries]

    def fits(self, now: Moment, rule: RuleSpec) -> list[Fit]:
        seen = _for_seat(self.situation(now.run), now.run.port.signals.seat)
        fits = (Fit.of("condition", image, seen) for image in self._images(rule.patterns[0]))
        return [min(fits, key=lambda fit: len(fit.failing))]

    def ancestry(self, population: Population, slot: int) -> list[Line]:
        return how_made(population, slot)

    def _laid(self, now: Moment) -> str | None:
        """The condition of the rule that has moved, turned to lie on the real board."""
        for moved in now.events.of(MOVED).all():
            if rule := self._read(now, moved.rule):
                return self._images(rule.patterns[0])[int(moved["symmetry"])]
        return None

    def _fresh_rules(self, now: Moment) -> list[int]:
        """The playing rules that this cycle's imagining has added, in their order."""
        population, spells = now.state.population, now.events.of(IMAGINED).entries["cycle"]
        fresh = population.rules[:][(population.rules["rank"] > 0) & np.isin(population.births["cycle"], spells)]
        return list(fresh["id"][np.argsort(fresh["rank"])].tolist())

    def insight(self, now: Moment) -> Insight:
        futures, lit, seat = {}, [], now.run.port.signals.seat
        if laid := self._laid(now):
            moved = now.events.of(MOVED).last()
            futures[f"rule {moved.rule}"] = _for_seat(laid, seat)
            lit = [moved.action or 0, *(square for square, test in enumerate(_squares(laid)) if test != "##")]
        for guessed in now.events.of(GUESSED).all()[-1:]:
            if goal := self._read(now, guessed.rule):
                futures["its guess"] = _for_seat(goal.patterns[0], seat)
        return replace(super().insight(now), futures=futures, lit=lit, either_seat=True)

    def _claim(self, pattern: str, reward: float) -> str:
        return f"{self.notation.words.gist(pattern)} {'wins' if reward > 0 else 'loses' if reward else 'draws'}"

    def _lessons(self, now: Moment, events: Events) -> list[str]:
        told = []
        for refuted in events.of(GAVE_UP).all()[:2]:
            care, value = (unpack(np.array([int(refuted[name])]), self.notation.width) for name in ("care", "value"))
            pattern = "".join(np.where(care, value.astype(str), "#"))
            verb = "was wrong" if refuted["refuted"] else "no longer thinks"
            told.append(f"It {verb} that {self._claim(pattern, refuted['reward'])}.")
        for event in events.of(GUESSED, CONFIRMED).all()[:2]:
            if (goal := self._read(now, event.rule)) and goal.numbers["seen"] <= now.state.settings.proof + 1:
                verb = (
                    "guesses"
                    if event.kind == "guessed"
                    else "still guesses"
                    if goal.numbers["doubt"]
                    else "is now sure"
                )
                told.append(f"It {verb} that {self._claim(goal.patterns[0], goal.numbers['reward'])}.")
        return told[::-1]

    def _changes(self, now: Moment) -> list[str]:
        if not (games := now.events.of(IMAGINED).total):
            return []
        gone = now.events.of(DELETED).without(now.events.of(BRED, COVERED, GAVE_UP).rules)
        dropped = len(gone)
        fresh = self._fresh_rules(now)
        changes = [f"gains {name_rules(fresh)}"] * bool(fresh) + [f"drops {count(dropped, 'rule')}"] * bool(dropped)
        source = "imagined" if now.state.settings.imagining else "recalled"
        return [f"In {count(games, source + ' game')} its list {' and '.join(changes) or 'stays as it is'}."]

    def remark(self, now: Moment) -> str:
        own = len(now.events.of(CHOSE)) and not now.run.port.signals.ended
        lessons = self._lessons(now, now.events) + self._changes(now)
        return self._reason(now) if own and not lessons else " ".join(lessons)

    def _reason(self, now: Moment) -> str:
        chosen = now.events.of(CHOSE).last()
        if chosen["at_random"]:
            return "It is exploring."
        if laid := self._laid(now):
            moved = now.events.of(MOVED).last()
            other = "you hold" if now.run.port.signals.contest else "the other side holds"
            tests = {"10": "it holds {}", "01": other + " {}", "00": "nobody holds {}", "#0": other + " none of {}"}
            parts = [
                words.format(_listed(names))
                for test, words in (tests | {"0#": "it holds none of {}"}).items()
                if (names := [self.vocabulary.actions[at] for at, each in enumerate(_squares(laid)) if each == test])
            ]
            tie = f" (a tie among {moved['ways']:.0f} squares)" * (moved["ways"] > 1)
            return f"Rule {moved.rule}: {', '.join(parts) or 'a default, as no earlier rule fits'}{tie}."
        if isinstance(now.state, HybridState):
            return "No rule fits, so that is a guess."
        if chosen["among"] > 1:
            how = f"{name_rules(won)} decides" if len(won := now.events.of(WON).rules) else "that is a guess"
            return f"Looking ahead, {chosen['among']:.0f} actions tie at {figure(chosen['value'])}, so {how}."
        return f"Looking ahead, that is the best action, worth {figure(chosen['value'])}."

    def _explain_choice(self, now: Moment) -> str:
        if watched := narration.explain_watching(self, now.events):
            return watched
        chosen = now.events.of(CHOSE).last()
        return f"It takes {self.notation.action_name(chosen)}. " * (chosen.action is not None) + self._reason(now)

    def board(self, now: Moment, words: bool) -> list[Notice]:
        notices, entries = super().board(now, words), now.state.population.rules
        if self.interface.board and words:
            notices[0] = notices[0]._replace(note="M mine, Y yours")
        goals = np.flatnonzero(entries["negated"])[: narration.MOST_ROWS if self.interface.board else 0]
        for slot in goals.tolist():
            goal = self.learner.read(now.state.population, slot)
            source, role = ("guesses", "warning") if goal.numbers["doubt"] else ("knows", "good")
            notices.append(Notice(source, self._claim(goal.patterns[0], goal.numbers["reward"]), "", role))
        for rule in now.events.of(WON).rules.tolist():
            notices.append(Notice(f"rule {rule}", rule_text(self, now, rule, words), "← moves", "winning"))
        for rule in self._fresh_rules(now):
            notices.append(Notice(f"rule {rule}", rule_text(self, now, rule, words), "← new", "accent"))
        rated = best_first(now.events)[: narration.MOST_ROWS]
        for each in rated:
            bar = narration.bar(each["value"] / max(rated[0]["value"], self.interface.reward / 2))
            notices.append(Notice(f"  {self.notation.action_name(each)}", f"{bar} {figure(each['value']):>6}"))
        if isinstance(now.state, HybridState) and now.state.stable.contest.generation:
            notices += standings(now.state.stable)
        return notices

    def explain(self, now: Moment, phase: str, events: Events, words: bool) -> str:
        if phase == "sense":
            return narration.explain_sensing(self, now, events, words)
        if phase == "choose":
            return self._explain_choice(now)
        if phase == "imagine":
            return " ".join(self._changes(now)) or "It imagines nothing."
        links = [f"It learns what that does: {rule_text(self, now, each, words)}." for each in events.of(LINKED).rules]
        return " ".join(links + self._lessons(now, events)) or "That is as it expected."

    def why(self, moments: Sequence[Moment], words: bool) -> list[Line]:
        now, taken = moments[-1], moments[-1].events.of(ACTED).last().action or 0
        lines = [narration.action_heading(self, now), line(self._explain_choice(now)), line()]
        if laid := self._laid(now):
            lines += [*self.notation.words.sketch(laid, self.vocabulary.actions[taken]), line()]
        winners = now.events.of(WON).rules
        for rule in sorted(now.events.of(MATCHED).rules.tolist(), key=lambda rule: rule not in winners)[:12]:
            if (entry := self._read(now, rule)) and not entry.negated and (not is_link(entry) or entry.action == taken):
                lead = ("← ", "winning") if rule in winners or is_link(entry) else ("  outranked: ", "dim")
                lines.append(rule_line(self, now, rule, words, lead))
        for each in best_first(now.events, [taken])[:12]:
            role = "winning" if each.action == taken else "strong"
            lines.append(line((f"{self.notation.action_name(each)} is worth {figure(each['value'])}", role)))
        return lines + [line(lesson) for lesson in self._lessons(now, now.events) + self._changes(now)]
