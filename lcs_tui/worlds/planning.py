"""What the best play and random play can expect in a world that is small enough to tabulate."""

from typing import NamedTuple

import numpy as np

from lcs_tui.core.records import Array

SHARE_OF_GAP = 0.8
"""How much of the way from random play to the best counts as solved."""


class Prospects(NamedTuple):
    best: float
    random: float

    @property
    def goal(self) -> float:
        return self.random + SHARE_OF_GAP * (self.best - self.random)


def prospects(targets: Array, odds: Array, payoffs: Array, starts: Array, steps: int) -> Prospects:
    """The mean total payoff of a trial of at most `steps`, by backward induction.

    `targets` and `odds` are indexed by state, action and outcome. An action whose odds are all 0 is not on offer, and a
    state with none on offer ends the trial. A state's payoff comes on entering it.
    """
    offered = odds.any(axis=2)
    choices = offered.sum(axis=1)
    best = random = np.zeros(len(payoffs))
    for _ in range(steps):
        best_after, random_after = ((odds * (payoffs + value)[targets]).sum(axis=2) for value in (best, random))
        best = np.where(choices, np.where(offered, best_after, -np.inf).max(axis=1), 0.0)
        random = random_after.sum(axis=1) / np.maximum(choices, 1)
    return Prospects(float(best[starts].mean()), float(random[starts].mean()))
