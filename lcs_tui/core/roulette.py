"""A roulette wheel over rule slots that spins without scanning them all.

Shares are whole numbers, so that the sum kept for each 64 slots never drifts.
"""

from typing import NamedTuple

import numpy as np

from lcs_tui.core.bits import words_for
from lcs_tui.core.compiled import compiled
from lcs_tui.core.random import Random, below
from lcs_tui.core.records import Array
from lcs_tui.core.state import require, require_within

LARGEST_SHARE = 1 << 40


class Roulette(NamedTuple):
    shares: Array
    sums: Array


def new_roulette(slots: int) -> Roulette:
    blocks = words_for(slots)
    return Roulette(np.zeros(64 * blocks, np.int64), np.zeros(blocks, np.int64))


def check_roulette(wheel: Roulette, living: Array) -> None:
    require_within(wheel.shares, 0, LARGEST_SHARE + 1, "deletion vote")
    require(wheel.shares.reshape(-1, 64).sum(axis=1) == wheel.sums, "sum of deletion votes")
    require(np.isin(np.flatnonzero(wheel.shares), living), "deletion vote of a dead rule")


@compiled
def set_share(wheel: Roulette, slot: int, share: int) -> None:
    wheel.sums[slot >> 6] += share - wheel.shares[slot]
    wheel.shares[slot] = share


@compiled
def spin(wheel: Roulette, random: Random) -> int:
    """A slot, with a chance in proportion to its share; -1 if no slot has one."""
    total = 0
    for block in range(len(wheel.sums)):
        total += wheel.sums[block]
    if total == 0:
        return -1
    point = below(random, total)
    block = 0
    while point >= wheel.sums[block]:
        point -= wheel.sums[block]
        block += 1
    slot = 64 * block
    while point >= wheel.shares[slot]:
        point -= wheel.shares[slot]
        slot += 1
    return slot
