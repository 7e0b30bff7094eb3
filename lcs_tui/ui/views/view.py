"""What the views share: the scene that they draw from, and the page that they draw on."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, ClassVar, TypeVar

import numpy as np
from rich.cells import cell_len

from lcs_tui.core.events import Events
from lcs_tui.core.inhabited import Inhabited
from lcs_tui.core.narrator import Moment
from lcs_tui.core.notation import RuleSpec
from lcs_tui.core.population import living
from lcs_tui.core.records import Array
from lcs_tui.core.views import Line, Span, figure
from lcs_tui.experiment.history.following import Follower
from lcs_tui.experiment.history.timeline import Timeline
from lcs_tui.ui.widgets.canvas import fit

T = TypeVar("T")
THRIFT = 25
"""While it runs, dear work is done again only after this many times as long as it took."""
Part = tuple[str, str]
VERDICT_MARKS = (("✓", "good"), ("≈", "accent"), ("◦", "warning"), ("✗", "bad"), (" ", "dim"))


@dataclass(frozen=True)
class Scene:
    """The run as it stands, and how the user is looking at it."""

    timeline: Timeline
    now: Moment
    last: Events
    """Of the phase just run."""
    words: bool
    cursor: int | None
    """The rule under the table's cursor."""
    pinned: bool = False
    """Whether the user put it there."""
    by_phase: bool = False
    hurried: bool = False
    """Whether cycles go by too fast to read."""
    awaited: bool = False
    """Whether a key is waiting for it. At speed, dear work is then left to the next frame."""
    colour: bool = field(default_factory=lambda: "NO_COLOR" not in os.environ)

    @cached_property
    def rules(self) -> Array:
        return np.asarray(self.now.state.population.rules[:])

    @cached_property
    def ranked(self) -> Array:
        """The slots in use, the most telling rules first."""
        slots = living(self.now.state.population)
        return slots[np.argsort(-self.rules[self.timeline.learner.ranking][slots], kind="stable")]

    def slots(self, ids: Iterable[int]) -> dict[int, int]:
        """For those that are alive."""
        found = np.flatnonzero(np.isin(self.rules["id"], [each for each in ids if each]))
        return dict(zip(self.rules["id"][found].tolist(), found.tolist(), strict=True))

    def read(self, slot: int) -> RuleSpec:
        patterns = self.timeline.learner.notation.patterns(self.now.state.population.genomes[slot])
        return RuleSpec(patterns, int(self.rules["action"][slot]), bool(self.rules["negated"][slot]))

    def write(self, slot: int) -> tuple[str, str]:
        return self.timeline.learner.notation.write(self.read(slot), self.words)

    def role(self, rule: int, role: str) -> str:
        return f"{role.split()[0]} pointer" if rule == self.cursor and self.pinned else role


@dataclass
class Page:
    """Cells to write on. What falls outside is lost, but a page grows downwards if it has no `height`."""

    width: int
    height: int | None = None
    title: str = ""
    """In place of the view's own."""
    note: str = ""
    cursor: int = 0
    """The rule to keep in sight."""
    places: dict[int, tuple[int, int]] = field(default_factory=dict)
    """Where each rule stands, in the order that the cursor visits them."""
    cells: list[list[Part]] = field(default_factory=list)

    def put(self, x: int, y: int, *parts: Part, rule: int | None = None) -> int:
        """Returns the column after the last."""
        if y < 0 or (self.height is not None and y >= self.height):
            return x
        self.cells += [[(" ", "plain")] * self.width for _ in range(y + 1 - len(self.cells))]
        if rule:
            self.places.setdefault(rule, (x, y))
        for text, role in parts:
            # A wide character is followed by an empty cell.
            glyphs = text if cell_len(text) == len(text) else [g for c in text for g in (c, "")[: cell_len(c)]]
            shown = glyphs[: max(self.width - x, 0)] if x >= 0 else ()
            self.cells[y][x : x + len(shown)] = [(glyph, role) for glyph in shown]
            x += len(glyphs)
        return x

    def add(self, *parts: Part, rule: int | None = None) -> None:
        self.put(0, len(self.cells), *parts, rule=rule)

    def say(self, text: str) -> "Page":
        """In place of a picture."""
        words, self.height = text.split(), None
        while words:
            taken = max(sum(len(" ".join(words[: end + 1])) < self.width - 1 for end in range(len(words))), 1)
            self.add((" " + " ".join(words[:taken]), "dim"))
            del words[:taken]
        return self

    @cached_property
    def lines(self) -> list[Line]:
        runs = (groupby(row, key=lambda cell: cell[1]) for row in self.cells)
        return [Line(tuple(Span("".join(glyph for glyph, _ in run), role) for role, run in row)) for row in runs]


class View(ABC):
    """Lives on the engine's thread, and changes nothing in the run."""

    title: ClassVar[str]
    about: ClassVar[str]
    follower: Follower | None = None
    """The replay that its last page drew on."""
    of_choices = True
    """Whether it shows how rules choose an action, which creatures and broadcast strings do not."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.learner = timeline, timeline.learner
        self._kept: tuple[object, int, float, Any] = None, -1, 0.0, None

    @classmethod
    def fits(cls, timeline: Timeline) -> bool:
        return not (cls.of_choices and isinstance(timeline.world, Inhabited))

    @abstractmethod
    def draw(self, scene: Scene, width: int, height: int) -> Page: ...

    def recall(self, scene: Scene, key: object, work: Callable[[], T]) -> T:
        """The result of `work`, which depends on `key` and on the run. While that runs, it may be a little old."""
        kept_key, revision, due, result = self._kept
        fresh = revision == self.timeline.revision or (scene.hurried and (scene.awaited or time.monotonic() < due))
        if kept_key != (key,) or not fresh:
            started = time.thread_time()
            result = work()
            due = time.monotonic() + THRIFT * (time.thread_time() - started)
            self._kept = (key,), self.timeline.revision, due, result
        return result  # type: ignore[no-any-return]


def ceiling(values: Array) -> float:
    """The top of a scale. It leaves out any that would dwarf the rest, as the savings of a rule that posts can."""
    positive = values[values > 0]
    return float(positive[positive <= 8 * np.quantile(positive, 0.75)].max()) if len(positive) else 1.0


def bar(share: float, width: int) -> str:
    halves = round(2 * width * min(share, 1)) if share > 0 else 0
    return ("━" * (halves // 2) + "╸" * (halves % 2)).ljust(width)


def signed(amount: float, write: Callable[[float], str] = figure) -> Part:
    if abs(amount) < 0.001:
        return "~0" if amount else "·", "ghost"
    return ("+" + write(amount), "good") if amount > 0 else ("−" + write(-amount), "bad")


def cut(text: str, width: int) -> str:
    return fit(text, max(width, 0)).rstrip()


def share_out(wants: Sequence[int], room: int) -> list[int]:
    """Widths that fit in `room`, taken from the widest first."""
    most = min(max(wants), room)
    while most > 1 and sum(min(want, most) for want in wants) > room:
        most -= 1
    return [min(want, max(most, 1)) for want in wants]
