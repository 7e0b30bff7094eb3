"""Escape leaves one thing at a time, whatever the engine is doing at that instant."""

import asyncio
import threading
from contextlib import asynccontextmanager

from textual.events import Key

from lcs_tui.ui.mode import Paused


@asynccontextmanager
async def escape_during_a_job(user, share=None):
    """Gives a list, which in the end holds whether the job was cancelled."""
    engine, begun, released, cancelled = user.explorer.engine, threading.Event(), threading.Event(), []

    def job(_):
        if share is not None:
            engine.progress(share)
        begun.set()
        released.wait()
        cancelled.append(engine.is_cancelled())

    engine.do(job)
    try:
        await asyncio.to_thread(begun.wait)
        user.app.post_message(Key("escape", None))
        await user.pilot.pause(0)
        while user.app.typeahead.typed:
            await asyncio.sleep(0.002)
        yield cancelled
    finally:
        released.set()
    await user.settle()


async def filtered(user):
    await user.press("slash")
    await user.type("safe id>5")
    await user.press("enter")
    await user.sees("Rules 4 of 10")


async def test_a_job_that_shows_no_progress_does_not_use_up_the_key(explore):
    async with explore("frog") as user:
        await filtered(user)
        async with escape_during_a_job(user):
            assert user.explorer.engine.view.order.filter == ""
        await user.sees("Rules 10")


async def test_it_stops_training_during_such_a_job(explore):
    async with explore("frog") as user:
        await user.explorer.stepping.train(until=10**9)
        await user.sees("(esc stops)")
        async with escape_during_a_job(user):
            assert user.explorer.engine.mode == Paused()


async def test_it_cancels_a_job_that_shows_progress_and_leaves_the_filter(explore):
    async with explore("frog") as user:
        await filtered(user)
        async with escape_during_a_job(user, share=0.5) as cancelled:
            assert user.explorer.engine.view.order.filter == "safe id>5"
        assert cancelled == [True]
