"""The phases of the tracker's cycle. Each rule is a sniff, with its tries and successes."""

from typing import NamedTuple

from lcs_tui.core.compiled import compiled
from lcs_tui.core.driver import Run, WorldState, act, note_error, sense
from lcs_tui.core.events import CHOSE, DELETED, MATCHED, RATED, UPDATED, WON, announce, emit, tracing
from lcs_tui.core.learner import MOST_RULES
from lcs_tui.core.population import Population, Rule, find_matches, remove
from lcs_tui.core.random import below
from lcs_tui.core.records import Array, Record
from lcs_tui.core.sets import exclude, members
from lcs_tui.core.settings import Settings, setting

SENSE, RANK, ACT, COUNT = range(4)


class TrackerSettings(Settings):
    population: int = setting(1000, "The most sniffs that it keeps.", 1, MOST_RULES, symbol="N")


class Sniff(Rule):
    ratio: float
    tries: int
    successes: int


class Choice(Record):
    slot: int


class TrackerState(NamedTuple):
    settings: TrackerSettings
    choice: Choice
    population: Population
    candidates: Array

    def advance(self, world: WorldState, run: Run) -> int:
        phase = run.clock.phase
        if phase == SENSE:
            sense(world, run)
            announce(run.trace, run.port.situation)
        elif phase == RANK:
            choose_best(self, run)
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
def choose_best(tracker: TrackerState, run: Run) -> None:
    """Of the sniffs still on offer, picks the one with the best success ratio; ties at random."""
    sniffs, legal = tracker.population.rules, run.port.legal
    find_matches(tracker.population, run.port.situation, tracker.candidates)
    best, tied = -2.0, 0
    for slot in members(tracker.candidates):
        sniff = sniffs[slot]
        if legal[sniff.action] and rank(sniff) >= best:
            tied = tied + 1 if rank(sniff) == best else 1
            best = rank(sniff)
        if tracing(run.trace) and legal[sniff.action]:
            emit(run.trace, MATCHED, sniff.id, 0, sniff.action)
            emit(run.trace, RATED, sniff.id, 0, sniff.action, sniff.ratio, float(sniff.successes), float(sniff.tries))
    tracker.choice.slot = -1
    skip = below(run.random, max(tied, 1))
    for slot in members(tracker.candidates):
        sniff = sniffs[slot]
        if legal[sniff.action] and rank(sniff) == best:
            if skip == 0:
                tracker.choice.slot = slot
                emit(run.trace, CHOSE, sniff.id, 0, sniff.action, sniff.ratio, float(tied > 1), float(tied))
                emit(run.trace, WON, sniff.id, 0, sniff.action, sniff.ratio)
                return
            skip -= 1


@compiled
def count_try(tracker: TrackerState, run: Run) -> None:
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


@compiled
def withdraw(tracker: TrackerState, slot: int) -> None:
    exclude(tracker.candidates, slot)
    if tracker.choice.slot == slot:
        tracker.choice.slot = -1


@compiled
def delete(tracker: TrackerState, run: Run, slot: int) -> None:
    sniff = tracker.population.rules[slot]
    emit(run.trace, DELETED, sniff.id, 0, sniff.action, sniff.ratio)
    withdraw(tracker, slot)
    remove(tracker.population, slot)
