"""ERL as the rest of the program sees it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lcs_tui.core.driver import Run
from lcs_tui.core.notation import RuleSpec
from lcs_tui.core.population import Population, new_population
from lcs_tui.core.records import Array
from lcs_tui.core.settings import Value
from lcs_tui.core.state import require_within
from lcs_tui.core.views import Column
from lcs_tui.learners.common.genetics import new_nursery
from lcs_tui.learners.common.habitat import FAMILY_COLUMNS, NOWHERE, Ages, Habitat
from lcs_tui.learners.erl import cycle
from lcs_tui.learners.erl.cycle import (
    DOWRY,
    ENERGY,
    GENES,
    GRASS,
    INSTINCTS,
    SALT,
    VALUES,
    Animal,
    ErlSettings,
    ErlState,
)
from lcs_tui.learners.erl.narration import ErlNarrator, leanings
from lcs_tui.learners.erl.notation import ErlNotation

WATCHED = {"like energy": (VALUES, ENERGY, 1), "seek grass": (INSTINCTS, GRASS, 1), "avoid salt": (INSTINCTS, SALT, -1)}
"""The genes that are graphed."""


class Erl(Habitat):
    name = "erl"
    about = "After Ackley and Littman: each rule is a creature that inherits what it likes, and learns how to get it."
    narrator_class = ErlNarrator
    notation_class = ErlNotation
    settings = ErlSettings
    ranking = "children"
    mechanisms = ("evolution", "learning")
    phases = cycle.PHASES
    columns = (
        Column("energy", "energy", "Food adds to it; steps and poison take from it.", (-1e15, 1e15), whole=True),
        *FAMILY_COLUMNS,
    )

    def new_state(self, settings: Mapping[str, Value], room: int) -> ErlState:
        population = new_population(Animal, room, GENES, 2)
        habits, ground = np.zeros((len(population.rules), GENES)), np.zeros(self.interface.side**2, np.int64)
        filled = ErlSettings.filled(settings)
        return ErlState(filled, Ages.new(), population, new_nursery(population), habits, ground, *self.empty_land())

    def check(self, state: ErlState, run: Run) -> None:
        super().check(state, run)
        require_within(state.ground, 0, GENES, "resource")
        require_within(state.population.rules["ate"], NOWHERE, GENES, "resource")
        require_within(np.abs(state.habits), 0, 3, "habit")

    def fresh_numbers(self, settings: Any) -> dict[str, float]:
        return {"energy": DOWRY, "square": NOWHERE, "ate": NOWHERE}

    def _fill(self, state: ErlState, slot: int, rule: RuleSpec, numbers: Mapping[str, float]) -> None:
        animal = state.population.rules[slot]
        if animal.lineage == 0 or animal.ate == NOWHERE:  # it is new, or has new genes
            cycle.awaken(state, slot)
        super()._fill(state, slot, rule, numbers)
        animal.lineage = animal.lineage or animal.id

    def withdraw(self, state: ErlState, slot: int) -> None:
        state.population.rules[slot].ate = NOWHERE

    def delete(self, state: ErlState, run: Run, slot: int) -> None:
        cycle.delete(state, run, slot)

    def graphs(self) -> dict[str, dict[str, str]]:
        genes = dict(zip(WATCHED, ("accent", "good", "warning"), strict=True))
        return {"genes, by share": genes, "population": {"creatures": "accent"}}

    def figures(self, state: ErlState) -> dict[str, float]:
        alive = int(state.population.census.rules)
        have = {name: (leanings(state, part)[:, gene] == sign).sum() for name, (part, gene, sign) in WATCHED.items()}
        return {"creatures": float(alive)} | {name: float(many / max(alive, 1)) for name, many in have.items()}

    def generalities(self, population: Population, slots: Array) -> Array:
        return np.asarray(1 - np.bitwise_count(population.genomes[slots, ::2]).mean(axis=1) / GENES)
