"""What a kind of world provides beside its compiled state."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from lcs_tui.core.driver import Run
from lcs_tui.core.records import Array
from lcs_tui.core.settings import Settings, Value
from lcs_tui.core.views import Insight, Picture
from lcs_tui.core.vocabulary import BitStrings, Vocabulary


class Board(NamedTuple):
    """A situation of at most 16 squares, each with an action and two bits: the first seat's mark, then the second's."""

    symmetries: Array
    """For each way to turn or mirror it that changes nothing about the game, the square that comes to each place."""
    vocabulary: Vocabulary
    """For rules that put the mover's mark first, and so serve both seats."""


class Symmetry(NamedTuple):
    """A way to turn a situation, and the actions with it, that changes nothing about the world."""

    name: str
    bits: Sequence[int]
    """The bit of the situation that each position of a turned condition falls on."""
    actions: Sequence[int]
    """What each action of a turned rule comes to."""


@dataclass(frozen=True)
class Interface:
    """All that a learner is told about a world before it starts: sizes and names, never answers."""

    vocabulary: Vocabulary
    reward: float
    """The largest reward."""
    delayed: bool
    """Whether an action can earn its reward in a later cycle."""
    situations: int | None = None
    """How many different situations there are, where they are few."""
    retries: bool = False
    """Whether an action that earns nothing is withdrawn, so that the learner tries another."""
    idle: int = -1
    in_words: bool = True
    """Whether rules read better in words than in bits."""
    seats: int = 1
    side: int = 0
    """If the situation is a square grid with the number of an action on each square, its side."""
    ways_out: int = 0
    """With `retries`, how many actions at the end of the list give up instead of trying again."""
    cases: int | None = None
    """How many trials come before the same ones come round again in the same order, as a table's rows do."""
    widest: int = 0
    """The most values of one sense, where each value has a bit of its own, as a table's categories do."""
    board: Board | None = None
    symmetries: tuple[Symmetry, ...] = ()
    readings: Vocabulary | None = None
    """Where senses are numbers, a longer situation that has them as they are, for a learner with `thresholds`."""
    penalty: float = 0.0
    """The largest penalty, as a negative reward. A teacher's grade of 0 is worth that."""

    @property
    def bits(self) -> int:
        return self.vocabulary.bits

    @property
    def actions(self) -> int:
        return len(self.vocabulary.actions)

    @property
    def answer_bits(self) -> int:
        """The length of an answer that is a string of bits; 0 where actions come from a list."""
        actions = self.vocabulary.actions
        return actions.width if isinstance(actions, BitStrings) else 0


@dataclass(frozen=True)
class Standard:
    """How a frozen learner is examined, and the score that counts as solved."""

    unit: str
    goal: float
    text: str
    cases: int
    sample: int
    """The first few cases, which give a point on the curve."""
    optimum: float | None = None
    lower_is_better: bool = False
    flawless: bool = False
    """Whether one bad case is enough to fail."""
    floors: Mapping[str, float] = field(default_factory=dict)
    """What some of the world's other figures must reach as well."""
    chance: float | None = None
    """The score of random actions, where the world knows it already."""
    majority: float | None = None
    """The score of always giving the commonest answer, where that is a fairer baseline than chance."""
    by_practice: bool = False
    """Whether solved means no error on the `practice_cases`, so that the exam's have no say in when training stops."""

    def is_met(self, score: float, slack: float = 0.0) -> bool:
        margin = 0 if self.flawless else slack * abs(self.goal)
        return score <= self.goal + margin if self.lower_is_better else score >= self.goal - margin


class Posed(NamedTuple):
    """Situations as the world would put them to a learner, a row for each."""

    situations: Array
    legal: Array
    seats: Array
    meanings: Array
    """What each of the learner's actions comes to in the situation as it was given."""


class World(ABC):
    """Holds no changing state, so one object serves a run, its checkpoints and its exams."""

    title: str
    interface: Interface
    settings: ClassVar[type[Settings]] = Settings
    inherited: ClassVar[tuple[str, ...]] = ()
    """The settings that change what actions mean, and so come along with a learner from another world."""
    trials: int
    """How long `lcs run` trains by default."""
    speed: int
    """The cycles a second at which learning here is easiest to watch."""
    graphs: ClassVar[dict[str, dict[str, str]]] = {}
    """Graphs of its own, by title, each with the `figures` that it shows and their roles. The first opens."""
    graph_title = "Reward"
    missing = ""
    """Why there is nothing to train or score in, where rules are open only to be inspected."""
    patience = 400_000
    """The most cycles that compaction may spend on one set of rules."""
    about = ""
    """What the user should know of how their file was read."""
    unknown: Array | None = None
    """For each case of the exam, the packed bits that are unknown in it, and so satisfy no condition."""

    def defaults(self) -> dict[str, Value]:
        """The settings whose default depends on the world's size."""
        return {}

    def for_seed(self, seed: int) -> tuple[str, dict[str, Any]] | None:
        """The kind and the `[world]` table of the world to use in its place, if it is drawn from the run's seed."""
        return None

    @abstractmethod
    def new_state(self, settings: Mapping[str, Value]) -> Any:
        """A NamedTuple with the methods of `WorldState`. Its class needs a name that no other state has."""

    @abstractmethod
    def check(self, state: Any, run: Run) -> None:
        """Refuses a state, read from a file, that would send compiled code out of bounds."""

    @abstractmethod
    def standard(self, settings: Mapping[str, Value]) -> Standard: ...

    @abstractmethod
    def picture(self, state: Any, insight: Insight) -> Picture: ...

    @abstractmethod
    def outcome(self, state: Any, action: int) -> str:
        """What the action just taken did, as the start of a sentence."""

    def figures(self, state: Any, exam: Any) -> dict[str, float]:
        """More than the score, counted from the run's state or from the one that an exam has just left."""
        return {}

    def facts(self) -> dict[str, Any]:
        """What it adds to the report of a run."""
        return {}

    def confusion(self, exam: Any) -> Array | None:
        """How often each right answer got each answer, from the state that an exam has just left."""
        return None

    def present(self, situations: Sequence[str], settings: Mapping[str, Value]) -> Posed | None:
        """For `predict`, where a learner is not shown a situation just as it is, with every action legal."""
        return None

    def squares(self, state: Any) -> tuple[Array, Array] | None:
        """Squares of the picture's grid, as row and column, and the situation that each would give."""
        return None

    def visits(self, state: Any) -> Array | None:
        """The cycles spent on each square of the picture's grid, row by row, where the state counts them."""
        return getattr(state, "visits", None)

    def action_marks(self, state: Any) -> dict[str, str]:
        """A glyph for each action that can be drawn on a square. Points of the compass need none."""
        return {}

    def settle(self, ones: Array, zeros: Array, settings: Mapping[str, Value]) -> Array | None:
        """For each condition, given as rows of flags, the answer that is right wherever it matches; -1 if none is."""
        return None

    def optimal(self, settings: Mapping[str, Value]) -> Iterable[str]:
        """The conditions of the optimal population, which has each with every action. For the screen alone."""
        return ()

    def facing(self, state: Any) -> int:
        """Where actions named for the compass turn with the agent, the point that N falls on, clockwise from 0."""
        return 0

    def practice_cases(self) -> tuple[Array, Array] | None:
        """Packed situations that are not held out, and their right answers. -1 stands for the learner's own."""
        return None
