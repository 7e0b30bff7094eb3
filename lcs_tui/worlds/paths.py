"""Paths read from text: those that keep Baya's five rules, and those that branch."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from lcs_tui.core.errors import InputError, place
from lcs_tui.core.records import Array
from lcs_tui.worlds.compass import DOWN, RIGHT, square_name
from lcs_tui.worlds.grids import Alphabet, read_blocks, to_grid

SIDE = 12
LARGEST_SIDE = 32
MOST_PATHS = 10_000
ALPHABET = Alphabet({symbol: symbol for symbol in "SF*."}, "S for the start, F the finish, * the path and . the rest")

T = TypeVar("T")
Square: TypeAlias = tuple[int, int]


class Tree(NamedTuple):
    squares: list[Square]
    """The start first."""
    finish: Square
    moves: int
    """On the shortest route."""


def _touching(grid: Array) -> dict[Square, list[Square]]:
    """Each square of the path, and those that it touches."""
    marked = dict.fromkeys((row, column) for row, column in np.argwhere(grid != ".").tolist())
    return {
        square: [
            near
            for down, right in zip(DOWN, RIGHT, strict=True)
            if (near := (square[0] + down, square[1] + right)) in marked
        ]
        for square in marked
    }


def _ends(grid: Array) -> list[Square]:
    found = []
    for symbol, end in (("S", "start"), ("F", "finish")):
        ends = [(row, column) for row, column in np.argwhere(grid == symbol).tolist()]
        if len(ends) != 1:
            fault = f"a second {symbol} is at {square_name(*ends[1])}" if ends else f"there is no {symbol}"
            raise InputError(f"rule 2 (one start and one finish) is broken: {fault}, so the {end} is unclear")
        found += ends
    return found


def _explore(grid: Array, touching: dict[Square, list[Square]], stray: str) -> Tree:
    """The squares in order of their distance from the start, which must reach them all."""
    start, finish = _ends(grid)
    squares, moves = [start], {start: 0}
    for square in squares:
        further = [near for near in touching[square] if near not in moves]
        squares += further
        moves |= dict.fromkeys(further, moves[square] + 1)
    for square in sorted(touching.keys() - moves.keys()):
        raise InputError(f"rule 2 (every square joins the two ends) is broken at {square_name(*square)}: {stray}")
    return Tree(squares, finish, moves[finish])


def _follow(grid: Array) -> list[Square]:
    """The squares from start to finish, or the first of Baya's rules that the drawing breaks."""
    ends, touching = _ends(grid), _touching(grid)
    # A square that touches too many is the likelier slip, so name it before its starved neighbours.
    for square in sorted(touching, key=lambda square: -len(touching[square])):
        is_end, touches = square in ends, len(touching[square])
        if touches != (1 if is_end else 2):
            rule = "4 (an end touches exactly one square" if is_end else "5 (a middle square touches exactly two"
            raise InputError(
                f"rule {rule}, by side or corner) is broken at {square_name(*square)}: it touches {touches}"
            )
    return _explore(grid, touching, "a separate loop").squares


def _grids(text: str) -> Iterator[tuple[str, Array]]:
    """Each drawing in `text`, after the words that say where it is."""
    blocks = read_blocks(text, ALPHABET, each_titled=True)
    if len(blocks) > MOST_PATHS:
        raise InputError(f"it has {len(blocks):,} paths; the limit is {MOST_PATHS:,}")
    if sum(row.cells.count("S") for block in blocks for row in block) == 1:
        blocks = [[row for block in blocks for row in block]]  # one start is one path, whatever its empty lines
    for block in blocks:
        yield f"the path that starts on line {block[0].line}", to_grid(block, ALPHABET, LARGEST_SIDE)


def _read(text: str, follow: Callable[[Array], T]) -> tuple[list[T], int]:
    paths, side = [], SIDE
    for where, grid in _grids(text):
        side = max(side, *grid.shape)
        with place(where):
            paths.append(follow(grid))
    return paths, side


def read_paths(text: str) -> tuple[list[list[Square]], int]:
    """The paths drawn in `text`, and the side of a board that holds them all."""
    return _read(text, _follow)


def read_trees(text: str) -> tuple[list[Tree], int]:
    """Like `read_paths`, but a path may branch, end blindly and run in loops."""
    return _read(text, lambda grid: _explore(grid, _touching(grid), "it is cut off from the start"))


def branches(text: str) -> bool:
    """Whether a path in `text` has a fork and a dead end. Either alone is taken for a slip in a plain path."""
    with suppress(InputError):
        for _, grid in _grids(text):
            spare = [(len(near) - 1 - (grid[at] == "*"), grid[at]) for at, near in _touching(grid).items()]
            if (-1, "*") in spare and max(spare)[0] > 0:
                return True
    return False
