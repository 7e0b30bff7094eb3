"""The bucket brigade's events in words."""

from collections.abc import Sequence

import numpy as np

from lcs_tui.core import events as kinds
from lcs_tui.core.bits import bits_text
from lcs_tui.core.events import BID, CHOSE, EARNED, PAID, POSTED, READ, WON, Event, Events
from lcs_tui.core.learner import Fit, Moment, RuleSpec
from lcs_tui.core.ternary import mismatches
from lcs_tui.core.views import Insight, Line, Notice, count, figure, line, name_rules, sentence
from lcs_tui.learners import narration
from lcs_tui.learners.holland.board import TAG, Board
from lcs_tui.learners.holland.chains import passes
from lcs_tui.learners.holland.cycle import SENSE
from lcs_tui.learners.holland.notation import HollandNotation
from lcs_tui.learners.narration import and_more, explain_deletions, rule_text


def _formula(bid: Event) -> str:
    return (
        f"{figure(bid['bid'])} = {figure(bid['ratio'])} × strength {figure(bid['strength'])} × "
        f"specificity {figure(bid['specificity'])}"
    )


class HollandNarrator(HollandNotation):
    def _messages(self, board: Board) -> list[str]:
        return [bits_text(message, self.width) for message in board.messages[: board.filled.count]]

    def _action(self, event: Event) -> str:
        return self.vocabulary.actions[event.action or 0]

    def insight(self, now: Moment) -> Insight:
        return Insight(narration.ratings(self, now), passes(now.state.chains))

    def fits(self, now: Moment, rule: RuleSpec) -> list[Fit]:
        messages = self._messages(now.state.board)
        if now.run.clock.phase == SENSE:
            # Between cycles the board to ask about is the one that rules will read next.
            messages = [self._tagged("in", self.situation(now.run), "0"), *self._messages(now.state.outbox)]
        fits = []
        for place, (pattern, span) in enumerate(zip(rule.patterns[:2], self.shown(rule.patterns), strict=False)):
            if span.stop > TAG:
                negated = bool(place and rule.negated)
                alike = [message[span] for message in messages if not mismatches(pattern[:TAG], message[:TAG])]
                nearest = min(alike, key=lambda message: len(mismatches(pattern[span], message)), default="")
                failing = mismatches(pattern[span], nearest) if nearest else []
                label = f"{'not ' * negated}{self._split(pattern)[0]}:"
                fits.append(Fit(label, pattern[span], nearest, failing, (bool(nearest) and not failing) != negated))
        return fits

    def board(self, now: Moment, words: bool) -> list[Notice]:
        board, outbox, reads = now.state.board, now.state.outbox, now.events.of(READ)
        messages = self._messages(board) or [self._tagged("in", self.situation(now.run), "0")]
        notices = []
        for place, message in enumerate(self._messages(outbox)):
            poster = outbox.notes[place].poster
            note = "→ effectors" if self._split(message)[0] == "out" else "→ next cycle"
            source = f"rule {poster}" if poster else "you"
            notices.append(Notice(source, self.write_message(message, words), note, "winning"))
        if notices:
            notices.append(Notice("", "read in this cycle"))
        for place, message in enumerate(messages):
            poster, readers = board.notes[place].poster, reads.where(a=place).rules
            source = "detectors" if place == 0 else f"rule {poster}" if poster else "you"
            note = f"→ {name_rules(readers, 3)}" * bool(len(readers))
            role = "accent" if place == 0 else "matched" if len(readers) else "plain"
            notices.append(Notice(source, self.write_message(message, words, "did "), note, role))
        return notices

    def explain(self, now: Moment, phase: str, events: Events, words: bool) -> str:
        if phase == "sense":
            carried = int(events.of(kinds.CARRIED).total)
            told = narration.explain_sensing(self, now, events, words)
            return told + f" {count(carried, 'message')} carried over from the last cycle." * bool(carried)
        if phase == "match":
            matched = events.of(kinds.MATCHED).rules
            told = sentence(
                f"{name_rules(matched)} {'match' if len(matched) > 1 else 'matches'} the board and may bid."
            )
            for made in events.of(kinds.COVERED).all():
                told = f"Covering makes rule {made.rule}: {rule_text(self, now, made.rule, words)}. {told}"
            return told + explain_deletions(events)
        if phase == "bid":
            return self._explain_auction(events)
        if phase == "post":
            messages, posted = self._messages(now.state.outbox), events.of(POSTED).all()
            told = ", ".join(
                f"rule {each.rule} posts {self.write_message(messages[int(each['message'])], words)}"
                for each in posted[:4]
            )
            return (
                sentence(told + f" and {len(posted) - 4} more" * (len(posted) > 4) + ".")
                if posted
                else "Nothing is posted."
            )
        return self._explain_payments(events) if phase == "pay" else self._explain_breeding(now, events)

    def _explain_auction(self, events: Events) -> str:
        bids, winners = events.of(BID), events.of(WON).rules
        if not len(winners):
            return "The board is full, so no bid wins." if len(bids) else "No rule bids."
        leading = bids.about(winners)
        acting = Events(leading.entries[leading.entries["action"] >= 0])
        best = (acting if len(acting) else leading).largest(1)[0]
        told = f"Rule {best.rule} bids {_formula(best)}, and wins"
        told += " the lottery" * any(chose["at_random"] for chose in events.of(CHOSE).all())
        others = winners[winners != best.rule]
        told += f", with {name_rules(others, 3)}." if len(others) else "."
        losers = Events(bids.entries[~np.isin(bids.rules, winners)])
        for loser in losers.largest(1):
            told += f" Rule {loser.rule} bid {figure(loser['bid'])} and lost" + (
                f", like {len(losers) - 1} more." if len(losers) > 1 else "."
            )
        return told

    def _explain_payments(self, events: Events) -> str:
        parts = []
        paid, rewarded, taxed = events.of(PAID), events.of(kinds.REWARDED), events.of(kinds.TAXED)
        for payment in sorted(paid.largest(8), key=lambda each: each.other is None)[:2]:
            whom = (
                f"rule {payment.other}"
                if payment.other
                else "for the detectors' message"
                if payment["message"] == 0
                else "for a message with no living poster"
            )
            if payment.other:
                earned = (
                    events.of(EARNED)
                    .where(rule=payment.other, other=payment.rule or 0, b=int(payment["message"]))
                    .last()["change"]
                )
                taxed_to = f" ({figure(earned)} after tax)" * (earned != -payment["change"])
                parts.append(f"rule {payment.rule} pays {whom} {figure(-payment['change'])}{taxed_to}")
            else:
                parts.append(f"rule {payment.rule} pays {figure(-payment['change'])} {whom}")
        if len(paid) > 2:
            parts[-1] += f" ({count(len(paid) - 2, 'more payment')})"
        if len(rewarded):
            verb = "gets" if len(rewarded) == 1 else "share"
            parts.insert(0, f"{name_rules(rewarded.rules, 2)} {verb} the reward of {figure(rewarded.last()['reward'])}")
        if len(taxed):
            parts.append(f"taxes take {figure(-taxed.total)} from {count(len(np.unique(taxed.rules)), 'rule')}")
        if len(culled := events.of(kinds.DELETED).rules):
            parts.append(f"the cull takes {name_rules(culled, 2)}")
        return sentence("; ".join(parts) + ".") if parts else "No strength changes hands."

    def _explain_breeding(self, now: Moment, events: Events) -> str:
        if len(events.of(kinds.RESTED)):
            rest = events.of(kinds.RESTED).last()
            left = rest["interval"] - rest["waited"]
            return f"No breeding: rules mate every {count(rest['interval'], 'cycle')}, next in {left:,.0f}."
        if not len(events.of(kinds.MATED)):
            return "There are no rules to mate." if now.state.settings.breeding else "Breeding is switched off."
        fates = [
            f"rule {child.rule} is born with {figure(child['change'])} of rule {child.other}'s strength"
            if child.kind == "bred"
            else f"a child is rule {child.rule} again, which inherits {figure(child['change'])}"
            for child in events.of(kinds.BRED, kinds.INHERITED).all()
        ]
        pair = narration.name_pair(events.of(kinds.MATED).last())
        return sentence(
            f"{pair}: {'; '.join(fates) or 'the children are just their parents again'}."
        ) + explain_deletions(events)

    def why(self, moments: Sequence[Moment], words: bool) -> list[Line]:
        now = moments[-1]
        lines = [narration.action_heading(self, now), line()]
        posted = [event for event in now.events.of(POSTED).all() if event.action is not None]
        if not posted:
            posted = now.events.of(POSTED).all()
            lines.append(line("No rule addressed the effectors." + " These posted internal messages:" * bool(posted)))
        for chose in now.events.of(CHOSE).all():
            how = "by lottery, weighted by bids" if chose["at_random"] else "on the highest bids"
            lines.append(
                line(("effectors", "accent"), f" took {self._action(chose)} {how}: {figure(chose['value'])} in all")
            )
        seen: set[tuple[int, int]] = set()
        for event in posted[:6]:
            lines += self._trace_back(moments, event.rule or 0, "", words, seen)
        lines += and_more(posted[:6], len(posted), "rule")
        bids = now.events.of(BID)
        losers = Events(bids.entries[~np.isin(bids.rules, now.events.of(WON).rules)])
        if len(losers):
            lines += [line(), line(("Lost the auction", "strong"))]
        for bid in losers.largest(12):
            text = rule_text(self, now, bid.rule, words)
            lines.append(
                line("  ", (f"rule {bid.rule}  ", "strong"), text, (f"  bid {_formula(bid)}", "dim"), rule=bid.rule)
            )
        return lines + and_more(losers.largest(12), len(losers), "rule", "  ")

    def _trace_back(
        self, moments: Sequence[Moment], rule: int, indent: str, words: bool, seen: set[tuple[int, int]]
    ) -> list[Line]:
        """A winner of the last of `moments`, the messages that it read, and their posters in turn."""
        now = moments[-1]
        lines = [line(f"{indent}← ", (f"rule {rule}  ", "winning"), rule_text(self, now, rule, words), rule=rule)]
        if (len(moments), rule) in seen:
            return lines
        seen.add((len(moments), rule))
        for bid in now.events.of(BID).where(rule=rule).all():
            lines.append(line((f"{indent}  cycle {bid.cycle:,}: bid {_formula(bid)}", "dim"), rule=rule))
        messages = self._messages(now.state.board)
        for read in now.events.of(READ).where(rule=rule).all()[:6]:
            place = int(read["message"])
            payments = now.events.of(PAID).where(rule=rule, b=place)
            payees = payments.entries["other"][payments.entries["other"] > 0]
            paid = f", paid {figure(-payments.total)}{f' to {name_rules(payees)}' * bool(len(payees))}" * bool(
                len(payments)
            )
            source = "" if read.other else " from the detectors" if place == 0 else " from you"
            text = self.write_message(messages[place], words, "did ")
            lines.append(line(f"{indent}  ← read ", (text, "accent"), source, (paid, "dim"), rule=read.other or rule))
            if read.other and len(moments) > 1:
                lines += self._trace_back(moments[:-1], read.other, indent + "    ", words, seen)
            elif read.other:
                lines.append(line((f"{indent}    ← rule {read.other}, and further back", "dim"), rule=read.other))
        return lines
