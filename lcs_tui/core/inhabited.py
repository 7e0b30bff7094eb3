"""Worlds that ask nothing and pay nothing. The rules live in them."""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from lcs_tui.core.settings import Value
from lcs_tui.core.views import Insight
from lcs_tui.core.world import Standard, World


@dataclass(frozen=True)
class Contents(Insight):
    """Where rules are strings in a soup: each one, and whether it can act."""

    strings: Sequence[tuple[str, bool]] = ()


class Inhabited(World):
    graph_title = "Census"
    counted: ClassVar[str]
    """What its census counts."""

    @abstractmethod
    def census(self, insight: Insight) -> int:
        """Stands in for the score. It is counted from what the picture shows."""

    def standard(self, settings: Mapping[str, Value]) -> Standard:
        return Standard(self.counted, math.inf, "nothing is asked here, so nothing is solved", 1, 1, chance=math.nan)
