"""The reward graph, and a cursor on it for going back to an earlier trial."""

import math
from dataclasses import dataclass
from statistics import fmean

from textual import events
from textual.binding import Binding
from textual.message import Message

from lcs_tui.core.inhabited import Inhabited
from lcs_tui.core.views import Line, figure, line
from lcs_tui.experiment.analysis.curve import Point
from lcs_tui.experiment.history.timeline import teacher_is_satisfied
from lcs_tui.ui.panes.pane import Pane
from lcs_tui.ui.snapshot import Graph, Snapshot
from lcs_tui.ui.widgets.chart import Chart, Level, Series, brief

AVERAGED = 10
"""The grades in the moving average."""
MEASURES = {
    "score": "",
    "reward": "earned a cycle",
    "error": "prediction error",
    "rules": "distinct rules",
    "generality": "share of #",
}


def _series(points: list[Point], measure: str, role: str, dotted: bool = False) -> Series:
    known = [(point.trial, value) for point in points if (value := getattr(point, measure)) is not None]
    known = [(trial, value) for trial, value in known if not math.isnan(value)]
    return Series([x for x, _ in known], [y for _, y in known], role, dotted)


def _own_series(graph: Graph, roles: dict[str, str], since: int) -> tuple[list[Series], list[Level]]:
    known = [each for each in [*graph.figures, (graph.trial, graph.scores.figures)] if since <= each[0] <= graph.trial]
    points = {name: {trial: figures[name] for trial, figures in known if name in figures} for name in roles}
    # Some screens have no colour, so each line bears its initial.
    return [Series([*points[name]], [*points[name].values()], role, mark=name[0]) for name, role in roles.items()], []


