"""The soup of the broadcast language. It asks nothing and pays nothing: it only shows the strings that are in it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lcs_tui.core.driver import Port, Run
from lcs_tui.core.inhabited import Contents, Inhabited
from lcs_tui.core.random import Random
from lcs_tui.core.records import Array
from lcs_tui.core.settings import Value
from lcs_tui.core.state import constant
from lcs_tui.core.views import Insight, Picture, count, line
from lcs_tui.core.vocabulary import Field, Vocabulary
from lcs_tui.core.world import Interface

ROWS = 12


class SoupState(NamedTuple):
    unused: Array = constant([])  # numba cannot tell one empty tuple from another

    def start(self, random: Random, case: int) -> None:
        pass

    def sense(self, port: Port) -> None:
        pass

    def act(self, port: Port, random: Random) -> None:
        port.signals.ended = True


def _strings(insight: Insight) -> Sequence[tuple[str, bool]]:
    return insight.strings if isinstance(insight, Contents) else ()


class Soup(Inhabited):
    title, counted = "Soup", "strings"
    trials, speed = 200, 2
    interface = Interface(Vocabulary((Field("", {"0": "quiet"}),), ("wait",)), 1.0, False, idle=0)

    def __init__(self) -> None:
        pass

    def new_state(self, settings: Mapping[str, Value]) -> SoupState:
        return SoupState()

    def check(self, state: SoupState, run: Run) -> None:
        """It holds nothing."""

    def census(self, insight: Insight) -> int:
        return len(_strings(insight))

    def picture(self, state: SoupState, insight: Insight) -> Picture:
        """Signals first, and then rules, the commonest first."""
        kinds = sorted(Counter(_strings(insight)).items(), key=lambda each: (each[0][1], -each[1]))
        lines = [
            line(("rule   " if acts else "signal ", "dim"), (text, "plain" if acts else "accent"), (many, "good"))
            for (text, acts), copies in kinds[:ROWS]
            for many in [f" ×{copies}" if copies > 1 else ""]
        ]
        return Picture(
            f"{count(len(_strings(insight)), 'string')} · {len(kinds)} different", lines, height=ROWS, prose=True
        )

    def outcome(self, state: SoupState, action: int) -> str:
        return "Nothing is asked. In the next cycle, the units read the strings that are here now"
