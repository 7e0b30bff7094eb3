"""The kinds of world, by name. Each takes the `[world]` table of a world file as keyword arguments."""

from lcs_tui.core.world import World
from lcs_tui.worlds.battleship import Battleship
from lcs_tui.worlds.boolean import Carry, Majority, Multiplexer, Parity, RandomDnf
from lcs_tui.worlds.branching import Branching
from lcs_tui.worlds.door import Door
from lcs_tui.worlds.echo_word import EchoWord
from lcs_tui.worlds.finite import FiniteWorld
from lcs_tui.worlds.gofer import Gofer
from lcs_tui.worlds.land import Land
from lcs_tui.worlds.letters import Letters
from lcs_tui.worlds.maze import Maze
from lcs_tui.worlds.outside.unknown import UnknownWorld
from lcs_tui.worlds.outside.world import OutsideWorld
from lcs_tui.worlds.parities import Parities
from lcs_tui.worlds.path import PathWorld
from lcs_tui.worlds.pipeline import Pipeline
from lcs_tui.worlds.pixels import Pixels
from lcs_tui.worlds.poker import Poker
from lcs_tui.worlds.pond import Pond
from lcs_tui.worlds.random_maze import RandomMaze
from lcs_tui.worlds.shifting import Shifting
from lcs_tui.worlds.strings import Matching, Transforming
from lcs_tui.worlds.table.world import Table
from lcs_tui.worlds.talk import Talk
from lcs_tui.worlds.tape import Tape
from lcs_tui.worlds.thermostat import Thermostat
from lcs_tui.worlds.tictactoe.world import TicTacToe
from lcs_tui.worlds.trail import Trail

KINDS: dict[str, type[World]] = {
    "path": PathWorld,
    "branching": Branching,
    "battleship": Battleship,
    "pond": Pond,
    "door": Door,
    "mux": Multiplexer,
    "parity": Parity,
    "carry": Carry,
    "majority": Majority,
    "dnf": RandomDnf,
    "table": Table,
    "maze": Maze,
    "random-maze": RandomMaze,
    "trail": Trail,
    "match": Matching,
    "transform": Transforming,
    "thermostat": Thermostat,
    "pipeline": Pipeline,
    "letseq": Letters,
    "fsw": FiniteWorld,
    "gofer": Gofer,
    "tictactoe": TicTacToe,
    "pixels": Pixels,
    "poker": Poker,
    "shifting": Shifting,
    "land": Land,
    "parities": Parities,
    "python": OutsideWorld,
    "population": UnknownWorld,
    "echo-word": EchoWord,
    "talk": Talk,
    "tape": Tape,
}
