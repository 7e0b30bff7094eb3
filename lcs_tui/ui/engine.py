"""The one thread that touches the experiment. The screen sends it jobs and gets snapshots back."""

import asyncio
import gc
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from lcs_tui.core.compiled import ENGINE, HAS_NUMBA, WITHOUT_NUMBA
from lcs_tui.core.errors import InputError, WorldError
from lcs_tui.core.views import count
from lcs_tui.experiment.analysis.comparison import Reference
from lcs_tui.experiment.experiment import Experiment
from lcs_tui.experiment.history.autosave import Autosave
from lcs_tui.experiment.history.checkpoints import Limits
from lcs_tui.experiment.history.following import Follower
from lcs_tui.experiment.machine import FOR_EVER
from lcs_tui.experiment.opening import Plan
from lcs_tui.experiment.setup import Setup
from lcs_tui.experiment.warmup import Warmup
from lcs_tui.ui.mode import SPEEDS, Mode, Paused, Running, Training, Until
from lcs_tui.ui.snapshot import Snapshot, View, take_snapshot
from lcs_tui.ui.snapshot.scores import Scorer
from lcs_tui.ui.views import Viewer, Window

T = TypeVar("T")
Job = Callable[[Experiment], T]

FRAME = 0.1
AUTOSAVE_EVERY = 60.0
IDLE = 0.25
"""Seconds of rest after which the whole exam is run."""
REPLAYING = "Replaying"
FIRST_USE = "Compiling this step, which happens only once"
COMPILING = "Compiling the engine for this learner and world. The first time only, it takes up to half a minute"


class Cancelled(Exception):
    """The user gave up on a long job."""


@dataclass(frozen=True)
class Listener:
    """Called on the engine's thread."""

    snapshot: Callable[[Snapshot], object]
    notice: Callable[[str], object]
    crash: Callable[[Exception], object]


class _Own(threading.local):
    """All that leads to an experiment. Any other thread finds it empty."""

    experiment: Experiment
    autosave: Autosave
    scorer: Scorer
    viewer: Viewer
    rival: Experiment | None = None
    reference: Reference | None = None


