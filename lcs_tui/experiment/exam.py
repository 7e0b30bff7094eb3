"""Looking at what a learner can do. All of it happens on a frozen copy, so the run never notices."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lcs_tui.core.bits import pack, words_for
from lcs_tui.core.driver import Run, drive
from lcs_tui.core.events import EVERYTHING
from lcs_tui.core.learner import Moment
from lcs_tui.core.plug import Plug, plug_in
from lcs_tui.core.random import stream
from lcs_tui.core.records import Array
from lcs_tui.core.teacher import dismiss
from lcs_tui.core.world import Standard
from lcs_tui.experiment.history import Progress
from lcs_tui.experiment.machine import EXAM_LEARNER_STREAM, EXAM_WORLD_STREAM, FOR_EVER, Machine
from lcs_tui.learners.chance import ChanceState
from lcs_tui.worlds.posed import PosedState, Posing

SAMPLE_CYCLES = 2_500
"""A sample ends with the first case that takes it past this many cycles."""
SLICE_CYCLES = 1_024


class Examiner:
    def __init__(self, machine: Machine) -> None:
        self._original, self._copy = machine, Machine(machine.setup)
        seed = machine.setup.seed
        self._streams = stream(seed, EXAM_LEARNER_STREAM).state, stream(seed, EXAM_WORLD_STREAM).state

    @property
    def standard(self) -> Standard:
        return self._original.setup.world.standard(self._original.settings)

    def _sit(self) -> Machine:
        copy = self._copy
        copy.mirror(self._original)
        clock, run = copy.clock, copy.run
        clock.steps = clock.cycles = clock.trials = clock.phase = 0
        clock.frozen = clock.examining = True
        run.tally.measure = run.tally.per = 0.0
        dismiss(run.teacher, run.port)
        run.port.signals.new_trial = False
        run.random.state, run.world_random.state = self._streams
        return copy

    def _take(self, learner: Any, world: Plug, run: Run, cases: int, progress: Progress | None = None) -> None:
        while run.clock.trials < cases:
            drive(learner, world, run, FOR_EVER, int(run.clock.cycles) + SLICE_CYCLES, cases)
            if progress:
                progress(run.clock.trials / cases)

    def _score(self, cases: int, progress: Progress | None = None) -> float:
        """Carries on with the exam under way."""
        self._take(self._copy.state.learner, self._copy.plug, self._copy.run, cases, progress)
        return float(self._copy.run.tally.measure / self._copy.run.tally.per)

    def sample(self, standard: Standard) -> float:
        """The score on the exam's first few cases."""
        copy = self._sit()
        copy.drive(cycles=SAMPLE_CYCLES, trials=standard.sample)
        return self._score(min(int(copy.clock.trials) + 1, standard.sample))

    def score(self, progress: Progress | None = None) -> float:
        self._sit()
        return self._score(self.standard.cases, progress)

    def passes(self, standard: Standard) -> bool:
        """Whether the score meets the standard. Gives up as soon as that is hopeless."""
        self._sit()
        cases = standard.sample
        while cases < standard.cases:
            if not standard.is_met(self._score(cases), slack=0.5):
                return False
            cases *= 2
        return standard.is_met(self._score(standard.cases))

    def chance(self) -> float:
        """The score of random legal actions, over 200,000 cycles or 2,000 exams."""
        copy, cases = self._sit(), self.standard.cases
        for _ in range(2_000):
            copy.clock.trials %= cases
            drive(ChanceState(), copy.plug, copy.run, FOR_EVER, 200_000, cases)
        if not copy.run.tally.per:
            drive(ChanceState(), copy.plug, copy.run, FOR_EVER, FOR_EVER, 1)
        return float(copy.run.tally.measure / copy.run.tally.per)

    def _pose(self, situations: Sequence[str]) -> tuple[Machine, PosedState, Run]:
        copy, bits = self._sit(), self._original.setup.world.interface.bits
        flags = np.frombuffer("".join(situations).encode(), np.uint8).reshape(-1, bits) == ord("1")
        world = PosedState(Posing.new(), pack(flags, words_for(bits)), np.zeros(len(situations), np.int64))
        return copy, world, copy.run._replace(world_random=copy.run.random)

    def answers(self, situations: Sequence[str]) -> Array:
        copy, world, run = self._pose(situations)
        self._take(copy.state.learner, plug_in(world), run, len(situations))
        return world.answers

    def probe(self, situation: str) -> list[Moment]:
        """Each cycle that the learner takes over one situation."""
        copy, world, run = self._pose([situation])
        moments = []
        while not run.clock.trials:
            copy.listen(EVERYTHING)
            copy.tracer.count = 0
            drive(copy.state.learner, plug_in(world), run, FOR_EVER, int(run.clock.cycles) + 1, 1)
            copy.listen(0)
            moments.append(freeze(copy))
        return moments


def freeze(machine: Machine) -> Moment:
    """The present moment of `machine`, in arrays of its own."""
    copy = Machine(machine.setup, machine.room)
    copy.mirror(machine)
    return Moment(copy.state.learner, copy.run, machine.events())
