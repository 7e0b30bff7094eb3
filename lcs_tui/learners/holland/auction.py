"""The auction: which action the effectors take, and whose messages reach the board."""

from typing import TYPE_CHECKING

from lcs_tui.core.compiled import compiled
from lcs_tui.core.driver import Run
from lcs_tui.core.events import BID, CHOSE, RATED, WON, emit
from lcs_tui.core.random import uniform
from lcs_tui.core.sets import clear, include, members

if TYPE_CHECKING:
    from lcs_tui.learners.holland.cycle import HollandState

TOKEN = 1e-12  # a ticket for a rule with nothing to bid, which can still win unopposed


@compiled
def place_bids(holland: "HollandState", run: Run) -> None:
    ratio = holland.settings.bid_ratio
    for slot in members(holland.bidders):
        rule = holland.population.rules[slot]
        rule.bid = ratio * rule.strength * rule.specificity
        emit(run.trace, BID, rule.id, 0, rule.proposal, rule.bid, ratio, rule.strength, rule.specificity)


@compiled
def choose_action(holland: "HollandState", run: Run, lottery: bool) -> int:
    """Only one action can be taken, so the bids for each are added up and the actions compete."""
    support = holland.support
    support[:] = 0
    for slot in members(holland.bidders):
        rule = holland.population.rules[slot]
        if rule.proposal >= 0:
            support[rule.proposal] += max(rule.bid, TOKEN)
    chosen, total, proposed = -1, 0.0, 0
    for action in range(len(support)):
        if support[action] > 0:
            total += support[action]
            proposed += 1
            emit(run.trace, RATED, 0, 0, action, support[action])
            # Replacing the pick with this chance gives each action a chance in proportion to its support.
            ahead = uniform(run.random) * total < support[action] if lottery else support[action] > support[chosen]
            if chosen < 0 or ahead:
                chosen = action
    if chosen >= 0:
        emit(run.trace, CHOSE, 0, 0, chosen, support[chosen], float(lottery and proposed > 1), float(proposed))
    return chosen


@compiled
def choose_winners(holland: "HollandState", run: Run, lottery: bool) -> None:
    """Rules that call for the chosen action or post internal messages compete for the board's free places."""
    rules, entrants = holland.population.rules, holland.found
    clear(entrants)
    for slot in members(holland.bidders):
        if rules[slot].proposal in (-1, holland.memory.action):
            include(entrants, slot)
    places = holland.settings.board_size - holland.outbox.filled.count
    crowded = len(members(entrants)) > places
    for _ in range(min(places, len(members(entrants)))):
        winner, total = -1, 0.0
        for slot in members(entrants):
            if not rules[slot].won:
                ticket = max(rules[slot].bid, TOKEN)
                total += ticket
                ahead = uniform(run.random) * total < ticket if lottery and crowded else ticket > rules[winner].bid
                if winner < 0 or ahead:
                    winner = slot
        rules[winner].won = True
        include(holland.winners, winner)
        emit(run.trace, WON, rules[winner].id, 0, rules[winner].proposal, rules[winner].bid)
