"""How a learner's rules are written: as text for people, and as genomes for the population."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from lcs_tui.core.bits import words_for
from lcs_tui.core.events import Event
from lcs_tui.core.records import Array
from lcs_tui.core.ternary import genome_text, to_genome
from lcs_tui.core.views import Line
from lcs_tui.core.world import Interface


@dataclass(frozen=True)
class RuleSpec:
    """A rule as people and files give it. `numbers` holds whichever of the learner's columns were stated."""

    patterns: tuple[str, ...]
    action: int = 0
    negated: bool = False
    numbers: dict[str, float] = field(default_factory=dict)
    protected: bool = False


class Notation:
    """One condition on the situation, and one action. A learner whose rules say more has its own."""

    part_names: ClassVar[tuple[str, ...]] = ("condition",)

    def __init__(self, interface: Interface) -> None:
        self.interface = interface
        self.vocabulary = interface.vocabulary
        self.width = interface.bits
        self.names: dict[str, str] = {}
        """Users' names for internal messages, and their bits."""
        self.meanings: dict[str, str] = {}
        """By their bits, when the others are posted. `Learner.read_meanings` brings it up to date."""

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

    def letter_by_letter(self, pattern: str) -> str:
        """One character for each position, so that a child's pattern lines up under its parents'."""
        return pattern

    def action_name(self, event: Event) -> str:
        return self.vocabulary.actions[event.action or 0]

    def sketch(self, rule: RuleSpec) -> list[Line]:
        pattern = self.situation_pattern(rule)
        return self.vocabulary.sketch(pattern, self.write(rule, True)[1]) if pattern else []

    def parse_message(self, text: str) -> str:
        """A pattern for messages on the board."""
        return self.vocabulary.parse_condition(text)

    def shown(self, patterns: Sequence[str]) -> list[slice]:
        """The positions of each pattern that mean something."""
        return [slice(0, self.width)]

    def patterns(self, genome: Array) -> tuple[str, ...]:
        return genome_text(genome, len(self.part_names), self.width)

    def genome(self, rule: RuleSpec) -> Array:
        return to_genome(rule.patterns, words_for(self.width))

    def situation_pattern(self, rule: RuleSpec) -> str | None:
        """What `rule` asks of the situation; None if it reads only other messages."""
        return rule.patterns[0]
