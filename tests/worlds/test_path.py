from itertools import combinations

import numpy as np
import pytest

from lcs_tui import Experiment, InputError
from lcs_tui.core.random import stream
from lcs_tui.worlds.paths import LONGEST, make_path, read_paths

BENT = "S...\n.**.\n...*\n...F\n"
ROUTE = [(0, 0), (1, 1), (1, 2), (2, 3), (3, 3)]


def test_made_paths_keep_the_five_rules():
    route, random, seen = np.zeros((LONGEST, 2), np.int64), stream(3, 0), set()
    for _ in range(300):
        squares = route[: make_path(route, random)]
        seen.add(squares.tobytes())
        assert 0 <= squares.min() <= squares.max() < 12
        for first, second in combinations(range(len(squares)), 2):
            apart = np.abs(squares[first] - squares[second]).max()
            assert apart == 1 if second == first + 1 else apart > 1
    assert len(seen) == 300


def test_there_are_528_sniffs():
    assert len(set(Experiment.open("path").learner.vocabulary.actions)) == 528


@pytest.mark.parametrize(
    "text",
    [
        BENT,
        BENT.lower(),
        "My own path\n" + BENT,
        "\n\n" + BENT.replace("\n", "\n\n"),
        "\n".join(map(",".join, BENT.split())),
    ],
)
def test_a_path_reads_however_it_is_saved(text):
    assert read_paths(text) == ([ROUTE], 12)


def test_empty_lines_separate_paths():
    assert read_paths(f"{BENT}\nSecond\nF*S\n")[0] == [ROUTE, [(0, 2), (0, 1), (0, 0)]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S**\n..*\n..F", "rule 5 .* row 1, column 2: it touches 3"),
        ("*S*F", "rule 4 .* row 1, column 2: it touches 2"),
        ("S*..*F", "rule 5 .* row 1, column 2: it touches 1"),
        ("S*F\n...\nF*.", "rule 2 .* second F is at row 3, column 1"),
        ("S**", "rule 2 .* there is no F"),
        ("SF..*.\n...*.*\n....*.", "rule 2 .* row 1, column 5: a separate loop"),
        ("S*F\n.x.", "line 2, square 2: unknown character 'X'"),
        ("S" + "*" * 40 + "F", "the limit is 32 a side"),
    ],
)
def test_a_broken_rule_is_named_with_its_square(text, message):
    with pytest.raises(InputError, match=message):
        read_paths(text)


def test_a_drawn_path_is_learnt_to_its_optimum(write):
    experiment = Experiment.open(write("bent.path", BENT), "holland")
    experiment.train(200)
    assert experiment.score() == experiment.report()["optimum"] == 1.25  # after SE come both E and S
