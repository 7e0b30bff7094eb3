"""Strings of any length over any alphabet, carried by a port of bits.

A symbol is a number from 1 up, written in a field of a few bits, lowest bit first. The blank, 0, fills the fields past
the end. Compiled code keeps a short string in one integer, a *word*, with the first symbol in the lowest bits.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any

from lcs_tui.core.compiled import compiled
from lcs_tui.core.errors import InputError, quote, unknown
from lcs_tui.core.vocabulary import ANYTHING, BitStrings, Field, Vocabulary

BLANK = 0
LONGEST = 15
"""The most symbols in a word."""
MOST_SYMBOLS = 63
TOO_SHORT, TOO_LONG = -1, 1
_RESERVED = ("then", "protected")  # a rule file would take them for its own words


@dataclass(frozen=True)
class Alphabet:
    symbols: tuple[str, ...]
    """Letters, or whole words."""

    def __post_init__(self) -> None:
        if not 2 <= len(self.symbols) <= MOST_SYMBOLS:
            raise InputError(f"there must be from 2 to {MOST_SYMBOLS} different symbols, not {len(self.symbols):,}")
        for symbol in self.symbols:
            if not re.fullmatch(r"[\w'+*-]{1,20}", symbol):
                raise InputError(f"{quote(symbol)} cannot be a symbol: use up to 20 letters, digits or ' + * - _")
            if symbol.casefold() in _RESERVED:
                raise InputError(f"{quote(symbol)} cannot be a symbol, for rules are written with it")

    @cached_property
    def width(self) -> int:
        """The bits of a symbol."""
        return len(self.symbols).bit_length()

    @cached_property
    def room(self) -> int:
        """The symbols that fit in a word."""
        return min(62 // self.width, LONGEST)

    @cached_property
    def gap(self) -> str:
        """What is written between two symbols."""
        return " " * any(len(symbol) > 1 for symbol in self.symbols)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        exact = {symbol: number for number, symbol in enumerate(self.symbols, 1)}
        return {symbol.casefold(): number for symbol, number in exact.items()} | exact

    def split(self, text: str) -> list[str]:
        return re.findall(r"[#.]|[^\s,;#.]+" if self.gap else r"[^\s,;]", text)

    def number(self, symbol: str) -> int:
        if number := self._numbers.get(symbol) or self._numbers.get(symbol.casefold()):
            return number
        raise unknown("word" if self.gap else "symbol", symbol, self.symbols)

    def name(self, number: int) -> str:
        return "." if number == BLANK else self.symbols[number - 1] if 0 < number <= len(self.symbols) else "?"

    def read(self, text: str, most: int, what: str) -> list[int]:
        """A string as people type it. A full stop may end it."""
        symbols = self.split(text.strip().removesuffix("."))
        if len(symbols) > most:
            raise InputError(f"{what} has {len(symbols):,} {'words' if self.gap else 'symbols'}; the limit is {most}")
        return [self.number(symbol) for symbol in symbols]

    def write(self, numbers: Iterable[int]) -> str:
        return self.gap.join(map(self.name, numbers))

    def to_bits(self, numbers: Sequence[int], fields: int) -> str:
        return "".join(format(number, f"0{self.width}b")[::-1] for number in numbers).ljust(fields * self.width, "0")

    def from_bits(self, bits: str) -> list[int]:
        """The symbols before the first blank."""
        fields = (int(bits[start : start + self.width][::-1], 2) for start in range(0, len(bits), self.width))
        return list(takewhile(bool, fields))

    def to_word(self, numbers: Sequence[int]) -> int:
        return sum(number << place * self.width for place, number in enumerate(numbers))

    def from_word(self, word: int) -> list[int]:
        return self.from_bits(format(int(word) % 2**62, "062b")[::-1][: self.room * self.width])

    def show(self, word: int) -> str:
        return self.write(self.from_word(word))


@dataclass(frozen=True)
class SymbolStrings(BitStrings):
    """The actions of a world that is answered with a string of symbols. The empty answer is a lone full stop."""

    alphabet: Alphabet

    def __getitem__(self, number: Any) -> Any:
        return self.alphabet.write(self.alphabet.from_bits(super().__getitem__(number))) or "."


@dataclass(frozen=True)
class SymbolVocabulary(Vocabulary):
    alphabet: Alphabet
    answer_length: int
    remarks = ("too long", "too short")

    @classmethod
    def over(cls, alphabet: Alphabet, problem_length: int, answer_length: int) -> "SymbolVocabulary":
        """For problems and answers of up to those lengths."""
        labels = {alphabet.to_bits([number], 1): alphabet.name(number) for number in range(len(alphabet.symbols) + 1)}
        fields = tuple(Field(f"s{place + 1}=", labels) for place in range(problem_length))
        return cls(fields, SymbolStrings(answer_length * alphabet.width, alphabet), alphabet, answer_length)

    def _is_bits(self, text: str) -> bool:
        bits = re.sub(r"[\s,;]", "", text)
        return len(bits) > len(self.fields) and set(bits) <= set("01#")

    def describe(self, pattern: str) -> str:
        symbols = [] if "#" in pattern else self.alphabet.from_bits(pattern)
        whole = symbols and self.alphabet.to_bits(symbols, len(self.fields)) == pattern
        return self.alphabet.write(symbols) if whole and "?" not in self.spell(pattern) else super().describe(pattern)

    def spell(self, situation: str) -> str:
        return self.alphabet.write(self.alphabet.from_bits(situation)).replace(" ", ",")

    def _parse_text(self, text: str) -> str:
        if symbols := self.alphabet.read(text, len(self.fields), "the problem"):
            return self.alphabet.to_bits(symbols, len(self.fields))
        raise InputError("the problem is empty")

    def parse_condition(self, text: str, also_known: Iterable[str] = ()) -> str:
        by_fields = self._is_bits(text) or "=" in text or text.strip().casefold() in ("", ANYTHING)
        return super().parse_condition(text, also_known) if by_fields else self._parse_text(text)

    def parse_situation(self, text: str) -> str:
        return super().parse_situation(text) if self._is_bits(text) else self._parse_text(text)

    def is_action(self, text: str) -> bool:
        return ":" not in text and '"' not in text

    def list_actions(self) -> str:
        return f"up to {self.answer_length} of {self.alphabet.write(range(1, len(self.alphabet.symbols) + 1))}"

    def parse_action(self, text: str) -> int:
        symbols = self.alphabet.read(text, self.answer_length, "the answer")
        return int(self.alphabet.to_bits(symbols, self.answer_length), 2)

    def parse_remark(self, remark: str, answer: int) -> int:
        width, too_long = self.alphabet.width, remark == "too long"
        said = read_answer(answer, self.answer_length * width, width)
        if extent(said, width) == (0 if too_long else self.answer_length):
            raise InputError(f"the answer cannot be {remark}: it is as {'short' if too_long else 'long'} as can be")
        return mirror(mark_length(said, TOO_LONG if too_long else TOO_SHORT, width), self.answer_length * width)


@compiled
def symbol_at(word: int, place: int, width: int) -> int:
    return (word >> (place * width)) & ((1 << width) - 1)


@compiled
def with_symbol(word: int, place: int, width: int, symbol: int) -> int:
    return word ^ ((symbol_at(word, place, width) ^ symbol) << (place * width))


@compiled
def prefix(word: int, length: int, width: int) -> int:
    return word & ((1 << (length * width)) - 1)


@compiled
def extent(word: int, width: int) -> int:
    """The length up to the last symbol that is not blank."""
    length = 0
    while word > 0:
        word >>= width
        length += 1
    return length


@compiled
def mirror(word: int, bits: int) -> int:
    """From a word to an action's number, which starts at its highest bit, or back."""
    number = 0
    for position in range(bits):
        number = 2 * number + ((word >> position) & 1)
    return number


@compiled
def read_answer(action: int, bits: int, width: int) -> int:
    """The word of an action. It ends at the first blank."""
    word, length = mirror(action, bits), 0
    while length * width < bits and symbol_at(word, length, width) != BLANK:
        length += 1
    return prefix(word, length, width)


@compiled
def mark_length(said: int, fault: int, width: int) -> int:
    """A hint as the bits that are wrong: those that keep the last symbol from being blank, or the blank after it."""
    length = extent(said, width)
    return said ^ prefix(said, length - 1, width) if fault == TOO_LONG else ((1 << width) - 1) << (length * width)


@compiled
def length_fault(said: int, wrong: int, width: int) -> int:
    """What the bits marked `wrong` tell of the length of `said`: too short, too long, or 0 for nothing."""
    length = extent(said, width)
    if symbol_at(wrong, length, width):
        return TOO_SHORT
    return TOO_LONG if extent(prefix(said ^ wrong, length, width), width) < length else 0
