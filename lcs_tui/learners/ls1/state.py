"""The settings of LS-1, and what it keeps beside its lists."""

from typing import NamedTuple

from lcs_tui.core.events import own_kind
from lcs_tui.core.learner import MOST_RULES
from lcs_tui.core.population import Population
from lcs_tui.core.records import Array, Record
from lcs_tui.core.settings import setting
from lcs_tui.core.state import Derived
from lcs_tui.learners.ls1.lists import MOST_CASES, ListSettings, Ranked, Stable

LONGEST = 2_000
REMEMBERED = 256
"""The cases from which each list keeps a situation."""

TALLIED = own_kind("tallied", "score", "trials", "due", "lead")
JUDGED = own_kind("list_judged", "list", "merit", "kept", "trials")
CROWNED = own_kind("list_crowned", "list", "merit")


class Ls1Settings(ListSettings):
    population: int = setting(
        32, f"The most rules in a list. Only the first {LONGEST:,} play.", 1, MOST_RULES, symbol="N"
    )
    test_trials: int = setting(100, "The trials that each list plays in the first generation.", 1, MOST_CASES)
    lengthening: int = setting(1, "Each generation plays this many more, to tell closer rivals apart.", 0, MOST_CASES)
    same_trials: bool = setting(True, "All lists of a generation meet the same luck, as in duplicate bridge.")
    discount: float = setting(1.0, "What a reward counts for if it comes one cycle later.", symbol="γ")
    symmetry: bool = setting(False, "A rule also matches when turned, if the world declares that it can be.")
    thresholds: bool = setting(False, "Rules compare a world's numbers with thresholds of their own.", fixed=True)


class Ls1Rule(Ranked):
    earned: float
    uses: int


class Turn(Record):
    place: int
    """Of the rule that decides, in the entrant's list; -1 for none."""
    way: int
    """The symmetry under which that rule matches; 0 if it does as written."""
    action: int
    steps: int
    score: float
    weight: float
    """What the next reward counts for."""


class Ls1State(NamedTuple):
    settings: Ls1Settings
    turn: Turn
    population: Population
    stable: Stable
    visits: Array
    """For each list and case, one situation of that trial, and in the last word the action taken there."""
    offers: Array
    """The actions that were legal there."""
    decided: Array
    """Which places of the entrant's list have decided in this turn."""
    numbers: Array
    """The words of the situation that are readings."""
    turned_bits: Array
    turned_actions: Array
    """A row for each way that a rule can lie, starting with the way that it is written."""
    views: Derived[Array]
    """The situation as a rule that lies each way sees it."""
