"""Boolean functions of random bits: the multiplexer, parity, carry, majority and random DNF."""

import random as seeded
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import ClassVar, NamedTuple

import numpy as np

from lcs_tui.core.bits import bits_text, copy, get_bit, new_bits
from lcs_tui.core.compiled import compiled
from lcs_tui.core.driver import TRAINING, Port, Run
from lcs_tui.core.errors import InputError
from lcs_tui.core.random import Random, chance, draw
from lcs_tui.core.records import Array, Record
from lcs_tui.core.settings import Settings, Value, setting
from lcs_tui.core.state import constant, require_within
from lcs_tui.core.views import Insight, Line, Picture, line
from lcs_tui.core.vocabulary import Field, Vocabulary
from lcs_tui.core.world import Interface, Standard, World

REWARD = 1000.0
SIZES = {address + 2**address: address for address in range(1, 13)}
MOST_BITS = max(SIZES)
EXAM = 100_000
ROW = 16
MULTIPLEXER, PARITY, CARRY, MAJORITY, DNF, LAYERED = range(6)
LAYER, BONUS = 100.0, 300.0


class BooleanSettings(Settings):
    shuffled: bool = setting(False, "The inputs come in a fixed random order. Names such as a0 stay with the places.")
    flipped: float = setting(0.0, "The chance that a right answer goes unpaid, or a wrong one is paid.", high=0.5)


class Question(Record):
    answer: int
    """The learner's, or -1 before it gives one."""
    flipped: bool


class BooleanState(NamedTuple):
    settings: BooleanSettings
    question: Question
    bits: Array
    function: Array
    places: Array
    """Where each input stands among the bits: a row in order, and a row shuffled."""
    terms: Array
    """Rows of literals, each twice an input's number plus the value that makes it true."""

    def start(self, random: Random, case: int) -> None:
        size = self.places.shape[1]
        for word in range(len(self.bits)):
            self.bits[word] = np.int64(draw(random))
        if case != TRAINING and size < 20:
            self.bits[0] = case * 1237  # odd, so it meets every input, and the first few cases are a fair sample
        if size & 63:
            self.bits[-1] &= ~(-1 << (size & 63))
        self.question.answer, self.question.flipped = -1, False

    def sense(self, port: Port) -> None:
        copy(port.situation, self.bits)

    def act(self, port: Port, random: Random) -> None:
        signals, question = port.signals, self.question
        right = signals.action == right_answer(self)
        question.answer = signals.action
        question.flipped = self.settings.flipped > 0 and chance(random, self.settings.flipped)
        signals.measure, signals.per = float(right), 1.0
        signals.reward, signals.ended = REWARD * (right != question.flipped), True
        if self.function[0] == LAYERED:
            signals.reward = LAYER * (2 * _address(self) + right_answer(self)) + BONUS * (right != question.flipped)


@compiled
def _holds(world: BooleanState, literal: int) -> int:
    return int(get_bit(world.bits, world.places[int(world.settings.shuffled), literal >> 1]) == literal & 1)


@compiled
def _address(world: BooleanState) -> int:
    number = 0
    for literal in world.terms[0]:
        number = 2 * number + _holds(world, literal)
    return number


@compiled
def right_answer(world: BooleanState) -> int:
    function, first, number = world.function[0], world.terms[0], 0
    if function in (MULTIPLEXER, LAYERED):
        return _holds(world, 2 * (len(first) + _address(world)) + 1)
    if function == CARRY:
        for digit in range(len(first) - 1, -1, -1):
            number = (number + _holds(world, first[digit]) + _holds(world, world.terms[1, digit])) >> 1
        return number
    for term in world.terms:
        number = 0
        for literal in term:
            number += _holds(world, literal)
        if function == DNF and number == len(term):
            return 1
    return number & 1 if function == PARITY else int(function == MAJORITY and 2 * number > len(first))


def _ones(inputs: Sequence[int]) -> list[int]:
    return [2 * each + 1 for each in inputs]


def _within(value: int, low: int, high: int, what: str) -> None:
    if not low <= value <= high:
        raise InputError(f"{what} must be from {low:,} to {high:,}, not {value:,}")


class Reading(NamedTuple):
    """Why the right answer is what it is."""

    answer: int
    reason: str
    deciding: Sequence[int]


