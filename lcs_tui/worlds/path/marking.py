"""Baya's open problem with no way out on offer: the walker can only step, or draw a cross where it stands.

A cross means nothing to the world. A learner that is to back out of a dead end must give it a meaning.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lcs_tui.core.bits import write_number
from lcs_tui.core.compiled import compiled
from lcs_tui.core.driver import Port, Run
from lcs_tui.core.random import Random
from lcs_tui.core.records import Array, Record
from lcs_tui.core.settings import Settings, Value, setting
from lcs_tui.core.state import Derived, require, require_within
from lcs_tui.core.views import Insight, Picture, Tile, line
from lcs_tui.core.vocabulary import Field, Vocabulary
from lcs_tui.core.world import Interface, Standard, Symmetry, World
from lcs_tui.worlds.common.compass import ARROWS, DOWN, NAMES, RIGHT
from lcs_tui.worlds.path.branching import MOST_SQUARES
from lcs_tui.worlds.path.makers import Maker, make_tree, new_maker
from lcs_tui.worlds.path.path_map import SIDE
from lcs_tui.worlds.path.sniffs import BEARINGS, FRAMES, RELATIVE, REWARD

SQUARES = ("off", "new", "trodden", "crossed")
OFF, NEW, TRODDEN, CROSSED, FINISH, WALKER = range(6)
TILES = (
    Tile("·", "floor"),
    Tile("○", "hidden", "new"),
    Tile("•", "trail", "trodden"),
    Tile("×", "bad", "crossed"),
    Tile("⚑", "food", "finish"),
    Tile("☻", "agent"),
    *(Tile(arrow, "agent") for arrow in ARROWS),
)
FIELDS = tuple(Field(f"{way} ", {f"{code:02b}": name for code, name in enumerate(SQUARES)}) for way in NAMES)
CROSS = len(NAMES)
"""The action after the eight steps."""
FIND = REWARD / 100
"""For a new square."""
TURNS = tuple(
    Symmetry(name, [(bit + 2 * by) % 16 for bit in range(16)], [*((way + by) % 8 for way in range(8)), CROSS])
    for by, name in ((2, "turned right"), (4, "turned about"), (6, "turned left"))
)


class MarkingSettings(Settings):
    marks: bool = setting(True, "The walker may draw crosses. Otherwise it leaves only its footprints.")
    steps: int = setting(
        "fixed",
        "Fixed steps and senses keep to the compass. Relative ones turn with the last step, so that N is ahead.",
        choices=FRAMES,
    )
    allowance: int = setting(3, "A trial is cut off after this many actions for each square of the path.", 1, 1000)


class Ramble(Record):
    row: int
    column: int
    finish_row: int
    finish_column: int
    facing: int
    """The compass point of its last step."""
    steps: int
    squares: int
    found: int
    """What was on the square that it last stepped to."""


class MarkingState(NamedTuple):
    settings: MarkingSettings
    ramble: Ramble
    board: Array
    """With a border all round."""
    maker: Maker
    squares: Derived[Array]

    def start(self, random: Random, case: int) -> None:
        ramble, squares = self.ramble, self.squares
        trunk, ramble.squares = make_tree(self.maker, squares, random)
        self.board[:] = OFF
        for square in range(ramble.squares):
            self.board[squares[square, 0] + 1, squares[square, 1] + 1] = NEW
        ramble.row, ramble.column, ramble.steps = squares[0, 0] + 1, squares[0, 1] + 1, 0
        self.board[ramble.row, ramble.column], ramble.facing = TRODDEN, 0
        ramble.finish_row, ramble.finish_column = squares[trunk - 1, 0] + 1, squares[trunk - 1, 1] + 1

    def sense(self, port: Port) -> None:
        for way in range(8):
            point = bearing(self, way)
            square = self.board[self.ramble.row + DOWN[point], self.ramble.column + RIGHT[point]]
            write_number(port.situation, 2 * way, 2, square)
            port.legal[way] = square != OFF
        port.legal[CROSS] = self.settings.marks and self.board[self.ramble.row, self.ramble.column] != CROSSED

    def act(self, port: Port, random: Random) -> None:
        ramble, signals, way = self.ramble, port.signals, bearing(self, port.signals.action)
        ramble.found = (
            OFF if signals.action == CROSS else self.board[ramble.row + DOWN[way], ramble.column + RIGHT[way]]
        )
        if signals.action == CROSS and self.settings.marks:
            self.board[ramble.row, ramble.column] = CROSSED
        elif ramble.found != OFF:
            ramble.row, ramble.column = ramble.row + DOWN[way], ramble.column + RIGHT[way]
            self.board[ramble.row, ramble.column], ramble.facing = max(ramble.found, TRODDEN), way
        ramble.steps += 1
        finished = ramble.row == ramble.finish_row and ramble.column == ramble.finish_column
        signals.reward = FIND if ramble.found == NEW else 0.0
        if finished:
            signals.reward = REWARD
        signals.cut_off = not finished and ramble.steps >= self.settings.allowance * ramble.squares
        signals.ended = finished or signals.cut_off
        signals.measure, signals.per = float(finished), 1.0


@compiled
def bearing(state: MarkingState, way: int) -> int:
    """The compass point that a step or a sense falls on."""
    return (way + (state.ramble.facing if state.settings.steps == RELATIVE else 0)) % 8


class Marking(World):
    title = "Path"
    settings = MarkingSettings
    interface = Interface(Vocabulary(FIELDS, (*NAMES, "cross")), REWARD, delayed=True, symmetries=TURNS)
    trials, speed = 2000, 20

    def __init__(self) -> None:
        self.maker = new_maker(lengths=(12, 20))

    def new_state(self, settings: Mapping[str, Value]) -> MarkingState:
        board, squares = np.zeros((SIDE + 2, SIDE + 2), np.int64), np.zeros((MOST_SQUARES, 2), np.int64)
        return MarkingState(MarkingSettings.filled(settings), Ramble.new(), board, self.maker, squares)

    def check(self, state: MarkingState, run: Run) -> None:
        ramble, board = state.ramble, state.board
        require_within([ramble.row, ramble.column, ramble.finish_row, ramble.finish_column], 1, SIDE + 1, "square")
        require_within(ramble.facing, 0, 8, "heading")
        require_within([ramble.found, *board.flat], OFF, CROSSED + 1, "mark")
        require((board[[0, -1]] == OFF) & (board.T[[0, -1]] == OFF), "square of the path")
        around = board[ramble.row - 1 : ramble.row + 2, ramble.column - 1 : ramble.column + 2]
        require(around[1, 1] != OFF and np.count_nonzero(around) > 1, "place on the path")

    def standard(self, settings: Mapping[str, Value]) -> Standard:
        return Standard("share finished", 0.95, "the finish reached in time on 95% of 200 new paths", 200, 40, 1.0)

    def picture(self, state: MarkingState, insight: Insight) -> Picture:
        ramble, tiles = state.ramble, state.board.copy()
        tiles[ramble.finish_row, ramble.finish_column] = FINISH
        turning = state.settings.steps == RELATIVE
        tiles[ramble.row, ramble.column] = WALKER + 1 + ramble.facing if turning else WALKER
        caption = f"step {ramble.steps} of {state.settings.allowance * ramble.squares}"
        notes = [line((f"steps turn with the walker: N is {NAMES[ramble.facing]}", "dim"))] if turning else []
        return Picture(caption, notes, tiles[1:-1, 1:-1], TILES, (int(ramble.row) - 1, int(ramble.column) - 1))

    def outcome(self, state: MarkingState, action: int) -> str:
        if action == CROSS:
            return "It draws a cross where it stands" if state.settings.marks else "It has nothing to draw with"
        if state.ramble.found == OFF:
            return f"There is no path to the {NAMES[action]}"
        way = BEARINGS[action] if state.settings.steps == RELATIVE else NAMES[action]
        return f"It steps {way}, onto a {SQUARES[state.ramble.found]} square"
