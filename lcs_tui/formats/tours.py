"""The tour's lessons: TOML files that say what to open, what to tell the user, and what to wait for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from lcs_tui.core.errors import InputError, place, printable, quote, unknown
from lcs_tui.formats.files import read_text
from lcs_tui.formats.worldfiles import expect, parse_toml

FOLDER = Path(__file__).parent.parent / "tour"
LARGEST_LESSON = 2**20
MOST_STEPS = 100
LONGEST = {"title": 40, "say": 400, "do": 160}
"""Characters; more would leave no room for the panes."""
MOST = 100_000
FIGURE = re.compile(r"\{([^{}]*)\}")
CLOSING = "That is the end of this lesson."

EXACT = {"phase": str, "cycle": int, "trial": int, "add": str, "edit": int, "delete": int, "key": str}
"""What a step can wait for that leaves the run in one known state."""
OPEN = {"teaching": bool, "grades": int, "full_marks": int, "games": int, "wins": int, "trained": int}
"""And what each user does in a way of their own."""
_LESSON = {"title": str, "about": str, "world": str, "learner": str, "seed": int, "preset": str, "speed": int}
_LESSON_PARTS = {"rules": str, "settings": dict, "step": list}
_STEP = {"say": str, "do": str, "until": dict, "set": dict, "cursor": int}


@dataclass(frozen=True)
class Goal:
    kind: str
    value: Any
    details: dict[str, Any]
    """The `cycle` of a phase, or the numbers of an edit."""


@dataclass(frozen=True)
class Step:
    say: str
    do: str = ""
    goal: Goal | None = None
    """None for a step that is only read."""
    settings: dict[str, Any] | None = None
    cursor: int | None = None


@dataclass(frozen=True)
class Lesson:
    path: Path
    steps: tuple[Step, ...]
    title: str
    world: str
    about: str = ""
    learner: str | None = None
    seed: int = 1
    preset: str | None = None
    speed: int | None = None
    rules: str | None = None
    settings: dict[str, Any] | None = None

    @property
    def name(self) -> str:
        return re.sub(r"^\d+-", "", self.path.stem)


class Tour(NamedTuple):
    course: list[Lesson]
    first: int = 0


def _checked(table: object, kinds: Mapping[str, type], *needed: str) -> dict[str, Any]:
    values = dict(expect(table, dict, "it"))
    for key, value in values.items():
        if key not in kinds:
            raise unknown("key", key, kinds)
        expect(value, kinds[key], key)
        if kinds[key] is int and key != "seed" and not 1 <= value <= MOST:
            raise InputError(f"{key} must be from 1 to {MOST:,}, not {quote(value)}")
        if key in (*LONGEST, "about"):
            values[key] = printable(" ".join(value.split()))
        if key in LONGEST and len(values[key]) > LONGEST[key]:
            raise InputError(f"{key} has {len(values[key]):,} characters; at most {LONGEST[key]} fit")
    for key in (key for key in needed if not values.get(key)):
        raise InputError(f"{key} is missing")
    return values


def _goal(table: dict[str, Any]) -> Goal:
    kinds = EXACT | OPEN
    kind = next((kind for kind in kinds if kind in table), None)
    if kind is None:
        raise unknown("thing to wait for", next(iter(table), ""), kinds)
    details = {key: value for key, value in table.items() if key != kind}
    if kind == "edit" and not details:
        raise InputError("edit needs a number to change, as in { edit = 1, strength = 300 }")
    if kind != "edit":
        for extra in (extra for extra in details if extra in kinds and (kind, extra) != ("phase", "cycle")):
            raise InputError(f"a step waits for one thing, not both {kind} and {extra}")
        _checked(details, kinds)
    return Goal(kind, _checked({kind: table[kind]}, kinds, kind)[kind], details)


def _step(table: object, before: list[Step]) -> Step:
    values = _checked(table, _STEP, "say")
    if ("do" in values) != ("until" in values):
        raise InputError("do and until go together: what to ask for, and how to tell that it is done")
    with place("until"):
        goal = _goal(values["until"]) if "until" in values else None
    if goal and goal.kind in EXACT.keys() - {"key"} and any(each.goal and each.goal.kind in OPEN for each in before):
        raise InputError(f"by now each user has a run of their own, so a step cannot wait for an exact {goal.kind}")
    return Step(values["say"], values.get("do", ""), goal, values.get("set"), values.get("cursor"))


def read_lesson(path: Path) -> Lesson:
    text = read_text(path, LARGEST_LESSON)
    with place(path):
        table = parse_toml(text)
        values, steps = _checked(table, _LESSON | _LESSON_PARTS, "title", "world", "step"), list[Step]()
        if len(values["step"]) > MOST_STEPS:
            raise InputError(f"it has {len(values['step']):,} steps; the limit is {MOST_STEPS}")
        for number, each in enumerate(values.pop("step"), 1):
            with place(f"step {number}"):
                steps.append(_step(each, steps))
        lesson = Lesson(path, (*steps, *[Step(CLOSING)] * bool(steps[-1].goal)), **values)
        beside = path.parent / lesson.world
        return replace(lesson, world=str(beside)) if beside.suffix else lesson


def read_course(folder: Path = FOLDER) -> list[Lesson]:
    """The lessons of a folder, in the order of the numbers that their names start with."""
    numbered = [(int(found[0]), file) for file in folder.glob("*.toml") if (found := re.match(r"\d+", file.name))]
    if not numbered:
        raise InputError(f"{folder}: it has no lessons; name them 1-first.toml, 2-second.toml and so on")
    return [read_lesson(file) for _, file in sorted(numbered)]


def find_course(source: str | None) -> Tour:
    """The lessons that `source` is among, and its place: a number or name of the tour's, a file, or a folder."""
    course = read_course()
    names = {name: at for at, each in enumerate(course) for name in (each.name, str(at + 1))}
    if source is None or source.lower() in names:
        return Tour(course, names.get((source or "").lower(), 0))
    path = Path(source)
    with place(source):
        is_folder, exists = path.is_dir(), path.exists()
    if not (exists or path.suffix):
        raise unknown("lesson", source, [each.name for each in course])
    return Tour(read_course(path) if is_folder else [read_lesson(path)])
