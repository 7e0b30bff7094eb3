"""Baya's board: find each next square of a hidden path by sniffing at squares relative to the current one."""

from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lcs_tui.core.bits import to_bits, write_number
from lcs_tui.core.driver import TRAINING, Port, Run
from lcs_tui.core.random import Random, below, stream
from lcs_tui.core.records import Array, Record
from lcs_tui.core.settings import Value
from lcs_tui.core.state import constant, require, require_within
from lcs_tui.core.views import Insight, Picture, Tile, count
from lcs_tui.core.vocabulary import Field, Vocabulary
from lcs_tui.core.world import Interface, Standard, World
from lcs_tui.worlds.compass import ARROWS, DOWN, NAMES, RIGHT
from lcs_tui.worlds.paths import LONGEST, SIDE, make_path, read_paths

REWARD = 1000.0
GOAL = 5.0
EMPTY, AHEAD, FINISH, MISS, LAST_MISS, WALKER, TRAIL = range(7)
TILES = (
    Tile("·", "floor"),
    Tile("○", "hidden", "hidden path"),
    Tile("⚑", "food", "finish"),
    Tile("×", "miss", "miss"),
    Tile("✗", "bad"),
    Tile("☻", "agent"),
    *(Tile(arrow, "trail", "trail" * (arrow == "→")) for arrow in ARROWS),
)


def _move_bits(down: int, right: int) -> str:
    """Up, down, left, right: a diagonal move sets two."""
    return "".join(str(int(bit)) for bit in (down < 0, down > 0, right < 0, right > 0))


def _sniff_name(down: int, right: int) -> str:
    if max(abs(down), abs(right)) == 1:
        return NAMES[list(zip(DOWN, RIGHT, strict=True)).index((down, right))]
    return f"{abs(down)}{'NS'[down > 0]}" * (down != 0) + f"{abs(right)}{'WE'[right > 0]}" * (right != 0)


class Walk(Record):
    length: int
    reached: int
    sniffs: int
    misses: int
    """On this square."""
    last_sniff: int


class PathState(NamedTuple):
    walk: Walk
    route: Array
    offered: Array
    sniffs: Array
    """Each sniff's offset, down and right."""
    drawn: Array
    """A file's paths, end to end; empty if paths are made at random."""
    bounds: Array
    visits: Array

    def start(self, random: Random, case: int) -> None:
        walk = self.walk
        if len(self.drawn):
            which = below(random, len(self.bounds) - 1) if case == TRAINING else case % (len(self.bounds) - 1)
            first = self.bounds[which]
            walk.length = self.bounds[which + 1] - first
            for step in range(walk.length):
                self.route[step, 0], self.route[step, 1] = self.drawn[first + step, 0], self.drawn[first + step, 1]
        else:
            walk.length = make_path(self.route, random)
        walk.reached = walk.sniffs = walk.misses = 0
        self.offered[:] = True

    def sense(self, port: Port) -> None:
        here, before = self.route[self.walk.reached], self.route[max(self.walk.reached - 1, 0)]
        down, right = here[0] - before[0], here[1] - before[1]
        write_number(port.situation, 0, 4, 8 * (down < 0) + 4 * (down > 0) + 2 * (right < 0) + (right > 0))
        for sniff in range(len(self.offered)):
            port.legal[sniff] = self.offered[sniff]

    def act(self, port: Port, random: Random) -> None:
        walk, signals = self.walk, port.signals
        here, ahead, sniff = self.route[walk.reached], self.route[walk.reached + 1], self.sniffs[signals.action]
        self.visits[here[0], here[1]] += 1
        walk.sniffs += 1
        walk.last_sniff = signals.action
        if here[0] + sniff[0] == ahead[0] and here[1] + sniff[1] == ahead[1]:
            signals.reward = REWARD
            walk.reached += 1
            walk.misses = 0
            self.offered[:] = True
        else:
            walk.misses += 1
            self.offered[signals.action] = False
        signals.ended = walk.reached == walk.length - 1
        signals.measure, signals.per = walk.sniffs, walk.length - 1


