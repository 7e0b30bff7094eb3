"""The multiplexer: the first bits are an address, and the right answer is the data bit that it names."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lcs_tui.core.bits import bits_text, copy, get_bit, new_bits, read_number
from lcs_tui.core.compiled import compiled
from lcs_tui.core.driver import TRAINING, Port, Run
from lcs_tui.core.errors import InputError
from lcs_tui.core.random import Random, draw
from lcs_tui.core.records import Array, Record
from lcs_tui.core.settings import Value
from lcs_tui.core.state import constant, require_within
from lcs_tui.core.views import Insight, Picture, line
from lcs_tui.core.vocabulary import Field, Vocabulary
from lcs_tui.core.world import Interface, Standard, World

REWARD = 1000.0
SIZES = {address + 2**address: address for address in range(1, 13)}
EXAM = 100_000


class Question(Record):
    answer: int
    """The learner's, or -1 before it gives one."""


class MultiplexerState(NamedTuple):
    question: Question
    bits: Array
    shape: Array
    """The number of address bits, and of all bits."""

    def start(self, random: Random, case: int) -> None:
        size = self.shape[1]
        for word in range(len(self.bits)):
            self.bits[word] = np.int64(draw(random))
        if case != TRAINING and size < 20:
            self.bits[0] = case * 1237  # odd, so it meets every input, and the first few cases are a fair sample
        self.bits[-1] &= ~(-1 << (size & 63))
        self.question.answer = -1

    def sense(self, port: Port) -> None:
        copy(port.situation, self.bits)

    def act(self, port: Port, random: Random) -> None:
        signals = port.signals
        self.question.answer = signals.action
        signals.measure, signals.per = float(signals.action == right_answer(self)), 1.0
        signals.reward, signals.ended = REWARD * signals.measure, True


@compiled
def right_answer(world: MultiplexerState) -> int:
    return get_bit(world.bits, world.shape[0] + read_number(world.bits, 0, world.shape[0]))


class Multiplexer(World):
    def __init__(self, size: int) -> None:
        if size not in SIZES:
            raise InputError(f"a multiplexer has k + 2^k bits: {', '.join(map(str, SIZES))}; not {size}")
        self.size, self.address = size, SIZES[size]
        self.title = f"Multiplexer {size}"
        names = [f"a{bit}" for bit in range(self.address)] + [f"d{bit}" for bit in range(2**self.address)]
        fields = tuple(Field(f"{name}=", {"0": "0", "1": "1"}) for name in names)
        self.interface = Interface(Vocabulary(fields, ("0", "1")), REWARD, delayed=False, in_words=False)
        self.trials = {3: 2_000, 6: 5_000, 11: 20_000, 20: 60_000, 37: 400_000, 70: 1_500_000}.get(size, 100_000)
        self.speed = 200 if size <= 6 else 1_000 if size <= 11 else 5_000

    def new_state(self, settings: Mapping[str, Value]) -> MultiplexerState:
        return MultiplexerState(Question.new(answer=-1), new_bits(self.size), constant([self.address, self.size]))

    def check(self, state: MultiplexerState, run: Run) -> None:
        require_within(state.question.answer, -1, 2, "answer")

    def standard(self, settings: Mapping[str, Value]) -> Standard:
        cases = min(2**self.size, EXAM)
        text = f"no error on {'all' if cases < EXAM else 'a fresh'} {cases:,} inputs"
        return Standard("share right", 1.0, text, cases, min(cases, 256), optimum=1.0, flawless=True)

    def _read(self, state: MultiplexerState) -> tuple[str, str, int]:
        bits = bits_text(state.bits, self.size)
        return bits[: self.address], bits[self.address :], int(bits[: self.address], 2)

    def picture(self, state: MultiplexerState, insight: Insight) -> Picture:
        address, data, named = self._read(state)
        lines = [line(("address    ", "dim"), (address, "accent"), f" names d{named}"), line()]
        start = named // 64 * 64
        for row in range(start, min(start + 64, len(data)), 16):
            label, bits, place = (
                (f"d{row}-{min(row + 16, len(data)) - 1}".ljust(11), "dim"),
                data[row : row + 16],
                named - row,
            )
            if 0 <= place < 16:
                lines.append(line(label, bits[:place], (bits[place], "chosen"), bits[place + 1 :]))
                lines.append(line(" " * (11 + place), ("▲", "accent")))
            else:
                lines.append(line(label, bits))
        answer = state.question.answer
        verdict = (
            ("?", "dim")
            if answer < 0
            else (f"{answer} ✓ right", "good")
            if str(answer) == data[named]
            else (f"{answer} ✗ wrong", "bad")
        )
        return Picture("answer with the named bit", [*lines, line(("answer     ", "dim"), verdict)])

    def outcome(self, state: MultiplexerState, action: int) -> str:
        address, data, named = self._read(state)
        verdict = "right" if str(action) == data[named] else "wrong"
        return f"The answer {action} is {verdict}: address {address} names d{named}, which is {data[named]}"
