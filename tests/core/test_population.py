from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lcs_tui.core import population as pop
from lcs_tui.core.bits import to_bits
from lcs_tui.core.random import stream
from lcs_tui.core.roulette import new_roulette, set_share, spin
from lcs_tui.core.sets import listed, new_set
from lcs_tui.core.ternary import mismatches, to_genome

# Seventy positions, of which the few that vary lie on both sides of a word's edge.
PADDING = 62
RULES = st.tuples(st.text("01##", min_size=4, max_size=4), st.integers(0, 1))


@given(st.lists(RULES | st.integers(0, 200), min_size=60, max_size=250), st.text("01", min_size=4, max_size=4))
def test_index_and_twins_agree_with_a_plain_list(operations, bits):
    population, plain = pop.new_population(pop.Rule, 250, 70), {}
    for operation in operations:
        if isinstance(operation, tuple):
            genome = to_genome(["#" * PADDING + operation[0] + "####"], 2)
            twins = [slot for slot, rule in plain.items() if rule == operation]
            assert pop.find_twin(population, genome, operation[1], False) == min(twins, default=-1)
            plain[pop.add(population, genome, operation[1], pop.TYPED, 0)] = operation
        elif operation in plain:
            pop.remove(population, operation)
            del plain[operation]
    found = new_set(254)
    pop.find_matches(population, to_bits("0" * PADDING + bits + "1111"), found)
    assert listed(found).tolist() == sorted(
        slot for slot, (pattern, _) in plain.items() if not mismatches(pattern, bits)
    )
    pop.check_population(population, 2)


def test_roulette_picks_in_proportion_across_blocks():
    wheel, random = new_roulette(200), stream(1, 0)
    assert spin(wheel, random) == -1
    for slot, share in {0: 1, 63: 5, 64: 9, 199: 4, 100: 7}.items():
        set_share(wheel, slot, share)
    set_share(wheel, 64, 10)
    set_share(wheel, 100, 0)
    picks = Counter(spin(wheel, random) for _ in range(20_000))
    assert picks == pytest.approx({0: 1000, 63: 5000, 64: 10_000, 199: 4000}, rel=0.1)
