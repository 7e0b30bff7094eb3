import pytest

from lcs_tui import Experiment, InputError


def perfect_rules(address):
    for named in range(2**address):
        for bit in "01":
            yield f"{named:0{address}b}{'#' * named}{bit}{'#' * (2**address - named - 1)} -> {bit}\n"


@pytest.mark.parametrize("address", [1, 2, 3, 6, 7])
def test_the_address_comes_first_most_significant_first(write, address):
    rules = write("mux.rules", "".join(perfect_rules(address)))
    assert Experiment.open(f"mux-{address + 2**address}", rules=rules).score() == 1


def test_the_exam_meets_every_input_once(write):
    rules = write("mux.rules", "".join(perfect_rules(3)) + "00000000000 -> 1 prediction=2000")
    experiment = Experiment.open("mux-11", rules=rules)
    assert experiment.score() == 2047 / 2048
    assert not experiment.solved()


def test_a_size_that_is_no_multiplexer_lists_those_that_are():
    with pytest.raises(InputError, match=r"3, 6, 11, 20, 37.*not 7"):
        Experiment.open("mux-7")