class BooleanWorld(World):
    settings = BooleanSettings
    function: ClassVar[int]
    caption: ClassVar[str]
    terms: list[list[int]]

    def __init__(self, title: str, size: int, seed: int) -> None:
        _within(size, 2, MOST_BITS, "the number of bits")
        self.title, self.size, self._chance = f"{title} {size}", size, seeded.Random(seed)
        self._places = constant([range(size), self._draw(size)])
        fields = tuple(Field(f"{self.name(each)}=", {"0": "0", "1": "1"}) for each in range(size))
        self.interface = Interface(Vocabulary(fields, ("0", "1")), REWARD, delayed=False, in_words=False)
        self.trials = 5_000 if size <= 6 else 200_000
        if size > 500:
            self.trials = 2_000_000
        self.speed = 200 if size <= 6 else 1_000 if size <= 11 else 5_000

    def _draw(self, inputs: int) -> list[int]:
        # Python promises the same numbers in every version for `random` alone.
        return sorted(range(self.size), key=lambda _: self._chance.random())[:inputs]

    def name(self, place: int) -> str:
        return f"x{place}"

    @abstractmethod
    def read(self, inputs: str) -> Reading: ...

    @abstractmethod
    def bounds(self, ones: Array, zeros: Array) -> tuple[Array, Array]:
        """For each condition on the inputs, whether the answer must be 1, and whether it can be."""

    def implicants(self) -> Iterable[dict[int, int]]:
        """The optimal conditions, each as the values of the inputs that it asks about."""
        return ()

    def settle(self, ones: Array, zeros: Array, settings: Mapping[str, Value]) -> Array:
        places = self._places[int(settings["shuffled"])]
        must, can = self.bounds(ones[:, places], zeros[:, places])
        return np.where(must == can, must, -1)

    def optimal(self, settings: Mapping[str, Value]) -> Iterator[str]:
        inputs = np.argsort(self._places[int(settings["shuffled"])]).tolist()
        return ("".join(str(values.get(each, "#")) for each in inputs) for values in self.implicants())

    def new_state(self, settings: Mapping[str, Value]) -> BooleanState:
        shape = constant([self.function]), self._places, constant(self.terms)
        return BooleanState(BooleanSettings.filled(settings), Question.new(answer=-1), new_bits(self.size), *shape)

    def check(self, state: BooleanState, run: Run) -> None:
        require_within(state.question.answer, -1, 2, "answer")

    def standard(self, settings: Mapping[str, Value]) -> Standard:
        cases = min(2**self.size, EXAM)
        text = f"no error on {'all' if cases < EXAM else 'a fresh'} {cases:,} inputs"
        return Standard("share right", 1.0, text, cases, min(cases, 256), optimum=1.0, flawless=True)

    def _inputs(self, state: BooleanState) -> str:
        bits = bits_text(state.bits, self.size)
        return "".join(bits[place] for place in self._places[int(state.settings.shuffled)])

    def _drawing(self, state: BooleanState, reading: Reading) -> list[Line]:
        """The bits as the learner gets them, with those that decide picked out."""
        bits, marked = bits_text(state.bits, self.size), self._places[int(state.settings.shuffled), reading.deciding]
        cells = [(bit, "chosen" if place in marked else "plain") for place, bit in enumerate(bits[: 5 * ROW])]
        rows = [line((f"from {at}".ljust(11), "dim"), *cells[at : at + ROW]) for at in range(0, len(cells), ROW)]
        return [*rows, *[line(("…", "dim"))] * (len(cells) < self.size), line((reading.reason, "accent")), line()]

    def picture(self, state: BooleanState, insight: Insight) -> Picture:
        reading, answer = self.read(self._inputs(state)), state.question.answer
        verdict = (f"{answer} ✓ right", "good") if answer == reading.answer else (f"{answer} ✗ wrong", "bad")
        noise = (" · flipped" * bool(state.question.flipped), "warning")
        last = line(("answer     ", "dim"), ("?", "dim") if answer < 0 else verdict, noise)
        return Picture(self.caption, [*self._drawing(state, reading), last])

    def outcome(self, state: BooleanState, action: int) -> str:
        reading = self.read(self._inputs(state))
        noise = ". By chance the reward is flipped" * bool(state.question.flipped)
        return f"The answer {action} is {'right' if action == reading.answer else 'wrong'}: {reading.reason}{noise}"


