"""The bucket brigade's settings, its rules, and what it remembers between phases."""

from typing import NamedTuple

from lcs_tui.core.events import own_kind
from lcs_tui.core.learner import MOST_RULES
from lcs_tui.core.population import Population, Rule
from lcs_tui.core.records import Array, Record, Table
from lcs_tui.core.settings import Settings, setting
from lcs_tui.learners.common.genetics import CROSSINGS, Nursery
from lcs_tui.learners.holland.chains import ChainLog

TAG = 2
"""A message starts with this many bits, which say where it comes from or goes."""
INTERNAL, EFFECTOR, DETECTOR = range(3)
MOST_MESSAGES = 60  # with the detectors' they must fit the bits of one word

FREE, LOST, ACTORS = range(3)
WINNERS, EVERYONE, BIDDERS = range(3)
SUMMED, SINGLE = range(2)
SHARED, EACH, ONE, ACTIVE = range(4)
GIFT, MEAN, FRESH = range(3)
FIRST, SECOND, OUTPUT = range(3)
"""The patterns of a genome. A rule without a second condition has nothing but # there."""

CARRIED = own_kind("carried", "messages")
READ = own_kind("read", "message")
OVERLAID = own_kind("overlaid", "message")
INHERITED = own_kind("inherited", "change", "share", ledger="inherited from rule {}")


FITNESS = setting(
    "strength",
    "What decides who speaks and breeds. Where actions come from a list, accuracy is usual. A change starts again.",
    choices=("strength", "accuracy"),
    fixed=True,
)


class HollandSettings(Settings):
    population: int = setting(400, "The most rules; the weakest makes room for a new one.", 1, MOST_RULES, symbol="N")
    board_size: int = setting(16, "The most messages that rules can post in a cycle.", 1, MOST_MESSAGES)
    message_life: int = setting(1, "How many cycles a posted message can be read in.", 1, 10**9)
    initial_strength: float = setting(100.0, "The strength of a covered, random or typed rule.", 0, 1e9, symbol="S₀")
    bid_ratio: float = setting(0.1, "A bid is this times strength times specificity.", symbol="k")
    specificity_weight: float = setting(1.0, "How much specificity counts in a bid; at 0, strength alone does.")
    auction: int = setting(
        "summed",
        "The action is settled by adding up the bids for each (summed), or by one rule's bid (single).",
        choices=("summed", "single"),
    )
    exploration: float = setting(0.5, "The share of auctions settled by a lottery weighted by bids.")
    detector_pay: int = setting(
        "lost",
        "A bid for the detectors' message is not paid (free), paid to nobody (lost), or paid to the rules whose "
        "action led to it (actors).",
        choices=("free", "lost", "actors"),
    )
    rewarded: int = setting(
        "shared",
        "The reward is split among the rules that acted (shared), paid in full to each (each) or to the highest bidder "
        "(one), split among all that posted (active), or withheld (none).",
        choices=("shared", "each", "one", "active", "none"),
    )
    transfer_tax: float = setting(0.0, "The share of a payment lost on its way, which favours short chains.")
    bid_tax: float = setting(0.01, "The share of its strength that a rule loses when it bids and does not win.")
    life_tax: float = setting(0.001, "The share of its strength that every rule loses each tax day.")
    tax_interval: int = setting(100, "Cycles from one tax day to the next.", 1, 10**9)
    cull_below: float = setting(0.1, "On tax day, rules below this share of the initial strength die.")
    random_rules: int = setting(0, "While there are fewer rules than this, random ones are added.", 0, MOST_RULES)
    covering: bool = setting(True, "Make a rule when the detectors' message has no reader, or only weak ones.")
    cover_below: float = setting(0.5, "Readers are weak below this share of the initial strength.", 0, 100, symbol="φ")
    curiosity: float = setting(0.0, "The chance of covering an action that no rule proposes, even so.")
    wildcards: float = setting(0.1, "The chance of # at each position of a covering or random rule.", symbol="P#")
    chaining: float = setting(0.0, "The chance that a covering rule also asks for a message from the last cycle.")
    breeding: bool = setting(True, "Run the genetic algorithm.")
    breed_interval: int = setting(50, "Cycles from one mating to the next.", 1, 10**9, symbol="θ_GA")
    matings: int = setting(1, "How many pairs mate each time.", 1, 100)
    children: int = setting(2, "How many children a pair has.", 1, 2)
    mating: int = setting(
        "all", "Parents are drawn by strength from these rules.", choices=("winners", "all", "bidders")
    )
    tournament: int = setting(1, "A parent is the strongest of this many draws.", 1, 100)
    inheritance: int = setting(
        "gift",
        "A child takes the endowment from its mother (gift), starts with that share of its parents' mean at no cost "
        "to them (mean), or starts with the initial strength (fresh).",
        choices=("gift", "mean", "fresh"),
    )
    endowment: float = setting(0.25, "The share of its parent's strength that a child starts with.")
    crossover: float = setting(0.5, "The chance that two children swap parts of their patterns.", symbol="χ")
    crossing: int = setting(
        "two-point",
        "Children swap one stretch, each position by chance, or all that follows one cut.",
        choices=CROSSINGS,
    )
    mutation: float = setting(0.02, "The chance that a position mutates.", symbol="μ")
    pass_through: float = setting(0.0, "The chance that a new or mutated position of a message is #, which copies.")
    inversion: float = setting(0.0, "The chance that a new or mutated position of a message is ~, which inverts.")
    overlaying: float = setting(0.0, "The chance that a new rule lays its pattern over a message on the board.")


class HollandRule(Rule):
    strength: float
    specificity: float
    wins: int
    silenced: bool
    """The user has stopped it from posting."""
    claim: float
    """Its weight in the next payoff, in a variant that pays rules after their cycle; 0 for none."""
    bid: float
    """In this cycle, like the rest of the record; 0 for a rule that is not bidding."""
    won: bool
    reads: int
    """A bit for each message of the board that satisfies one of its conditions."""
    source: int
    """The message from which # passes bits through."""
    proposal: int
    """The action that its message calls for; -1 for an internal message."""


class Offer(Record):
    """An action that some rule proposes, and the bids behind it."""

    action: int
    support: float


class Note(Record):
    poster: int
    """The id of the rule that posted the message; 0 for the detectors or the user."""
    slot: int
    age: int
    """How many cycles it had been read in before this one."""
    overlaid: bool
    """A rule has laid a pattern over it, and the result takes its place."""


class Filled(Record):
    count: int


class Board(NamedTuple):
    filled: Filled
    notes: Table[Note]
    messages: Array


class HollandMemory(Record):
    action: int
    promised: float
    """What the rules behind the last action bid for it."""
    repaid: float
    """What it has brought them so far."""
    awaiting: bool


class HollandState(NamedTuple):
    settings: HollandSettings
    memory: HollandMemory
    population: Population
    nursery: Nursery
    board: Board
    """What rules read in this cycle: the detectors' message, then those that carried over."""
    outbox: Board
    """What has been posted in this cycle, to be read in the next."""
    chains: ChainLog
    widths: Array
    """The length of a message with each tag."""
    draft: Array
    offers: Table[Offer]
    found: Array
    bidders: Array
    winners: Array
    episode: Array
    """The rules with a claim on the next reward."""

    @property
    def holland(self) -> "HollandState":
        """A variant's state holds one of these under this name, so that the same code can edit and explain both."""
        return self
