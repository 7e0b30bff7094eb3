"""Contenders side by side on one graph, with bands over their seeds, and the list of their runs."""

import threading
from collections.abc import Iterable
from itertools import cycle

from textual.content import Content
from textual.widget import Widget
from textual.widgets import OptionList

from lcs_tui.core.views import figure, line
from lcs_tui.experiment.sweeps.grid import Job
from lcs_tui.experiment.sweeps.results import FEWEST_FOR_INTERVAL, Results
from lcs_tui.experiment.sweeps.running import Outcome, in_threads
from lcs_tui.ui.canvas import Canvas
from lcs_tui.ui.chart import Chart, Level, Series
from lcs_tui.ui.screens.dialog import Dialog

LANES = {"accent": "●", "warning": "▲", "good": "■", "bad": "◆", "matched": "▼", "plain": "★"}
"""A glyph marks each line too, for screens without colour."""


def _describe(job: Job, outcome: Outcome) -> str:
    solving = "unsolved" if outcome.trials_to_solve is None else f"solved at trial {outcome.trials_to_solve:,}"
    told = f"failed: {outcome.error}" if outcome.error else f"score {figure(outcome.report['score'])}, {solving}"
    return f"{job.contender} · seed {job.seed} · {told}"


class Track(Canvas, can_focus=False):
    def draw(self, results: Results) -> None:
        if not results.sample:
            self.show([line(("The first runs are under way. A learner's first ever run compiles it.", "dim"))])
            return
        lanes, report = dict(zip(results.contenders(), cycle(LANES))), results.sample
        series = [
            Series(
                trials.tolist(),
                score.median.tolist(),
                lanes[name],
                band=(score.low, score.high),
                mark=LANES[lanes[name]],
            )
            for name, (trials, score) in results.bands().items()
        ]
        levels = [Level(best, f"best {figure(best)}", "dim") for best in [report["optimum"]] if best is not None]
        heading, *rows = results.summary_lines(self.size.width - 2)
        table = [line((f"{LANES[role]} ", role), row) for role, row in zip(lanes.values(), rows, strict=True)]
        right, table = max(each.x[-1] for each in series), table[: max(self.size.height // 2 - 2, 1)]
        chart = Chart(series, levels, 0, right, self.size.width, max(self.size.height - len(table) - 3, 2))
        spread = "95% intervals" if min(map(len, results.contenders().values())) >= FEWEST_FOR_INTERVAL else "ranges"
        axis = line((" " * (chart.margin - 1) + "└" + f" trial {right:,.0f}".rjust(chart.columns, "─"), "dim"))
        title = line((f"{report['unit']}: medians, and {spread} over the seeds", "dim"))
        self.show([title, *chart.lines(), axis, line((f"  {heading}", "heading")), *table])


class Race(Dialog[Job]):
    """Runs what is still to run while it is open, and closes with the run that the user picks."""

    KEYS = "↑↓ choose a run · enter open it · esc close"

    def __init__(self, results: Results) -> None:
        super().__init__("Race")
        self._results, self._track, self._runs = results, Track(), OptionList()
        self._listed: list[Job] = []
        self._leaving = threading.Event()

    def contents(self) -> Iterable[Widget]:
        return self._track, self._runs

    def on_mount(self) -> None:
        threading.Thread(target=self._run_rest, name="race", daemon=True).start()
        self.set_interval(0.5, self._draw)

    def on_unmount(self) -> None:
        self._leaving.set()

    def _run_rest(self) -> None:
        results = self._results
        waiting = (job for job in results.jobs if job.key not in results.outcomes and not self._leaving.is_set())
        for outcome in in_threads(waiting, self._leaving.is_set):
            if not self._leaving.is_set():
                results.outcomes = results.outcomes | {outcome.key: outcome}  # a copy, for the screen is reading them

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw, True)

    def _draw(self, anyway: bool = False) -> None:
        results = Results(self._results.jobs, self._results.outcomes)
        if anyway or len(results.outcomes) != len(self._listed):
            done, chosen = results.done(), self._listed[self._runs.highlighted or 0] if self._listed else None
            self._listed = [job for job, _ in done]
            self._runs.set_options(Content(_describe(*each)) for each in done)
            self._runs.highlighted = self._listed.index(chosen) if chosen else 0 if done else None
            self._track.draw(results)
            self.query_one(".dialog").border_title = Content(f"Race · {len(done):,} of {len(results.jobs):,} runs")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.finish(self._listed[event.option_index])
