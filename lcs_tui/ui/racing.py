"""The command that races learners or settings in the present world."""

import textwrap
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual import work

from lcs_tui.core.errors import unknown
from lcs_tui.core.views import count
from lcs_tui.experiment.opening import Plan
from lcs_tui.experiment.setup import prepare
from lcs_tui.experiment.sweeps.grid import Grid, Job, split_choices
from lcs_tui.formats.files import write_text
from lcs_tui.learners import LEARNERS
from lcs_tui.ui.debugging import number
from lcs_tui.ui.filing import Filing
from lcs_tui.ui.screens.dialog import Choice, Picker, Prompt
from lcs_tui.ui.typeahead import OPENING

if TYPE_CHECKING:
    from lcs_tui.experiment.sweeps.results import Results

NOTE = "Learners, presets, and settings as NAME=A,B, with spaces between. Each combination runs on each seed."


class Racing(Filing):
    race: "Results | None" = None
    _entry = ""

    def _read_entry(self, text: str) -> list[Job]:
        def make(settings: Mapping[str, object] | None = None, **options: Any) -> Plan:
            return Plan(prepare(setup.spec, settings=worlds | dict(settings or {}), **options))

        experiment = self.engine.experiment
        setup, worlds, words = experiment.setup, self.own_world_settings(experiment), text.lower().split()
        choices = split_choices([word for word in words if "=" in word])
        seeds = int(number(choices.pop("seeds", ["10"])[-1], "seeds"))
        trials = int(number(choices.pop("trials")[-1], "trials")) if "trials" in choices else None
        names = [name for word in words if "=" not in word for name in word.split(",") if name]
        learners = [name for name in names if name in LEARNERS] or [setup.learner_name]
        presets = [name for name in names if name not in LEARNERS]
        known = {name for learner in learners for name in make(learner=learner).setup.presets}
        for name in set(presets) - known:
            raise unknown("learner or preset", name, [*LEARNERS, *known])
        return Grid(make, learners, presets or [None], choices, range(1, seeds + 1), trials).jobs()

    @work(group=OPENING)
    async def action_race(self) -> None:
        from lcs_tui.experiment.sweeps.results import Results  # joblib takes a while to import

        async def check(text: str) -> str:
            jobs = await self.ask(lambda _: self._read_entry(text))
            return f"{count(len(jobs), 'run')} of {count(jobs[0].trials, 'trial')}."

        self.pause()
        if self.race:
            choices = [Choice(True, "the last race"), Choice(False, "a new race")]
            if not (choice := await self.app.push_screen_wait(Picker("Show", choices))):
                return
            if choice.value:
                await self.show_race()
                return
        setup = self.engine.experiment.setup
        usual = f"{' '.join(setup.spec.learners[:2] or [setup.learner_name])} seeds=10 trials={setup.trials}"
        names = textwrap.shorten(f"Settings: {', '.join(setup.declared)}.", 140, placeholder=" … s lists them all.")
        prompt = Prompt("Race", f"{NOTE}\n{names}", check, value=self._entry or usual)
        if (text := await self.app.push_screen_wait(prompt)) is not None:
            self._entry, self.race = text, Results(await self.ask(lambda _: self._read_entry(text)))
            await self.show_race()

    @work(group=OPENING)
    async def _export_race(self, results: "Results") -> None:
        from lcs_tui.experiment.sweeps.plotting import check_figure, write_figure

        def draw(path: Path) -> None:
            check_figure(path)
            write_figure(results, path)

        if not results.sample:
            self.tell("no run has finished yet")
            return
        exports: dict[str, Callable[[Path], object]] = {
            ".png": draw,
            ".csv": lambda path: write_text(path, results.csv()),
            "-curves.csv": lambda path: write_text(path, results.curves_csv()),
        }
        labels = "a figure, as PNG, PDF or SVG", "the runs as CSV", "their curves as CSV"
        if choice := await self.app.push_screen_wait(Picker("Export", list(map(Choice, exports, labels)))):
            write = exports[str(choice.value)]
            suggestion = Path(f"{Path(results.sample['world']).name}-race{choice.value}")
            await self._write(f"Export {choice.label}", suggestion, lambda _, path: write(path))

    async def show_race(self) -> None:
        if not self.race:
            return
        from lcs_tui.ui.screens.race import Race

        if job := await self.app.push_screen_wait(Race(self.race, self._export_race)):
            trials = self.race.outcomes[job.key].report.get("trials", job.trials)
            await self.begin(lambda: job.make(seed=job.seed))
            self.engine.course, self.engine.running = range(trials), bool(trials)
            self.engine.wake()
