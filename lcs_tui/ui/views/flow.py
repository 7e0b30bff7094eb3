"""One cycle as a diagram: messages and bids go to the right, and payments come back."""

from collections import Counter, defaultdict
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from lcs_tui.core import events as kinds
from lcs_tui.core.events import ACTED, BID, EARNED, KINDS, MATCHED, PAID, POSTED, RATED, REWARDED, VOTED, WON, Events
from lcs_tui.core.views import Message, count, figure
from lcs_tui.ui.views.chains import Chains
from lcs_tui.ui.views.view import Page, Part, Scene, cut, share_out, signed
from lcs_tui.ui.widgets.canvas import fit
from lcs_tui.ui.widgets.chart import brief

NARROW = 64
FEW = 4
"""Of the rules that share a reward or a passed bid, so many get a wire. The accounts have the rest."""


class Wire(NamedTuple):
    """A row of the diagram: a rule reads a message, and pays someone for it."""

    rule: int
    place: int
    payee: int
    paid: float | None


def _totals(events: Events, *among: int) -> dict[int, float]:
    totals: dict[int, float] = defaultdict(float)
    for rule, amount in events.of(*among).entries[["rule", "a"]].tolist():
        totals[rule] += amount
    return totals


def _payments(events: Events) -> dict[int, list[Wire]]:
    """By payer. A bid may also be passed back without being taken from the bidder, to all who called for an action."""
    wires, paid = defaultdict(list), events.of(PAID).entries[["rule", "b", "other", "a"]].tolist()
    for rule, place, payee, amount in paid:
        wires[rule].append(Wire(rule, int(place), payee, -amount))
    earned = events.of(EARNED).entries
    passed = np.sort(earned[earned["other"] > 0], order="a")[::-1][["other", "b", "rule", "a"]].tolist()
    pairs = {each[:3] for each in paid}
    for rule, place, payee, amount in [each for each in passed if each[:3] not in pairs][:FEW]:
        wires[rule].append(Wire(rule, int(place), payee, amount))
    return wires


def _wire(width: int, role: str, amount: float | None = None, back: bool = False) -> list[Part]:
    text = "" if amount is None else figure(amount) if len(figure(amount)) <= width - 3 else brief(amount)
    if back:
        return [("◀" + text.center(width - 1, "━"), "good" if amount and amount > 0 else "bad")]
    return [(text.center(width - 1, "─") + "▶", role)]


def _message(read: list[Message], wire: Wire) -> str:
    """The rule that acted last is paid for the situation that followed."""
    if wire.place < 0:
        return "(earlier)"
    message = read[wire.place]
    return message.text if wire.payee in (0, message.poster) else f"led to {message.text}"


def _bus(page: Page, x: int, rows: list[int], glyphs: str, role: str) -> None:
    """Joins the wires in those rows: `glyphs` are for the first, those between, and the last."""
    for y in range(rows[0], rows[-1] + 1) if len(rows) > 1 else ():
        page.put(x, y, (glyphs[(y > rows[0]) + (y == rows[-1])] if y in rows else "│", role))


