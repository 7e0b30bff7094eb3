"""Whitney's Talk: given a word or two, say a sentence that uses them. Only the finished sentence is graded."""

import zlib
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lcs_tui.core.compiled import compiled
from lcs_tui.core.driver import TRAINING, Port, Run
from lcs_tui.core.errors import InputError, quote
from lcs_tui.core.random import Random, below
from lcs_tui.core.records import Array, Record, Table
from lcs_tui.core.sets import listed, members
from lcs_tui.core.settings import Settings, Value, setting
from lcs_tui.core.state import constant, require_within
from lcs_tui.core.symbols import Alphabet, extent, read_answer, symbol_at
from lcs_tui.core.views import Insight, Picture, count, line
from lcs_tui.core.world import Standard
from lcs_tui.worlds.strings.grammar import Grammar, Stack
from lcs_tui.worlds.strings.symbol_world import FULL_MARKS, Attempt, SymbolWorld, mark, new_attempts, set_problem

LONGEST_PROMPT, MOST_PROMPTS = 4, 500
LARGEST_TABLE = 5_000_000
HOPELESS = 100


class TalkSettings(Settings):
    partial: bool = setting(True, "A sentence that starts well gets part of the marks.")


class Conversation(Record):
    prompt: int
    good: int
    """How many words of the answer could still lead to a sentence that uses the prompt."""
    missing: int
    """The fewest words that would then finish it."""


class TalkState(NamedTuple):
    settings: TalkSettings
    conversation: Conversation
    attempts: Table[Attempt]
    sentences: Array
    """The latest answer to each prompt if it was right, and otherwise 0."""
    prompts: Array
    pools: Array
    """The set of prompts for training, and the set for the exam."""
    moves: Array
    """For each state of the grammar and each word, the next state. The last state is the dead end."""
    distances: Array
    """For each prompt, number of its words used, and state: the fewest words that finish a sentence."""
    shape: Array
    """The bits of a word of the language, and of an answer."""

    def start(self, random: Random, case: int) -> None:
        pool = members(self.pools[int(case != TRAINING)])
        self.conversation.prompt = pool[below(random, len(pool)) if case == TRAINING else case % len(pool)]
        set_problem(self.attempts, self.prompts[self.conversation.prompt])

    def sense(self, port: Port) -> None:
        port.situation[0] = self.attempts[0].problem

    def act(self, port: Port, random: Random) -> None:
        now, width = self.conversation, self.shape[0]
        answer = read_answer(port.signals.action, self.shape[1], width)
        now.good, now.missing = parse(self.moves, self.distances[now.prompt], self.prompts[now.prompt], answer, width)
        # The full stop counts as a word.
        ended = now.missing == 0 and now.good == extent(answer, width)
        mark(self.attempts, port, answer, (now.good + ended) / (now.good + now.missing + 1), self.settings.partial)
        self.sentences[now.prompt] = answer * ended


@compiled
def parse(moves: Array, distances: Array, prompt: int, answer: int, width: int) -> tuple[int, int]:
    """How many words of `answer` are good, and how many more would finish the sentence after them."""
    state = used = good = 0
    while good < extent(answer, width):
        word = symbol_at(answer, good, width)
        uses = int(word == symbol_at(prompt, used, width))
        if distances[used + uses, moves[state, word]] >= HOPELESS:
            break
        state, used, good = moves[state, word], used + uses, good + 1
    return good, int(distances[used, state])


def _distances(moves: Array, ends: Array, prompts: Array, longest: int) -> Array:
    """`prompts` has a row of words for each, with blanks after them."""
    distances = np.where((prompts == 0)[:, :, None] & ends, 0, HOPELESS).astype(np.int8)
    for _ in range(longest):
        for word in np.flatnonzero((moves != moves[-1]).any(axis=0)):
            onward = distances[:, :, moves[:, word]]
            onward = np.where((prompts == word)[:, :, None], np.roll(onward, -1, axis=1), onward)
            distances = np.minimum(distances, onward + 1)
    return distances


def _held_out(prompts: list[Stack]) -> set[Stack]:
    """Up to a quarter of the prompts of each length. Training keeps every word in every place that it can have."""
    uses = Counter((len(prompt), *each) for prompt in prompts for each in enumerate(prompt))
    spare, held = Counter(map(len, prompts)), set()
    for prompt in sorted(prompts, key=lambda prompt: zlib.crc32(" ".join(prompt).encode())):
        places = [(len(prompt), *each) for each in enumerate(prompt)]
        if spare[len(prompt)] >= 4 and all(uses[place] > 1 for place in places):
            spare[len(prompt)] -= 4
            uses.subtract(places)
            held.add(prompt)
    return held