class Multiplexer(BooleanWorld):
    """The first bits are an address, and the right answer is the data bit that it names."""

    function, caption = MULTIPLEXER, "answer with the named bit"

    def __init__(self, size: int, seed: int = 1) -> None:
        if size not in SIZES:
            raise InputError(f"a multiplexer has k + 2^k bits: {', '.join(map(str, SIZES))}; not {size}")
        self.address = SIZES[size]
        super().__init__("Multiplexer", size, seed)
        self.terms = [_ones(range(self.address))]
        usual = {
            3: 2_000,
            6: 5_000,
            11: 20_000,
            20: 60_000,
            37: 400_000,
            70: 1_500_000,
            135: 5_000_000,
            264: 600_000,
            521: 1_500_000,
        }
        self.trials = usual.get(size, 100_000)

    def name(self, place: int) -> str:
        return f"a{place}" if place < self.address else f"d{place - self.address}"

    def read(self, inputs: str) -> Reading:
        address = inputs[: self.address]
        named = self.address + int(address, 2)
        reason = f"address {address} names {self.name(named)}, which is {inputs[named]}"
        return Reading(int(inputs[named]), reason, [*range(self.address), named])

    def bounds(self, ones: Array, zeros: Array) -> tuple[Array, Array]:
        weights = 1 << np.arange(self.address, dtype=np.int16)[::-1]
        value, care = ((each[:, : self.address] @ weights)[:, None] for each in (ones, ones | zeros))
        named = np.arange(2**self.address, dtype=np.int16) & care == value
        return ~(named & ~ones[:, self.address :]).any(axis=1), (named & ~zeros[:, self.address :]).any(axis=1)

    def implicants(self) -> Iterator[dict[int, int]]:
        for number, address in enumerate(product((0, 1), repeat=self.address)):
            yield from (dict(enumerate(address)) | {self.address + number: bit} for bit in (0, 1))

    def _drawing(self, state: BooleanState, reading: Reading) -> list[Line]:
        if state.settings.shuffled:
            return super()._drawing(state, reading._replace(reason=reading.reason.partition(",")[0]))
        inputs, named = self._inputs(state), reading.deciding[-1] - self.address
        address, data = inputs[: self.address], inputs[self.address :]
        lines = [line(("address    ", "dim"), (address, "accent"), f" names d{named}"), line()]
        start = named // 64 * 64
        for row in range(start, min(start + 64, len(data)), ROW):
            label = (f"d{row}-{min(row + ROW, len(data)) - 1}".ljust(11), "dim")
            bits, place = data[row : row + ROW], named - row
            if 0 <= place < ROW:
                lines.append(line(label, bits[:place], (bits[place], "chosen"), bits[place + 1 :]))
                lines.append(line(" " * (11 + place), ("▲", "accent")))
            else:
                lines.append(line(label, bits))
        return lines


class LayeredMultiplexer(Multiplexer):
    """A wrong answer in a rich niche pays more than a right one in a poor niche, which misleads strength."""

    function = LAYERED

    def __init__(self, size: int, seed: int = 1) -> None:
        super().__init__(size, seed)
        self.title = f"Layered multiplexer {size}"
        self.interface = replace(self.interface, reward=LAYER * (2 * 2**self.address - 1) + BONUS)


class Parity(BooleanWorld):
    """1 if an odd number of the bits are 1. With `relevant`, only that many count, drawn by `seed`."""

    function, caption = PARITY, "1 if the count is odd"

    def __init__(self, size: int, relevant: int = 0, seed: int = 1) -> None:
        super().__init__("Hidden parity" if relevant else "Parity", size, seed)
        _within(size, relevant, MOST_BITS, "the number of bits")
        _within(relevant, 0, size, "relevant")
        self.terms = [_ones(self._draw(relevant or size))]

    def read(self, inputs: str) -> Reading:
        counted = [literal >> 1 for literal in self.terms[0]]
        ones = sum(inputs[each] == "1" for each in counted)
        return Reading(ones % 2, f"{ones} of {len(counted)} are 1, which is {'odd' if ones % 2 else 'even'}", counted)

    def bounds(self, ones: Array, zeros: Array) -> tuple[Array, Array]:
        counted = [literal >> 1 for literal in self.terms[0]]
        known, odd = (ones | zeros)[:, counted].all(axis=1), ones[:, counted].sum(axis=1) % 2 == 1
        return odd & known, odd | ~known

    def implicants(self) -> Iterator[dict[int, int]]:
        counted = [literal >> 1 for literal in self.terms[0]]
        return (dict(zip(counted, bits, strict=True)) for bits in product((0, 1), repeat=len(counted)))


