import asyncio
import gc
from contextlib import asynccontextmanager

import pytest
from textual.events import Key
from textual.keys import key_to_character

from lcs_tui.experiment.opening import plan
from lcs_tui.ui.app import ExplorerApp


class User:
    """Presses keys, and reads the screen once the engine has caught up."""

    def __init__(self, pilot):
        self.pilot, self.app, self.explorer = pilot, pilot.app, pilot.app.explorer

    @property
    def experiment(self):
        return self.explorer.engine.experiment

    @property
    def screen(self):
        """Its rows, and then each message that is showing, on one line however it wraps."""
        rows = [strip.text for strip in self.app.screen._compositor.render_strips()]
        return "\n".join(rows + [str(toast.render()) for toast in self.app.screen.query("Toast") if toast.region])

    async def settle(self):
        for _ in range(2):
            await self.pilot.pause(0)
            while self.app.typed and self.app.is_running:
                await asyncio.sleep(0.002)
            await asyncio.wrap_future(self.explorer.engine.submit(lambda: None))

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


@pytest.fixture
def explore():
    @asynccontextmanager
    async def explore(source, learner=None, size=(140, 45), offer_resume=False, **options):
        app = ExplorerApp(plan(source, learner, **options), offer_resume)
        try:
            async with app.run_test(size=size, notifications=True) as pilot:
                user = User(pilot)
                await user.sees("Resume" if offer_resume else "Reward · ")
                yield user
        finally:
            app.explorer.engine.close()
            gc.unfreeze()  # the engine freezes all that exists when it starts, earlier tests' garbage too

    return explore