def _pools(prompts: list[Stack]) -> Array:
    """Where none can be held out, the exam has the prompts of training."""
    pools, held = np.zeros((2, len(prompts) + 1), np.int64), _held_out(prompts)
    training = [number for number, prompt in enumerate(prompts) if prompt not in held]
    for pool, numbers in zip(pools, (training, sorted(map(prompts.index, held)) or training), strict=True):
        pool[: len(numbers) + 1] = len(numbers), *numbers
    return constant(pools)


class Talk(SymbolWorld):
    title = "Talk"
    settings = TalkSettings
    speed = 5_000

    def __init__(self, grammar: str) -> None:
        language = Grammar(grammar)
        words = Alphabet(language.words)
        prompts = language.phrases("PROMPT", LONGEST_PROMPT, MOST_PROMPTS)
        super().__init__(words, max(map(len, prompts)), words.room)
        steps, ends = language.automaton("SENTENCE", words.room)
        if len(prompts) * len(steps) * len(words.symbols) > LARGEST_TABLE:
            raise InputError(f"{len(prompts)} prompts are too many for so intricate a grammar")
        moves = np.full((len(steps) + 1, 1 << words.width), len(steps))
        for state, step in enumerate(steps):
            moves[state, [words.number(word) for word in step]] = list(step.values())
        numbers = [[words.number(word) for word in prompt] for prompt in prompts]
        padded = np.array([prompt + [0] * (LONGEST_PROMPT + 1 - len(prompt)) for prompt in numbers])
        self.moves, self.prompts = constant(moves), constant([words.to_word(prompt) for prompt in numbers])
        self.distances = constant(_distances(moves, np.array([*ends, False]), padded, words.room), np.int8)
        for prompt in np.flatnonzero(self.distances[:, 0, 0] > words.room):
            raise InputError(
                f"no sentence of up to {words.room} words uses the prompt {quote(' '.join(prompts[prompt]))}"
            )
        self.pools, self.trials = _pools(prompts), max(200_000, 2_000 * len(prompts))

    def new_state(self, settings: Mapping[str, Value]) -> TalkState:
        shape = constant([self.alphabet.width, self.interface.answer_bits])
        tables = self.prompts, self.pools, self.moves, self.distances, shape
        return TalkState(
            TalkSettings.filled(settings),
            Conversation.new(),
            new_attempts(),
            np.zeros(len(self.prompts), np.int64),
            *tables,
        )

    def check(self, state: TalkState, run: Run) -> None:
        self.check_attempts(state.attempts)
        require_within(state.conversation.prompt, 0, len(self.prompts), "prompt")
        require_within([state.conversation.good, state.conversation.missing], 0, HOPELESS, "number of words")

    def standard(self, settings: Mapping[str, Value]) -> Standard:
        training, exam = map(listed, self.pools)
        cases, kind = len(exam), "training prompt" if exam[0] in training else "unseen prompt"
        text = f"a grammatical sentence that uses the prompt, for at least 90% of {count(cases, kind)}"
        return Standard("share grammatical", 0.9, text, cases, cases, 1.0)

    def figures(self, state: TalkState, exam: TalkState) -> dict[str, float]:
        return {"distinct good sentences": len(set(exam.sentences.tolist()) - {0})}

    def _sentence(self, row: Attempt) -> list[tuple[str, str]]:
        """The good start in green, with the prompt's words picked out."""
        prompt = int(np.argmax(self.prompts == row.problem))
        good, _ = parse(
            self.moves, self.distances[prompt], int(self.prompts[prompt]), int(row.answer), self.alphabet.width
        )
        asked = self.alphabet.show(row.problem).split()
        parts = self.coloured(row.answer, [True] * good)
        return [(text, "accent" if role == "good" and text.strip() in asked else role) for text, role in parts]

    def picture(self, state: TalkState, insight: Insight) -> Picture:
        now = state.attempts[0]
        lines = [
            line(("use  ", "dim"), (self.alphabet.show(now.problem), "accent")),
            self.graded(now, *self._sentence(now)) if now.answered else line(("    …", "dim")),
            line(),
            *(self.graded(row, *self._sentence(row)) for row in self.earlier(state.attempts)),
        ]
        return Picture(
            f"{count(len(self.alphabet.symbols), 'word')}, {count(len(self.prompts), 'prompt')}",
            lines,
            height=10,
            prose=True,
        )

    def outcome(self, state: TalkState, action: int) -> str:
        now, good = state.attempts[0], state.conversation.good
        words, prompt = self.alphabet.from_word(now.answer), self.alphabet.show(now.problem)
        if now.grade == FULL_MARKS:
            verdict = "a good sentence"
        elif good < len(words):
            verdict = f"it goes wrong at word {good + 1}, “{self.alphabet.name(words[good])}”"
        else:
            verdict = f"it stops {count(state.conversation.missing, 'word')} too soon"
        return (
            f"Asked to use “{prompt}”, it says {f'“{self.alphabet.write(words)}”' if words else 'nothing'}: {verdict}"
        )
