import asyncio
import gc
import sys
import threading
import traceback
from contextlib import asynccontextmanager

import pytest
from textual.events import Key
from textual.keys import key_to_character

from lcs_tui import Experiment
from lcs_tui.experiment.history.timeline import Timeline
from lcs_tui.experiment.machine import Machine
from lcs_tui.experiment.opening import plan
from lcs_tui.ui.app import ExplorerApp
from lcs_tui.ui.engine import Engine


class User:
    """Presses keys, and reads the screen once the engine has caught up."""

    def __init__(self, pilot):
        self.pilot, self.app, self.explorer = pilot, pilot.app, pilot.app.explorer

    @property
    def experiment(self):
        return self.explorer.engine.opened

    @property
    def screen(self):
        """Its rows, and then each message that is showing, on one line however it wraps."""
        rows = [strip.text for strip in self.app.screen._compositor.render_strips()]
        return "\n".join(rows + [str(toast.render()) for toast in self.app.screen.query("Toast") if toast.region])

    async def settle(self):
        for _ in range(2):
            await self.pilot.pause(0)
            while self.app.typeahead.typed and self.app.is_running:
                await asyncio.sleep(0.002)
            await self.explorer.engine.ask(lambda _: None)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def rush(self, *keys):
        """As `press`, which waits up to two seconds a key for a busy engine to rest."""
        for key in keys:
            self.app.post_message(Key(key, key_to_character(key)))
            await self.settle()

    async def type(self, text):
        self.app.focused.value = text
        await self.settle()

    async def sees(self, *texts):
        """Waits for the screen to show them; the limit allows for compiling."""
        try:
            async with asyncio.timeout(90):
                while not all(text in self.screen for text in texts):
                    assert self.app.is_running, "it has ended"
                    await self.pilot.pause(0.02)
        except TimeoutError:
            pytest.fail(f"{texts} not on the screen:\n{self.screen}")
        # Text can be read here before the layout that goes with it, which a terminal never shows.
        for _ in range(2):
            await self.pilot.pause(0)


@pytest.fixture
def trespasses(monkeypatch):
    """Each place where the explorer has touched a run on the screen's thread."""
    found, screens_thread = [], threading.get_ident()

    def spy(self, name):
        if threading.get_ident() == screens_thread:
            callers = (frame for frame, _ in traceback.walk_stack(sys._getframe(1)))
            found.extend(str(each) for each in callers if each.f_globals.get("__name__", "").startswith("lcs_tui.ui"))
        return object.__getattribute__(self, name)

    for kind in (Experiment, Timeline, Machine):
        monkeypatch.setattr(kind, "__getattribute__", spy)
    return found


@pytest.fixture
def explore(monkeypatch, trespasses):
    def open_and_show_the_test(engine, plan, open=Engine.open):
        engine.opened = open(engine, plan)
        return engine.opened

    monkeypatch.setattr(Engine, "open", open_and_show_the_test)

    @asynccontextmanager
    async def explore(source, learner=None, size=(140, 45), offer_resume=False, warmup=None, **options):
        app = ExplorerApp(run := plan(source, learner, **options), offer_resume, warmup=warmup)
        try:
            async with app.run_test(size=size, notifications=True) as pilot:
                user = User(pilot)
                await user.sees("Resume" if offer_resume else f"{run.setup.world.graph_title} · ")
                yield user
        finally:
            app.explorer.engine.close()
            gc.unfreeze()  # the engine freezes all that exists when it starts, earlier tests' garbage too
        assert not trespasses

    return explore
