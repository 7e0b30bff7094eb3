"""The one driver. A key press asks it for a phase, a headless run for millions.

It assumes no order of phases. A learner meets the world only through `sense`, `act` and the port.
"""

from typing import NamedTuple, Protocol

import numpy as np

from lcs_tui.core.bits import new_bits
from lcs_tui.core.compiled import compiled
from lcs_tui.core.events import ACTED, SENSED, Trace, emit
from lcs_tui.core.random import Random, below
from lcs_tui.core.records import Array, Record
from lcs_tui.core.state import Derived

TRAINING = -1
"""The `case` that a world starts when it is not being examined."""


class Signals(Record):
    action: int
    reward: float
    ended: bool
    """The trial is over, whether finished or cut off."""
    cut_off: bool
    new_trial: bool
    idle: int
    """The action that the world takes when none is chosen; -1 if it insists on one."""
    actions: int
    """How many there are."""
    required: int
    """The only legal action while a teacher's lesson is replayed; otherwise -1."""
    measure: float
    per: float
    """The trial's score so far is `measure` divided by `per`."""


class Port(NamedTuple):
    """All that passes between a learner and a world."""

    signals: Signals
    situation: Array
    legal: Array
    """For each action of a list. Empty where the answer is a string of bits, of which any is legal."""


class WorldState(Protocol):
    def start(self, random: Random, case: int) -> None:
        """Sets up a trial: any one in training, else the numbered case of the exam."""

    def sense(self, port: Port) -> None:
        """Writes the situation, and the legal actions if they change. At least one must be legal."""

    def act(self, port: Port, random: Random) -> None:
        """Carries out the port's action and fills in its other signals."""


class Clock(Record):
    steps: int
    cycles: int
    trials: int
    phase: int
    """The phase to run next."""
    ran: int
    frozen: bool
    examining: bool


class Tally(Record):
    """Running totals, from which the curve is drawn."""

    reward: float
    measure: float
    per: float
    error: float
    errors: int


class Run(NamedTuple):
    clock: Clock
    port: Port
    tally: Tally
    random: Random
    world_random: Random
    trace: Derived[Trace]


class LearnerState(Protocol):
    def advance(self, world: WorldState, run: Run) -> int:
        """Runs the phase that the clock names and returns the next one. Returning phase 0 ends the cycle."""


def new_port(bits: int, actions: int, listed: bool, idle: int) -> Port:
    signals = Signals.new(idle=idle, actions=actions, required=-1)
    return Port(signals, new_bits(bits), np.ones(actions * listed, np.bool_))


@compiled
def is_legal(port: Port, action: int) -> bool:
    if len(port.legal):
        return action < len(port.legal) and bool(port.legal[action])
    return action < port.signals.actions and port.signals.required in (-1, action)


@compiled
def start_trial(world: WorldState, run: Run) -> None:
    signals = run.port.signals
    signals.ended = signals.cut_off = False
    signals.reward = signals.measure = signals.per = 0.0
    signals.new_trial = True
    world.start(run.world_random, run.clock.trials if run.clock.examining else TRAINING)
    world.sense(run.port)


@compiled
def sense(world: WorldState, run: Run) -> None:
    # The finished trial stays on show until now.
    if run.port.signals.ended:
        start_trial(world, run)
    else:
        world.sense(run.port)
    emit(run.trace, SENSED, 0, 0, -1, float(run.port.signals.new_trial))


@compiled
def any_legal(run: Run) -> int:
    legal = run.port.legal
    if run.port.signals.required >= 0:
        return run.port.signals.required
    action = below(run.random, run.port.signals.actions)
    if is_legal(run.port, action):
        return action
    count = 0
    for allowed in legal:
        count += allowed
    skip = below(run.random, count)
    for action in range(len(legal)):
        skip -= legal[action]
        if skip < 0:
            break
    return action


@compiled
def act(world: WorldState, run: Run, action: int) -> None:
    """Hands `action` to the world. With -1 for none, the world idles if it can, and otherwise gets a guess."""
    signals = run.port.signals
    signals.action = action if action >= 0 else signals.idle if signals.idle >= 0 else any_legal(run)
    signals.reward, signals.new_trial = 0.0, False
    world.act(run.port, run.world_random)
    run.tally.reward += signals.reward
    ended, cut_off = float(signals.ended), float(signals.cut_off)
    emit(run.trace, ACTED, 0, 0, signals.action, signals.reward, ended, cut_off, float(action < 0))


@compiled
def note_error(run: Run, expected: float, got: float) -> None:
    run.tally.error += abs(got - expected)
    run.tally.errors += 1


@compiled
def drive(learner: LearnerState, world: WorldState, run: Run, steps: int, cycles: int, trials: int) -> None:
    """Runs phases until the clock reaches one of the three limits or a breakpoint halts it."""
    clock, signals, tracer = run.clock, run.port.signals, run.trace.tracer
    if clock.steps == 0 and not signals.new_trial:
        start_trial(world, run)
    while clock.steps < steps and clock.cycles < cycles and clock.trials < trials and not tracer.halted:
        tracer.cycle = clock.cycles
        clock.ran, clock.phase = clock.phase, learner.advance(world, run)
        clock.steps += 1
        if clock.phase == 0:
            clock.cycles += 1
            if signals.ended:
                clock.trials += 1
                run.tally.measure += signals.measure
                run.tally.per += signals.per
