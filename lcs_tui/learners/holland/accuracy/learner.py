"""The accuracy-based system as the rest of the program sees it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lcs_tui.core.bits import words_for
from lcs_tui.core.capabilities import Hierarchical
from lcs_tui.core.driver import Run
from lcs_tui.core.learner import MOST_RULES, Preset
from lcs_tui.core.population import GIVEN, TYPED
from lcs_tui.core.records import Array
from lcs_tui.core.settings import Value
from lcs_tui.core.state import constant, require, require_within
from lcs_tui.core.views import Column
from lcs_tui.learners.holland.accuracy import cycle  # noqa: F401 (it gives the state its method)
from lcs_tui.learners.holland.accuracy.hierarchy import describe, evict
from lcs_tui.learners.holland.accuracy.narration import AccuracyNarrator
from lcs_tui.learners.holland.accuracy.state import (
    DIARY_CYCLES,
    MOST_WORDS,
    AccuracyMemory,
    AccuracyRule,
    AccuracySettings,
    AccuracyState,
    Page,
    Turn,
    Word,
)
from lcs_tui.learners.holland.algorithm import MATCH
from lcs_tui.learners.holland.learner import Brigade
from lcs_tui.learners.holland.state import TAG
from lcs_tui.learners.holland.variants.riolo import Holland, Textbook

LONGER, MOST_ANSWERS, MOST_JOURNEYS = 20, 800_000, 60_000


class AccurateHolland(Holland, Hierarchical):
    """With `fitness=accuracy`, the default."""

    settings = AccuracySettings
    narrator_class = AccuracyNarrator
    rule_class = AccuracyRule
    mechanisms = ("covering", "breeding", "messages")
    ranking = "wins"
    phases = Holland.phases | {
        "match": "Rules whose conditions the board satisfies may bid; covering makes one for an action that has none.",
        "bid": "One rule speaks for each action, an exception before its default, and bids its strength.",
        "pay": "The reward, and the highest bid, go back to the rules that earned them. Readers pay posters.",
        "breed": "A payoff that surprises brings a child. An erratic rule may bring a new message.",
    }
    columns = (
        Column(
            "strength",
            "strength",
            "The payoff that it expects. A poster saves all that its readers pay, so it can pass any reward.",
            (-1e30, 1e30),
        ),
        Column("error", "error", "How far its payoffs are from its strength, as a root mean square.", (0, 1e30)),
        Column("wins", "wins", "How many auctions it has won.", (0, 1e15), whole=True),
        Column(
            "proven", "proven", "1 if it may speak; 0 while it is no different from its default.", (0, 1), whole=True
        ),
        Column("experience", "exp", "How many payoffs it has had.", (0, 1e15), whole=True),
        Column("bid", "bid", "What it bids in this cycle: its strength, if it speaks."),
        Column("specificity", "spec", "The share of its conditions' positions, tags included, that are not #."),
    )

    def defaults(self) -> dict[str, Value]:
        world = self.interface
        return {
            "fitness": "accuracy",
            "population": min(max(2000, 4 * world.actions), MOST_RULES),
            "initial_strength": world.reward,
            "tolerance": world.reward / 100,
            "transfer_tax": 0.15 if world.delayed else 1.0,
            # Where a failed action is withdrawn, the others get their turn without being drawn by lot.
            "exploration": 0.05 if world.retries else 0.3,
        }

    def presets(self) -> dict[str, Preset]:
        """All but the default lead to the other shape, which has the rest of their values."""
        declared = self.settings.declared()
        return {
            name: Preset(about, {key: value for key, value in values.items() if key in declared})
            for name, (about, values) in Textbook(self.interface).presets().items()
        }

    def trials(self, usual: int, settings: Mapping[str, Value]) -> int:
        """Proving a rule takes many payoffs, so it needs more trials wherever they are short."""
        if self.interface.retries or "trial_cycles" in settings:
            return usual
        return max(usual, min(LONGER * usual, MOST_JOURNEYS if self.interface.delayed else MOST_ANSWERS))

    def new_state(self, settings: Mapping[str, Value], room: int) -> Any:
        holland, actions, words = Brigade.new_state(self, settings, room), self.interface.actions, words_for(self.width)
        return AccuracyState(
            holland,
            holland.settings,
            AccuracyMemory.new(),
            Turn.new(mother=-1),
            Turn.new(mother=-1),
            Word.table(MOST_WORDS + 2),
            np.zeros((MOST_WORDS + 2, 2, 2 * words), np.int64),
            Page.table(DIARY_CYCLES),
            np.zeros((DIARY_CYCLES, words), np.int64),
            constant(np.cumsum([TAG, *(field.width for field in self.vocabulary.fields)])),
            np.zeros(len(holland.population.rules), np.int32),
            np.zeros(actions + 2, np.int64),
            np.zeros(actions, np.int64),
            np.zeros(actions, np.int64),
            np.zeros(DIARY_CYCLES, np.int64),
        )

    def check(self, state: AccuracyState, run: Run) -> None:
        super().check(state, run)
        rules, words, actions = state.population.rules, state.words, self.interface.actions
        require_within([*words["slot"], state.memory.reader + 1], 0, len(rules) + 1, "rule behind a message")
        require_within([*words["slot"], state.diary["slot"].min(), state.diary["slot"].max()], 0, len(rules), "rule")
        for turn in (state.now, state.last):
            require_within([turn.mother, turn.father], -1, len(rules), "parent")
        require_within([state.memory.pages, state.now.page, state.last.page], 0, 2**62, "page of the diary")
        require_within(state.memory.searched, 0, state.memory.pages + 1, "page of the diary")
        require_within([*words["did"], *rules["answer"]], -1, actions, "action")
        require_within(state.diary["action"], 0, actions, "action")
        require_within(rules["word"], 0, MOST_WORDS + 1, "learnt message")
        require_within([*rules["experience"], *rules["idle"]], 0, 2**62, "experience")
        require(run.clock.phase != MATCH or state.holland.board.filled.count, "board")

    def fresh_numbers(self, settings: Any) -> dict[str, float]:
        return super().fresh_numbers(settings) | {"proven": 1}

    def taught_numbers(self, settings: Any, merit: float, support: int) -> dict[str, float]:
        return {"strength": merit * self.interface.reward, "error": 0.0, "experience": support, "proven": 1}

    def set_numbers(self, state: Any, slot: int, numbers: Mapping[str, float]) -> None:
        super().set_numbers(state, slot, numbers)
        rule = state.population.rules[slot]
        rule.given = state.population.births[slot].origin in (GIVEN, TYPED)
        rule.word *= not rule.given
        describe(state, slot)

    def make_room(self, state: Any, run: Run) -> None:
        evict(state, run, -1)

    def rename(self, state: Any, message: str, name: str) -> None:
        super().rename(state, message, name)
        if (word := int(self.notation.split(message)[1], 2)) < MOST_WORDS:
            state.words[word].named = True

    def dispensable(self, state: Any, slots: Array) -> tuple[Array, ...]:
        """A rule for anything seldom wins, but can stand in for many others. So it is tried after the accurate ones."""
        rules, tolerance = state.population.rules[slots], state.settings.tolerance
        worth = np.where(rules["error"] < 2 * tolerance, np.round(rules["strength"] / (10 * tolerance)), -np.inf)
        return rules["wins"], -rules["positions"], worth, rules["positions"] == TAG

    def dying(self, state: Any, slots: Array) -> Array:
        rules = state.population.rules[slots]
        starving = (rules["word"] > 0) & (rules["answer"] < 0) & (rules["strength"] < 0)
        return np.asarray(starving | (~rules["given"] & (rules["idle"] > 0.9 * state.settings.patience)))
