"""Ranked lists of rules. The population holds the champion's list, and its rivals are rows of an array."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lcs_tui.core import events
from lcs_tui.core.bits import copy, same
from lcs_tui.core.compiled import compiled
from lcs_tui.core.driver import Run
from lcs_tui.core.events import emit
from lcs_tui.core.learner import Learner
from lcs_tui.core.notation import RuleSpec
from lcs_tui.core.population import BRED, COVERED, GIVEN, TYPED, Population, Rule, add, find_twin
from lcs_tui.core.records import Array, Record
from lcs_tui.core.settings import Settings, setting
from lcs_tui.core.state import Derived, constant, require, require_within
from lcs_tui.core.views import Column
from lcs_tui.learners.common.deletion import delete_rule

CHAMPION = 0
"""The first list is the best so far. Those that breed follow it, and the last is the child on trial."""
ACTION, MADE, PROTECTED = -3, -2, -1
"""What a list's row has after its condition."""
OPERATORS = ("copied", "covered", "widened", "narrowed", "nudged", "redirected", "moved", "deleted", "crossed")
COPY, COVER, WIDEN, NARROW, NUDGE, REDIRECT, MOVE, DELETE, CROSS = range(9)
MOST_CASES = 4096
RANK = Column("rank", "rank", "Its place in the list. The first rule that matches decides.", (0, 10**6), True, True)


class ListSettings(Settings):
    lists: int = setting(8, "How many lists breed, beside the champion.", 1, 100, fixed=True)
    children: int = setting(100, "How many children are tried in a generation.", 1, 10_000)
    breeding: bool = setting(True, "Lists mutate and cross. When off, they only gain a rule where none matches.")
    selection: bool = setting(True, "A child replaces its mother only if it does as well; when off, always.")
    crossover: float = setting(
        0.1, "The chance that a child has the head of one list and the tail of another.", symbol="χ"
    )
    mutation: float = setting(0.4, "The chance, after each change to a child, of one more.", 0, 0.9, symbol="μ")
    rule_cost: float = setting(
        0.0002, "A rule's price, as a share of the largest reward. Each test adds a tenth.", 0, 100
    )
    patience: float = setting(0.9, "A child is dropped once it trails its mother by this many standard errors.", 0, 100)
    culling: float = setting(0.2, "The chance, in a generation, that a copy of the champion replaces the worst list.")


class Ranked(Rule):
    rank: int
    """0 for an entry that is not in the list."""
    made: int
    """The operator that last changed it."""


class Contest(Record):
    generation: int
    cases: int
    """How many trials each list has in this generation; 0 if one must begin."""
    longest: int
    luck: np.uint64
    """The seed of this generation's trials."""
    adopted: bool
    """Whether the champion's row is still what the population holds."""
    afresh: bool
    """Whether the lists have started again from nothing, so that the champion must not breed with them."""
    entrant: int
    first_case: int
    played: int
    children: int
    mother: int
    operator: int
    saving: float
    """How much cheaper the child's rules are than its mother's."""
    lead: float
    spread: float
    """The sum of the child's gains on its mother, case by case, and that of their squares."""


class Stable(NamedTuple):
    contest: Contest
    lists: Array
    sizes: Array
    scores: Array
    """Of each list in each case."""
    merits: Array
    genes: Array
    """The word and the mask of each test that a condition can make."""
    shares: Array
    """For each word, the part of a test that one bit is."""
    draft: Derived[Array]
    genome: Derived[Array]


