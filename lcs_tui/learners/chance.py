"""The baseline on the graph: any legal action, and no learning."""

from typing import NamedTuple

from lcs_tui.core.driver import Run, WorldState, act, any_legal, sense
from lcs_tui.core.records import Array
from lcs_tui.core.state import constant


class ChanceState(NamedTuple):
    unused: Array = constant([])  # numba cannot tell one empty tuple from another

    def advance(self, world: WorldState, run: Run) -> int:
        sense(world, run)
        act(world, run, any_legal(run))
        return 0