class Flow(Chains):
    title = "Flow"
    about = (
        "This cycle from left to right: the messages, the rules that read them, their bids, and what the winners post "
        "or do. Payments come back along the same wires. At speed it shows the chains."
    )
    _wants: dict[tuple[int, bool], list[int]] = {}

    def draw(self, scene: Scene, width: int, height: int) -> Page:
        if scene.hurried:
            return super().draw(scene, width, height)
        self.follower, events, page = None, scene.now.events, Page(width, height)
        read, posted = self.learner.narrator.messages(scene.now, scene.words)
        books = self._books(scene)
        wires, hidden = self._wires(scene, read, height - 1, min(len(books) + 2, height // 2) * (height > 9))
        self._diagram(page, scene, read, posted, wires, len(books) + 2)
        if books and (room := height - len(page.cells) - 1) >= 2:
            self._accounts(page, scene, books, room)
        acted = events.of(ACTED).all()
        notes = [f"{hidden:,} more match"] * bool(hidden) + [f"reward {figure(each['reward'])}" for each in acted]
        page.note = " · ".join(notes) or "─▶ bids  ◀━ payments"
        return page

    def _wires(self, scene: Scene, read: list[Message], room: int, reserved: int) -> tuple[list[Wire], int]:
        """Those that fit: every payer's, then each action's best rules in turn, then messages that nobody read."""
        events = scene.now.events
        actions = dict(events.of(MATCHED, VOTED, WON).entries[["rule", "action"]].tolist())
        slots, won, turns = scene.slots(actions), set(events.of(WON).rules.tolist()), Counter[int]()
        payments, rewarded = _payments(events), events.of(REWARDED).largest(FEW)
        payers = won & set(events.of(BID).rules.tolist()) | payments.keys() | {each.rule or 0 for each in rewarded}
        ranks = dict(zip(slots, scene.rules[self.learner.ranking][list(slots.values())].tolist(), strict=True))
        order: list[tuple[bool, bool, int, int, int]] = []
        for rule in sorted(actions.keys() | payers, key=lambda rule: (rule not in won, -ranks.get(rule, 0))):
            turns[action := actions.get(rule, -1)] += 1
            order.append(
                (rule not in payers, rule != scene.cursor or not scene.pinned, turns[action], len(order), rule)
            )
        readers, groups, used = [set(message.readers) for message in read], [], 0
        payees = {wire.place: wire.payee for group in payments.values() for wire in group[::-1]}
        for optional, *_, rule in sorted(order):
            group = [wire if wire.place < len(read) else wire._replace(place=0) for wire in payments.get(rule, ())]
            unpaid = {place for place, each in enumerate(readers) if rule in each} - {wire.place for wire in group}
            group += [Wire(rule, place, payees.get(place, read[place].poster), None) for place in unpaid]
            group = sorted(group, key=lambda wire: wire[1:3]) or [Wire(rule, 0, payees.get(0, 0), None)]
            if used and used + len(group) > room - reserved * optional:
                break
            groups.append(group)
            used += len(group)
        groups.sort(key=lambda group: (group[-1].place, group[0].place, actions.get(group[0].rule, -1)))
        wires = [wire for group in groups for wire in group]
        unread = [Wire(0, place, each.poster, None) for place, each in enumerate(read) if not len(each.readers)]
        unread = [each for each in unread if all(wire.place != each.place for wire in wires)]
        return wires + unread[: max(room - reserved - used, not wires)], len(order) - len(groups)

    def _outputs(self, scene: Scene, posted: list[Message], slots: dict[int, int]) -> dict[int, tuple[str, str]]:
        """What each rule calls for, and a note."""
        events, names = scene.now.events, self.learner.vocabulary.actions
        actions = dict(events.of(MATCHED, VOTED, WON).entries[["rule", "action"]].tolist())
        rated = dict(events.of(RATED).entries[["action", "a"]].tolist())
        texts = {each.poster: each.text for each in posted}
        outputs = {}
        for rule, slot in slots.items():
            action = actions.get(rule, -1)
            named = action in rated or (action >= 0 and self.learner.interface.symmetries)
            then = names[action] if named else scene.write(slot)[1].removeprefix("post ")
            outputs[rule] = texts.get(rule, then), brief(rated[action]) if action in rated else ""
        return outputs

    def _diagram(
        self, page: Page, scene: Scene, read: list[Message], posted: list[Message], wires: list[Wire], reserved: int
    ) -> None:
        events, narrow = scene.now.events, page.width < NARROW
        slots = scene.slots(wire.rule for wire in wires)
        won, outputs = set(events.of(WON).rules.tolist()), self._outputs(scene, posted, slots)
        bids, rewards = _totals(events, BID, VOTED), _totals(events, REWARDED)
        acting = {rule for rule, action in events.of(WON).entries[["rule", "action"]].tolist() if action >= 0}
        conditions = {rule: scene.write(slot)[0] for rule, slot in slots.items()}
        ids = len(str(max([wire.rule for wire in wires] + [wire.payee for wire in wires] + [10])))
        source, wire_width = (ids + 1, 6) if narrow else (max(ids + 6, 10), 8)
        wants = (
            max(cell_len(_message(read, wire)) for wire in wires) + 2,
            max(map(cell_len, conditions.values()), default=0) * (not narrow) + 1,
            max((cell_len(then + note) for then, note in outputs.values()), default=0) + 3,
        )
        # Columns only grow, so that the diagram stands still from one phase to the next.
        layout, free = (page.width, scene.words), page.width - source - 2 * wire_width - ids - 5
        self._wants = {layout: list(map(max, wants, self._wants.get(layout, (8, 2, 6))))}
        message, condition, output = share_out(self._wants[layout], free)
        wire_width += min(max(free - message - condition - output, 0) // 2, 16)
        reads = source + message
        rules = reads + 1 + wire_width
        posts = rules + ids + 2 + condition
        ends = posts + wire_width + 1
        stage = next((name for name, among in STAGES if len(scene.last.of(*among))), "")
        heads = {"from": 0, "message": source, "pays": reads + 2, "rule": rules + 1, "bids": posts + 1, "for": ends + 1}
        for name, x in list(heads.items())[narrow:]:
            label = "says" if name == "bids" and not len(events.of(BID)) else name
            if name != "pays" or len(events.of(BID, PAID, EARNED)):
                page.put(x, 0, (label, "key" if name == stage and scene.by_phase else "heading"))
        groups = [list(group) for _, group in groupby(wires, key=lambda wire: wire.rule or -wire.place - 1)]
        airy = len(wires) + len(groups) + 1 + reserved <= (page.height or 0)
        rows, y = [], 1 + airy
        for group in groups:
            rule, ys = group[0].rule, list(range(y, y + len(group)))
            role = "winning" if rule in won else "ghost" if won else "matched"
            for wire, row in zip(group, ys, strict=True):
                rows.append((wire, row))
                if rule:
                    back = wire.paid is not None
                    page.put(reads, row, ("─", "ghost"), *_wire(wire_width, role, wire.paid, back))
                    page.put(rules, row, (" " * (posts - rules), scene.role(rule, chip(role))))
            if rule:
                label = f"{'★' if rule in won else ' '}{rule:>{ids}} {conditions.get(rule, '') * (not narrow)}"
                page.put(rules, y, (cut(label, posts - rules), scene.role(rule, chip(role))), rule=rule)
                out = _wire(wire_width + 1, role, rewards.get(rule, bids.get(rule)), rule in rewards)
                page.put(posts, y, *out)
            y += len(group) + airy
        above = ""
        for (place, payee), run in groupby(rows, key=lambda row: (row[0].place, row[0].payee)):
            ys = [row for _, row in run]
            who = str(payee) if payee else "in" if place == 0 else "you"
            who = who if narrow else f"rule {payee}" if payee else "detectors" if place == 0 else who
            text = _message(read, Wire(0, place, payee, None))
            text, above = text * (text != above or not text.startswith("led to")), text
            role = "accent band-accent" if place <= 0 or len(read[place].readers) else "dim"
            page.put(
                0, ys[0], (fit(who, source), scene.role(payee, "dim")), (fit(f" {text}", message), role), rule=payee
            )
            _bus(page, reads, ys, "┬├╰", "ghost")
        firsts = [(group[0].rule, next(row for wire, row in rows if wire is group[0])) for group in groups]
        for (then, note), same in groupby(firsts, key=lambda first: outputs.get(first[0], ("", ""))):
            members, ys = map(list, zip(*same, strict=True))
            if not then:
                continue
            role = "winning" if won & set(members) else "ghost" if won else "matched"
            _bus(page, ends - 1, ys, "┬┤╯", role)
            done = bool(acting & set(members)) and len(events.of(ACTED)) > 0
            text = cut(f" {then}", page.width - ends - 1)
            look = "agent" if done else chip(role) if role == "winning" and len(events.of(POSTED, ACTED)) else role
            x = page.put(ends, ys[0], (text + " ", look))
            waits = not acting & set(members) and any(each.poster in members for each in posted)
            after = "↻ next cycle" if waits else note if not bids or len(events.of(VOTED)) else ""
            page.put(x + 1, ys[0], (after if x + 1 + cell_len(after) <= page.width else "↻" * waits, "dim"))

    def _books(self, scene: Scene) -> dict[int, Counter[int]]:
        """Each rule's changes in this cycle by kind, those with most at stake first."""
        entries, books = scene.now.events.changes.entries, defaultdict[int, Counter[int]](Counter)
        entries = entries[entries["a"] != 0]
        rules, groups = np.unique(entries["rule"], return_inverse=True)
        named = rules[np.argsort(-np.bincount(groups, np.abs(entries["a"])), kind="stable")[:40]]
        books.update({rule: Counter() for rule in named.tolist()})
        for rule, kind, amount in entries[["rule", "kind", "a"]][np.isin(entries["rule"], named)].tolist():
            books[rule][kind] += amount
        return books

    def _accounts(self, page: Page, scene: Scene, books: dict[int, Counter[int]], room: int) -> None:
        entries, worth = scene.now.events.changes.entries, self.learner.columns[0]
        entries = entries[entries["a"] != 0]
        shown = dict(list(books.items())[: room - 1 if len(np.unique(entries["rule"])) < room else room - 2])
        rest, slots = entries[~np.isin(entries["rule"], list(shown))], scene.slots(shown)
        if len(rest):
            shown[0] = Counter({kind: rest["a"][rest["kind"] == kind].sum() for kind in np.unique(rest["kind"])})
        wide = 9 if page.width < NARROW else 11
        present, most = np.unique(entries["kind"]).tolist(), max(page.width // wide - 3, 1)
        columns = {KINDS[kind].name.replace("_", " "): [kind] for kind in present[: most - (len(present) > most)]}
        if len(present) > most:
            columns["other"] = present[most - 1 :]
        titles = [*columns, "in all", worth.title]
        table = [[("accounts", "heading"), *((cut(title, wide - 1), "heading") for title in titles)]]
        for rule, book in shown.items():
            name = f"rule {rule}" if rule else count(len(np.unique(rest["rule"])), "other")
            label = name if len(name) <= wide else name.removeprefix("rule "), scene.role(rule, "dim")
            left = figure(scene.rules[worth.name][slots[rule]]) if rule in slots else "dead" * bool(rule)
            amounts = [*(sum(book[kind] for kind in among) for among in columns.values()), book.total()]
            table.append([label, *map(signed, amounts), (left, "plain")])
        for y, (rule, ((name, role), *cells)) in enumerate(zip([0, *shown], table, strict=True), -len(table)):
            cells = [(text.rjust(wide), look) for text, look in cells]
            page.put(0, (page.height or 0) + y, (fit(name, wide), role), *cells, rule=rule)


STAGES = (
    ("pays", (PAID, REWARDED, kinds.UPDATED)),
    ("bids", (BID, VOTED, RATED)),
    ("for", (POSTED, ACTED, kinds.CHOSE)),
    ("rule", (MATCHED,)),
    ("message", (kinds.SENSED,)),
)
"""The heading that a phase lights, by its events."""


def chip(role: str) -> str:
    return {"winning": "winning band-warning", "matched": "matched band-matched"}.get(role, "dim tile")
