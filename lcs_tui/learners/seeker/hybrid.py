"""The hybrid: the seeker's model is learnt from real games, and a list as in ls1 is bred in imagined ones."""

from lcs_tui.core.bits import count_bits, lowest_bit
from lcs_tui.core.compiled import compiled, method_of
from lcs_tui.core.driver import Run, WorldState, act, is_rehearsing, is_taught, sense, shown_move
from lcs_tui.core.events import CHOSE, announce, emit
from lcs_tui.core.random import Random, below, chance
from lcs_tui.learners.ls1.contest import (
    begin_generation,
    conceive,
    crown,
    is_racing,
    is_ready,
    judge,
    next_case,
    record,
    start_afresh,
)
from lcs_tui.learners.ls1.cycle import MOST_CHANGES
from lcs_tui.learners.ls1.lists import ACTION, CHAMPION, COVER, MADE, PROTECTED, adopt, publish
from lcs_tui.learners.ls1.variation import add_draft, mutate, pick_operator
from lcs_tui.learners.seeker import cycle
from lcs_tui.learners.seeker.cycle import ACT, CHOOSE, REMEMBER, SENSE, SMALL_BOARD, has_happened, must_choose
from lcs_tui.learners.seeker.imagining import count_cases, first_fit, index_list, play_case, possible_moves
from lcs_tui.learners.seeker.model import (
    CARE,
    MINE,
    VALUE,
    as_seen,
    file_entries,
    follow_list,
    is_possible,
    remember,
    squares_of,
    swapped,
)
from lcs_tui.learners.seeker.state import FORESAW, IMAGINED, HybridState

PHASES = cycle.PHASES | {
    "choose": "The first playing rule that fits the board, turned or mirrored in any way, makes the move.",
    "imagine": "After a game or a surprise, it breeds its list of playing rules in games that it imagines.",
}
IMAGINE = 4
STUCK, PROGRESS = 6, 0.15
"""After this many generations without that gain in merit, the lists start again."""
EASE = 5
"""Once its list loses no imagined game, its time to reflect runs out this much faster."""


@method_of(HybridState)
def advance(hybrid: HybridState, world: WorldState, run: Run) -> int:
    phase, musing = run.clock.phase, hybrid.musing
    if phase == SENSE:
        sense(world, run)
        announce(run.trace, run.port.situation)
        return CHOOSE
    if phase == CHOOSE:
        if must_choose(hybrid.memory, hybrid.settings, run):
            choose(hybrid, run)
        return ACT
    if phase == ACT:
        act(world, run, hybrid.memory.action)
        if is_rehearsing(run) and not run.clock.frozen:
            return IMAGINE  # a grade says nothing of what wins, and the rehearsal takes the place of imagining
        return REMEMBER if has_happened(run) else SENSE
    if phase == REMEMBER:
        world.sense(hybrid.model.glimpse)
        take_stock(hybrid, run, remember(hybrid.model, hybrid.memory, hybrid.population, hybrid.settings, run))
    elif run.clock.frozen or is_taught(run):
        musing.phases = 0
    else:
        imagine(hybrid, run)
        musing.phases -= 1 if hybrid.losses[CHAMPION] else EASE
    return IMAGINE if musing.phases > 0 else SENSE


@compiled
def choose(hybrid: HybridState, run: Run) -> None:
    """Where no rule fits it takes the first free square, as it does when imagining. With no list, any will do."""
    model, legal = hybrid.model, run.port.legal
    if not model.forecast.fresh[0]:
        file_entries(model, hybrid.population)
    board, allowed, listed = as_seen(run.port.situation, run.port.signals.seat), model.glimpse.legal, False
    for square in range(len(legal)):
        allowed[square] = legal[square] and (
            is_possible(model.forecast, board, square) or not model.forecast.effects[square].gives
        )
    action = follow_list(model, hybrid.population, run, allowed)
    for slot in range(len(hybrid.population.rules) if action < 0 else 0):
        listed |= hybrid.population.rules[slot].rank > 0
    for square in range(len(legal) if listed and not is_taught(run) else 0):
        action = square if action < 0 and allowed[square] else action
    hybrid.memory.action = action
    emit(run.trace, CHOSE, 0, 0, action)


@compiled
def take_stock(hybrid: HybridState, run: Run, surprised: bool) -> None:
    """Decides how long to imagine. A surprise in mid-game also needs an answer from the present position."""
    musing, signals, goals = hybrid.musing, run.port.signals, False
    if not surprised:
        emit(run.trace, FORESAW, 0, 0, signals.action)
    starts = 2 if signals.ended else 3 if surprised else musing.starts
    if surprised or starts != musing.starts:
        hybrid.stable.contest.cases, hybrid.losses[CHAMPION] = 0, 1
        musing.starts, musing.to_move = starts, shown_move(run) >= 0
        musing.present = as_seen(hybrid.model.glimpse.situation, 1 - signals.seat)
    musing.phases = (
        hybrid.settings.reflection if surprised or (signals.ended and signals.contest) else int(signals.ended)
    )
    for slot in range(len(hybrid.population.rules) if musing.phases else 0):
        goals |= hybrid.population.rules[slot].negated
    if is_taught(run) or not goals:
        musing.phases = 0


