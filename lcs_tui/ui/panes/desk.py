"""The teacher's desk: the problem, the answer, the grade being typed, and what the last grade did."""

from dataclasses import dataclass, field

from lcs_tui.core.views import Line, figure, line
from lcs_tui.ui.canvas import Canvas
from lcs_tui.ui.commands import GROUPS
from lcs_tui.ui.snapshot import Asking


@dataclass
class Pen:
    """What the teacher has jotted down. None of it reaches the learner until a grade is given."""

    digits: str = ""
    hint: str = ""
    target: str = ""
    last: float | None = None
    gains: dict[int, float] = field(default_factory=dict)

    def suggestion(self, asking: Asking) -> float | None:
        target = self.target
        if not target or not asking.waiting:
            return None
        if not asking.is_string:
            return 100.0 * (asking.answer == target)
        return 100 * sum(given == wanted for given, wanted in zip(asking.answer, target, strict=True)) / len(target)


def _key_lines(width: int) -> list[Line]:
    rows: list[list[tuple[str, str]]] = [[]]
    for command in (command for command in GROUPS["Teach"] if command.desk):
        if sum(len(text) for text, _ in rows[-1]) + len(command.key + command.desk) + 1 > width:
            rows.append([])
        rows[-1] += [(command.key, "key"), (f" {command.desk}  ", "dim")]
    return [line(*row) for row in rows]


class Desk(Canvas, can_focus=False):
    def update(self, asking: Asking, pen: Pen, given: int) -> None:
        suggestion, answer = pen.suggestion(asking), asking.answer or "…"
        marks: list[tuple[str, str]] = [(answer, "winning")]
        if suggestion is not None and asking.is_string:
            marks = [
                (bit, "winning" if bit == wanted else "bad") for bit, wanted in zip(answer, pen.target, strict=True)
            ]
        notes = f"  hint {pen.hint}" if pen.hint else f"  target {pen.target}" * bool(pen.target)
        if not asking.waiting:
            grade = line(("grade    ", "dim"), ("space runs on to the next answer", "dim"))
        else:
            advice = "0 to 100, then enter" if pen.digits or suggestion is None else f"enter gives {figure(suggestion)}"
            grade = line(("grade    ", "dim"), (f" {pen.digits:<3} ", "chosen"), (f"  {advice}", "accent"))
        gains = [
            part
            for rule, gain in list(pen.gains.items())[:20]
            for part in (
                (f"rule {rule} ", "plain"),
                (f"{'+' if gain > 0 else '−'}{figure(abs(gain))}  ", "good" if gain > 0 else "bad"),
            )
        ]
        last = (
            line()
            if pen.last is None
            else line((f"last {figure(pen.last):<4}", "dim"), *(gains or [("no rule gained or lost", "dim")]))
        )
        self.label(f"Teacher · grading each {asking.mode}", f"{given:,} given")
        self.show(
            [
                line(("problem  ", "dim"), (asking.problem, "accent")),
                line(("answer   ", "dim"), *marks, (notes, "dim")),
                grade,
                last,
                *_key_lines(self.size.width),
            ]
        )
