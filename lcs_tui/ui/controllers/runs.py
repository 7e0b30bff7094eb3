"""Choosing what runs: the world, the learner, the seed, the settings or a save. No run is left without being kept."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lcs_tui.core.errors import InputError
from lcs_tui.core.learner import Learner
from lcs_tui.core.settings import Value
from lcs_tui.experiment.experiment import Experiment
from lcs_tui.experiment.history import autosave
from lcs_tui.experiment.opening import Plan, plan
from lcs_tui.experiment.setup import Setup, prepare
from lcs_tui.formats import library
from lcs_tui.formats.learner_files import awaited_learner
from lcs_tui.formats.programs import awaited_file
from lcs_tui.learners import LEARNERS
from lcs_tui.ui.controllers.files import FilesController, home
from lcs_tui.ui.controllers.table import TableController
from lcs_tui.ui.dashboard import Dashboard
from lcs_tui.ui.dialogs import Dialogs
from lcs_tui.ui.engine import COMPILING, Engine, Job
from lcs_tui.ui.screens.browser import FileOpen
from lcs_tui.ui.screens.catalogue import Catalogue
from lcs_tui.ui.screens.dialog import Choice, Prompt
from lcs_tui.ui.screens.settings_form import SettingsForm
from lcs_tui.ui.snapshot import View
from lcs_tui.ui.widgets.desk import Grading

KEPT = "The present run is kept: O lists it."


def fitting_learners(setup: Setup) -> list[type[Learner]]:
    return [learner for learner in LEARNERS.values() if not learner.refusal(setup.world.interface)]


def changed_world_settings(experiment: Experiment) -> dict[str, Value]:
    """Another learner may come with other defaults for the rest."""
    settings, setup = experiment.settings, experiment.setup
    return {name: settings[name] for name in setup.world.settings.declared() if settings[name] != setup.defaults[name]}


@dataclass
class RunsController:
    engine: Engine
    dialogs: Dialogs
    dashboard: Dashboard
    files: FilesController
    exit: Callable[[], object]
    on_resume: Job[object] = lambda _: None
    """Done to a run that comes from a save."""

    def __post_init__(self) -> None:
        self.table = TableController(self.engine, self.dialogs, self.begin)

    async def begin(self, make: Callable[[], Plan], then: Job[object] = lambda _: None, keep: bool = True) -> None:
        """`then` is done to the new run before it shows. The old run is autosaved if `keep`."""

        def switch(_: Experiment) -> bool:
            chosen = make()
            self.table.opened = chosen if chosen.table else self.table.opened
            kept = engine.autosave() if safe else None
            experiment = engine.open(chosen)
            engine.view = View(words=chosen.setup.world.interface.in_words)
            engine.set_speed(chosen.setup.world.speed)
            then(experiment)
            if chosen.saved:
                self.on_resume(experiment)
            if kept:
                self.dialogs.tell("The run that you left is kept; O lists it.")
            return experiment.machine.taught

        engine, dashboard = self.engine, self.dashboard
        if (safe := keep and await self._may_leave()) is None:
            return
        try:
            taught = await engine.ask(switch, COMPILING)
        except InputError as error:
            self.dialogs.tell(str(error), wrong=True)
            return
        self.files.saved_as, dashboard.desk.grading, dashboard.table.order = None, Grading(), engine.view.order
        dashboard.graph.show_measure("grades" if taught else next(iter(engine.setup.graphs), "score"))
        if engine.setup.world.interface.seats > 1:
            dashboard.show_pane(dashboard.world)
        dashboard.table.pin(None)

    async def _may_leave(self) -> bool | None:
        """True if the run is safe on disk, False if the user gives it up, None if they stay."""
        if not self.engine.ready:
            return True
        self.engine.pause()
        try:
            await self.engine.ask(lambda _: self.engine.autosave(), "Saving")
        except InputError as error:
            choices = [Choice(None, "Stay", "ctrl+s can save it somewhere else"), Choice(True, "Discard the run")]
            discard = await self.dialogs.pick("The run could not be autosaved", choices, note=str(error))
            return False if discard else None
        return True

    async def quit(self) -> None:
        self.engine.cancelled = True
        if (keep := await self._may_leave()) is not None:
            self.engine.discarded = not keep
            self.exit()

    async def open(self) -> None:
        self.engine.pause()
        choices = [
            Choice(FileOpen, "a file…", "A table, a maze, a path, a pond, a world or a save."),
            Choice(Prompt, "by name…", "Such as mux-70, gym:CartPole-v1, or a file's path."),
        ]
        choice = await self.dialogs.show(Catalogue(library.entries(), choices, self.engine.setup.spec.name, KEPT))
        source: object = choice.value if choice else None
        if source is FileOpen:
            source = await self.dialogs.show(FileOpen(title="Open a table, maze, path, pond, world or save"))
        elif source is Prompt:
            source = await self.dialogs.prompt("Open", "A world of the library, or a file.")
        if source:
            await self.table.open(home(str(source)))

    async def learner(self) -> None:
        self.engine.pause()
        setup = self.engine.setup
        choices = [Choice(learner.name, learner.name, learner.about) for learner in fitting_learners(setup)]
        if name := await self.dialogs.pick("Start again with", choices, setup.learner_name, KEPT):
            worlds = await self.engine.ask(changed_world_settings)
            await self.begin(lambda: Plan(prepare(setup.spec, name, seed=setup.seed, settings=worlds)))

    async def restart(self) -> None:
        self.engine.pause()
        setup, fresh = self.engine.setup, secrets.randbelow(100_000)
        choices = [Choice(setup.seed, f"the same seed, {setup.seed}"), Choice(fresh, f"a new seed, {fresh}")]
        note = f"With the starting rules and the present settings. {KEPT}"
        if (seed := await self.dialogs.pick("Restart with", choices, note=note)) is not None:
            settings = await self.engine.ask(lambda experiment: experiment.settings)
            await self.begin(lambda: Plan(setup.again(seed, settings)))

    async def settings(self) -> None:
        async def apply(values: dict[str, Value], preset: str | None) -> None:
            if values | setup.fixed == values:
                await self.engine.ask(lambda experiment: experiment.set(**values))
                return
            # Rules of another shape take a new run, and have defaults of their own.
            usual = setup.defaults | (setup.preset(preset) if preset else {})
            own = {name: value for name, value in values.items() if value != usual[name] or name in setup.fixed}
            anew.append(Plan(prepare(setup.spec, setup.learner_name, seed=setup.seed, preset=preset, settings=own)))

        self.engine.pause()
        values = await self.engine.ask(lambda experiment: experiment.settings)
        setup, anew = self.engine.setup, list[Plan]()
        await self.dialogs.show(SettingsForm(setup, values, apply))
        if anew:
            await self.begin(anew.pop)

    async def open_save(self, heading: str, saves: list[autosave.Listing], *others: Choice) -> object:
        if isinstance(path := await self.files.choose_save(heading, saves, *others, browse=not others), Path):
            named = None
            if learner := awaited_learner(path):
                note = f"It was made with {learner}. Name that file to run it."
                named = home(await self.dialogs.prompt("Run the save's learner?", note) or "") or None
            await self.begin(lambda: plan(path, named, kind="save"))
            if self.engine.ready and (source := awaited_file(self.engine.setup.spec)):
                note = f"It was made with {source}. Name that file to run it, or press esc only to inspect the rules."
                if name := await self.dialogs.prompt("Run the save's world?", note):
                    await self.begin(lambda: plan(path, named, kind="save", world=home(name)))
        return path

    async def saves(self) -> None:
        self.engine.pause()
        await self.open_save("Open a save", await self.files.find_saves())
