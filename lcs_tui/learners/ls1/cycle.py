"""The phases of LS-1's cycle. One list plays at a time, and all that counts is its mean reward."""

from lcs_tui.core.bits import copy, get_bit, set_bit
from lcs_tui.core.compiled import compiled, method_of
from lcs_tui.core.driver import Run, WorldState, act, ask_for_trial, is_posed, sense
from lcs_tui.core.events import CHOSE, MATCHED, REWARDED, WON, announce, emit, tracing
from lcs_tui.core.random import Random, another, below, chance
from lcs_tui.core.readings import within
from lcs_tui.core.records import Array
from lcs_tui.learners.ls1.contest import (
    begin_generation,
    conceive,
    crown,
    is_racing,
    is_ready,
    judge,
    next_case,
    record,
)
from lcs_tui.learners.ls1.lists import (
    ACTION,
    CHAMPION,
    COVER,
    MADE,
    MOST_CASES,
    PROTECTED,
    adopt,
    publish,
    slot_of,
)
from lcs_tui.learners.ls1.state import CROWNED, JUDGED, REMEMBERED, TALLIED, Ls1State
from lcs_tui.learners.ls1.variation import add_draft, mutate, pick_operator, specify, take_out

PHASES = {
    "sense": "The world gives the situation.",
    "match": "In the list whose turn it is, the first matching rule decides.",
    "act": "The world carries out the action and pays the reward.",
    "tally": "The reward counts toward the list's mean. A child that trails its mother is stopped early.",
    "breed": "A child that did as well as its mother takes her place, and the next child is made.",
}
SENSE, MATCH, ACT, TALLY, BREED = range(5)
MOST_CHANGES = 12


@method_of(Ls1State)
def advance(ls1: Ls1State, world: WorldState, run: Run) -> int:
    phase, contest = run.clock.phase, ls1.stable.contest
    if phase == SENSE:
        prepare(ls1, run)
        if run.port.signals.ended:
            ls1.turn.steps, ls1.turn.score, ls1.turn.weight = 0, 0.0, 1.0
        if ls1.settings.same_trials and run.port.signals.ended and not run.clock.frozen:
            ask_for_trial(run, contest.luck, next_case(ls1.stable))
        sense(world, run)
        announce(run.trace, run.port.situation)
    elif phase == MATCH:
        prepare(ls1, run)
        decide(ls1, run)
    elif phase == ACT:
        act(world, run, ls1.turn.action)
        if run.clock.frozen or is_posed(run):
            return SENSE
    elif phase == TALLY:
        if not (contest.adopted and contest.cases and tally(ls1, run)):
            return SENSE
    else:
        if contest.adopted and contest.cases:
            breed(ls1, run)
        return SENSE
    return phase + 1


@compiled
def prepare(ls1: Ls1State, run: Run) -> None:
    stable, settings = ls1.stable, ls1.settings
    if not stable.contest.adopted:
        adopt(stable, ls1.population)
    if not (stable.contest.cases or run.clock.frozen):
        cases = min(settings.test_trials + settings.lengthening * (stable.contest.generation % 2**40), MOST_CASES)
        begin_generation(stable, cases, settings.population, run.random)


@compiled
def playing(ls1: Ls1State, run: Run) -> int:
    return CHAMPION if run.clock.frozen or is_posed(run) else ls1.stable.contest.entrant


@compiled
def fits(ls1: Ls1State, row: Array, situation: Array) -> bool:
    for word in range(len(ls1.numbers)):
        if ls1.numbers[word]:
            if not within(row[2 * word], row[2 * word + 1], situation[word]):
                return False
        elif situation[word] & row[2 * word] != row[2 * word + 1]:
            return False
    return True


@compiled
def look(ls1: Ls1State, situation: Array) -> None:
    """Fills the views of `situation`."""
    copy(ls1.views[0], situation[: ls1.views.shape[1]])
    for way in range(1, ways(ls1)):
        for bit in range(ls1.turned_bits.shape[1]):
            set_bit(ls1.views[way], bit, get_bit(situation, ls1.turned_bits[way, bit]))


@compiled
def ways(ls1: Ls1State) -> int:
    return len(ls1.views) if ls1.settings.symmetry else 1


@compiled
def first_way(ls1: Ls1State, row: Array, legal: Array) -> int:
    """The first way in which the rule fits the view and has a legal action, or -1."""
    for way in range(ways(ls1)):
        if fits(ls1, row, ls1.views[way]) and legal[ls1.turned_actions[way, row[ACTION]]]:
            return way
    return -1


@compiled
def decide(ls1: Ls1State, run: Run) -> None:
    stable, turn, entrant = ls1.stable, ls1.turn, playing(ls1, run)
    turn.place, turn.action, turn.way = -1, -1, 0
    look(ls1, run.port.situation)
    for place in range(stable.sizes[entrant]):
        row = stable.lists[entrant, place]
        way = first_way(ls1, row, run.port.legal)
        if way < 0:
            continue
        action = ls1.turned_actions[way, row[ACTION]]
        if turn.place < 0:
            turn.place, turn.action, turn.way = place, action, way
        if not tracing(run.trace):
            return
        # A rival's rule has an id only if the champion has it too.
        slot = slot_of(stable, ls1.population, row)
        rule = ls1.population.rules[slot].id if slot >= 0 else 0
        if rule:
            emit(run.trace, MATCHED, rule, 0, action)
        if place == turn.place:
            emit(run.trace, CHOSE, rule, 0, action, place + 1.0, 0.0, float(stable.sizes[entrant]))
            if rule:
                emit(run.trace, WON, rule, 0, action, place + 1.0)


