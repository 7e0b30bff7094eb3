"""The phases of XCS's cycle."""

from typing import NamedTuple

from lcs_tui.core.bits import copy
from lcs_tui.core.compiled import compiled
from lcs_tui.core.driver import Run, WorldState, act, may_cover, note_error, sense
from lcs_tui.core.events import CHOSE, MATCHED, RATED, TARGETED, UPDATED, VOTED, WON, announce, emit, tracing
from lcs_tui.core.population import Population, find_matches
from lcs_tui.core.random import below, chance
from lcs_tui.core.records import Array, Table
from lcs_tui.core.roulette import Roulette
from lcs_tui.core.sets import clear, include, include_if, members
from lcs_tui.core.teacher import EACH_ACTION
from lcs_tui.learners.genetics import Nursery
from lcs_tui.learners.xcs.discovery import cover_action, run_genetic_algorithm
from lcs_tui.learners.xcs.state import Ballot, XcsMemory, XcsSettings
from lcs_tui.learners.xcs.upkeep import cast_deletion_vote, set_fitness, subsume_in_set

SENSE, MATCH, PREDICT, CHOOSE, ACT, UPDATE, BREED = range(7)
COVERING_ROUNDS = 3  # in a population too small for every action, covering would delete its own rules for ever


class XcsState(NamedTuple):
    settings: XcsSettings
    memory: XcsMemory
    population: Population
    deletion: Roulette
    nursery: Nursery
    ballots: Table[Ballot]
    match_set: Array
    action_set: Array
    previous_set: Array
    previous_situation: Array

    def advance(self, world: WorldState, run: Run) -> int:
        phase = run.clock.phase
        if phase == SENSE:
            sense(world, run)
            announce(run.trace, run.port.situation)
            if run.port.signals.new_trial:
                clear(self.previous_set)
        elif phase == MATCH:
            match(self, run)
        elif phase == PREDICT:
            predict(self, run)
        elif phase == CHOOSE:
            choose(self, run)
        elif phase == ACT:
            act(world, run, self.memory.action)
            if run.clock.frozen:
                clear(self.previous_set)
                return SENSE
        elif phase == UPDATE:
            update(self, run)
        else:
            breed(self, run)
            return SENSE
        return phase + 1


@compiled
def actions_missing(xcs: XcsState, legal: Array) -> int:
    """How many more legal actions need an advocate. Those that have one get a mark on their ballot."""
    ballots, offered = xcs.ballots, 0
    for action in range(len(ballots)):
        ballots[action].rules = 0
        offered += legal[action]
    missing = min(offered, xcs.settings.least_actions)
    for slot in members(xcs.match_set):
        action = xcs.population.rules[slot].action
        missing -= legal[action] & (ballots[action].rules == 0)
        ballots[action].rules = 1
        if missing == 0:
            break
    return missing


@compiled
def match(xcs: XcsState, run: Run) -> None:
    legal = run.port.legal
    find_matches(xcs.population, run.port.situation, xcs.match_set)
    for _ in range(COVERING_ROUNDS if may_cover(run, xcs.settings.covering) else 0):
        missing = actions_missing(xcs, legal)
        if missing <= 0:
            break
        first = below(run.random, len(legal))
        for offset in range(len(legal)):
            action = (first + offset) % len(legal)
            if missing > 0 and legal[action] and xcs.ballots[action].rules == 0:
                cover_action(xcs, run, action)
                missing -= 1
    if tracing(run.trace):
        for slot in members(xcs.match_set):
            emit(run.trace, MATCHED, xcs.population.rules[slot].id, 0, xcs.population.rules[slot].action)


@compiled
def predict(xcs: XcsState, run: Run) -> None:
    """An action's prediction is the mean of its advocates' predictions, weighted by their fitness."""
    ballots, rules = xcs.ballots, xcs.population.rules
    for action in range(len(ballots)):
        ballots[action].rules, ballots[action].fitness, ballots[action].prediction = 0, 0.0, 0.0
    for slot in members(xcs.match_set):
        rule = rules[slot]
        if run.port.legal[rule.action]:
            ballot = ballots[rule.action]
            ballot.rules += 1
            ballot.fitness += rule.fitness
            ballot.prediction += rule.prediction * rule.fitness
            emit(run.trace, VOTED, rule.id, 0, rule.action, rule.prediction, rule.fitness)
    for action in range(len(ballots)):
        ballot = ballots[action]
        if ballot.rules:
            ballot.prediction /= ballot.fitness
            emit(run.trace, RATED, 0, 0, action, ballot.prediction, float(ballot.rules), ballot.fitness)


