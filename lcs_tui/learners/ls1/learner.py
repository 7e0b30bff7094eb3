"""LS-1 as the rest of the program sees it."""

from collections.abc import Mapping

import numpy as np

from lcs_tui.core.bits import words_for
from lcs_tui.core.driver import Run
from lcs_tui.core.notation import Notation
from lcs_tui.core.population import new_population
from lcs_tui.core.readings import HALF, Readings
from lcs_tui.core.settings import Value
from lcs_tui.core.state import constant, require, require_within
from lcs_tui.core.views import Column
from lcs_tui.core.world import Symmetry
from lcs_tui.learners.ls1.cycle import PHASES
from lcs_tui.learners.ls1.lists import RANK, RankedLearner, new_stable
from lcs_tui.learners.ls1.narration import Ls1Narrator
from lcs_tui.learners.ls1.state import LONGEST, REMEMBERED, Ls1Rule, Ls1Settings, Ls1State, Turn


class ListNotation(Notation):
    def pattern_text(self, pattern: str, words: bool) -> str:
        """Nobody could read a threshold in bits."""
        return super().pattern_text(pattern, words or isinstance(self.vocabulary, Readings))


class Ls1(RankedLearner):
    name = "ls1"
    about = "After Smith's LS-1: short ranked lists of rules take turns to play, and the best lists breed."
    narrator_class = Ls1Narrator
    notation_class = ListNotation
    settings = Ls1Settings
    mechanisms = ("breeding", "selection")
    phases = PHASES
    columns = (
        Column("earned", "earned", "The reward of the cycles that it decided. Selection ignores it.", (-1e18, 1e18)),
        RANK,
        Column("uses", "uses", "How many cycles it has decided for the champion.", (0, 1e15), whole=True),
    )

    def trials(self, usual: int, settings: Mapping[str, Value]) -> int:
        """Only a simulator has readings, and its trials are dear."""
        return usual * (5 if self.interface.readings else 200)

    def defaults(self) -> dict[str, Value]:
        return {"discount": 0.95} if self.interface.delayed else {}

    def new_state(self, settings: Mapping[str, Value], room: int) -> Ls1State:
        population, words, lists = (
            new_population(Ls1Rule, room, self.width),
            words_for(self.width),
            int(settings["lists"]),
        )
        vocabulary = self.vocabulary
        genes = vocabulary.tests if isinstance(vocabulary, Readings) else [(bit, bit + 1) for bit in range(self.width)]
        stable = new_stable(population, lists, min(room, LONGEST), words, genes)
        ways = [Symmetry("", (), range(self.interface.actions)), *self.interface.symmetries]
        return Ls1State(
            Ls1Settings.filled(settings),
            Turn.new(place=-1, action=-1, weight=1.0),
            population,
            stable,
            np.zeros((lists + 2, REMEMBERED, words + 1), np.int64),
            np.ones((lists + 2, REMEMBERED, self.interface.actions), bool),
            np.zeros(room, bool),
            constant(stable.shares == 1 / HALF, bool),
            constant([[*way.bits, *range(len(way.bits), self.width)] for way in ways]),
            constant([way.actions for way in ways]),
            np.zeros((len(ways), words), np.int64),
        )

    def check(self, state: Ls1State, run: Run) -> None:
        self.check_stable(state.stable, state.population)
        require(state.settings.lists == len(state.stable.sizes) - 2, "number of lists")
        require_within(state.turn.place, -1, state.stable.lists.shape[1], "deciding rule")
        require_within([state.turn.action, *state.visits[..., -1].ravel()], -1, self.interface.actions, "action")
        require_within(state.turn.way, 0, len(state.views), "symmetry")
        require_within(state.turn.steps, 0, 2**60, "number of steps")

    def note_edit(self, state: Ls1State) -> None:
        state.stable.contest.adopted = False

    def make_room(self, state: Ls1State, run: Run) -> None:
        """The end of the list goes first."""
        self._shed(state, run, -state.population.rules["rank"])
        if state.stable.contest.longest > state.settings.population:
            self.note_edit(state)