def new_stable(population: Population, lists: int, longest: int, words: int, genes: list[tuple[int, int]]) -> Stable:
    """`genes` are spans of bits, each within a word."""
    masks = np.array([(1 << stop - start) - 1 << start % 64 for start, stop in genes], np.uint64).view(np.int64)
    shares = {start // 64: 1 / (stop - start) for start, stop in genes}
    return Stable(
        Contest.new(),
        np.zeros((lists + 2, longest, 2 * words + 3), np.int64),
        np.zeros(lists + 2, np.int64),
        np.zeros((lists + 2, MOST_CASES)),
        np.zeros(lists + 2),
        constant(np.column_stack([[start // 64 for start, _ in genes], masks])),
        constant([shares.get(word, 0.0) for word in range(words)], float),
        np.zeros(2 * words + 3, np.int64),
        np.zeros_like(population.genomes[0]),
    )


@compiled
def copy_list(stable: Stable, target: int, source: int) -> None:
    stable.sizes[target], stable.merits[target] = stable.sizes[source], stable.merits[source]
    for place in range(stable.sizes[source]):
        copy(stable.lists[target, place], stable.lists[source, place])


@compiled
def precedes(first: Ranked, second: Ranked) -> bool:
    """Between equal ranks, the newer rule comes first."""
    return first.rank < second.rank or (first.rank == second.rank and first.id > second.id)


@compiled
def adopt(stable: Stable, population: Population) -> None:
    """Makes the population's list the champion. An edit goes into every list, or a contest would undo it."""
    rules, size, last = population.rules, 0, -1
    while size < stable.lists.shape[1]:
        best = -1
        for slot in range(len(rules)):
            waiting = rules[slot].rank > 0 and (last < 0 or precedes(rules[last], rules[slot]))
            if waiting and (best < 0 or precedes(rules[slot], rules[best])):
                best = slot
        if best < 0:
            break
        row, rule = stable.lists[CHAMPION, size], rules[best]
        copy(row, population.genomes[best, : len(row) + ACTION])
        row[ACTION], row[MADE], row[PROTECTED] = rule.action, rule.made, rule.protected
        size, last = size + 1, best
    stable.sizes[CHAMPION] = size
    for rival in range(1, len(stable.sizes)):
        copy_list(stable, rival, CHAMPION)
    stable.contest.adopted, stable.contest.cases = True, 0


@compiled
def slot_of(stable: Stable, population: Population, row: Array) -> int:
    """Where the population has the rule in `row`; -1 if it has not."""
    copy(stable.genome, row[:ACTION])
    return find_twin(population, stable.genome, row[ACTION], False)


@compiled
def publish(stable: Stable, population: Population, run: Run, worths: Array, limit: int) -> None:
    """Brings the population into line with a new champion. A rule that both have keeps its id."""
    rules, champion = population.rules, stable.lists[CHAMPION]
    for slot in range(len(rules)):
        wanted = not rules[slot].rank or rules[slot].protected
        for place in range(0 if wanted else stable.sizes[CHAMPION]):
            row = champion[place]
            wanted |= row[ACTION] == rules[slot].action and same(row[:ACTION], population.genomes[slot])
        if not wanted:
            delete_rule(population, run, slot, rules[slot].action, worths[slot])
    for place in range(stable.sizes[CHAMPION]):
        row = champion[place]
        slot = slot_of(stable, population, row)
        if slot < 0 and population.census.rules < limit:
            slot = add(
                population, stable.genome, row[ACTION], COVERED if row[MADE] == COVER else BRED, run.clock.cycles
            )
            rules[slot].made = row[MADE]
            emit(run.trace, events.COVERED if row[MADE] == COVER else events.BRED, rules[slot].id, 0, row[ACTION])
        if slot >= 0:
            rules[slot].rank = place + 1


class RankedLearner(Learner):
    """A learner whose rules, or some of them, form a ranked list."""

    ranking = "rank"
    in_order = True

    def is_ranked(self, rule: RuleSpec) -> bool:
        return True

    @abstractmethod
    def note_edit(self, state: Any) -> None:
        """Drops what it had worked out from the population."""

    def _placed(self, rule: RuleSpec, usual: float) -> RuleSpec:
        rank = (rule.numbers.get("rank") or usual) if self.is_ranked(rule) else 0
        return replace(rule, numbers=rule.numbers | {"rank": rank})

    def insert(self, state: Any, run: Run, rule: RuleSpec, origin: int) -> int:
        """With no rank stated, a file's rules keep their order, and a typed rule goes to the top."""
        ranks = state.population.rules["rank"]
        rule = self._placed(rule, min(int(ranks.max()) + 1, 10**6) if origin == GIVEN else 1)
        slot, rank = super().insert(state, run, rule, origin), rule.numbers["rank"]
        if origin == TYPED and rank and (ranks == rank).sum() > 1:
            ranks[(ranks >= rank) & (ranks < 10**6)] += 1
            ranks[slot] = rank
        return slot

    def revise(self, state: Any, slot: int, rule: RuleSpec) -> None:
        super().revise(state, slot, self._placed(rule, int(state.population.rules[slot].rank) or 1))

    def set_numbers(self, state: Any, slot: int, numbers: Mapping[str, float]) -> None:
        super().set_numbers(state, slot, numbers)
        self.note_edit(state)

    def withdraw(self, state: Any, slot: int) -> None:
        self.note_edit(state)

    def check_stable(self, stable: Stable, population: Population) -> None:
        contest, lists = stable.contest, stable.lists
        require_within([*stable.sizes, contest.longest], 0, lists.shape[1] + 1, "length of a list")
        require_within(lists[..., ACTION], 0, self.interface.actions, "action of a rule")
        require_within(
            [*lists[..., MADE].ravel(), *population.rules["made"], contest.operator], 0, CROSS + 1, "operator"
        )
        require(not (lists[..., 1:ACTION:2] & ~lists[..., 0:ACTION:2]).any(), "condition")
        require(not population.rules["rank"][population.rules["id"] == 0].any(), "rank")
        require_within([contest.entrant, contest.mother], 0, len(lists), "list at play")
        require_within([contest.cases, contest.played, contest.first_case], 0, MOST_CASES + 1, "number of trials")
        require_within([contest.generation, contest.children, contest.spread], 0, 1e300, "generation")