class GraphPane(Pane):
    TITLE = "Reward"
    BINDINGS = [
        Binding("left", "move(-1)", show=False),
        Binding("right", "move(1)", show=False),
        Binding("home", "move(-10000)", show=False),
        Binding("end", "move(10000)", show=False),
        Binding("enter", "jump", show=False),
    ]

    @dataclass
    class Jumped(Message):
        trial: int

    measure = "score"
    _cursor: int | None = None
    _chart: Chart | None = None

    def about(self, snapshot: Snapshot) -> str:
        standard = snapshot.graph.scores.standard
        return (
            f"The score, in {standard.unit}: solid for a frozen copy that never explores, dotted while it learns. "
            f"Solved means {standard.text}. g shows other measures."
        )

    def next_measure(self) -> None:
        names = [
            *(self.snapshot.setup.graphs if self.snapshot else ()),
            *MEASURES,
            *["optimal"] * bool(self.snapshot and self.snapshot.listing.judge),
            *["grades"] * bool(self.snapshot and (self.snapshot.graph.grades or self.snapshot.asking)),
        ]
        self.show_measure(names[(names.index(self.measure) + 1) % len(names)] if self.measure in names else "score")

    def show_measure(self, measure: str) -> None:
        self.measure = measure
        self.redraw()

    def _point_at(self, trial: float) -> None:
        if self.snapshot:
            graph = self.snapshot.graph
            self._cursor = min(max(round(trial), 0), max(graph.points[-1].trial, graph.trial))
            self.redraw()

    def action_move(self, columns: int) -> None:
        if self.snapshot and (chart := self._chart):
            trial = self.snapshot.graph.trial if self._cursor is None else self._cursor
            self._point_at(trial + columns * max(chart.right / chart.columns, 1))

    def action_jump(self) -> None:
        if self._cursor is not None:
            self.post_message(self.Jumped(self._cursor))
            self._cursor = None

    def on_click(self, event: events.Click) -> None:
        if self._chart and (offset := event.get_content_offset(self)):
            self._point_at(self._chart.x_at(offset.x))
            if event.chain > 1:
                self.action_jump()

    def on_focus(self) -> None:
        self.call_next(self.redraw)

    def on_blur(self) -> None:
        self._cursor = None
        self.call_next(self.redraw)

    def _plot(self, graph: Graph) -> tuple[list[Series], list[Level]]:
        measure, scores = self.measure, graph.scores
        past = [point for point in graph.points if point.trial <= graph.trial]
        main, levels = _series(past, measure, "accent"), []
        series = [
            _series(graph.ghost, measure, "ghost"),
            _series(graph.points[len(past) - 1 :], measure, "ghost", dotted=True),
        ]
        if measure == "score":
            series.append(_series(past, "training", "training", dotted=True))
            if graph.trial > past[-1].trial and not math.isnan(scores.now):
                main = Series([*main.x, graph.trial], [*main.y, scores.now], main.role)
            majority = scores.standard.majority
            name, floor = ("chance", scores.chance) if majority is None else ("majority", majority)
            if not math.isnan(floor):
                levels.append(Level(floor, f"{name} {brief(floor)}", "dim"))
            best, goal = scores.standard.optimum, scores.standard.goal
            if best is not None:
                levels.append(Level(best, f"best {figure(best)}", "good"))
            elif math.isfinite(goal):
                levels.append(Level(goal, f"goal {brief(goal)}", "good"))
        series += [_series(points, measure, "bad") for points in graph.references.values()]
        return [*series, main], levels

    def _axis(self, chart: Chart, graph: Graph) -> Line:
        marks = {chart.column_of(trial) - chart.margin for trial in graph.changes}
        label = f" trial {chart.right:,.0f}" + " ─" * (chart.columns - 1 in marks)
        cells = [
            ("▲", "warning") if column in marks and glyph == "─" else (glyph, "dim")
            for column, glyph in enumerate(label.rjust(chart.columns, "─")[-chart.columns :])
        ]
        return line(("log"[: chart.margin - 1] * chart.logarithmic).rjust(chart.margin - 1), ("└", "dim"), *cells)

    def _legend(self, chart: Chart, graph: Graph, own: dict[str, str] | None) -> Line:
        """Closed up where the pane is narrow, with as many entries as fit whole."""
        if own:
            tight = sum(len(name) + 3 for name in own) > self.size.width + 1
            entries = [(f"{name[0]} {name.split()[-1] if tight else name}", role) for name, role in own.items()]
        else:
            entries = [("━ score", "accent"), ("⋯ training", "training")] * (self.measure == "score")
            entries += [(f"━ {name}", "bad") for name in graph.references] + [("━ before", "ghost")] * bool(graph.ghost)
        entries += [("▲ you", "warning")] * bool(graph.changes)
        while (spare := self.size.width + 1 - sum(len(text) + 1 for text, _ in entries)) < 0:
            entries.pop()
        gaps = len(entries) - 1
        airy = spare >= gaps
        indent = min(spare - gaps * airy, chart.margin)
        return line(" " * indent, *((text + " " * (1 + airy), role) for text, role in entries))

    def _subtitle(self, graph: Graph, chart: Chart, own: dict[str, str] | None) -> str:
        scores = graph.scores
        if self._cursor is not None:
            return f"enter: go to trial {self._cursor:,}"
        if self.has_focus:
            return "← → pick a trial"
        if self.snapshot and self.snapshot.setup.world.missing:
            return "no world to score in"
        if scores.warming:
            return "warming up · scores follow"
        if own:
            latest = scores.figures or next((each for trial, each in graph.figures[::-1] if trial <= graph.trial), {})
            shown = {name: latest[name] for name in own if name in latest}
            shares = any(shown.values()) and chart.low >= 0 and chart.high <= 1
            values = {name: f"{value:.0%}" if shares else brief(value) for name, value in shown.items()}
            told = " ".join(f"{value} {name}" for name, value in values.items())
            if len(told) + 2 * scores.solved + 4 > self.size.width:
                told = "  ".join(f"{name[0]} {value}" for name, value in values.items())
            tick = "✓ solved · " if len(told) + 15 <= self.size.width else "✓ "
            return tick * scores.solved + told
        if self.measure != "score":
            return f"now {figure(chart.series[-1].y[-1])}" if chart.series[-1].y else ""
        if math.isnan(scores.now):
            return "scored while it rests"
        solved = " ✓ solved" * scores.solved
        others = "".join(f" · {name} {figure(points[-1].score)}" for name, points in graph.references.items())
        return f"{'' if others else 'score '}{'' if scores.exact else '≈'}{figure(scores.now)}{solved}{others}"

    def _draw_grades(self, snapshot: Snapshot) -> None:
        """The grades and their moving average, over how the frozen learner does on the world's own exam."""
        grades, scores = snapshot.graph.grades, snapshot.graph.scores
        numbers = range(1, len(grades) + 1)
        means = [fmean(grades[max(number - AVERAGED, 0) : number]) for number in numbers]
        series = [Series(numbers, grades, "dim", dotted=True), Series(numbers, means, "accent")]
        levels, (width, height), below = [Level(0, "", "dim"), Level(100, "full marks", "good")], self.size, []
        # The world's secret string is not the teacher's, so its exam would say nothing.
        if not (snapshot.setup.interface.answer_bits or snapshot.setup.world.missing):
            score = "…" if math.isnan(scores.now) else f"{'' if scores.exact else '≈'}{figure(scores.now)}"
            role = "good" if scores.solved else "strong"
            below = [line(("exam ", "dim"), (score + " ✓" * scores.solved, role), (f" {scores.standard.unit}", "dim"))]
        self._chart = None
        self.show(Chart(series, levels, 1, max(len(grades), 10), width, height - len(below)).lines() + below)
        mean = f"average {means[-1]:.0f}" if grades else ""
        self.label("Reward · your grades", mean + " ✓ solved" * teacher_is_satisfied(grades))

    def draw(self, snapshot: Snapshot) -> None:
        graph, height = snapshot.graph, self.size.height
        if self.measure == "grades":
            self._draw_grades(snapshot)
            return
        own = (snapshot.setup.graphs | ({"optimal": {"optimal": "good"}} if snapshot.listing.judge else {})).get(
            self.measure
        )
        has_legend, has_axis = height >= (3 if own else 7), height >= 5
        if not (own or self.measure in MEASURES):
            self.measure = "score"
        # Before the first cycle a land is empty, and a curve from there would show a rise that never happened.
        since = int(isinstance(snapshot.setup.world, Inhabited))
        series, levels = _own_series(graph, own, since) if own else self._plot(graph)
        right = max(
            graph.trial, graph.points[-1].trial, *(point.trial for point in graph.ghost[-1:]), *graph.changes[-1:], 10
        )
        self._chart = chart = Chart(series, levels, 0, right, self.size.width, height - has_legend - has_axis)
        uprights = [(trial, "╎", "warning") for trial in set(graph.changes)]
        if self._cursor is not None or graph.trial < graph.points[-1].trial:
            uprights.append(
                (graph.trial if self._cursor is None else min(self._cursor, int(chart.right)), "│", "strong")
            )
        self.show(
            [
                *[self._legend(chart, graph, own)] * has_legend,
                *chart.lines(uprights),
                *[self._axis(chart, graph)] * has_axis,
            ]
        )
        title = self.measure if own else MEASURES[self.measure] or graph.scores.standard.unit
        self.label(f"{snapshot.setup.world.graph_title} · {title}", self._subtitle(graph, chart, own))
