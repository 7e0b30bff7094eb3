import json

import pytest

from lcs_tui import Experiment, InputError, cross_table
from lcs_tui.cli import main


@pytest.mark.parametrize(
    ("makers", "sniffs"), [(("path-straight", "path-diagonal"), "fixed"), (("path-right", "path-left"), "relative")]
)
def test_a_tracker_is_best_on_its_own_makers_paths(makers, sniffs):
    table = cross_table(makers, seed=41)
    for own, other in (makers, makers[::-1]):
        assert table.score(own, own, sniffs) < 0.9 * table.score(other, own, sniffs)
    if sniffs == "relative":
        assert table.score(*makers, "fixed") == pytest.approx(4.5, abs=0.2)


def test_a_learner_brings_its_kind_of_sniffs_to_another_world():
    trained = Experiment.open("path-right")
    trained.train(20)
    trained.save("right.lcs")
    moved = Experiment.open("path", donor="right.lcs")
    assert moved.settings["sniffs"] == "relative" and moved.score() < 4


def test_files_on_boards_of_different_sizes_are_rows(write, capsys):
    write("east.path", "S**F")
    write("long.path", "S" + "*" * 12 + "F")
    assert main(["cross", "east.path", "long.path", "--json", "--trials", "3"]) == 0
    table = json.loads(capsys.readouterr().out)
    assert (table["makers"], table["scores"]["fixed"]) == (["east", "long"], [[1, 1], [1, 1]])


@pytest.mark.parametrize(
    ("sources", "message"), [(["maze4"], "maze4 is a maze world"), (["path"] * 13, "1 to 12 makers, not 13")]
)
def test_it_refuses_what_it_cannot_cross(sources, message):
    with pytest.raises(InputError, match=message):
        cross_table(sources)
