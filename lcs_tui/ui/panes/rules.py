"""The rule table. It formats the visible rows only, and its cursor follows a rule's id."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual import events
from textual.binding import Binding
from textual.message import Message

from lcs_tui.core.inhabited import Inhabited
from lcs_tui.core.population import ORIGINS
from lcs_tui.core.records import Array
from lcs_tui.core.views import Column, Line, beside, figure, line
from lcs_tui.experiment.analysis.verdicts import UNJUDGED
from lcs_tui.ui.commands import action
from lcs_tui.ui.panes.pane import Pane
from lcs_tui.ui.snapshot import Snapshot
from lcs_tui.ui.snapshot.listing import FEW, Listing, Order
from lcs_tui.ui.views.view import VERDICT_MARKS, bar, ceiling, signed
from lcs_tui.ui.widgets.canvas import fit
from lcs_tui.ui.widgets.chart import brief
from lcs_tui.ui.widgets.spots import Spot

ACTIVITY = {"parent": "♥", "winning": "★", "matched": "●"}
CONDITION = {"protected": "◆", "new": "+", "dying": "†"}
GAP = 3
ROOMY = 70
GAUGE = 4, 14
"""The least and the greatest width of the bars."""
IN_FULL = 3
"""Rows for the rule under the cursor, where rules are too long for the table."""
HEADINGS = {
    "id": "The rule's number, which is never used again.",
    "if": "The condition: what the rule must find in order to match. # stands for either bit; v shows bits or words.",
    "then": "What the rule proposes when it matches: an action, or a message for other rules.",
    "change": "What the rule has gained or lost in this cycle.",
    "origin": "How it came about: given at the start, covered to fit a situation, bred, typed by you, or random.",
}


def _numbers(rule: Array, columns: Sequence[Column]) -> dict[str, str]:
    """A side figure that is worked out, such as a bid, is 0 while there is none."""
    return {
        each.name: figure(float(rule[each.name])) if rule[each.name] or each.range or each is columns[0] else "·"
        for each in columns
    }


def _cells(listing: Listing, row: int, words: bool, gap: str) -> dict[str, str]:
    """`gap` goes on each side of the verdict."""
    rule, (condition, then) = listing.rules[row], listing.text(row, words)
    change, _ = signed(listing.changes.where(rule=rule.id).total, brief)
    texts = {"id": f"{rule.id}{gap}", "if": gap + condition, "then": then, "gauge": "", "change": change.rjust(5)}
    return texts | {"origin": " " + ORIGINS[listing.origins[row]]} | _numbers(rule, listing.learner.columns)


class RuleTable(Pane):
    TITLE = "Rules"
    BINDINGS = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "move(-1000000)", show=False),
        Binding("end", "move(1000000)", show=False),
    ]

    @dataclass
    class Moved(Message):
        rule: int | None

    @dataclass
    class Sorted(Message):
        key: str

    def __init__(self) -> None:
        super().__init__("rules")
        self.order = Order()
        self.pinned: int | None = None
        """The rule that the user has moved to. Until then the cursor stays on the top row."""
        self._row = self._top = 0
        self._widths: dict[str, int] = {}
        self._layout_for: object = None
        self._headers: list[tuple[int, str]] = []
        self._shown: dict[str, tuple[int, int, str]] = {}
        """Where each heading stands, and its text."""

    @property
    def rule(self) -> int | None:
        rules = self.snapshot.listing.rules if self.snapshot else ()
        return int(rules[min(self._row, len(rules) - 1)]["id"]) if len(rules) else None

    def about(self, snapshot: Snapshot) -> str:
        return (
            "All that the learner knows. ★ won in this cycle, ● matched, ♥ has just mated, + is new, † is next in line "
            "for deletion, ◆ is protected. enter inspects a rule, and z makes room for more columns."
            + " Before a condition, ✓ is optimal, ≈ overlapping, ◦ too specific and ✗ overgeneral."
            * bool(snapshot.listing.judge)
        )

    def spots(self) -> list[Spot]:
        columns = self.snapshot.listing.learner.columns if self.snapshot else ()
        *first, change, origin = HEADINGS.items()
        terms = [*first, *((column.name, column.help) for column in columns), change, origin]
        hidden = (self.size.width, 1, "")
        return super().spots() + [Spot(*self._shown.get(name, hidden), name, text) for name, text in terms]

    def pin(self, rule: int | None) -> None:
        self.pinned = rule
        if rule is None:
            self._row = self._top = 0
        self.post_message(self.Moved(rule))
        self.redraw()

    def action_move(self, rows: int) -> None:
        if self.snapshot and len(rules := self.snapshot.listing.rules):
            self._row = min(max(self._row + rows, 0), len(rules) - 1)
            self.pin(int(rules[self._row].id))

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(self.size.height - 1, 1))

    def on_mouse_scroll_down(self) -> None:
        self.action_move(3)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-3)

    async def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and offset.y:
            self.action_move(self._top + offset.y - 1 - self._row)
            if event.chain > 1:
                await self.run_action("screen." + action("questions.inspect"))
        elif offset:
            self.post_message(self.Sorted(next((key for end, key in self._headers if offset.x < end), "auto")))

    def _gallery(self, listing: Listing, rows: range) -> list[Line]:
        """The visible rules as small pictures, as many as fit, the cursor's among them."""
        blocks = {
            row: [line((str(listing.rules[row].id), "chosen" if row == self._row else "dim")), *drawn]
            for row in rows
            if (drawn := listing.sketch(row))
        }
        room = max(
            self.size.width // (GAP + max((len(str(each)) for block in blocks.values() for each in block), default=0)),
            1,
        )
        first = max(sum(row <= self._row for row in blocks) - room, 0)
        return [line("  ", *each.spans) for each in beside(list(blocks.values())[first : first + room], GAP)]

    def _follow(self, listing: Listing, height: int) -> range:
        rows = len(listing.rules)
        if (found := listing.row_of(self.pinned)) is not None:
            self._top, self._row = self._top + found - self._row, found
        self._row = max(min(self._row, rows - 1), 0)
        self._top = max(min(max(self._top, self._row - height + 1), self._row, rows - height), 0)
        return range(self._top, min(self._top + height, rows))

    def _measure(
        self, titles: dict[str, str], table: list[dict[str, str]], columns: Sequence[Column]
    ) -> dict[str, int]:
        """The columns that fit, and their widths. Widths only grow, so that a running table does not jitter."""
        for key, title in titles.items():
            self._widths[key] = max(self._widths.get(key, 0), len(title), *(cell_len(cells[key]) for cells in table))
        worth, always = columns[0].name, [each.name for each in columns if each.always and self.size.width > ROOMY]
        needed = ["id", "if", "then", worth, *always] + [self.order.key] * (self.order.key in titles)
        widths = {key: self._widths[key] for key in needed}
        spare = self.size.width - 3 - sum(width + 1 for width in widths.values()) + 1
        if spare < 0:  # the numbers matter more than the whole of their heading
            saved = max(widths[worth] - max([5, *(len(cells[worth]) for cells in table)]), 0)
            widths[worth], spare = widths[worth] - saved, spare + saved
        while spare < 0 and max(widths["if"], widths["then"]) > 4:
            widths["if" if widths["if"] > 1.4 * widths["then"] or widths["then"] <= 4 else "then"] -= 1
            spare += 1
        first = columns[:3] if self.size.width > ROOMY else columns
        for key in dict.fromkeys([*(each.name for each in first), "change", "gauge", *titles]):
            if key not in widths and spare > self._widths[key]:
                widths[key], spare = self._widths[key], spare - self._widths[key] - 1
        if "gauge" in widths:
            widths["gauge"] += (more := min(spare, GAUGE[1] - GAUGE[0]))
            spare -= more
        airy = min(max(spare, 0) // len(widths), 2)
        return {key: widths[key] + airy * (key != "origin") for key in titles if key in widths}

    def _line(self, listing: Listing, row: int, cells: dict[str, str], widths: dict[str, int], verdict: int) -> Line:
        behind = " cursor" * (row == self._row)
        activity, condition = (
            next(((glyph, mark) for mark, glyph in marks.items() if listing.marks[mark][row]), (" ", "plain"))
            for marks in (ACTIVITY, CONDITION)
        )
        roles = {"id": "dim", "if": activity[1], "then": activity[1], "origin": "dim", "gauge": "gauge"}
        roles["change"] = {"+": "good", "−": "bad"}.get(cells["change"].lstrip()[0], "ghost")
        parts = [activity, (condition[0], "accent" if condition[1] == "protected" else condition[1])]
        for key, width in widths.items():
            text = fit(cells[key], width) if key in ("if", "then", "origin") else cells[key].rjust(width)
            parts.append((f" {text}", roles.get(key, "plain")))
            if key == "if":  # the verdict stands in the gap before it
                parts[-1:] = [VERDICT_MARKS[verdict], (text, roles[key])]
        parts.append((" " * self.size.width, "plain"))
        return line(*((text, role + behind) for text, role in parts))

    def _header(self, titles: dict[str, str], widths: dict[str, int]) -> str:
        header, self._headers, self._shown = "  ", [], {}
        for key, width in widths.items():
            end, is_text = len(header) + 1 + width, key in ("if", "then", "origin")
            if not is_text:  # a long heading over short numbers borrows from the column before
                header = header.rstrip()
            room = end - len(header) - 1
            text = fit(titles[key] if is_text else titles[key].rjust(room), room)
            header += f" {text}"
            self._shown[key] = end - len(text.lstrip()) + 1, 1, text.strip()
            self._headers.append((end, "auto" if is_text else key))
        return header

    def draw(self, snapshot: Snapshot) -> None:
        listing, columns = snapshot.listing, snapshot.listing.learner.columns
        if self._layout_for != (layout := (id(snapshot.setup), snapshot.words, self.order.filter)):
            self._layout_for, self._widths = layout, {}
        drawn = len(listing.learner.vocabulary.sketch("#" * listing.learner.interface.bits)) * snapshot.words
        strip = drawn + 1 if drawn and drawn + 5 < self.size.height else 0
        long = (
            not drawn and snapshot.words and self._widths.get("if", 0) > 0.7 * self.size.width and self.size.height > 12
        )
        rows = self._follow(listing, max(self.size.height - 1 - strip - IN_FULL * long, 1))
        gap = " " * bool(listing.judge and self.size.width > ROOMY)
        table = [_cells(listing, row, snapshot.words, gap) for row in rows]
        titles = (
            {
                "id": "id" + gap,
                "if": gap + "if",
                "then": "then",
                columns[0].name: "",
                "gauge": " " * GAUGE[0],
                "change": "±",
            }
            | {column.name: column.title for column in columns}
            | {"origin": " origin"}
        )
        if self.order.key in titles:
            titles[self.order.key] += "▴" if self.order.reverse != (self.order.key == "id") else "▾"
        widths = self._measure(titles, table, columns)
        worths = listing.rules[columns[0].name]
        most = ceiling(worths)
        for row, cells in zip(rows, table, strict=True):
            cells["gauge"] = bar(worths[row] / most, widths.get("gauge", 0))
        verdicts = listing.judge.verdicts(listing.genomes[rows]) if listing.judge and rows else [UNJUDGED] * len(rows)
        lines = [
            line((self._header(titles, widths), "heading")),
            *(
                self._line(listing, row, cells, widths, verdict)
                for row, cells, verdict in zip(rows, table, verdicts, strict=True)
            ),
        ]
        if not table:
            hint = "No rules yet. Press space, or a to add one."
            if listing.total:
                hint = "No rule passes the filter; esc clears it."
            elif snapshot.asking:
                hint = "No rules yet. Your grades will make some."
            elif snapshot.cycle and isinstance(snapshot.setup.world, Inhabited):
                hint = "None is left. r restarts, and a adds one."
            lines.append(line((f" {hint}", "dim")))
        if strip:
            lines += [line()] * (self.size.height - strip - len(lines)) + self._gallery(listing, rows)
        if long and table:
            whole = " → ".join(listing.text(self._row, True))
            wrapped = textwrap.wrap(whole, self.size.width - 3, max_lines=IN_FULL, placeholder=" …")
            lines += [line()] * (self.size.height - IN_FULL - len(lines)) + [
                line("   ", (each, "accent")) for each in wrapped
            ]
        self.show(lines)
        below = len(listing.rules) - rows.stop
        title = self._title(listing) + f" · {below:,} more ↓" * (0 < below < FEW)
        if snapshot.off and self.size.width <= ROOMY:  # the status line may have no room for it
            title += f" · {snapshot.off}"
        self.label(title, self._subtitle(table[self._row - self._top], widths, long) if table else "")

    def _title(self, listing: Listing) -> str:
        if self.order.filter:
            return f"Rules {len(listing.rules):,} of {listing.total:,} · /{self.order.filter}"
        return (
            f"Rules {listing.total:,}"
            + f" · {'all' if listing.given == listing.total else f'{listing.given:,}'} given" * bool(listing.given)
        )

    def _subtitle(self, cells: dict[str, str], widths: dict[str, int], in_full: bool) -> str:
        if not in_full and any(cell_len(cells[key]) > widths[key] for key in ("if", "then")):
            is_tight = cell_len(cells["if"] + cells["then"]) + 7 > self.size.width
            return ("→" if is_tight else " → ").join((cells["if"], cells["then"]))
        return "★ won ● matched + new † dying" + " ◆ protected" * (self.size.width > 45)