class Carry(BooleanWorld):
    """1 if the sum of the two halves, most significant bit first, needs another digit."""

    function, caption = CARRY, "1 if the sum carries"

    def __init__(self, size: int, seed: int = 1) -> None:
        if size % 2:
            raise InputError(f"carry adds two numbers of equal length, so it needs an even number of bits, not {size}")
        super().__init__("Carry", size, seed)
        self.terms = [_ones(range(size // 2)), _ones(range(size // 2, size))]

    def name(self, place: int) -> str:
        return f"{'ab'[2 * place // self.size]}{place % (self.size // 2)}"

    def read(self, inputs: str) -> Reading:
        half = self.size // 2
        # The first place at which the two agree decides.
        digit = next((digit for digit in range(half) if inputs[digit] == inputs[half + digit]), half - 1)
        carries = inputs[digit] == inputs[half + digit] == "1"
        total = f"{int(inputs[:half], 2)} + {int(inputs[half:], 2)}" if half <= 16 else "the sum"
        deciding = [*range(digit + 1), *range(half, half + digit + 1)]
        return Reading(int(carries), f"{total} {'carries' if carries else 'does not carry'}", deciding)

    def bounds(self, ones: Array, zeros: Array) -> tuple[Array, Array]:
        extremes, half, carry = np.stack([ones, ~zeros]), self.size // 2, np.zeros((2, len(ones)), int)
        for digit in reversed(range(half)):
            carry = (carry + extremes[..., digit] + extremes[..., half + digit]) // 2
        return carry[0], carry[1]

    def implicants(self) -> Iterator[dict[int, int]]:
        half = self.size // 2
        for digit, bit in product(range(half), (0, 1)):
            # Both numbers have that bit at the deciding digit, and one has it at each digit before. One 0 ends a sum.
            pairs = [(each, half + each) for each in range(digit + 1)]
            deciding = pairs.pop() if bit or digit < half - 1 else ()
            yield from (dict.fromkeys(inputs + deciding, bit) for inputs in product(*pairs))


class Majority(BooleanWorld):
    """1 if more than half of the bits are 1."""

    function, caption = MAJORITY, "1 if most bits are 1"

    def __init__(self, size: int, seed: int = 1) -> None:
        super().__init__("Majority", size, seed)
        self.terms = [_ones(range(size))]

    def read(self, inputs: str) -> Reading:
        ones = [each for each, bit in enumerate(inputs) if bit == "1"]
        return Reading(int(2 * len(ones) > self.size), f"{len(ones)} of {self.size} are 1", ones)

    def bounds(self, ones: Array, zeros: Array) -> tuple[Array, Array]:
        return 2 * ones.sum(axis=1) > self.size, 2 * (~zeros).sum(axis=1) > self.size

    def implicants(self) -> Iterator[dict[int, int]]:
        for bit, enough in enumerate((self.size - self.size // 2, self.size // 2 + 1)):
            yield from (dict.fromkeys(inputs, bit) for inputs in combinations(range(self.size), enough))


class RandomDnf(BooleanWorld):
    """1 if any of `terms` conjunctions holds, each of `length` literals drawn by `seed`."""

    function, caption = DNF, "1 if a secret term holds"

    def __init__(self, size: int, terms: int = 10, length: int = 4, seed: int = 1) -> None:
        super().__init__("DNF", size, seed)
        _within(terms, 1, 1000, "terms")
        _within(length, 1, 64, "length")
        _within(size, length, MOST_BITS, "the number of bits")
        self.terms = [[2 * each + (self._chance.random() < 0.5) for each in self._draw(length)] for _ in range(terms)]

    def read(self, inputs: str) -> Reading:
        for number, term in enumerate(self.terms, 1):
            if all(int(inputs[literal >> 1]) == literal & 1 for literal in term):
                return Reading(1, f"term {number} of {len(self.terms)} holds", [literal >> 1 for literal in term])
        return Reading(0, "no term holds", [])

    def bounds(self, ones: Array, zeros: Array) -> tuple[Array, Array]:
        """Misses a condition that several terms cover between them, so this world names no optimal conditions."""
        holds, terms = np.stack([zeros, ones], axis=-1).reshape(len(ones), -1), np.array(self.terms)
        must, can = (np.asarray(each.all(axis=2)).any(axis=1) for each in (holds[:, terms], ~holds[:, terms ^ 1]))
        return np.asarray(must), np.asarray(can)
