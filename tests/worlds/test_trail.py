import pytest

from lcs_tui import Experiment, InputError
from lcs_tui.experiment.opening import plan

BEND = ">FF-\n...F\n...F\n"
LOOK_ALL_ROUND = """food -> move
empty, state 0 -> right, state 1
empty, state 1 -> right, state 2
empty, state 2 -> right, state 3
empty, state 3 -> right, state 4
empty, state 4 -> move
"""


def test_the_five_state_ant_gets_its_published_score(write):
    assert Experiment.open("john-muir", rules=write("ant.rules", LOOK_ALL_ROUND)).score() == 81


def test_both_trails_have_89_pellets_on_32_by_32():
    for name, steps in (("john-muir", 200), ("santa-fe", 400)):
        setup = plan(name).setup
        assert (setup.world.total, setup.world.grid.shape, setup.settings["max_steps"]) == (89, (32, 32), steps)


def test_a_pellet_is_eaten_once_a_turn_costs_a_step_and_the_map_wraps(write, play):
    ant = play(write("wrap.trail", "F<F\n.F."))
    assert ant.do("move") == (1, "The ant steps W and eats pellet 1")
    assert ant.do("move") == (1, "The ant steps W and eats pellet 2")
    assert ant.sensed() == "food"
    assert ant.do("move") == ant.do("move") == (0, "The ant steps W")
    assert ant.sensed() == "empty"
    assert ant.do("left") == (0, "The ant turns left, to face S")
    assert ant.picture().caption == "step 5 · ate 2 of 3"


def test_the_walk_ends_with_the_last_pellet(write):
    ant = Experiment.open(write("bend.trail", BEND), rules=write("ant.rules", LOOK_ALL_ROUND), freeze=True)
    ant.train(1)
    assert (ant.cycles, ant.score(), ant.solved()) == (10, 4, True)


@pytest.mark.parametrize(
    "text",
    [
        BEND.lower(),
        BEND.replace("F", "#").replace("\n", "\r\n"),
        "My trail\n\n" + "\n".join(map(";".join, BEND.split())),
    ],
)
def test_a_trail_reads_however_it_is_saved(write, text):
    clean, saved = (plan(file).setup.world for file in (write("clean.trail", BEND), write("saved.txt", text)))
    assert (saved.grid == clean.grid).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">FF\n..", "line 2 has 2 squares, but line 1 has 3"),
        (">FF\n.X.", "line 2, square 2: unknown character 'X'"),
        (".FF\n...", "no ant"),
        (">FF\n..v", "second ant at row 2, column 3"),
        (">..", "no pellet"),
    ],
)
def test_a_bad_trail_is_refused_with_its_place(write, text, message):
    with pytest.raises(InputError, match=f"bad.trail: .*{message}"):
        plan(write("bad.trail", text))
