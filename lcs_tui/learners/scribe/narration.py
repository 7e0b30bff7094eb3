"""The events of an answer in words."""

from collections.abc import Sequence

import numpy as np

from lcs_tui.core import events as kinds
from lcs_tui.core.events import Event, Events
from lcs_tui.core.narrator import Moment
from lcs_tui.core.symbols import TOO_LONG, TOO_SHORT
from lcs_tui.core.views import Line, count, figure, line, name_rules, sentence
from lcs_tui.learners.common import narration
from lcs_tui.learners.common.narration import explain_deletions, rule_text
from lcs_tui.learners.scribe import state
from lcs_tui.learners.scribe.board import ScribeBoard, in_turn, odds
from lcs_tui.learners.scribe.state import ADD, BY_AUDITION, BY_COVERING, BY_STRENGTH, POST, WRITE

CHANGED = ("its site", "what must come before it", "what blocks it", "its verb", "its response")
HINTS = {TOO_SHORT: "The answer was too short. ", TOO_LONG: "The answer was too long. "}
RIVALS = 3


def _do(rules: Sequence[int], one: str, many: str) -> str:
    return f"{name_rules(list(rules), 3)} {many if len(rules) > 1 else one}"


class ScribeNarrator(ScribeBoard):
    def _quoted(self, word: int | None) -> str:
        return f"“{self.notation.alphabet.show(word)}”" if word else "nothing"

    def _shown(self, now: Moment, rule: int | None, words: bool) -> str:
        return f"rule {rule} ({rule_text(self, now, rule, words)})"

    def explain(self, now: Moment, phase: str, events: Events, words: bool) -> str:
        if phase == "sense":
            return narration.explain_sensing(self, now, events, words)
        if phase == "match":
            return self._explain_binding(now, events)
        if phase == "draw":
            return self._explain_draw(now, events, words) + explain_deletions(events)
        if phase == "post":
            return self._explain_reaction(events)
        return self._explain_credit(events) if phase == "credit" else self._explain_breeding(now, events, words)

    def _explain_binding(self, now: Moment, events: Events) -> str:
        scan, size = events.of(state.SCANNED).last(), now.state.work.end
        bound, blocked = events.of(state.BOUND).rules.tolist(), events.of(state.BLOCKED).rules.tolist()
        first, stop, turn = int(scan["first"]), int(scan["stop"]), f"Turn {scan['turn'] + 1:.0f}: "
        if now.state.settings.travelling:
            passed = self.notation.spell(now.state.tape[first : min(stop, size)].tolist())
            told = f"{turn}the rules {f'pass {passed}' if passed else 'reach the end of the tape'}, and "
            barred = f" {sentence(_do(blocked, 'is', 'are'))} blocked." if blocked else ""
            return f"{told}{_do(bound, 'binds', 'bind')}.{barred}"
        unread = self.notation.spell(now.state.tape[first:size].tolist())
        said = self.notation.spell(self.notation.alphabet.from_word(scan.action or 0)[::-1])
        where = f"after “{said}”, " * bool(said) + (
            f"with “{unread}” unread" if unread else "with nothing left to read"
        )
        return f"{turn}{where}, {_do(bound, 'fits', 'fit')}."

    def _explain_draw(self, now: Moment, events: Events, words: bool) -> str:
        if not len(events.of(state.PICKED)):
            return "No rule can act."
        pick, tickets = events.of(state.PICKED).last(), events.of(state.TICKETED)
        if pick["how"] == BY_COVERING:
            return f"No admitted rule will do, so covering gives {self._shown(now, pick.rule, words)}."
        if pick["how"] == BY_AUDITION:
            return f"The turn is an audition for a new rule: {self._shown(now, pick.rule, words)}."
        own = tickets.where(rule=pick.rule or 0).last()
        rivals = [each for each in tickets.largest(RIVALS + 1, by="b") if each.rule != pick.rule][:RIVALS]
        if not rivals:
            return f"Rule {pick.rule} has no rival, and wins."
        if pick["how"] == BY_STRENGTH:
            return f"Rule {pick.rule} is the strongest of {len(tickets):,}, at {figure(own['strength'])}, and wins."
        terms = " + ".join(f"e^{figure(each['strength'])}" for each in (own, *rivals))
        terms += " + …" * (len(tickets) > RIVALS + 1)
        working = f"{odds(pick)} = e^{figure(own['strength'])} ÷ ({terms})"
        return f"Rule {pick.rule} wins a draw among {len(tickets):,}, with a chance of {working}."

    def _deed(self, reacted: Event, events: Events) -> str:
        verb, word = reacted["verb"], self._quoted(reacted.action)
        if verb == WRITE:
            return f"leaves {word} on the tape at place {reacted['place'] + 1:.0f}"
        if verb == POST:
            return f"posts the message {word}"
        if not len(sums := events.of(state.RECKONED).where(rule=reacted.rule or 0, d=int(reacted["turn"]))):
            return f"says {word}"
        one, other, result = (f"{sums.last()[name]:.0f}" for name in ("first", "second", "result"))
        told = f"adds {one} to {other}" if verb == ADD else f"multiplies {other} by {one}"
        return f"{told}, which leaves {result} in its place" + f", and says {word}" * bool(reacted.action)

    def _explain_reaction(self, events: Events) -> str:
        if not len(events.of(state.REACTED)):
            return "Nothing is posted, and so the answer ends."
        reacted = events.of(state.REACTED).last()
        return f"Rule {reacted.rule} {self._deed(reacted, events)}." + " That ends the answer." * bool(reacted["last"])

    def _explain_credit(self, events: Events) -> str:
        grade, tolls, usual = events.of(state.APPRAISED).last().numbers.values()
        surprise = figure(grade - tolls - usual)
        told = f"Surprise {surprise} = grade {figure(grade)} − tolls {figure(tolls)} − usual {figure(usual)}."
        if heard := events.of(state.AUDITIONED).all():
            rules, (lead, needed, tried) = [each.rule or 0 for each in heard], heard[0].numbers.values()
            record = f"{figure(abs(lead))} {'ahead' if lead > 0 else 'behind'} after {count(tried, 'audition')}"
            if len(events.of(state.ADMITTED)):
                elders = [rule for rule in events.of(state.ADMITTED).rules if rule not in rules]
                twins = f" Its place goes to its elder twin, {name_rules(elders)}." * bool(elders)
                return f"{told} {sentence(_do(rules, 'is', 'are'))} admitted, {record}.{twins}"
            if len(events.of(kinds.DELETED)):
                return f"{told} {sentence(_do(rules, 'is', 'are'))} deleted, {record}."
            wanting = f"a lead of {figure(needed)}" if lead <= needed else "more auditions"
            return f"{told} {sentence(_do(rules, 'is', 'are'))} {record}; admission takes {wanting}."
        moved = events.of(state.STAKED).largest(1)
        if not moved or abs(moved[0]["change"]) < 0.001:
            doubtless = ", for no draw was in doubt" * (abs(grade - tolls - usual) >= 1)
            return f"{told} Hardly any strength moves{doubtless}."
        change, stake, _, rate = map(figure, moved[0].numbers.values())
        return f"{told} Rule {moved[0].rule} moves most: {change} = {rate} × stake {stake} × {surprise} ÷ 100."

    def _explain_birth(self, now: Moment, events: Events, words: bool) -> str:
        fresh = [self._shown(now, rule, words) for rule in events.of(kinds.COVERED).rules]
        if len(events.of(state.WELDED)):
            weld, first = events.of(state.WELDED).last(), events.of(kinds.BRED).last().other
            return (
                f"Rule {first} and then {weld.other} have earned full marks {count(weld['streak'], 'time')} running. "
                f"They fuse into {self._shown(now, weld.rule, words)}."
            )
        if len(events.of(state.VARIED)):
            child = events.of(state.VARIED).last()
            grew = int(child["grew"])
            how = f"{count(abs(grew), 'symbol')} {'longer' if grew > 0 else 'shorter'}" if grew else "changed"
            told = f"{HINTS.get(int(child['hint']), '')}Rule {child.other}'s child has {CHANGED[int(child['part'])]}"
            messenger = "".join(f" Its messenger is {each}." for each in fresh)
            return f"{told} {how}: {self._shown(now, child.rule, words)}.{messenger}"
        if fresh:
            return f"The answer fell short, so a challenger is made afresh: {fresh[0]}."
        if len(events.of(kinds.MATED)):
            return sentence(f"{narration.name_pair(events.of(kinds.MATED).last())}, but the child is nothing new.")
        return "No rule is born."

    def _explain_breeding(self, now: Moment, events: Events, words: bool) -> str:
        told = self._explain_birth(now, events, words)
        if len(events.of(state.RETIRED)):
            idle = events.of(state.RETIRED).last()
            return f"{told} Rule {idle.rule} is deleted, having won nothing in {count(idle['idle'], 'answer')}."
        return told + explain_deletions(events)

    def why(self, moments: Sequence[Moment], words: bool) -> list[Line]:
        now = moments[-1]
        population, lines = now.state.population, [narration.action_heading(self, now)]
        for pick in now.events.of(state.PICKED).all():
            deeds = [self._deed(each, now.events) for each in in_turn(now, state.REACTED, pick["turn"]).all()]
            ways = {BY_STRENGTH: "strongest", BY_AUDITION: "given the turn, to audition"}
            won = ways.get(int(pick["how"])) or odds(pick)
            lines += [line(), line((f"Turn {pick['turn'] + 1:.0f} ", "accent"), *deeds)]
            lines.append(narration.rule_line(self, now, pick.rule, words, note=won))
            for slot in np.flatnonzero((population.rules["id"] == pick.rule) & (population.rules["depth"] > 0)):
                lines += self.unfolded(population, int(slot), "    ")[1:]
            tickets = in_turn(now, state.TICKETED, pick["turn"]).largest(RIVALS + 1, by="b")
            for rival in [each for each in tickets if each.rule != pick.rule][:RIVALS]:
                text = f"  lost: rule {rival.rule}  {rule_text(self, now, rival.rule, words)}  {rival['chance']:.0%}"
                lines.append(line((text, "dim"), rule=rival.rule))
        return [*lines, line(), narration.situation_line(self, now, words, "the problem")]
