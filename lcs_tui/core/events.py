"""Phases report what they did as typed events. Every explanation is rendered from these."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lcs_tui.core.compiled import compiled, seldom
from lcs_tui.core.records import Array, Record, Table
from lcs_tui.core.ternary import matches

KINDS: list[tuple[str, tuple[str, ...]]] = []
"""Each kind's name and the names of its numbers. One called `change` is a change in the rule's worth."""


def _kind(name: str, *numbers: str) -> int:
    KINDS.append((name, numbers))
    return len(KINDS) - 1


SENSED = _kind("sensed", "new_trial")
CARRIED = _kind("carried", "messages")
MATCHED = _kind("matched")
READ = _kind("read", "message")
COVERED = _kind("covered", "change")
BID = _kind("bid", "bid", "ratio", "strength", "specificity")
VOTED = _kind("voted", "value", "weight")
RATED = _kind("rated", "value", "rules", "weight")
CHOSE = _kind("chose", "value", "at_random", "among")
WON = _kind("won", "value")
POSTED = _kind("posted", "message")
ACTED = _kind("acted", "reward", "ended", "cut_off", "unchosen")
COMPOSED = _kind("composed", "expected", "changed")
COMPARED = _kind("compared", "grade", "expected", "earlier_grade", "changed")
FITTED = _kind("fitted", "grades", "doubted", "level", "forgot")
PAID = _kind("paid", "change", "message")
EARNED = _kind("earned", "change", "message")
REWARDED = _kind("rewarded", "change", "reward")
TAXED = _kind("taxed", "change", "rate")
TARGETED = _kind("targeted", "target", "reward", "discount", "best_next")
UPDATED = _kind("updated", "change", "after", "rate", "target")
MATED = _kind("mated", "crossed")
RESTED = _kind("rested", "waited", "interval")
BRED = _kind("bred", "change", "mutations")
ENDOWED = _kind("endowed", "change", "share")
ABSORBED = _kind("absorbed", "copies")
INHERITED = _kind("inherited", "change", "share")
THINNED = _kind("thinned", "copies")
DELETED = _kind("deleted", "worth")
EDITED = _kind("edited", "change")
DRAWN = _kind("drawn", "change")
MERGED = _kind("merged", "messages", "legal")
OVERLAID = _kind("overlaid", "message")
SUPPORTED = _kind("supported", "change", "reward")
FAVOURED = _kind("favoured", "change")
ANTED = _kind("anted", "change")

EVERYTHING = (1 << len(KINDS)) - 1
CHANGES = sum(1 << kind for kind, (_, numbers) in enumerate(KINDS) if "change" in numbers)


class Entry(Record):
    """An event as compiled code writes it."""

    kind: int
    cycle: int
    rule: int
    other: int
    action: int
    a: float
    b: float
    c: float
    d: float


class Tracer(Record):
    recording: int
    """A bit for each kind of event to keep."""
    only_rule: int
    count: int
    halting: int
    """A bit for each kind of event that stops the driver after its phase."""
    halt_rule: int
    halted: bool
    listening: int
    """`recording` and `halting` together, so that an untraced phase tests one word."""
    cycle: int


class Trace(NamedTuple):
    tracer: Tracer
    entries: Table[Entry]
    wanted: Array
    """The pattern that a posted message must fit to stop the driver."""


@compiled
def tracing(trace: Trace) -> bool:
    return trace.tracer.listening != 0


@compiled
def emit(
    trace: Trace,
    kind: int,
    rule: int,
    other: int,
    action: int,
    a: float = 0.0,
    b: float = 0.0,
    c: float = 0.0,
    d: float = 0.0,
) -> None:
    """Reports an event about the rules with ids `rule` and `other` (0 for none) and `action` (-1 for none)."""
    if (trace.tracer.listening >> kind) & 1:
        _hear(trace.tracer, trace.entries, (kind, rule, other, action), (a, b, c, d))


@seldom
def _hear(tracer: Tracer, entries: Table[Entry], about: tuple[int, int, int, int], numbers: tuple[float, ...]) -> None:
    kind, rule, other, action = about
    if (tracer.halting >> kind) & 1 and kind != POSTED and tracer.halt_rule in (0, rule):
        tracer.halted |= kind != ACTED or numbers[0] != 0
    if (tracer.recording >> kind) & 1 and tracer.only_rule in (0, rule) and tracer.count < len(entries):
        entry = entries[tracer.count]
        entry.kind, entry.cycle, entry.rule, entry.other, entry.action = kind, tracer.cycle, rule, other, action
        entry.a, entry.b, entry.c, entry.d = numbers
        tracer.count += 1


@compiled
def announce(trace: Trace, message: Array) -> None:
    """Shows a message that has just been posted to any breakpoint that waits for one."""
    if (trace.tracer.halting >> POSTED) & 1 and matches(trace.wanted, message):
        trace.tracer.halted = True


@dataclass(frozen=True)
class Event:
    """One thing that a phase did. `event["bid"]` gives one of its numbers."""

    kind: str
    cycle: int
    rule: int | None
    other: int | None
    action: int | None
    numbers: dict[str, float]

    def __getitem__(self, name: str) -> float:
        return self.numbers[name]


class Events:
    """A run of entries. They stay in an array, for a match set may hold thousands."""

    def __init__(self, entries: Array) -> None:
        self.entries = entries

    def of(self, *kinds: int) -> "Events":
        return Events(self.entries[np.isin(self.entries["kind"], kinds)])

    def where(self, **values: int) -> "Events":
        keep = np.ones(len(self), bool)
        for name, value in values.items():
            keep &= self.entries[name] == value
        return Events(self.entries[keep])

    def about(self, rules: Array) -> "Events":
        return Events(self.entries[np.isin(self.entries["rule"], rules)])

    def largest(self, count: int, by: str = "a") -> list[Event]:
        """The events whose first number is furthest from zero."""
        return Events(self.entries[np.argsort(-np.abs(self.entries[by]), kind="stable")[:count]]).all()

    @property
    def rules(self) -> Array:
        return np.asarray(self.entries["rule"])

    @property
    def total(self) -> float:
        """The sum of the events' first numbers."""
        return float(self.entries["a"].sum())

    def last(self) -> Event:
        return Events(self.entries[-1:]).all()[0]

    def all(self) -> list[Event]:
        events = []
        for kind, cycle, rule, other, action, *numbers in self.entries.tolist():
            name, names = KINDS[kind]
            named = dict(zip(names, numbers, strict=False))
            events.append(Event(name, cycle + 1, rule or None, other or None, action if action >= 0 else None, named))
        return events

    def __len__(self) -> int:
        return len(self.entries)
