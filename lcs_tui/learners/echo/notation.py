"""How Echo's rules are written. A letter is a resource's initial or, among bits, its number from 0."""

import re
from collections.abc import Sequence

from lcs_tui.core.errors import InputError, quote
from lcs_tui.core.notation import Notation, RuleSpec
from lcs_tui.core.records import Array
from lcs_tui.core.ternary import genome_text, to_genome
from lcs_tui.core.vocabulary import ANYTHING
from lcs_tui.learners.echo.state import HUNTER
from lcs_tui.learners.echo.tags import LONGEST, TAGS

DIGITS = "#0123"
_BITS = dict(zip(DIGITS, ("##", "0#", "1#", "01", "11"), strict=True))
_DIGIT = {bits: digit for digit, bits in _BITS.items()}
SHOWN = 5
"""Among bits, a tag is padded to this many places, so that short ones line up."""
SYNONYMS = dict(zip(("tag", "fights", "trades", "mates", "defense", "offense"), TAGS + TAGS[:2], strict=True))


class EchoNotation(Notation):
    part_names = TAGS

    @property
    def _letters(self) -> str:
        return "#" + "".join(resource[0] for resource in self.vocabulary.actions[1:])

    def letter_by_letter(self, pattern: str) -> str:
        return pattern.translate(str.maketrans(DIGITS, self._letters))

    def in_letters(self, pattern: str) -> str:
        return self.letter_by_letter(pattern.rstrip("#"))

    def syntax(self) -> str:
        return (
            f"if: any of its {', '.join(TAGS)} tags, each up to {LONGEST} of the letters {self._letters[1:]},\n"
            "such as: defence ggw, mating g\n"
            f"then: hunts, or what it gathers: {', '.join(self.vocabulary.actions[1:])}"
        )

    def _parse_tag(self, name: str, text: str) -> str:
        pattern = text.translate(str.maketrans(self._letters, DIGITS))
        if stray := re.search(f"[^{DIGITS}]", pattern):
            raise InputError(f"{quote(stray[0])} in the {name} tag is not one of {', '.join(self._letters[1:])} or #")
        if len(pattern) > LONGEST:
            raise InputError(f"the {name} tag has {len(pattern):,} letters; the limit is {LONGEST}")
        return pattern.ljust(LONGEST, "#")

    def parse(self, condition: str, action: str) -> RuleSpec:
        words = [SYNONYMS.get(word, word) for word in re.findall(r"[^\s,]+", condition.casefold()) if word != ANYTHING]
        given = dict(zip(words[::2], words[1::2], strict=False))
        if len(words) == len(TAGS) and not set(words) & set(TAGS):
            given = dict(zip(TAGS, words, strict=True))
        elif 2 * len(given) != len(words) or set(given) - set(TAGS) or not condition.strip():
            raise InputError(f"{quote(condition.strip())} is neither four tags nor some of: {', '.join(TAGS)}")
        patterns = tuple(self._parse_tag(name, given.get(name, "")) for name in TAGS)
        if re.fullmatch(r"(?i)\s*hunts?\s*", action):
            return RuleSpec(patterns, HUNTER)
        return RuleSpec(patterns, self.vocabulary.parse_action(re.sub(r"(?i)^\s*gathers?\b", "", action)))

    def write(self, rule: RuleSpec, words: bool) -> tuple[str, str]:
        diet = "hunts" if rule.action == HUNTER else self.vocabulary.actions[rule.action]
        if not words:
            return " ".join(pattern.rstrip("#").ljust(SHOWN, "#") for pattern in rule.patterns), diet
        tags = zip(TAGS, map(self.in_letters, rule.patterns), strict=True)
        named = ", ".join(f"{name} {tag}" for name, tag in tags if tag)
        return named or ANYTHING, diet if rule.action == HUNTER else f"gathers {diet}"

    def patterns(self, genome: Array) -> tuple[str, ...]:
        both = (
            zip(tag[:LONGEST], tag[LONGEST:], strict=True) for tag in genome_text(genome, len(genome) // 2, 2 * LONGEST)
        )
        # A high bit of 0 says nothing. Only a mask, such as that of a crossover, has one.
        return tuple("".join(_DIGIT.get(low + high, low) for low, high in tag) for tag in both)

    def genome(self, rule: RuleSpec) -> Array:
        return to_genome(["".join(_BITS[digit][half] for half in (0, 1) for digit in tag) for tag in rule.patterns], 1)

    def shown(self, patterns: Sequence[str]) -> list[slice]:
        return [slice(0, LONGEST)] * len(TAGS)

    def situation_pattern(self, rule: RuleSpec) -> None:
        return None