@compiled
def tally(ls1: Ls1State, run: Run) -> bool:
    """True if the list's turn is over."""
    stable, turn, contest, signals = ls1.stable, ls1.turn, ls1.stable.contest, run.port.signals
    if contest.entrant == CHAMPION and turn.place >= 0:
        slot = slot_of(stable, ls1.population, stable.lists[CHAMPION, turn.place])
        if slot >= 0:
            rule = ls1.population.rules[slot]
            rule.uses += 1
            rule.earned += signals.reward
            emit(run.trace, REWARDED, rule.id, 0, rule.action, signals.reward, signals.reward)
    if turn.place >= 0:
        ls1.decided[turn.place] = True
    turn.steps += 1
    turn.score += turn.weight * signals.reward
    turn.weight *= ls1.settings.discount
    if next_case(stable) < REMEMBERED and below(run.random, turn.steps) == 0:
        visit = ls1.visits[contest.entrant, next_case(stable)]
        copy(visit, run.port.situation)
        copy(ls1.offers[contest.entrant, next_case(stable)], run.port.legal)
        visit[-1] = signals.action
    over = signals.ended and record(stable, ls1.settings, turn.score)
    emit(run.trace, TALLIED, 0, 0, -1, turn.score, float(contest.played), float(contest.cases), contest.lead)
    return over


@compiled
def breed(ls1: Ls1State, run: Run) -> None:
    stable, contest, settings = ls1.stable, ls1.stable.contest, ls1.settings
    if is_racing(stable) and contest.played >= contest.cases and settings.breeding:
        prune(ls1)
    ls1.decided[:] = False
    kept, entrant = judge(stable, settings, run), contest.entrant
    emit(run.trace, JUDGED, 0, 0, -1, float(entrant), stable.merits[entrant], float(kept), float(contest.played))
    for case in range(min(contest.cases, REMEMBERED) if kept else 0):
        copy(ls1.visits[contest.mother, case], ls1.visits[entrant, case])
        copy(ls1.offers[contest.mother, case], ls1.offers[entrant, case])
    if entrant < settings.lists:
        contest.entrant, contest.played = entrant + 1, 0
        return
    if not is_racing(stable):
        best = crown(stable, settings, run.random)
        emit(run.trace, CROWNED, 0, 0, -1, float(best), stable.merits[CHAMPION])
        publish(stable, ls1.population, run, ls1.population.rules["earned"], settings.population)
    if contest.children >= settings.children:
        contest.cases = 0
        return
    crossed = conceive(stable, settings, REMEMBERED, run.random)
    for change in range(MOST_CHANGES):
        if change or not crossed:
            vary(ls1, run, contest.first_case if change == 0 or chance(run.random, 0.5) else any_case(ls1, run))
        if is_ready(stable, settings, run):
            break


@compiled
def prune(ls1: Ls1State) -> None:
    """A child that has played every case loses the rules that it never needed."""
    for place in range(ls1.stable.sizes[-1] - 1, -1, -1):
        if not (ls1.decided[place] or ls1.stable.lists[-1, place, PROTECTED]):
            take_out(ls1.stable, place)


@compiled
def any_case(ls1: Ls1State, run: Run) -> int:
    return below(run.random, min(ls1.stable.contest.cases, REMEMBERED))


@compiled
def vary(ls1: Ls1State, run: Run, case: int) -> None:
    """Makes one change to the child, most often to what its mother did at some moment of that case."""
    stable, random, actions = ls1.stable, run.random, len(run.port.legal)
    visits, child, size = ls1.visits[stable.contest.mother], stable.lists[-1], stable.sizes[-1]
    operator, decider = pick_operator(stable, ls1.settings, random), 0
    stable.contest.operator = operator
    legal = ls1.offers[stable.contest.mother, case]
    look(ls1, visits[case])
    while decider < size and first_way(ls1, child[decider], legal) < 0:
        decider += 1
    if operator != COVER:
        place = decider if decider < size and chance(random, 0.5) else below(random, size)
        mutate(stable, operator, place, visits[any_case(ls1, run)], actions, random)
        return
    # The new rule is a fresh one, or an exception to the rule that decided: the same tests, and more.
    draft, way = stable.draft, first_way(ls1, child[decider], legal) if decider < size else 0
    draft[:] = 0
    if decider < size and chance(random, 0.5):
        copy(draft, child[decider])
    while chance(random, 0.75):
        gene = below(random, len(stable.genes))
        specify(draft, stable.genes[gene, 0], stable.genes[gene, 1], ls1.views[way, stable.genes[gene, 0]])
    action = other_action(legal, visits[case, -1], decider == size, random)
    draft[MADE], draft[PROTECTED] = COVER, False
    for written in range(actions):
        if ls1.turned_actions[way, written] == action:
            draft[ACTION] = written
    add_draft(stable, ls1.settings, decider, random)


@compiled
def other_action(legal: Array, taken: int, guessed: bool, random: Random) -> int:
    """Most likely a legal one. It may be the one that was taken, if no rule called for that."""
    for _ in range(4 * len(legal)):
        action = another(random, len(legal), taken)
        if guessed:
            action = below(random, len(legal))
        if legal[action]:
            break
    return action
