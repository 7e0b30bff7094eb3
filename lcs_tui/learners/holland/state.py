"""The bucket brigade's settings, its rules, and what it remembers between phases."""

from lcs_tui.core.learner import MOST_RULES
from lcs_tui.core.population import Rule
from lcs_tui.core.records import Record
from lcs_tui.core.settings import Settings, setting
from lcs_tui.learners.genetics import CROSSINGS
from lcs_tui.learners.holland.board import MOST_MESSAGES

FREE, LOST, ACTORS = range(3)
WINNERS, EVERYONE = range(2)
FIRST, SECOND, OUTPUT = range(3)
"""The patterns of a genome. A rule without a second condition has nothing but # there."""


class HollandSettings(Settings):
    population: int = setting(400, "The most rules; the weakest makes room for a new one.", 1, MOST_RULES, symbol="N")
    board_size: int = setting(16, "The most messages that rules can post in a cycle.", 1, MOST_MESSAGES)
    initial_strength: float = setting(100.0, "The strength of a covered or typed rule.", 0, 1e9, symbol="S₀")
    bid_ratio: float = setting(0.1, "A bid is this times strength times specificity.", symbol="k")
    exploration: float = setting(0.5, "The share of auctions settled by a lottery weighted by bids.")
    detector_pay: int = setting(
        "lost",
        "A bid for the detectors' message is not paid (free), paid to nobody (lost), or paid to the rules whose "
        "action led to it (actors).",
        choices=("free", "lost", "actors"),
    )
    transfer_tax: float = setting(0.0, "The share of a payment lost on its way, which favours short chains.")
    bid_tax: float = setting(0.01, "The share of its strength that a rule loses when it bids and does not win.")
    life_tax: float = setting(0.001, "The share of its strength that every rule loses each tax day.")
    tax_interval: int = setting(100, "Cycles from one tax day to the next.", 1, 10**9)
    cull_below: float = setting(0.1, "On tax day, rules below this share of the initial strength die.")
    covering: bool = setting(True, "Make a rule when the detectors' message has no reader, or only weak ones.")
    cover_below: float = setting(0.5, "Readers are weak below this share of the initial strength.", 0, 100, symbol="φ")
    curiosity: float = setting(0.0, "The chance of covering an action that no rule proposes, even so.")
    wildcards: float = setting(0.1, "The chance of # at each position of a covering rule.", symbol="P#")
    chaining: float = setting(0.0, "The chance that a covering rule also asks for a message from the last cycle.")
    breeding: bool = setting(True, "Run the genetic algorithm.")
    breed_interval: int = setting(50, "Cycles from one mating to the next.", 1, 10**9, symbol="θ_GA")
    mating: int = setting("all", "Parents are drawn by strength from these rules.", choices=("winners", "all"))
    endowment: float = setting(0.25, "The share of its strength that a parent gives its child.")
    crossover: float = setting(0.5, "The chance that two children swap parts of their patterns.", symbol="χ")
    crossing: int = setting("two-point", "Children swap one stretch, or each position by chance.", choices=CROSSINGS)
    mutation: float = setting(0.02, "The chance that a position mutates.", symbol="μ")
    pass_through: float = setting(0.0, "The chance that a mutation in a rule's message makes a pass-through #.")


class HollandRule(Rule):
    strength: float
    specificity: float
    wins: int
    bid: float
    """In this cycle, like the rest of the record; 0 for a rule that is not bidding."""
    won: bool
    reads: int
    """A bit for each message of the board that satisfies one of its conditions."""
    source: int
    """The message from which # passes bits through."""
    proposal: int
    """The action that its message calls for; -1 for an internal message."""


class HollandMemory(Record):
    action: int
    promised: float
    """What the rules behind the last action bid for it."""
    repaid: float
    """What it has brought them so far."""
    awaiting: bool
