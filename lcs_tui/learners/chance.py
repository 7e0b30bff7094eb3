"""The baseline on the graph: any legal action, and no learning."""

from typing import NamedTuple

from lcs_tui.core.driver import Run, WorldState, act, any_legal, sense


class ChanceState(NamedTuple):
    unused: int = 0  # numba cannot tell one empty tuple from another

    def advance(self, world: WorldState, run: Run) -> int:
        sense(world, run)
        act(world, run, any_legal(run))
        return 0
