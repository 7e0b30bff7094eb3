"""A log of the rules that acted on the way to each reward, so that the screen can show strength flowing back."""

from typing import Any, NamedTuple

from lcs_tui.core.bits import copy, new_bits, same
from lcs_tui.core.compiled import compiled
from lcs_tui.core.records import Array, Record, Table
from lcs_tui.core.state import require_within
from lcs_tui.core.views import Link

DEPTH, PASSES = 4, 32


class Step(Record):
    rule: int
    slot: int
    action: int
    strength: float


class Progress(Record):
    links: int
    passes: int


class ChainLog(NamedTuple):
    progress: Progress
    steps: Table[Step]
    """A ring of `PASSES` chains, each of `DEPTH` steps."""
    situation: Array


def new_chain_log(bits: int) -> ChainLog:
    return ChainLog(Progress.new(), Step.table(PASSES * DEPTH), new_bits(bits))


def check_chain_log(log: ChainLog, slots: int, actions: int) -> None:
    require_within(log.progress.links, 0, DEPTH + 1, "length of a chain")
    require_within(log.progress.passes, 0, 2**62, "number of chains")
    require_within(log.steps["slot"], 0, slots, "rule of a chain")
    require_within(log.steps["action"], 0, actions, "action of a chain")


def passes(log: ChainLog) -> dict[int, list[Link]]:
    done = int(log.progress.passes)
    chains = log.steps[:].reshape(PASSES, DEPTH)
    return {
        number + 1: [Link(rule, action, worth) for rule, _, action, worth in chains[number % PASSES].tolist() if rule]
        for number in range(max(done - PASSES + 1, 0), done)
    }


@compiled
def log_step(log: ChainLog, situation: Array, rule: int, slot: int, action: int) -> None:
    progress, row = log.progress, log.progress.passes % PASSES * DEPTH
    if progress.links and same(log.situation, situation):
        progress.links -= 1  # the last action changed nothing, so it is no link
    elif progress.links == DEPTH:
        for place in range(row, row + DEPTH - 1):
            log.steps[place] = log.steps[place + 1]
        progress.links -= 1
    step = log.steps[row + progress.links]
    step.rule, step.slot, step.action = rule, slot, action
    progress.links += 1
    copy(log.situation, situation)


@compiled
def log_reward(log: ChainLog, rules: Table[Any]) -> None:
    progress, row = log.progress, log.progress.passes % PASSES * DEPTH
    for link in range(DEPTH):
        step = log.steps[row + link]
        if link >= progress.links:
            step.rule = 0
        step.strength = rules[step.slot].strength if rules[step.slot].id == step.rule else 0.0
    progress.passes += 1
    progress.links = 0
