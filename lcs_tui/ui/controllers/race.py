"""Racing learners or settings over many seeds in the present world."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lcs_tui.core.errors import unknown
from lcs_tui.core.views import count
from lcs_tui.experiment.experiment import Experiment
from lcs_tui.experiment.opening import Plan
from lcs_tui.experiment.setup import prepare
from lcs_tui.experiment.sweeps.grid import Grid, Job, split_choices
from lcs_tui.formats.figures import check_figure
from lcs_tui.learners import LEARNERS
from lcs_tui.ui.controllers.files import FilesController, Writer, as_text
from lcs_tui.ui.controllers.runs import RunsController, changed_world_settings
from lcs_tui.ui.controllers.stepping import number
from lcs_tui.ui.dialogs import Dialogs
from lcs_tui.ui.engine import Engine
from lcs_tui.ui.mode import training
from lcs_tui.ui.screens.dialog import Choice

if TYPE_CHECKING:
    from lcs_tui.experiment.sweeps.results import Results

NOTE = "Learners, presets, and settings as NAME=A,B, with spaces between. Each combination runs on each seed."


@dataclass
class RaceController:
    engine: Engine
    dialogs: Dialogs
    files: FilesController
    runs: RunsController
    results: "Results | None"
    _entry: str = ""

    def _read_entry(self, text: str, experiment: Experiment) -> list[Job]:
        def make(settings: Mapping[str, object] | None = None, **options: Any) -> Plan:
            return Plan(prepare(setup.spec, settings=worlds | dict(settings or {}), **options))

        setup, worlds, words = experiment.setup, changed_world_settings(experiment), text.lower().split()
        choices = split_choices([word for word in words if "=" in word])
        seeds = int(number(choices.pop("seeds", ["10"])[-1], "seeds"))
        trials = int(number(choices.pop("trials")[-1], "trials")) if "trials" in choices else None
        names = [name for word in words if "=" not in word for name in word.split(",") if name]
        entrants = {name.lower(): name for name in (*LEARNERS, setup.learner_name)}  # which may be a user's file
        learners = [entrants[name] for name in names if name in entrants] or [setup.learner_name]
        presets = [name for name in names if name not in entrants]
        known = {name for learner in learners for name in make(learner=learner).setup.presets}
        for name in set(presets) - known:
            raise unknown("learner or preset", name, [*entrants, *known])
        return Grid(make, learners, presets or [None], choices, range(1, seeds + 1), trials).jobs()

    async def enter(self) -> None:
        from lcs_tui.experiment.sweeps.results import Results  # joblib takes a while to import

        async def check(text: str) -> str:
            jobs = await self.engine.ask(partial(self._read_entry, text))
            return f"{count(len(jobs), 'run')} of {count(jobs[0].trials, 'trial')}."

        self.engine.pause()
        if self.results:
            choices = [Choice(True, "the last race"), Choice(False, "a new race")]
            if last := await self.dialogs.pick("Show", choices):
                await self.show()
            if last is not False:
                return
        setup = self.engine.setup
        rivals = [setup.learner.name, setup.learner_name] if setup.code else setup.spec.learners[:2]
        usual = f"{' '.join(rivals or [setup.learner_name])} seeds=10 trials={setup.trials}"
        names = textwrap.shorten(f"Settings: {', '.join(setup.declared)}.", 140, placeholder=" … s lists them all.")
        if (
            text := await self.dialogs.prompt("Race", f"{NOTE}\n{names}", check, value=self._entry or usual)
        ) is not None:
            self._entry, self.results = text, Results(await self.engine.ask(partial(self._read_entry, text)))
            await self.show()

    async def _export(self, results: "Results") -> None:
        from lcs_tui.experiment.sweeps.plotting import write_figure

        def draw(_: Experiment, path: Path) -> None:
            check_figure(path)
            write_figure(results, path)

        if not results.sample:
            self.dialogs.tell("no run has finished yet")
            return
        exports: dict[str, tuple[str, Writer]] = {
            ".png": ("a figure, as PNG, PDF or SVG", draw),
            ".csv": ("the runs as CSV", as_text(lambda _: results.csv())),
            "-curves.csv": ("their curves as CSV", as_text(lambda _: results.curves_csv())),
        }
        await self.files.offer(f"{Path(results.sample['world']).name}-race", exports)

    async def show(self) -> None:
        if not self.results:
            return
        from lcs_tui.ui.screens.race import Race

        if job := await self.dialogs.show(
            Race(self.results, lambda so_far: self.dialogs.start(partial(self._export, so_far)))
        ):
            trials = self.results.outcomes[job.key].report.get("trials", job.trials)
            await self.runs.begin(lambda: job.make(seed=job.seed))
            self.engine.switch(training(0, trials))
