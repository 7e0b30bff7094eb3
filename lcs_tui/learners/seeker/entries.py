"""Telling goals, links and rules apart, and keeping their number within the limit."""

from typing import TYPE_CHECKING

from lcs_tui.core.compiled import compiled, view
from lcs_tui.core.driver import Run
from lcs_tui.core.events import DELETED, emit
from lcs_tui.core.population import remove
from lcs_tui.core.records import Array
from lcs_tui.core.sets import exclude
from lcs_tui.core.ternary import specified

if TYPE_CHECKING:
    from lcs_tui.learners.seeker.cycle import SeekerState


@view
def condition_of(genome: Array) -> Array:
    return genome[: len(genome) // 2]


@view
def result_of(genome: Array) -> Array:
    return genome[len(genome) // 2 :]


@compiled
def is_goal(seeker: "SeekerState", slot: int) -> bool:
    return bool(seeker.population.rules[slot].negated)


@compiled
def is_link(seeker: "SeekerState", slot: int) -> bool:
    return specified(result_of(seeker.population.genomes[slot])) > 0


@compiled
def is_exact(seeker: "SeekerState", pattern: Array) -> bool:
    return specified(pattern) == len(seeker.population.accepts)


@compiled
def for_seat(seat: int, reward: float) -> float:
    """Turns the first seat's reward into that of `seat`, or back."""
    return -reward if seat else reward


@compiled
def note_change(seeker: "SeekerState", slot: int) -> None:
    if is_link(seeker, slot) or (is_goal(seeker, slot) and seeker.routes.survey.following):
        seeker.routes.survey.fresh = False


@compiled
def withdraw(seeker: "SeekerState", slot: int) -> None:
    note_change(seeker, slot)
    exclude(seeker.match_set, slot)
    exclude(seeker.goals, slot)
    if seeker.memory.reached == slot:
        seeker.memory.reached = -1


@compiled
def delete(seeker: "SeekerState", run: Run, slot: int) -> None:
    entry = seeker.population.rules[slot]
    emit(run.trace, DELETED, entry.id, 0, -1, entry.score)
    withdraw(seeker, slot)
    remove(seeker.population, slot)


@compiled
def make_room(seeker: "SeekerState", run: Run) -> None:
    entries = seeker.population.rules
    while seeker.population.census.rules > seeker.settings.population:
        rarest = -1
        for slot in range(len(entries)):
            if entries[slot].id and not entries[slot].protected:
                rarest = slot if rarest < 0 or entries[slot].seen < entries[rarest].seen else rarest
        if rarest < 0:
            return
        delete(seeker, run, rarest)