class Engine:
    def __init__(self, listener: Listener, warmup: Warmup | None = None) -> None:
        """Without a `warmup`, a run waits for the compiler."""
        self.warmup = warmup
        self._listener, self._own = listener, _Own()
        self._jobs: SimpleQueue[tuple[Job[Any], Future[Any], str]] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="engine", daemon=True)
        self._closing, self._last_save = threading.Event(), Future[Path | None]()
        self._stopped = self._stale = self._crashed = self._frozen = False
        self._owed = self._paced = self._snapshot_time = self._shown = self._saved = 0.0
        # The screen sets these.
        self.mode: Mode = Paused()
        self.view, self.speed = View(), SPEEDS[0]
        self.windows: list[Window] = []
        self.cancelled = self.discarded = False
        self.by_phase = True
        """Whether the user is following single phases, rather than whole cycles."""
        self.before_showing: Job[object] = lambda _: None
        # And reads these.
        self.ready = False
        self.setup: Setup
        self.busy: tuple[str, float] | None = None
        """The job under way, and when it began."""
        self.share: float | None = None
        self._thread.start()

    # For the screen's thread

    @property
    def running(self) -> bool:
        return isinstance(self.mode, Running | Until | Training)

    @property
    def flat_out(self) -> bool:
        return isinstance(self.mode, Until | Training) or self.speed.rate == FOR_EVER

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def pause(self) -> None:
        self.mode = Paused()

    def cancel(self) -> bool:
        """Asks the job under way to stop. True if it shows progress: most jobs are over before anyone knows of them."""
        if not self.busy:
            return False
        self.cancelled = True
        return self.share is not None

    def switch(self, mode: Mode) -> None:
        self.mode = mode
        self.wake()

    def look(self, **choices: Any) -> None:
        self.view = replace(self.view, **choices)
        self.wake()

    def set_speed(self, cycles: int) -> None:
        self.speed = min(SPEEDS, key=lambda speed: (speed.unit != "cycle", abs(speed.rate - cycles)))

    def wake(self) -> None:
        self._submit(lambda _: None, FIRST_USE)

    async def ask(self, job: Job[T], label: str = FIRST_USE) -> T:
        """The job's result, or its error. `label` is shown if it takes long."""
        return await asyncio.wrap_future(self._submit(job, label))

    def do(self, job: Job[object], label: str = FIRST_USE) -> None:
        """Queues a job behind earlier keys. If it fails, the user is told."""

        def report(done: Future[object]) -> None:
            error = None if done.cancelled() else done.exception()
            if isinstance(error, InputError):
                self._listener.notice(str(error))
            elif isinstance(error, Exception) and not isinstance(error, Cancelled):
                self._listener.crash(error)

        self._submit(job, label).add_done_callback(report)

    def close(self, crashed: bool = False) -> Path | None:
        """Stops the thread, which saves the run. An engine that has no run yet may be left compiling."""
        ready, self._crashed = self.ready, crashed
        self.discarded |= not ready
        self._closing.set()
        self.wake()
        if not ready:
            return None
        self._thread.join()
        return self._last_save.result(0)

    def _submit(self, job: Job[T], label: str) -> Future[T]:
        future: Future[T] = Future()
        self._jobs.put((job, future, label))
        if self._stopped:
            self._drop_jobs()
        return future

    def _drop_jobs(self) -> None:
        """A dialog that waited for one for ever would keep the program from ending."""
        with suppress(Empty):
            while True:
                self._jobs.get_nowait()[1].cancel()

    # For jobs

    def is_cancelled(self) -> bool:
        return self.cancelled or self._closing.is_set()

    def progress(self, share: float) -> None:
        self.share = share
        if self.is_cancelled():
            raise Cancelled

    def open(self, plan: Plan) -> Experiment:
        """The run under way is kept until the new one has opened."""
        if self.warmup:
            self.warmup.begin(plan.setup)
        while plan.saved and ENGINE.warming:  # showing its last cycle takes a replay, which needs speed
            self._closing.wait(FRAME)
            if self.is_cancelled():
                raise InputError("the save was not opened")
        own, experiment = self._own, Experiment.start(plan)
        own.scorer, own.viewer = Scorer(experiment), Viewer(experiment.timeline)
        experiment.timeline.before_forgetting = self._keep_branch
        own.experiment, own.autosave, own.rival, own.reference = experiment, Autosave(experiment), None, None
        if not self.ready and not HAS_NUMBA:
            self._listener.notice(WITHOUT_NUMBA)
        self.setup, self._saved, self.ready = experiment.setup, time.monotonic(), True
        return experiment

    def autosave(self) -> Path | None:
        self._saved = time.monotonic()
        return self._own.autosave.write() if self.ready else None

    def compare(self, learner: str | None) -> None:
        """Has another learner learn beside the run, as a line on the graph."""
        self._own.reference = Reference(self._own.experiment, learner) if learner else None

    def challenge(self, rival: Experiment, name: str) -> None:
        self._own.experiment.playing.challenge(rival.timeline, name)
        self._own.rival = rival

    def hear_rival(self) -> bool:
        """True if it was the rival's turn, and it has moved."""
        return self._own.rival is not None and self._own.experiment.playing.hear(self._own.rival.timeline)

    def has_rival(self) -> bool:
        return self._own.rival is not None

    # The thread

    def _work(self) -> None:
        try:
            while not self._closing.is_set():
                try:
                    self._do_jobs()
                    if self.ready and not self._closing.is_set():
                        self._tick()
                except WorldError as error:
                    self._stale, self.mode, self.by_phase = self.running, Paused(), True
                    self._own.scorer.give_up()
                    self._listener.notice(str(error))
        except Exception as error:
            self._listener.crash(error)
        self._stopped = True
        self._drop_jobs()
        self._closing.wait()
        try:
            if self._crashed and self.ready:
                self._own.experiment.timeline.recover()
            self._last_save.set_result(None if self.discarded else self.autosave())
        except Exception as error:
            self._last_save.set_exception(error)

    def _do_jobs(self) -> None:
        """All that are waiting, so that a held key costs one snapshot."""
        wait = self._rest()
        while not self._closing.is_set():
            try:
                job, future, label = self._jobs.get(timeout=wait) if wait else self._jobs.get_nowait()
            except Empty:
                return
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._do_as_busy(job, label))
                except Exception as error:
                    future.set_exception(error)
            self._stale, wait = True, 0.0
            if self.ready:
                self._own.viewer.awaited = True
            if self.ready and time.monotonic() - self._shown > FRAME:
                self._show()

    def _do_as_busy(self, job: Job[T], label: str) -> T:
        """The engine is free again before the screen hears the result, so that the next key cancels nothing."""
        self.share, self.cancelled, self.busy = None, False, (label, time.monotonic())
        try:
            return self._do(job)
        finally:
            self.busy = None

    def _do(self, job: Callable[[Any], T]) -> T:
        """Until the first run has opened, a job is given None."""
        result = job(self._own.experiment if self.ready else None)
        if self.ready:
            self.setup = self._own.experiment.setup
        return result

    def _rest(self) -> float:
        """Seconds for which to wait for a job."""
        if not (self.ready and self.running):
            self._owed, self._paced = 1.0, 0.0
            return 0.0 if self._lagging() else IDLE
        if self.flat_out:
            return 0.0
        return max((1 - self._owed) / self.speed.rate, self._shown + FRAME - time.monotonic(), 0.0)

    def _tick(self) -> None:
        if not self._stale:  # a key's answer comes before more running
            if self.running:
                self._run()
            for replay in self._lagging():
                self._catch_up(replay)
        if self._stale or (not self.running and self._examine()):
            self._show()
        if time.monotonic() - self._saved > AUTOSAVE_EVERY:
            try:
                self.autosave()
            except InputError as error:
                self._listener.notice(f"Autosave failed: {error}")

    def _lagging(self) -> list[Reference | Follower]:
        if not self.ready:
            return []
        reference = self._own.reference
        return [*([reference] if reference and reference.behind else []), *self._own.viewer.lagging]

    def _catch_up(self, replay: Reference | Follower) -> None:
        # A view's replay is slower than the run, so it needs more of the time in order to keep up.
        until, self._stale = time.monotonic() + (FRAME / 2 if isinstance(replay, Reference) else 3 * FRAME), True
        replay.catch_up(lambda: time.monotonic() > until or not self._jobs.empty())

    def _run(self) -> None:
        experiment, mode, speed, now = self._own.experiment, self.mode, self.speed, time.monotonic()
        until = mode.breakpoint if isinstance(mode, Until) else None
        trials = mode.trials if isinstance(mode, Training) else None
        self._owed += speed.rate * min(now - (self._paced or now), 1.0)
        amount, self._paced = FOR_EVER if self.flat_out else int(self._owed), now
        self._owed %= 1
        if not amount:
            return
        self.hear_rival()
        if experiment.waiting:
            self._stale, self.mode, self.by_phase = True, Paused(), experiment.machine.taught
            return
        self._stale, self.by_phase = True, speed.unit == "phase" and not self.flat_out
        if self.by_phase:
            experiment.step()
            return
        limits = Limits(cycles=experiment.cycles + amount - 1, trials=trials.stop if trials else FOR_EVER)
        if amount < FOR_EVER and not trials and experiment.backstage:
            limits = Limits(trials=experiment.trials + experiment.backstage)
        # Where a snapshot is dear, as with many rules, there are fewer, so that they take a tenth of the time.
        due = now + min(max(FRAME, 9 * self._snapshot_time), 4 * FRAME)
        hit = experiment.timeline.advance(
            limits, until=until, stop=lambda: time.monotonic() > due or not self._jobs.empty()
        )
        if trials and experiment.trials >= trials.stop:
            self.pause()
            self._listener.notice(f"It has trained for {count(len(trials), 'trial')}.")
            return
        # The screen shows a whole cycle, so the last one before a snapshot keeps its events.
        if not hit and experiment.machine.clock.phase and amount > 1:
            hit = experiment.timeline.trace_cycle(until)
        if hit or experiment.timeline.trace_cycle(until):
            self.mode, self.by_phase = Paused(), True
            self._listener.notice(f"Stopped: {until}.")

    def _show(self) -> None:
        if not (self._frozen or ENGINE.warming):
            gc.freeze()  # numba's many objects live for ever, and scanning them would stall keys for 50 ms
            self._frozen = True
        self._do(self.before_showing)
        own, now, running = self._own, time.monotonic(), self.running
        scores, own.viewer.windows = own.scorer.current(running), self.windows
        self._listener.snapshot(
            take_snapshot(own.experiment, self.view, scores, running, self.by_phase, own.reference, own.viewer)
        )
        self._stale, self._shown = False, time.monotonic()
        self._snapshot_time = self._shown - now

    def _examine(self) -> bool:
        def yield_to_keys(_share: float) -> None:
            if not self._jobs.empty():
                raise Cancelled

        try:
            return self._own.scorer.examine(yield_to_keys)
        except WorldError as error:  # a run that has been started meanwhile goes on
            self._own.scorer.give_up()
            self._listener.notice(str(error))
        except Cancelled:
            pass
        return False

    def _keep_branch(self) -> None:
        try:
            self.autosave()
        except InputError as error:
            self._listener.notice(f"The future that this replaces could not be kept: {error}")
        else:
            self._own.autosave = Autosave(self._own.experiment)
            self._listener.notice("The future that this replaces is kept; O lists it.")
