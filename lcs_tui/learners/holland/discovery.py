"""Where the bucket brigade's rules come from: covering and the genetic algorithm."""

from typing import TYPE_CHECKING

from lcs_tui.core import events
from lcs_tui.core.bits import write_number
from lcs_tui.core.compiled import compiled, view
from lcs_tui.core.driver import Run
from lcs_tui.core.events import ENDOWED, INHERITED, MATED, RESTED, emit
from lcs_tui.core.population import COVERED, add, find_twin
from lcs_tui.core.random import Random, below, chance, gap, uniform
from lcs_tui.core.records import Array
from lcs_tui.core.sets import clear, include, members
from lcs_tui.core.ternary import WILD, differences, get_symbol, set_symbol, specified
from lcs_tui.learners.genetics import choose_crossing, conceive, cover, deliver
from lcs_tui.learners.holland.board import EFFECTOR, TAG, tag_of
from lcs_tui.learners.holland.economy import credit, make_room
from lcs_tui.learners.holland.state import FIRST, OUTPUT, SECOND, WINNERS

if TYPE_CHECKING:
    from lcs_tui.learners.holland.cycle import HollandState

UNTAGGED = 3


@view
def part(genome: Array, which: int) -> Array:
    length = len(genome) // 3
    return genome[which * length : (which + 1) * length]


@compiled
def pattern_tag(pattern: Array) -> int:
    high, low = get_symbol(pattern, 0), get_symbol(pattern, 1)
    return UNTAGGED if high == WILD or low == WILD else 2 * high + low


@compiled
def measure_specificity(holland: "HollandState", slot: int) -> None:
    """The share of its conditions' positions, tags included, that are not #."""
    genome = holland.population.genomes[slot]
    first, second = part(genome, FIRST), part(genome, SECOND)
    positions = holland.widths[pattern_tag(first)] + (holland.widths[pattern_tag(second)] if specified(second) else 0)
    holland.population.rules[slot].specificity = (specified(first) + specified(second)) / positions


@compiled
def cover_message(holland: "HollandState", condition: Array, place: int, random: Random) -> None:
    message = holland.board.messages[place]
    cover(condition, message, 0, TAG, 0.0, random)
    cover(condition, message, TAG, holland.widths[tag_of(message)], holland.settings.wildcards, random)


@compiled
def cover_action(holland: "HollandState", run: Run, action: int) -> int:
    """Adds a rule that answers the detectors' message with `action`, and returns its slot."""
    population, genome, draft = holland.population, holland.nursery.child, holland.draft
    genome[:] = 0
    cover_message(holland, part(genome, FIRST), 0, run.random)
    carried = holland.board.filled.count - 1
    if carried and chance(run.random, holland.settings.chaining):
        cover_message(holland, part(genome, SECOND), 1 + below(run.random, carried), run.random)
    draft[:] = 0
    write_number(draft, 0, TAG, EFFECTOR)
    write_number(draft, TAG, holland.widths[EFFECTOR] - TAG, action)
    cover(part(genome, OUTPUT), draft, 0, len(population.accepts), 0.0, run.random)
    slot = add(population, genome, 0, COVERED, run.clock.cycles)
    measure_specificity(holland, slot)
    population.rules[slot].proposal = action
    credit(run, population.rules[slot], holland.settings.initial_strength, events.COVERED, 0, 0.0)
    return slot


@compiled
def action_to_cover(holland: "HollandState", run: Run) -> int:
    """If the detectors' message needs a new reader, a legal action that no rule proposes; else -1."""
    settings, rules, legal = holland.settings, holland.population.rules, run.port.legal
    readers, strength = 0, 0.0
    for slot in members(holland.bidders):
        if rules[slot].reads & 1:
            readers += 1
            strength += rules[slot].strength
    weak = readers == 0 or strength < settings.cover_below * settings.initial_strength
    if not weak and not chance(run.random, settings.curiosity):
        return -1
    proposed = holland.support
    proposed[:] = 0
    for slot in members(holland.bidders):
        if rules[slot].proposal >= 0:
            proposed[rules[slot].proposal] = 1
    open_actions = 0
    for action in range(len(legal)):
        open_actions += legal[action] and not proposed[action]
    skip = below(run.random, max(open_actions, 1))
    for action in range(len(legal)):
        skip -= legal[action] and not proposed[action]
        if skip < 0:
            return action
    return -1


