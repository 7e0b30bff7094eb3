"""The plain data in which learners and worlds describe themselves to the screen."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from lcs_tui.core.records import Array


class Span(NamedTuple):
    """Text, and a role that the stylesheet gives a look: plain, dim, strong, good, bad, accent, ..."""

    text: str
    role: str = "plain"


class Line(NamedTuple):
    spans: tuple[Span, ...]
    rule: int | None = None
    """The rule that the line leads to."""

    def __str__(self) -> str:
        return "".join(span.text for span in self.spans)


def line(*parts: str | tuple[str, str], rule: int | None = None) -> Line:
    return Line(tuple(Span(part) if isinstance(part, str) else Span(*part) for part in parts), rule)


def beside(blocks: Sequence[Sequence[Line]], gap: int = 2) -> list[Line]:
    """Blocks of lines side by side."""
    widths = [max(len(str(each)) for each in block) for block in blocks]
    rows = []
    for parts in zip_longest(*blocks, fillvalue=line()):
        padded = (
            (*part.spans, Span(" " * (width + gap - len(str(part))))) for part, width in zip(parts, widths, strict=True)
        )
        spans = [span for each in padded for span in each]
        rows.append(Line((*spans[:-1], Span(spans[-1].text[gap:]))))
    return rows


class Notice(NamedTuple):
    """A row of the bulletin board. With no `source` it is a heading."""

    source: str
    text: str
    note: str = ""
    role: str = "plain"


class Message(NamedTuple):
    """One that rules read or post in a cycle."""

    poster: int
    """A rule's id; 0 for the detectors or the user."""
    text: str
    readers: Sequence[int] = ()


@dataclass(frozen=True)
class Column:
    """A number that every rule has. A user can set it if it has a range."""

    name: str
    title: str
    help: str
    range: tuple[float, float] | None = None
    whole: bool = False
    always: bool = False
    """Whether it is worth cutting a long condition for."""


class Tile(NamedTuple):
    glyph: str
    role: str
    meaning: str = ""


class Cell(NamedTuple):
    """A large square of a game's board. A person plays it by its `key`."""

    key: str
    role: str = "plain"
    art: tuple[tuple[str, ...], ...] = ()
    """The rows of its mark at several sizes, the largest first."""
    note: str = ""


@dataclass(frozen=True)
class Picture:
    """A world as it stands: lines of text, under `cells` or a grid of numbers that index `tiles` if it has those."""

    caption: str
    lines: list[Line] = field(default_factory=list)
    grid: Array | None = None
    tiles: tuple[Tile, ...] = ()
    focus: tuple[int, int] = (0, 0)
    """The row and column to keep in view."""
    heat: Array | None = None
    """How much the learner likes each square, from 0 to 1."""
    height: int = 0
    """The rows to keep free for `lines`, where they grow."""
    cells: list[list[Cell]] = field(default_factory=list)
    sensed: Sequence[tuple[int, int]] = ()
    """The squares that the agent's senses report on."""
    numbers: Array | None = None
    """A number for each square, shown in place of its glyph where squares are wide enough; NaN for none."""
    prose: bool = False
    """Whether a line that is too long goes on in the next row."""


class Link(NamedTuple):
    """A rule on the way to a reward, and its strength once that trial was paid for."""

    rule: int
    action: int
    strength: float


SERIES_ROLES = ("strong", "good", "accent", "warning", "bad")
"""For telling a few kinds of thing apart."""


class Occupancy(NamedTuple):
    """Where rules live on the squares of a grid: what lies on each square, and each rule's place, action and family."""

    stocks: Array
    squares: Array
    actions: Array
    families: Array


@dataclass(frozen=True)
class Insight:
    """What a learner lends to the world's picture."""

    ratings: Array | None = None
    """How much it likes each action now, from 0 to 1."""
    passes: dict[int, list[Link]] = field(default_factory=dict)
    """The chain of rules behind each of the latest rewards, by the reward's number."""
    futures: dict[str, str] = field(default_factory=dict)
    """Patterns that it has in mind, by what they are to it."""
    lit: Sequence[int] = ()
    """The squares of a game's board that its deciding rule speaks of."""
    either_seat: bool = False
    """Whether its rules speak of mine and yours, so that the letters on the screen make no difference."""
    values: dict[int, float] = field(default_factory=dict)
    """The actions that it has rated in this cycle, in its own unit."""
    acted: bool = False
    """Whether this cycle's action has been taken."""
    learner: str = ""
    guest: str = ""
    """The names of the two who sit at a game."""
    occupancy: Occupancy | None = None
    confusion: Array | None = None
    """From its latest exam, if the world counts that."""


def figure(value: float) -> str:
    """A number with about four digits that matter."""
    size = abs(value)
    if not size < 1e15:
        return f"{value:.3g}"
    if size >= 999.95 or value == round(value):
        return f"{round(value):,}"
    if size < 0.001:
        return f"{value:.0e}" if size > 1e-6 else "~0"
    return f"{value:.{1 if size >= 100 else 2 if size >= 1 else 3}f}".rstrip("0").rstrip(".")


def count(number: float, noun: str, plural: str = "") -> str:
    return f"{int(number):,} {noun if number == 1 else plural or noun + 's'}"


def name_rules(ids: Array | list[int], most: int = 4) -> str:
    """`rule 3`, `rules 3, 5 and 8`, or `rules 3, 5, 8, 9 and 12 more`."""
    names = [str(each) for each in ids[:most]]
    if len(ids) > most:
        names.append(f"{len(ids) - most:,} more")
    if len(names) < 2:
        return f"rule {names[0]}" if names else "no rule"
    return f"rules {', '.join(names[:-1])} and {names[-1]}"


def sentence(text: str) -> str:
    """With a capital, unless it starts with a file's name."""
    return text if re.match(r"\S*[./]\w", text) else text[:1].upper() + text[1:]
