"""The kinds of world, by name. Each takes the `[world]` table of a world file as keyword arguments."""

from lcs_tui.core.world import World
from lcs_tui.worlds.door import Door
from lcs_tui.worlds.maze import Maze
from lcs_tui.worlds.multiplexer import Multiplexer
from lcs_tui.worlds.path import PathWorld
from lcs_tui.worlds.pond import Pond
from lcs_tui.worlds.strings import Matching, Transforming

KINDS: dict[str, type[World]] = {
    "path": PathWorld,
    "pond": Pond,
    "door": Door,
    "mux": Multiplexer,
    "maze": Maze,
    "match": Matching,
    "transform": Transforming,
}