class PathWorld(World):
    title = "Path"
    trials, speed = 2_000, 1_000

    def __init__(self, map: str | None = None) -> None:
        self.routes, self.side = read_paths(map) if map is not None else ([], SIDE)
        reach = range(1 - self.side, self.side)
        offsets = [(down, right) for down in reach for right in reach if down or right]
        self.sniffs = constant(offsets)
        moves = {"0000": "start"} | {_move_bits(*move): name for name, *move in zip(NAMES, DOWN, RIGHT, strict=True)}
        vocabulary = Vocabulary((Field("after ", moves),), tuple(_sniff_name(*offset) for offset in offsets))
        self.interface = Interface(vocabulary, REWARD, delayed=False, situations=len(moves), retries=True)

    def new_state(self, settings: Mapping[str, Value]) -> PathState:
        lengths = [len(route) for route in self.routes]
        return PathState(
            Walk.new(),
            np.zeros((max(lengths, default=LONGEST), 2), np.int64),
            np.ones(len(self.sniffs), np.bool_),
            self.sniffs,
            constant(np.reshape([square for route in self.routes for square in route], (-1, 2))),
            constant(np.cumsum([0, *lengths])),
            np.zeros((self.side, self.side), np.int64),
        )

    def check(self, state: PathState, run: Run) -> None:
        walk, port = state.walk, run.port
        require_within(walk.length, 2, len(state.route) + 1, "length of the path")
        require_within(walk.reached, 0, walk.length - (not port.signals.ended), "place on the path")
        require_within(walk.last_sniff, 0, len(self.sniffs), "sniff")
        require_within(state.route, 0, self.side, "square of the path")
        moves = np.diff(state.route[: walk.length], axis=0)
        require(np.abs(moves).max(axis=1) == 1, "step of the path")
        require(port.signals.ended or state.offered[(self.sniffs == moves[walk.reached]).all(axis=1)], "failed sniff")

    @cached_property
    def _optimum(self) -> float:
        """What the best order of sniffs after each last move needs: on a file's paths, or on 2,000 made ones."""
        route, random = np.zeros((LONGEST, 2), np.int64), stream(0, 0)
        routes = self.routes or [route[: make_path(route, random)].tolist() for _ in range(2_000)]
        followers = np.zeros((9, 9))
        for squares in routes:
            moves = [
                4,
                *(3 * (down - row + 1) + right - column + 1 for (row, column), (down, right) in pairwise(squares)),
            ]
            np.add.at(followers, (moves[:-1], moves[1:]), 1)
        return float((-np.sort(-followers) @ np.arange(1, 10)).sum() / followers.sum())

    def standard(self, settings: Mapping[str, Value]) -> Standard:
        cases = len(self.routes) or 200
        text = f"at most {GOAL:g} sniffs a square on {count(cases, 'drawn path' if self.routes else 'new path')}"
        return Standard("sniffs a square", GOAL, text, cases, min(cases, 20), self._optimum, lower_is_better=True)

    def picture(self, state: PathState, insight: Insight) -> Picture:
        walk, route = state.walk, state.route[: state.walk.length]
        here = route[walk.reached]
        tiles, heat = np.zeros((self.side, self.side), np.int8), np.zeros((self.side, self.side))
        sniffed = here + self.sniffs
        on_board = ((sniffed >= 0) & (sniffed < self.side)).all(axis=1)
        tiles[tuple(route.T)] = AHEAD
        tiles[tuple(sniffed[on_board & ~state.offered].T)] = MISS
        directions = list(zip(DOWN, RIGHT, strict=True))
        for square, move in zip(route[: walk.reached], np.diff(route, axis=0).tolist(), strict=False):
            tiles[tuple(square)] = TRAIL + directions.index(tuple(move))
        tiles[tuple(route[-1])] = FINISH
        if walk.misses and on_board[walk.last_sniff]:
            tiles[tuple(sniffed[walk.last_sniff])] = LAST_MISS
        tiles[tuple(here)] = WALKER
        if insight.ratings is not None:
            heat[tuple(sniffed[on_board].T)] = insight.ratings[on_board]
        caption = f"square {walk.reached}/{walk.length - 1} · {count(walk.sniffs, 'sniff')}"
        return Picture(caption, grid=tiles, tiles=TILES, focus=(int(here[0]), int(here[1])), heat=heat)

    def outcome(self, state: PathState, action: int) -> str:
        walk, name = state.walk, self.interface.vocabulary.actions[action]
        if not walk.misses:
            return f"Sniff {name} hits " + ("the finish" if walk.reached == walk.length - 1 else "the next square")
        square = state.route[walk.reached] + self.sniffs[action]
        where = "" if ((square >= 0) & (square < self.side)).all() else ", off the board"
        return f"Sniff {name} misses{where} ({count(walk.misses, 'miss', 'misses')} on this square)"

    def squares(self, state: PathState) -> tuple[Array, Array]:
        route = state.route[: state.walk.length - 1]
        return route, np.array(
            [to_bits(_move_bits(*move)) for move in np.diff(route, axis=0, prepend=route[:1]).tolist()]
        )