@compiled
def select_parent(holland: "HollandState", pool: Array, random: Random) -> int:
    rules = holland.population.rules
    point = 0.0
    for slot in members(pool):
        point += rules[slot].strength
    point *= uniform(random)
    for slot in members(pool):
        point -= rules[slot].strength
        if point < 0:
            break
    return int(slot)


@compiled
def mutate(holland: "HollandState", genome: Array, random: Random) -> None:
    """Changes symbols of the patterns' content, never their tags."""
    settings = holland.settings
    for which in range(3):
        pattern = part(genome, which)
        position = TAG + gap(random, settings.mutation)
        while specified(pattern) and position < holland.widths[pattern_tag(pattern)]:
            old = get_symbol(pattern, position)
            if old == WILD:
                new = below(random, 2)
            else:
                new = WILD if chance(random, settings.pass_through if which == OUTPUT else 0.5) else 1 - old
            set_symbol(pattern, position, new)
            position += 1 + gap(random, settings.mutation)


@compiled
def breed_child(holland: "HollandState", run: Run, mother: int, father: int) -> None:
    """A child's strength comes from its mother. If the population has that rule already, it goes there."""
    population, nursery, share = holland.population, holland.nursery, holland.settings.endowment
    parent = population.rules[mother]
    conceive(nursery, population, mother, father)
    mutate(holland, nursery.child, run.random)
    slot = find_twin(population, nursery.child, 0, parent.negated)
    if slot == mother:
        return
    kind, detail = INHERITED, share
    if slot < 0:
        slot = deliver(nursery, population, 0, mother, father, run.clock.cycles)
        population.rules[slot].negated, population.rules[slot].proposal = parent.negated, -1
        measure_specificity(holland, slot)
        kind, detail = events.BRED, float(differences(nursery.child, nursery.conceived))
    child = population.rules[slot]
    gift = -credit(run, parent, -share * parent.strength, ENDOWED, child.id, share)
    credit(run, child, gift, kind, parent.id, detail)


@compiled
def run_genetic_algorithm(holland: "HollandState", run: Run) -> None:
    settings, population = holland.settings, holland.population
    waited = run.clock.cycles % settings.breed_interval + 1
    if waited < settings.breed_interval:
        emit(run.trace, RESTED, 0, 0, -1, float(waited), float(settings.breed_interval))
        return
    pool = holland.winners
    if settings.mating != WINNERS:
        pool = holland.found
        clear(pool)
        for slot in range(len(population.rules)):
            if population.rules[slot].id:
                include(pool, slot)
    if len(members(pool)) == 0:
        return
    mother, father = select_parent(holland, pool, run.random), select_parent(holland, pool, run.random)
    crossed = chance(run.random, settings.crossover)
    holland.nursery.crossed[:] = 0
    for which in range(3 if crossed else 0):
        # Patterns for different kinds of message have nothing to exchange.
        tag = pattern_tag(part(population.genomes[mother], which))
        if tag != UNTAGGED and tag == pattern_tag(part(population.genomes[father], which)):
            choose_crossing(
                part(holland.nursery.crossed, which), TAG, holland.widths[tag], settings.crossing, run.random
            )
    emit(run.trace, MATED, population.rules[mother].id, population.rules[father].id, -1, float(crossed))
    for _ in range(2):
        breed_child(holland, run, mother, father)
        mother, father = father, mother
    make_room(holland, run, -1)