@compiled
def imagine(hybrid: HybridState, run: Run) -> None:
    stable, contest, settings, sketch = hybrid.stable, hybrid.stable.contest, hybrid.settings, hybrid.dream.sketch
    if not hybrid.model.forecast.fresh[0]:
        file_entries(hybrid.model, hybrid.population)
    if not contest.adopted:
        adopt(stable, hybrid.population)
    sketch.moves = sketch.games = children = 0
    while sketch.moves < 1000 * settings.imagination:
        if not contest.cases:
            begin_generation(stable, count_cases(hybrid), settings.longest, run.random)
        index_list(hybrid, contest.entrant)
        over, losses = False, 0
        while not over:
            over = record(stable, settings, play_case(hybrid, next_case(stable), False, run.random))
            losses += sketch.losses
        hybrid.losses[contest.entrant] = losses
        children += is_racing(stable)
        next_turn(hybrid, run)
    emit(run.trace, IMAGINED, 0, 0, -1, float(sketch.games), float(children))


@compiled
def next_turn(hybrid: HybridState, run: Run) -> None:
    stable, contest, settings = hybrid.stable, hybrid.stable.contest, hybrid.settings
    judge(stable, settings, run)
    if contest.entrant < len(stable.sizes) - 2:
        contest.entrant, contest.played = contest.entrant + 1, 0
        return
    if not is_racing(stable):
        hybrid.losses[CHAMPION] = hybrid.losses[crown(stable, settings, run.random)]
        publish(stable, hybrid.population, run, hybrid.population.rules["score"], settings.population)
        if is_stuck(hybrid):
            start_afresh(stable)
            return
    if contest.children >= settings.children:
        contest.cases = 0
        return
    crossed = conceive(stable, settings, contest.cases, run.random)
    for change in range(MOST_CHANGES):
        if change or not crossed:
            vary(hybrid, run.random)
        if is_ready(stable, settings, run):
            break


@compiled
def is_stuck(hybrid: HybridState) -> bool:
    """Whether its lists still lose and no longer improve, though it is sure of its goals and tries every line."""
    musing, merits, best = hybrid.musing, hybrid.stable.merits, hybrid.stable.merits[1]
    for entrant in range(2, len(merits) - 1):
        best = max(best, merits[entrant])
    doubts = len(hybrid.model.forecast.effects) > SMALL_BOARD or not (
        hybrid.settings.breeding and hybrid.settings.imagining
    )
    for slot in range(len(hybrid.population.rules)):
        doubts |= hybrid.population.rules[slot].doubt > 0
    musing.stuck += 1
    if doubts or not hybrid.losses[CHAMPION] or abs(best - musing.record) > PROGRESS:
        musing.record, musing.stuck = best, 0
    if musing.stuck < STUCK:
        return False
    musing.stuck = 0
    return True


@compiled
def vary(hybrid: HybridState, random: Random) -> None:
    stable, dream, actions = hybrid.stable, hybrid.dream, len(hybrid.model.forecast.effects)
    operator = stable.contest.operator = pick_operator(stable, hybrid.settings, random)
    if operator != COVER:
        mutate(stable, operator, below(random, stable.sizes[-1]), hybrid.setback, actions, random)
        return
    index_list(hybrid, len(stable.sizes) - 1)
    play_case(hybrid, stable.contest.first_case, True, random)
    board = hybrid.setback[0] = dream.sketch.blamed
    moves = possible_moves(hybrid, board)
    if moves:
        found = first_fit(hybrid, board)
        decider = found // len(hybrid.model.places) if found >= 0 else stable.sizes[-1]
        draft_rule(hybrid, board, moves, random)
        add_draft(stable, hybrid.settings, decider, random)


@compiled
def liveliest_goal(hybrid: HybridState, board: int, action: int, random: Random) -> tuple[int, int]:
    """Of two goals that `action` adds to, the one that either side is nearer to: its squares, and the marks there."""
    forecast, care, most = hybrid.model.forecast, 0, 0
    for _ in range(2 if forecast.effects[action].goals else 0):
        squares = forecast.goals[action, below(random, forecast.effects[action].goals), CARE]
        mine, yours = count_bits(board & squares & MINE), count_bits(swapped(board) & squares & MINE)
        marks = 0 if mine and yours else mine + yours
        if marks >= most:
            care, most = squares, marks
    return care, most


@compiled
def draft_rule(hybrid: HybridState, board: int, moves: int, random: Random) -> None:
    """Covers `board`. The model says which squares matter together, so most new rules test those of a goal or two."""
    draft, care, most = hybrid.stable.draft, 0, -1
    for _ in range(1 + below(random, count_bits(moves))):
        rest = moves
        for _ in range(below(random, count_bits(moves))):
            rest &= rest - 1
        squares, marks = liveliest_goal(hybrid, board, lowest_bit(rest), random)
        if marks > most:
            draft[ACTION], care, most = lowest_bit(rest), squares, marks
    if chance(random, 0.3):
        care |= liveliest_goal(hybrid, board, draft[ACTION], random)[0]
    elif chance(random, 0.4):
        care = squares_of(board) & (below(random, 2**32) & MINE) * 3
    care = squares_of(care) & ~squares_of(hybrid.model.forecast.effects[draft[ACTION]].gives)
    draft[CARE], draft[VALUE], draft[MADE], draft[PROTECTED] = care, board & care, COVER, False
