import pytest

from lcs_tui import Experiment, InputError

RING = "OOOOO\n.OFO.\nO.O.O\n"


def optimum(source):
    return Experiment.open(source).report()["optimum"]


def test_the_published_optima_are_computed():
    assert (optimum("woods1"), optimum("maze4")) == (1.6875, 3.5)


def test_the_map_wraps(write):
    assert optimum(write("wrap.maze", "OOOO\n.OF.\nOOOO")) == 1.5


def test_the_animat_senses_clockwise_from_north(write):
    experiment = Experiment.open(write("one.maze", "OFO\nO.O\nOOO"))
    assert experiment.learner.situation(experiment.machine.run) == "11" + "10" * 7


def test_second_kinds_of_rock_and_food_take_three_bits(write):
    experiment = Experiment.open(write("two.maze", "OGQ\nO.O\nOOF"))
    assert experiment.learner.situation(experiment.machine.run) == "111011010110" + "010" * 4


@pytest.mark.parametrize(
    "text",
    [
        RING.lower(),
        RING.replace("O", "T").replace(".", "*").replace("\n", "\r\n"),
        RING.replace("O", "#").replace("\n", "\r"),
        "\ufeffFood test\n\n" + RING + "\n\n",
        "Maze 1;;;;\n" + "\n;;;;\n".join(map(";".join, RING.split())),
        "\n".join(map("\t".join, RING.split())),
    ],
)
def test_a_maze_reads_however_it_is_saved(write, text):
    clean, saved = Experiment.open(write("clean.maze", RING)), Experiment.open(write("saved.txt", text))
    assert (saved.world.grid == clean.world.grid).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("OOO\n.F\nOOO", "line 2 has 2 squares, but line 1 has 3"),
        ("OOXO\n.F..", "line 1, square 3: unknown character 'X'"),
        ("OOOO\n.F..\n\nxxxx\n....", "line 4, square 1: unknown character 'X'"),
        ("XXXX\nO.FO\nOOOO", "line 1, square 1: unknown character 'X'"),
        ("O.\n..", "no food"),
        ("OOOOOO\nO.OF.O\nOOOOOO", "no food can be reached from row 2, column 2"),
        ("", "no map"),
        (b"\xff\xfe.\x00F\x00", "not UTF-8"),
        ("F" + "." * 100, "the limit is 100 a side"),
    ],
)
def test_a_bad_maze_is_refused_with_its_place(write, text, message):
    with pytest.raises(InputError, match=f"bad.maze: .*{message}"):
        Experiment.open(write("bad.maze", text))


def test_a_frozen_learner_that_loops_is_cut_off(write):
    assert Experiment.open("maze4", rules=write("r.rules", "anything -> S")).score() == 50
