"""What a learner provides beside its compiled state, and how a user's rules get into a population."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import numpy as np

from lcs_tui.core.bits import bits_text, words_for
from lcs_tui.core.driver import Run
from lcs_tui.core.errors import InputError
from lcs_tui.core.events import DELETED, RATED, Event, Events, emit
from lcs_tui.core.population import TYPED, Population, add, delist, enlist, living, remove
from lcs_tui.core.records import Array
from lcs_tui.core.settings import Settings, Value
from lcs_tui.core.ternary import genome_text, mismatches, to_genome
from lcs_tui.core.views import Column, Insight, Line, Notice
from lcs_tui.core.world import Interface

MOST_RULES = 200_000


@dataclass(frozen=True)
class RuleSpec:
    """A rule as people and files give it. `numbers` holds whichever of the learner's columns were stated."""

    patterns: tuple[str, ...]
    action: int = 0
    negated: bool = False
    numbers: dict[str, float] = field(default_factory=dict)
    protected: bool = False


class Preset(NamedTuple):
    about: str
    values: dict[str, Value]


class Moment(NamedTuple):
    """A learner's state in some cycle, and that cycle's events up to then."""

    state: Any
    run: Run
    events: Events


class Fit(NamedTuple):
    """How one condition of a rule meets the message that comes nearest to it."""

    label: str
    pattern: str
    message: str
    failing: list[int]
    satisfied: bool

    @classmethod
    def of(cls, label: str, pattern: str, message: str) -> "Fit":
        failing = mismatches(pattern, message)
        return cls(label, pattern, message, failing, not failing)