@compiled
def choose(xcs: XcsState, run: Run) -> None:
    """Takes the action with the best prediction or, when exploring, any that is advocated."""
    ballots, memory, rules = xcs.ballots, xcs.memory, xcs.population.rules
    action, advocated = -1, 0
    for each in range(len(ballots)):
        if ballots[each].rules:
            advocated += 1
            if action < 0 or ballots[each].prediction > ballots[action].prediction:
                action = each
    memory.best_prediction = ballots[action].prediction if advocated else 0.0
    exploring = advocated > 0 and not run.clock.frozen and chance(run.random, xcs.settings.exploration)
    if exploring:
        skip = below(run.random, advocated)
        for action in range(len(ballots)):
            skip -= ballots[action].rules != 0
            if skip < 0:
                break
    memory.action = action
    if advocated:
        emit(run.trace, CHOSE, 0, 0, action, ballots[action].prediction, float(exploring), float(advocated))
    clear(xcs.action_set)
    for slot in members(xcs.match_set):
        include_if(xcs.action_set, slot, rules[slot].action == action)
    if tracing(run.trace):
        for slot in members(xcs.action_set):
            emit(run.trace, WON, rules[slot].id, 0, action, rules[slot].prediction)


@compiled
def update_set(xcs: XcsState, run: Run, action_set: Array, target: float) -> None:
    """Moves each rule's prediction toward `target`, and its fitness toward its share of the set's accuracy."""
    rules, settings = xcs.population.rules, xcs.settings
    size = 0
    for slot in members(action_set):
        size += rules[slot].numerosity
    total_accuracy = 0.0
    for slot in members(action_set):
        rule = rules[slot]
        rule.experience += 1
        rate = settings.learning_rate
        if settings.averaging and rule.experience * rate < 1:
            rate = 1 / rule.experience
        change = rate * (target - rule.prediction)
        change = change if abs(change) > 1e-30 else 0.0  # no slow denormals
        miss = abs(target - rule.prediction - (0.0 if settings.error_first else change))
        rule.prediction += change
        rule.error = max(rule.error + rate * (miss - rule.error), 1e-30)
        rule.set_size += rate * (size - rule.set_size)
        rule.accuracy = 1.0
        if rule.error >= settings.tolerance:
            rule.accuracy = max(settings.falloff * (settings.tolerance / rule.error) ** settings.power, 1e-200)
        total_accuracy += rule.accuracy * rule.numerosity
        emit(run.trace, UPDATED, rule.id, 0, rule.action, change, rule.prediction, rate, target)
    for slot in members(action_set):
        rule = rules[slot]
        share = rule.accuracy * rule.numerosity / total_accuracy
        set_fitness(xcs, rule, rule.fitness + settings.learning_rate * (share - rule.fitness))
        cast_deletion_vote(xcs, slot)
    if settings.set_subsumption:
        subsume_in_set(xcs, run, action_set)


@compiled
def payoff_is_known(xcs: XcsState, run: Run) -> bool:
    """Whether this cycle's reward is all that its action will earn. A teacher's grade for the action is."""
    signals = run.port.signals
    graded = run.teacher.desk.mode == EACH_ACTION
    return graded or xcs.settings.discount == 0 or (signals.ended and not signals.cut_off)


@compiled
def update(xcs: XcsState, run: Run) -> None:
    memory, reward, discount = xcs.memory, run.port.signals.reward, xcs.settings.discount
    if len(members(xcs.previous_set)):
        target = memory.previous_reward + discount * memory.best_prediction
        emit(run.trace, TARGETED, 0, 0, -1, target, memory.previous_reward, discount, memory.best_prediction)
        note_error(run, memory.previous_prediction, target)
        update_set(xcs, run, xcs.previous_set, target)
    if payoff_is_known(xcs, run) and len(members(xcs.action_set)):
        emit(run.trace, TARGETED, 0, 0, memory.action, reward, reward)
        note_error(run, xcs.ballots[memory.action].prediction, reward)
        update_set(xcs, run, xcs.action_set, reward)


@compiled
def breed(xcs: XcsState, run: Run) -> None:
    """Lets the sets that were just updated breed, and keeps an action set that still awaits its payoff."""
    known = payoff_is_known(xcs, run)
    if xcs.settings.breeding:
        run_genetic_algorithm(xcs, run, xcs.previous_set, xcs.previous_situation)
        if known:
            run_genetic_algorithm(xcs, run, xcs.action_set, run.port.situation)
    clear(xcs.previous_set)
    if not known:
        for slot in members(xcs.action_set):
            include(xcs.previous_set, slot)
        copy(xcs.previous_situation, run.port.situation)
        xcs.memory.previous_reward = run.port.signals.reward
        xcs.memory.previous_prediction = xcs.ballots[max(xcs.memory.action, 0)].prediction
