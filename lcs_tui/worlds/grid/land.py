"""The land of Echo and ERL. It asks nothing and pays nothing: it only says where each resource wells up."""

from collections.abc import Mapping
from string import ascii_letters
from typing import NamedTuple

import numpy as np

from lcs_tui.core.bits import copy, new_bits, write_number
from lcs_tui.core.driver import TRAINING, Port, Run
from lcs_tui.core.errors import InputError
from lcs_tui.core.inhabited import Inhabited
from lcs_tui.core.random import Random, below, gap
from lcs_tui.core.records import Array, Record
from lcs_tui.core.settings import Settings, Value, setting
from lcs_tui.core.state import constant
from lcs_tui.core.views import SERIES_ROLES, Insight, Picture, Tile, count, line
from lcs_tui.core.vocabulary import Field, Vocabulary
from lcs_tui.core.world import Interface

RESOURCES = ("nothing", "grass", "water", "salt", "fruit")
GLYPHS = '·"~∴•'
SQUARE_BITS, LARGEST_SIDE = 3, 32
TILES = (
    Tile(GLYPHS[0], "floor"),
    *map(Tile, GLYPHS[1:], SERIES_ROLES[1:], RESOURCES[1:]),
    *(Tile(letter, role) for role in SERIES_ROLES for letter in ascii_letters.swapcase()),
)


class LandSettings(Settings):
    resources: int = setting(4, "How many kinds of resource well up, each in its own quarters of the land.", 1, 4)
    flow: float = setting(0.06, "The chance that a square's spring flows in a cycle.")
    mixing: float = setting(0.3, "The chance that a spring gives any resource, not that of its quarter.")
    trial_cycles: int = setting(100, "Life goes on, so a trial is this many cycles.", 1, 100_000)


class Calendar(Record):
    cycles: int
    examined: bool
    springs: int
    age: int


class LandState(NamedTuple):
    settings: LandSettings
    calendar: Calendar
    welling: Array
    side: Array

    def start(self, random: Random, case: int) -> None:
        self.calendar.cycles, self.calendar.examined = 0, case != TRAINING

    def sense(self, port: Port) -> None:
        copy(port.situation, self.welling)

    def act(self, port: Port, random: Random) -> None:
        calendar, settings, side = self.calendar, self.settings, self.side[0]
        self.welling[:], calendar.springs = 0, 0
        square = gap(random, settings.flow)
        while square < side * side:
            quarter = 2 * (2 * (square // side) // side) + 2 * (square % side) // side
            kind = quarter % settings.resources if gap(random, settings.mixing) else below(random, settings.resources)
            write_number(self.welling, SQUARE_BITS * square, SQUARE_BITS, 1 + kind)
            calendar.springs += 1
            square += 1 + gap(random, settings.flow)
        calendar.cycles += 1
        calendar.age += 1
        port.signals.ended = calendar.examined or calendar.cycles >= settings.trial_cycles


class Land(Inhabited):
    title, counted = "Land", "lineages alive"
    settings = LandSettings
    trials, speed = 200, 100

    def __init__(self, side: int = 12) -> None:
        if not 3 <= side <= LARGEST_SIDE:
            raise InputError(f"side must be from 3 to {LARGEST_SIDE}")
        self.side, labels = side, {f"{kind:0{SQUARE_BITS}b}": name for kind, name in enumerate(RESOURCES)}
        fields = tuple(Field(f"r{row + 1}c{column + 1} ", labels) for row, column in np.ndindex(side, side))
        self.interface = Interface(Vocabulary(fields, RESOURCES), 1.0, False, idle=0, side=side)

    def new_state(self, settings: Mapping[str, Value]) -> LandState:
        welling = new_bits(self.interface.bits)
        return LandState(LandSettings.filled(settings), Calendar.new(), welling, constant([self.side]))

    def check(self, state: LandState, run: Run) -> None:
        """Nothing in it is used as an index."""

    def census(self, insight: Insight) -> int:
        return len(set(insight.occupancy.families.tolist())) if insight.occupancy else 0

    def picture(self, state: LandState, insight: Insight) -> Picture:
        tiles, heat, life = np.zeros(self.side**2, np.int64), None, insight.occupancy
        if life is None:
            return Picture("nothing lives here", grid=tiles.reshape(self.side, -1), tiles=TILES)
        tiles[:] = life.stocks.argmax(axis=1)
        letters = len(ascii_letters)
        tiles[life.squares] = len(SERIES_ROLES) + life.actions * letters + (life.families - 1) % letters
        heat = np.minimum(life.stocks.sum(axis=1) / 16, 1).reshape(self.side, -1)
        caption = f"{len(life.squares)} settled · {count(len(set(life.families)), 'lineage')}"
        key = line(("letter: lineage" + "  colour: diet  bold: hunter" * bool(life.actions.any()), "dim"))
        return Picture(caption, [key], tiles.reshape(self.side, -1), TILES, (self.side // 2, self.side // 2), heat)

    def outcome(self, state: LandState, action: int) -> str:
        age, springs = count(state.calendar.age, "cycle"), count(state.calendar.springs, "spring")
        return f"The land is {age} old, and {springs} will flow in the next"