class Learner(ABC):
    """Holds no changing state. Its state is a NamedTuple with `settings`, a `population` and a method `advance`."""

    name: ClassVar[str]
    about: ClassVar[str]
    phases: ClassVar[dict[str, str]]
    """Each phase's name and what it does, in the order of their numbers."""
    settings: ClassVar[type[Settings]]
    columns: ClassVar[tuple[Column, ...]]
    """The first is the rule's worth, which its ledger accounts for."""
    ranking: ClassVar[str]
    """The column that puts its most telling rules first."""
    part_names: ClassVar[tuple[str, ...]] = ("condition",)
    plays_games: ClassVar[bool] = False
    """Whether it can share a world with an opponent: it heeds the port's `seat` and `required`."""
    effort: ClassVar[int] = 1
    """How many times a world's usual number of trials it trains for."""

    def __init__(self, interface: Interface, names: Mapping[str, str] | None = None) -> None:
        self.interface = interface
        self.vocabulary = interface.vocabulary
        self.width = interface.bits
        self.names = dict(names or {})
        """Users' names for internal messages, and their bits."""

    @classmethod
    def objection(cls, interface: Interface) -> str | None:
        """Why it cannot run in such a world, if it cannot."""
        return "it needs a list of actions, and the answers here are strings" if interface.answer_bits else None

    @classmethod
    def refusal(cls, interface: Interface) -> str | None:
        if interface.seats > 1 and not cls.plays_games:
            return "it does not play games against an opponent"
        return cls.objection(interface)

    @classmethod
    def shaped(cls, interface: Interface, settings: Mapping[str, Value]) -> "Learner":
        """The learner that the `fixed` ones among `settings` call for."""
        return cls(interface)

    def defaults(self) -> dict[str, Value]:
        """The settings whose default depends on the world's size."""
        return {}

    def presets(self) -> dict[str, Preset]:
        return {}

    def wire(self, table: object) -> None:
        """Takes the `wiring` of a world file, before anything else is asked of it."""
        raise InputError(f"{self.name} is one system and has no wiring; network has")

    def first_rules(self) -> list[RuleSpec]:
        return []

    @abstractmethod
    def new_state(self, settings: Mapping[str, Value], room: int) -> Any:
        """An empty learner with slots for `room` rules."""

    @abstractmethod
    def check(self, state: Any, run: Run) -> None:
        """Refuses a state, read from a file, that would send compiled code out of bounds."""

    # Notation

    def draft(self) -> "Learner":
        """A copy for checking text that is still being typed, so that half a name does not become a name."""
        return type(self)(self.interface, self.names)

    def plain_action(self) -> str:
        """Any valid right-hand side of a rule."""
        return str(self.vocabulary.actions[0])

    def syntax(self) -> str:
        """How to write a rule here, for the form."""
        return f"if: {self.vocabulary.syntax()}\nthen: {self.vocabulary.list_actions()}"

    def parse(self, condition: str, action: str) -> RuleSpec:
        return RuleSpec((self.vocabulary.parse_condition(condition),), self.vocabulary.parse_action(action))

    def write(self, rule: RuleSpec, words: bool) -> tuple[str, str]:
        return self.pattern_text(rule.patterns[0], words), self.vocabulary.actions[rule.action]

    def pattern_text(self, pattern: str, words: bool) -> str:
        return self.vocabulary.describe(pattern) if words else pattern

    def action_name(self, event: Event) -> str:
        return self.vocabulary.actions[event.action or 0]

    def sketch(self, rule: RuleSpec) -> list[Line]:
        pattern = self.situation_pattern(rule)
        return self.vocabulary.sketch(pattern, self.write(rule, True)[1]) if pattern else []

    def parse_message(self, text: str) -> str:
        """A pattern for messages on the board."""
        return self.vocabulary.parse_condition(text)

    def name_message(self, name: str, bits: str) -> None:
        raise InputError(f"{self.name} has no internal messages to name; holland has")

    def shown(self, patterns: Sequence[str]) -> list[slice]:
        """The positions of each pattern that mean something."""
        return [slice(0, self.width)]

    # Editing

    def fresh_numbers(self, settings: Any) -> dict[str, float]:
        """The numbers of a user's rule that states none. Any left out are 0."""
        return {}

    def check_numbers(self, numbers: Mapping[str, float], settings: Any) -> None:  # noqa: B027
        """Refuses numbers that are each in range but cannot hold together."""

    def set_numbers(self, state: Any, slot: int, numbers: Mapping[str, float]) -> None:
        """Writes a user's values into the rule in `slot`. A learner extends this with what follows from them."""
        for name, value in numbers.items():
            state.population.rules[slot][name] = value

    def withdraw(self, state: Any, slot: int) -> None:  # noqa: B027
        """Takes the rule in `slot` out of the cycle under way, for a learner that keeps slots between phases."""

    def delete(self, state: Any, run: Run, slot: int) -> None:
        rule = state.population.rules[slot]
        emit(run.trace, DELETED, int(rule.id), 0, int(rule.action), float(rule[self.columns[0].name]), 0.0, 0.0, 0.0)
        self.withdraw(state, slot)
        remove(state.population, slot)

    def make_room(self, state: Any, run: Run) -> None:
        """Deletes rules until the population is within its limit: here those of least worth."""
        self._shed(state, run, state.population.rules[self.columns[0].name])

    def _shed(self, state: Any, run: Run, worths: Array) -> None:
        slots = living(state.population)
        worst_first = slots[np.lexsort((worths[slots], state.population.rules["protected"][slots]))]
        for slot in worst_first[: max(len(slots) - state.settings.population, 0)].tolist():
            self.delete(state, run, slot)

    def parse_posting(self, text: str) -> str:
        """The bits of a message that a user wants on the board."""
        raise InputError(f"{self.name} reads only the situation; change the learner to holland to post messages")

    def post(self, state: Any, run: Run, message: str) -> None:
        raise NotImplementedError

    def read(self, population: Population, slot: int) -> RuleSpec:
        rule = population.rules[slot]
        numbers = {column.name: rule[column.name].item() for column in self.columns if column.range}
        patterns = self.patterns(population.genomes[slot])
        return RuleSpec(patterns, int(rule.action), bool(rule.negated), numbers, bool(rule.protected))

    def patterns(self, genome: Array) -> tuple[str, ...]:
        return genome_text(genome, len(self.part_names), self.width)

    def genome(self, rule: RuleSpec) -> Array:
        return to_genome(rule.patterns, words_for(self.width))

    def insert(self, state: Any, run: Run, rule: RuleSpec, origin: int) -> int:
        """Adds a user's rule and returns its slot. The caller makes room afterwards."""
        slot = add(state.population, self.genome(rule), rule.action, origin, int(run.clock.cycles))
        self._fill(state, slot, rule, self.fresh_numbers(state.settings) | rule.numbers)
        return slot

    def revise(self, state: Any, slot: int, rule: RuleSpec) -> None:
        population = state.population
        before = self.read(population, slot)
        if (before.patterns, before.action, before.negated) != (rule.patterns, rule.action, rule.negated):
            self.withdraw(state, slot)
            delist(population, slot)
            population.genomes[slot], population.rules[slot].action = self.genome(rule), rule.action
            enlist(population, slot)
            birth = population.births[slot]
            birth.origin, birth.mother, birth.father = TYPED, 0, 0
        self._fill(state, slot, rule, rule.numbers)

    def _fill(self, state: Any, slot: int, rule: RuleSpec, numbers: Mapping[str, float]) -> None:
        self.set_numbers(state, slot, {"negated": rule.negated, "protected": rule.protected, **numbers})

    # Looking

    def graphs(self) -> dict[str, dict[str, str]]:
        """Graphs of its own, like a world's. They come before those."""
        return {}

    def figures(self, state: Any) -> dict[str, float]:
        return {}

    def copies(self, rules: Array) -> Array:
        """How many rules each record stands for."""
        return np.asarray(rules["id"] > 0)

    def generality(self, population: Population) -> float:
        """The share of # in the conditions."""
        copies = self.copies(population.rules[:])
        cared_for = population.genomes[:, : 2 * words_for(self.width) : 2]
        positions = np.bitwise_count(cared_for.view(np.uint64)).sum(axis=1)
        return float(1 - positions @ copies / (copies.sum() * self.width)) if population.census.rules else 0.0

    def dying(self, state: Any, slots: Array) -> Array:
        """Which of the rules in `slots` are first in line for deletion."""
        return np.zeros(len(slots), bool)

    def backstage(self, state: Any, run: Run) -> int:
        """How many trials, from this one on, are not worth watching. The screen runs them flat out."""
        return 0

    def situation(self, run: Run) -> str:
        return bits_text(run.port.situation, self.interface.bits)

    def situation_text(self, now: Moment, words: bool) -> str:
        return self.pattern_text(self.situation(now.run), words)

    def fits(self, now: Moment, rule: RuleSpec) -> list[Fit]:
        """How each condition of `rule` meets what the learner has before it now."""
        return [Fit.of("condition", rule.patterns[0], self.situation(now.run))]

    def situation_pattern(self, rule: RuleSpec) -> str | None:
        """What `rule` asks of the situation; None if it reads only other messages."""
        return rule.patterns[0]

    def ancestry(self, population: Population, slot: int) -> list[Line]:
        """Where the rule in `slot` came from, if its parents' bits would not show that."""
        return []

    def insight(self, now: Moment) -> Insight:
        """Each action's rating in this cycle, as a share of the best, or of half the reward if all are poor."""
        rated = now.events.of(RATED).entries
        if not len(rated) or self.interface.answer_bits:
            return Insight()
        shares = np.zeros(self.interface.actions)
        shares[rated["action"]] = np.maximum(rated["a"], 0) / max(rated["a"].max(), self.interface.reward / 2)
        return Insight(shares)

    def board(self, now: Moment, words: bool) -> list[Notice]:
        return [Notice("situation", self.situation_text(now, words), role="accent")]

    @abstractmethod
    def explain(self, now: Moment, phase: str, events: Events, words: bool) -> str:
        """One sentence for the `phase` just run, from its `events`. The world words the action itself."""

    @abstractmethod
    def why(self, moments: Sequence[Moment], words: bool) -> list[Line]:
        """What led to the action of the last of `moments`, which are consecutive cycles."""
