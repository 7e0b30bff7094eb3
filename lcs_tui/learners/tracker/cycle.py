"""The phases of the tracker's cycle. Each rule is a sniff, with its tries and successes."""

from typing import NamedTuple, Protocol

from lcs_tui.core.bits import copy, same
from lcs_tui.core.compiled import compiled
from lcs_tui.core.driver import Port, Run, WorldState, act, note_error, sense
from lcs_tui.core.events import CHOSE, MATCHED, RATED, UPDATED, WON, announce, emit, tracing
from lcs_tui.core.learner import MOST_RULES
from lcs_tui.core.population import Population, Rule, find_matches
from lcs_tui.core.random import below
from lcs_tui.core.records import Array, Record
from lcs_tui.core.sets import clear, include, include_if, members
from lcs_tui.core.settings import Settings, setting
from lcs_tui.core.state import Derived

SENSE, RANK, ACT, COUNT = range(4)


class TrackerSettings(Settings):
    population: int = setting(1000, "The most sniffs that it keeps.", 1, MOST_RULES, symbol="N")


class Sniff(Rule):
    ratio: float
    tries: int
    successes: int


class Choice(Record):
    slot: int


class Ties(NamedTuple):
    """The rules that share the best rank, and when that was so. Keeping them spares a search for each miss."""

    slots: Array
    offered: Array
    situation: Array


class Ranking(Protocol):
    """What the tracker's state and the backtracker's have in common."""

    @property
    def choice(self) -> Choice: ...
    @property
    def population(self) -> Population: ...
    @property
    def candidates(self) -> Array: ...
    @property
    def ties(self) -> Ties: ...


class TrackerState(NamedTuple):
    settings: TrackerSettings
    choice: Choice
    population: Population
    candidates: Array
    ties: Derived[Ties]

    def advance(self, world: WorldState, run: Run) -> int:
        phase = run.clock.phase
        if phase == SENSE:
            sense(world, run)
            announce(run.trace, run.port.situation)
        elif phase == RANK:
            choose_best(self, run, len(run.port.legal))
            report_choice(self, run)
        elif phase == ACT:
            slot = self.choice.slot
            act(world, run, self.population.rules[slot].action if slot >= 0 else -1)
            if run.clock.frozen:
                return SENSE
        else:
            count_try(self, run)
            return SENSE
        return phase + 1


@compiled
def rank(sniff: Sniff) -> float:
    """An untried sniff has no ratio. It comes after any success and before proven failures."""
    return sniff.ratio if sniff.successes else -1.0 if sniff.tries else 0.0


@compiled
def keep_ties(tracker: Ranking, port: Port, actions: int) -> None:
    """After a miss, those that tied with it are still the best, unless the situation is new or more is on offer."""
    ties, anew = tracker.ties, port.legal[port.signals.action]
    for action in range(len(port.legal)):
        offered = port.legal[action] & (action < actions)
        anew |= offered > ties.offered[action]
        ties.offered[action] = offered
    tied = members(ties.slots)
    clear(ties.slots)
    if not anew and same(ties.situation, port.situation):
        for slot in tied:
            include_if(ties.slots, slot, ties.offered[tracker.population.rules[slot].action])
    copy(ties.situation, port.situation)


@compiled
def find_ties(tracker: Ranking) -> None:
    ties, best = tracker.ties, -1.0
    find_matches(tracker.population, ties.situation, tracker.candidates)
    for slot in members(tracker.candidates):
        sniff = tracker.population.rules[slot]
        if rank(sniff) >= best and ties.offered[sniff.action]:
            if rank(sniff) > best:
                best = rank(sniff)
                clear(ties.slots)
            include(ties.slots, slot)


@compiled
def choose_best(tracker: Ranking, run: Run, actions: int) -> None:
    """Of the first `actions` that are still on offer, picks the one with the best success ratio; ties at random."""
    keep_ties(tracker, run.port, actions)
    if not len(members(tracker.ties.slots)):
        find_ties(tracker)
    tied = members(tracker.ties.slots)
    lot = below(run.random, max(len(tied), 1))
    tracker.choice.slot = tied[lot] if len(tied) else -1


@compiled
def report_choice(tracker: Ranking, run: Run) -> None:
    if not tracing(run.trace):
        return
    for slot in members(tracker.candidates):
        sniff = tracker.population.rules[slot]
        if tracker.ties.offered[sniff.action]:
            emit(run.trace, MATCHED, sniff.id, 0, sniff.action)
            emit(run.trace, RATED, sniff.id, 0, sniff.action, sniff.ratio, float(sniff.successes), float(sniff.tries))
    if tracker.choice.slot >= 0:
        sniff, tied = tracker.population.rules[tracker.choice.slot], len(members(tracker.ties.slots))
        emit(run.trace, CHOSE, sniff.id, 0, sniff.action, sniff.ratio, float(tied > 1), float(tied))
        emit(run.trace, WON, sniff.id, 0, sniff.action, sniff.ratio)


@compiled
def count_try(tracker: Ranking, run: Run) -> None:
    if tracker.choice.slot < 0:
        return
    sniff = tracker.population.rules[tracker.choice.slot]
    reward, before = run.port.signals.reward, sniff.ratio
    sniff.tries += 1
    sniff.successes += reward > 0
    sniff.ratio = sniff.successes / sniff.tries
    note_error(run, before, float(reward > 0))
    change = sniff.ratio - before
    emit(run.trace, UPDATED, sniff.id, 0, sniff.action, change, sniff.ratio, 1 / sniff.tries, float(reward > 0))
