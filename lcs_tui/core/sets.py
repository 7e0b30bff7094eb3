"""Sets of rule slots, such as a match set: an array whose first item counts the members after it."""

import numpy as np

from lcs_tui.core.compiled import compiled, view
from lcs_tui.core.records import Array
from lcs_tui.core.state import require, require_within


def new_set(capacity: int) -> Array:
    return np.zeros(capacity + 2, np.int32)


def listed(rule_set: Array) -> Array:
    """`members` for Python, which need not wait for a compiler."""
    return rule_set[1 : 1 + rule_set[0]]


def check_set(rule_set: Array, living: Array) -> None:
    require_within(rule_set[0], 0, len(rule_set) - 1, "size of a set of rules")
    slots = listed(rule_set)
    require(np.isin(slots, living).all() and len(np.unique(slots)) == len(slots), "member of a set of rules")


members = view(listed)


@compiled
def clear(rule_set: Array) -> None:
    rule_set[0] = 0


@compiled
def include(rule_set: Array, slot: int) -> None:
    rule_set[0] += 1
    rule_set[rule_set[0]] = slot


@compiled
def include_if(rule_set: Array, slot: int, wanted: bool) -> None:
    """Without a branch, which the processor would guess wrong half the time."""
    rule_set[rule_set[0] + 1] = slot
    rule_set[0] += wanted


@compiled
def exclude(rule_set: Array, slot: int) -> None:
    """Takes `slot` out if it is in. The last member moves into its place."""
    for place in range(1, rule_set[0] + 1):
        if rule_set[place] == slot:
            rule_set[place] = rule_set[rule_set[0]]
            rule_set[0] -= 1
            return
