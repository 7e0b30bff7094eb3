"""Paths that keep Baya's five rules: drawn at random, or read from text and checked."""

import numpy as np

from lcs_tui.core.compiled import compiled
from lcs_tui.core.errors import InputError, place
from lcs_tui.core.random import Random, below
from lcs_tui.core.records import Array
from lcs_tui.worlds.compass import DOWN, RIGHT, square_name
from lcs_tui.worlds.grids import Alphabet, read_blocks, to_grid

SIDE = 12
LARGEST_SIDE = 32
MOST_PATHS = 10_000
SHORTEST, LONGEST = 12, 30
ALPHABET = Alphabet({symbol: symbol for symbol in "SF*."}, "S for the start, F the finish, * the path and . the rest")


@compiled
def can_extend(route: Array, length: int, row: int, column: int) -> bool:
    """A new square may touch the path's last square, by side or corner, and no other."""
    if not (0 <= row < SIDE and 0 <= column < SIDE):
        return False
    for earlier in range(length - 1):
        if abs(route[earlier, 0] - row) <= 1 and abs(route[earlier, 1] - column) <= 1:
            return False
    return True


@compiled
def make_path(route: Array, random: Random) -> int:
    """Fills `route` with a random walk that keeps the rules, and returns its number of squares."""
    length = 0
    while length < SHORTEST:
        wanted = SHORTEST + below(random, LONGEST - SHORTEST + 1)
        route[0, 0], route[0, 1] = below(random, SIDE), below(random, SIDE)
        length, ways = 1, 1
        while ways and length < wanted:
            ways = 0
            for direction in range(8):
                row, column = route[length - 1, 0] + DOWN[direction], route[length - 1, 1] + RIGHT[direction]
                if can_extend(route, length, row, column):
                    ways += 1
                    if below(random, ways) == 0:
                        route[length, 0], route[length, 1] = row, column
            length += ways > 0
    return length


def _follow(grid: Array) -> list[tuple[int, int]]:
    """The squares from start to finish, or the first of Baya's rules that the drawing breaks."""
    marked = [(row, column) for row, column in np.argwhere(grid != ".").tolist()]
    for symbol, end in (("S", "start"), ("F", "finish")):
        ends = [square for square in marked if grid[square] == symbol]
        if len(ends) != 1:
            found = f"a second {symbol} is at {square_name(*ends[1])}" if ends else f"there is no {symbol}"
            raise InputError(f"rule 2 (one start and one finish) is broken: {found}, so the {end} is unclear")
    on_path = set(marked)
    touching = {
        square: [
            near
            for down, right in zip(DOWN, RIGHT, strict=True)
            if (near := (square[0] + down, square[1] + right)) in on_path
        ]
        for square in marked
    }
    # A square that touches too many is the likelier slip, so name it before its starved neighbours.
    for square in sorted(marked, key=lambda square: -len(touching[square])):
        is_end, touches = grid[square] != "*", len(touching[square])
        if touches != (1 if is_end else 2):
            rule = "4 (an end touches exactly one square" if is_end else "5 (a middle square touches exactly two"
            raise InputError(
                f"rule {rule}, by side or corner) is broken at {square_name(*square)}: it touches {touches}"
            )
    route = [next(square for square in marked if grid[square] == "S")]
    while grid[route[-1]] != "F":
        route.append(next(near for near in touching[route[-1]] if near not in route[-2:]))
    for square in sorted(on_path - set(route)):
        raise InputError(
            f"rule 2 (every square joins the two ends) is broken at {square_name(*square)}: a separate loop"
        )
    return route


def read_paths(text: str) -> tuple[list[list[tuple[int, int]]], int]:
    """The paths drawn in `text`, and the side of a board that holds them all."""
    blocks = read_blocks(text, ALPHABET, each_titled=True)
    if len(blocks) > MOST_PATHS:
        raise InputError(f"it has {len(blocks):,} paths; the limit is {MOST_PATHS:,}")
    if sum(row.cells.count("S") for block in blocks for row in block) == 1:
        blocks = [[row for block in blocks for row in block]]  # one start is one path, whatever its empty lines
    routes, side = [], SIDE
    for block in blocks:
        grid = to_grid(block, ALPHABET, LARGEST_SIDE)
        side = max(side, *grid.shape)
        with place(f"the path that starts on line {block[0].line}"):
            routes.append(_follow(grid))
    return routes, side
