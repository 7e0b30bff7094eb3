"""The phases of the bucket brigade's cycle."""

from typing import NamedTuple

from lcs_tui.core.bits import get_bit, read_number, set_bit, write_number
from lcs_tui.core.compiled import compiled
from lcs_tui.core.driver import Run, WorldState, act, sense
from lcs_tui.core.events import CARRIED, MATCHED, POSTED, READ, announce, emit, tracing
from lcs_tui.core.population import Population, find_matches
from lcs_tui.core.random import chance
from lcs_tui.core.records import Array
from lcs_tui.core.sets import clear, include, members
from lcs_tui.core.ternary import matches, pass_through, specified
from lcs_tui.learners.genetics import Nursery
from lcs_tui.learners.holland.auction import choose_action, choose_winners, place_bids
from lcs_tui.learners.holland.board import DETECTOR, EFFECTOR, INTERNAL, TAG, Board, pin, tag_of
from lcs_tui.learners.holland.chains import ChainLog
from lcs_tui.learners.holland.discovery import action_to_cover, cover_action, part, run_genetic_algorithm
from lcs_tui.learners.holland.economy import collect_taxes, make_room, pay_suppliers, share_reward
from lcs_tui.learners.holland.state import FIRST, OUTPUT, SECOND, HollandMemory, HollandSettings

SENSE, MATCH, BID, POST, ACT, PAY, BREED = range(7)


class HollandState(NamedTuple):
    settings: HollandSettings
    memory: HollandMemory
    population: Population
    nursery: Nursery
    board: Board
    """What rules read in this cycle: the detectors' message, then those that carried over."""
    outbox: Board
    """What has been posted in this cycle, to be read in the next."""
    chains: ChainLog
    widths: Array
    """The length of a message with each tag."""
    draft: Array
    support: Array
    found: Array
    bidders: Array
    winners: Array

    def advance(self, world: WorldState, run: Run) -> int:
        phase = run.clock.phase
        if phase == SENSE:
            sense(world, run)
            renew_board(self, run)
        elif phase == MATCH:
            match(self, run)
        elif phase == BID:
            lottery = not run.clock.frozen and chance(run.random, self.settings.exploration)
            place_bids(self, run)
            self.memory.action = choose_action(self, run, lottery)
            choose_winners(self, run, lottery)
        elif phase == POST:
            post(self, run)
        elif phase == ACT:
            act(world, run, read_effectors(self, run))
            if run.clock.frozen:
                return SENSE
        elif phase == PAY:
            pay_suppliers(self, run)
            share_reward(self, run)
            collect_taxes(self, run)
        else:
            if self.settings.breeding:
                run_genetic_algorithm(self, run)
            return SENSE
        return phase + 1


@compiled
def renew_board(holland: HollandState, run: Run) -> None:
    """The old messages go. The detectors post theirs, and last cycle's postings carry over."""
    board, outbox, message = holland.board, holland.outbox, holland.draft
    for slot in members(holland.bidders):
        rule = holland.population.rules[slot]
        rule.reads, rule.bid, rule.won = 0, 0.0, False
    clear(holland.bidders)
    clear(holland.winners)
    message[:] = 0
    write_number(message, 0, TAG, DETECTOR)
    for position in range(holland.widths[DETECTOR] - TAG):
        set_bit(message, TAG + position, get_bit(run.port.situation, position))
    board.filled.count = 0
    pin(board, message, 0, 0)
    announce(run.trace, message)
    for place in range(outbox.filled.count):
        note = outbox.notes[place]
        # A new trial owes nothing to the last one's action, and each case of an exam starts clean.
        lasting = tag_of(outbox.messages[place]) == INTERNAL and not run.clock.examining
        if lasting or not run.port.signals.new_trial:
            pin(board, outbox.messages[place], note.poster, note.slot)
    outbox.filled.count = 0
    emit(run.trace, CARRIED, 0, 0, -1, float(board.filled.count - 1))


@compiled
def compose(holland: HollandState, slot: int, message: Array) -> None:
    """Writes the message that a rule would post."""
    source = holland.board.messages[holland.population.rules[slot].source]
    pass_through(part(holland.population.genomes[slot], OUTPUT), source, message)


@compiled
def legal_action(holland: HollandState, run: Run, message: Array) -> int:
    """The action that an effector message calls for; -1 if there is no such action or it is not on offer."""
    action = read_number(message, TAG, holland.widths[EFFECTOR] - TAG)
    return action if action < len(run.port.legal) and run.port.legal[action] else -1


@compiled
def consider(holland: HollandState, run: Run, slot: int, source: int) -> None:
    """A rule whose first condition the message `source` satisfies may bid, if its second holds and it can act."""
    board, rule, genome = holland.board, holland.population.rules[slot], holland.population.genomes[slot]
    first, second = part(genome, FIRST), part(genome, SECOND)
    reads = seconds = 0
    for place in range(board.filled.count):
        reads |= int(matches(first, board.messages[place])) << place
        seconds |= int(specified(second) > 0 and matches(second, board.messages[place])) << place
    if specified(second) and rule.negated == (seconds != 0):
        return
    rule.source, rule.proposal, message = source, -1, holland.draft
    compose(holland, slot, message)
    if tag_of(message) == EFFECTOR:
        rule.proposal = legal_action(holland, run, message)
        if rule.proposal < 0:
            return
    rule.reads = reads | seconds
    include(holland.bidders, slot)


@compiled
def match(holland: HollandState, run: Run) -> None:
    board, rules = holland.board, holland.population.rules
    for place in range(board.filled.count):
        find_matches(holland.population, board.messages[place], holland.found)
        for slot in members(holland.found):
            if not rules[slot].reads:
                consider(holland, run, slot, place)
    action = action_to_cover(holland, run) if holland.settings.covering and not run.clock.frozen else -1
    if action >= 0:
        slot = cover_action(holland, run, action)
        consider(holland, run, slot, 0)
        make_room(holland, run, slot)
    if tracing(run.trace):
        for slot in members(holland.bidders):
            emit(run.trace, MATCHED, rules[slot].id, 0, rules[slot].proposal)
            for place in range(board.filled.count):
                if (rules[slot].reads >> place) & 1:
                    emit(run.trace, READ, rules[slot].id, board.notes[place].poster, -1, float(place))


@compiled
def post(holland: HollandState, run: Run) -> None:
    message = holland.draft
    for slot in members(holland.winners):
        rule = holland.population.rules[slot]
        rule.wins += not run.clock.frozen
        compose(holland, slot, message)
        place = pin(holland.outbox, message, rule.id, slot)
        emit(run.trace, POSTED, rule.id, 0, rule.proposal, float(place))
        announce(run.trace, message)


@compiled
def read_effectors(holland: HollandState, run: Run) -> int:
    outbox = holland.outbox
    for place in range(outbox.filled.count):
        if tag_of(outbox.messages[place]) == EFFECTOR:
            return legal_action(holland, run, outbox.messages[place])
    return -1
