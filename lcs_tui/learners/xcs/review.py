"""Going over a finished trial again from its end. In a game, one seat's gain is the other's loss."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lcs_tui.core.bits import copy, words_for
from lcs_tui.core.compiled import compiled
from lcs_tui.core.driver import Run, may_explore
from lcs_tui.core.events import emit
from lcs_tui.core.population import find_advocates, find_matches
from lcs_tui.core.records import Array, Record, Table
from lcs_tui.core.sets import new_set
from lcs_tui.core.state import Derived, require_within
from lcs_tui.core.world import Interface
from lcs_tui.learners.xcs.estimates import count_ballots, update_set
from lcs_tui.learners.xcs.state import REVIEWED

if TYPE_CHECKING:
    from lcs_tui.learners.xcs.cycle import XcsState

LONGEST_TRIAL = 64


class Ply(Record):
    action: int
    seat: int
    reward: float


class Length(Record):
    plies: int


class Scoresheet(NamedTuple):
    """The trial under way. It has no rows where every reward comes at once."""

    length: Length
    plies: Table[Ply]
    situations: Array
    legal: Array
    advocates: Derived[Array]


def new_scoresheet(world: Interface, slots: int) -> Scoresheet:
    rows = LONGEST_TRIAL * world.delayed
    situations = np.zeros((rows, words_for(world.bits)), np.int64)
    return Scoresheet(
        Length.new(), Ply.table(rows), situations, np.zeros((rows, world.actions), np.bool_), new_set(slots)
    )


def check_scoresheet(sheet: Scoresheet) -> None:
    require_within(sheet.length.plies, 0, 2**40, "length of the game")


@compiled
def outlook(xcs: "XcsState", run: Run) -> float:
    """What the side to move can expect: the best prediction, unless it slips and moves at random."""
    best, total, advocated = -np.inf, 0.0, 0
    for action in range(len(xcs.ballots)):
        if xcs.ballots[action].rules:
            prediction = xcs.ballots[action].prediction
            best, total, advocated = max(best, prediction), total + prediction, advocated + 1
    slips = xcs.settings.slips if may_explore(run) else 0.0
    return best + slips * (total / advocated - best) if advocated else 0.0


@compiled
def note_ply(sheet: Scoresheet, run: Run) -> None:
    place, signals = sheet.length.plies, run.port.signals
    sheet.length.plies += 1
    if place < len(sheet.plies):
        ply = sheet.plies[place]
        ply.action, ply.seat, ply.reward = signals.action, signals.seat, signals.reward
        copy(sheet.situations[place], run.port.situation)
        copy(sheet.legal[place], run.port.legal)


@compiled
def review(xcs: "XcsState", run: Run) -> None:
    """Updates each move from the one after it, the last first, so that one result reaches the trial's start."""
    sheet = xcs.scoresheet
    target, trust = run.port.signals.reward, 0.0 if may_explore(run) else xcs.settings.look_ahead
    for place in range(sheet.length.plies - 2 if sheet.length.plies <= len(sheet.plies) else -1, -1, -1):
        ply = sheet.plies[place]
        count_ballots(xcs, sheet.legal[place + 1])  # the match set is still that of the move after
        discount = xcs.settings.discount * (1 if sheet.plies[place + 1].seat == ply.seat else -1)
        target = ply.reward + discount * (trust * target + (1 - trust) * outlook(xcs, run))
        find_matches(xcs.population, sheet.situations[place], xcs.match_set)
        find_advocates(xcs.population, xcs.match_set, ply.action, sheet.advocates)
        emit(run.trace, REVIEWED, 0, 0, ply.action, target, float(place + 1))
        update_set(xcs, run, sheet.advocates, target)
