"""What XCS expects of each action, and how a payoff corrects that."""

from typing import TYPE_CHECKING

from lcs_tui.core.compiled import compiled
from lcs_tui.core.driver import Run
from lcs_tui.core.events import UPDATED, emit
from lcs_tui.core.records import Array
from lcs_tui.core.sets import members
from lcs_tui.learners.xcs.upkeep import cast_deletion_vote, set_fitness, subsume_in_set

if TYPE_CHECKING:
    from lcs_tui.learners.xcs.cycle import XcsState


@compiled
def count_ballots(xcs: "XcsState", legal: Array) -> None:
    """An action's prediction is the mean of its advocates' predictions, weighted by their fitness."""
    ballots, rules = xcs.ballots, xcs.population.rules
    for action in range(len(ballots)):
        ballots[action].rules, ballots[action].fitness, ballots[action].prediction = 0, 0.0, 0.0
    for slot in members(xcs.match_set):
        rule = rules[slot]
        if legal[rule.action]:
            ballot = ballots[rule.action]
            ballot.rules += 1
            ballot.fitness += rule.fitness
            ballot.prediction += rule.prediction * rule.fitness
    for action in range(len(ballots)):
        if ballots[action].rules:
            ballots[action].prediction /= ballots[action].fitness


@compiled
def update_set(xcs: "XcsState", run: Run, action_set: Array, target: float) -> None:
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
