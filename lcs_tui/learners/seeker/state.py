"""The settings of the seeker and the hybrid, and their memory: a population of three kinds of entry.

A link says what an action does, a goal is a pattern that ends a game, and a playing rule says what to do. A genome is a
condition and a result; only a link has a result. A board is one word, with two bits a square, the mover's first.
"""

from typing import NamedTuple

from lcs_tui.core.events import own_kind
from lcs_tui.core.learner import MOST_RULES
from lcs_tui.core.population import Population
from lcs_tui.core.port import Port
from lcs_tui.core.random import Random
from lcs_tui.core.records import Array, Record, Table
from lcs_tui.core.settings import Settings, setting
from lcs_tui.core.state import Derived
from lcs_tui.learners.ls1.lists import ListSettings, Ranked, Stable

LONGEST = 32
LINKED = own_kind("linked")
GUESSED = own_kind("guessed", "change", ledger="results")
CONFIRMED = own_kind("confirmed", "change", "doubt", ledger="results")
GAVE_UP = own_kind("goal_given_up", "care", "value", "reward", "refuted")
MOVED = own_kind("moved_by", "symmetry", "ways")
FORESAW = own_kind("foresaw")
IMAGINED = own_kind("imagined", "games", "children")


class ModelSettings(Settings):
    population: int = setting(100, "The most goals, links and playing rules.", 1, MOST_RULES, symbol="N")
    exploration: float = setting(0.3, "The chance of a random action while it trains.")
    generalising: bool = setting(
        True, "A goal keeps the fewest marks that explain a result; when off, the whole board."
    )
    proof: int = setting(3, "How often a goal must come true before it is no longer called a guess.", 1, 10**6)


class SeekerSettings(ModelSettings):
    foresight: int = setting(9, "How many moves of a game it looks ahead. On more than 9 squares, at most 3.", 1, 9)
    discount: float = setting(0.9, "What a reward is worth one move earlier.", symbol="γ")
    slips: float = setting(
        0.05, "The share of later moves that it expects to be random, which makes a trap worth setting."
    )


class HybridSettings(ListSettings, ModelSettings):
    longest: int = setting(16, "The most rules in a list.", 1, LONGEST)
    imagining: bool = setting(True, "Lists are tried in imagined games; when off, on the last moves of real ones.")
    imagination: int = setting(10, "Thousands of moves that it imagines in one phase.", 1, 100)
    reflection: int = setting(
        120, "The most such phases after a surprise or a game with you. Else there is one.", 1, 1000
    )
    caution: float = setting(50.0, "An imagined loss weighs this many times as much as a win.", 0, 1000)


class Entry(Ranked):
    """`negated` marks a goal. A reward is that of whoever made the move."""

    score: float
    seen: int
    reward: float
    doubt: int
    value: float
    ends: bool


class Memory(Record):
    action: int
    moves: int
    """How many it has seen."""


class Move(Record):
    before: int
    action: int
    after: int
    reward: float


class Effect(Record):
    """What the links and goals say of one action."""

    care: int
    needs: int
    gives: int
    goals: int


class Forecast(NamedTuple):
    """The links and goals in every orientation, filed by action."""

    fresh: Array
    effects: Table[Effect]
    goals: Array
    rewards: Array


class Model(NamedTuple):
    moves: Table[Move]
    """A ring of the latest real ones."""
    places: Array
    """Where each symmetry takes each square."""
    images: Array
    """What each symmetry makes of each byte of a board."""
    forecast: Derived[Forecast]
    genome: Derived[Array]
    glimpse: Derived[Port]
    """The situation that the action led to."""


class Frame(Record):
    """A position on the way through a look-ahead."""

    board: int
    action: int
    best: float
    total: float
    moves: int


class SeekerState(NamedTuple):
    settings: SeekerSettings
    memory: Memory
    population: Population
    model: Model
    frames: Derived[Table[Frame]]
    known: Derived[Array]
    worths: Derived[Array]
    """Positions that it has looked ahead from, by a hash, and what each is worth."""
    ratings: Derived[Array]
    tied: Derived[Array]


class Musing(Record):
    phases: int
    """How many more it may spend imagining."""
    starts: int
    """3 if games are imagined from the present position too, and not only from either seat's start."""
    present: int
    to_move: bool
    record: float
    stuck: int
    """The best merit among the lists that breed, and for how many generations it has stood."""


class Branch(Record):
    board: int
    weight: float
    depth: int


class Sketch(Record):
    """The imagined game under way."""

    images: int
    """How many the indexed list has."""
    careless: bool
    branches: int
    score: float
    moves: int
    games: int
    losses: int
    blame: float
    """The sum of the chances that its endings had of being blamed; below 0 if none is wanted."""
    blamed: int


class Daydream(NamedTuple):
    sketch: Sketch
    luck: Random
    branches: Table[Branch]
    path: Array
    rejects: Array
    """For each word of rules' images, square and content, the images that it rules out."""
    actions: Array


class HybridState(NamedTuple):
    settings: HybridSettings
    memory: Memory
    population: Population
    model: Model
    stable: Stable
    musing: Musing
    losses: Array
    """The imagined games that each list lost in its last turn."""
    setback: Array
    """The board that it last blamed for an imagined result."""
    dream: Derived[Daydream]
