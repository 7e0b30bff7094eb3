import numpy as np
import pytest

from lcs_tui import Experiment, InputError


def tallies(without=None):
    experiment = Experiment.open("frog", seed=51, settings={"trial_cycles": 20_000})
    if without:
        (rule,) = (rule for rule in experiment.rules() if rule.words.endswith(without))
        experiment.delete_rule(rule.id)
    experiment.train(1)
    return experiment.machine.state.world.frog


def test_with_the_starter_rules_kermit_eats_flies_leaves_wasps_and_flees():
    frog = tallies()
    assert frog.eaten > 500
    assert frog.escaped > 300
    assert (frog.stung, frog.caught) == (0, 0)
    assert {rule.origin for rule in Experiment.open("frog").rules()} == {"given"}


@pytest.mark.parametrize("rule", ["-> snap", "-> post safe"])
def test_without_one_rule_he_starves(rule):
    assert tallies(rule).eaten == 0


@pytest.mark.parametrize("rule", ["-> flee", "-> post danger"])
def test_without_one_rule_the_heron_gets_him(rule):
    assert tallies(rule).caught > 200


@pytest.mark.parametrize("rule", ["-> turn left", "-> post fly-right", "-> hop"])
def test_without_a_steering_rule_he_catches_fewer(rule):
    assert tallies(rule).eaten < 0.85 * tallies().eaten


DRAWN = """
OO~~~~~O
~F~~OO~~
~~~~OO~W
~K~~~~~~
O~~~~F~O
"""


def test_a_drawn_pond_starts_as_drawn_and_nothing_leaves_the_water(write):
    experiment = Experiment.open(write("mine.pond", DRAWN), seed=51)
    pond, land = experiment.machine.state.world, np.array([list(row) for row in DRAWN.split()]) == "O"
    assert (experiment.settings["flies"], experiment.settings["wasps"]) == (2, 1)
    assert (pond.seat.tolist(), pond.insects[[0, 1, 20]].tolist()) == ((3, 1), [(1, 1), (4, 5), (2, 7)])
    for _ in range(500):
        experiment.train(cycles=7)
        assert not land[pond.insects["row"], pond.insects["column"]].any()
    assert ((pond.visits > 0) == ~land).all()


@pytest.mark.parametrize(("column", "at_nest"), [(1, False), (4, True)])
def test_an_eaten_fly_hatches_at_its_nest_unless_kermit_could_snap_it_there(play, write, column, at_nest):
    player = play(write("mine.pond", "F~~~~~~K"), herons=0)
    pond = player.state
    pond.seat.column, pond.frog.heading, pond.insects[0].column = column, 90, column + 1
    assert player.do("snap") == (100, "Kermit snaps and eats a fly")
    assert (pond.insects[0].column <= 1) == at_nest


def test_a_drawn_pond_is_learnt_from_the_defaults(write):
    experiment = Experiment.open(write("mine.pond", DRAWN), seed=51)
    starter = Experiment.open("frog", seed=51)
    starter.draw(DRAWN)
    assert not experiment.rules()
    experiment.train(1_500)
    assert experiment.score() > 0.9 * starter.score() > 0


def test_a_bad_pond_names_the_place(write):
    with pytest.raises(InputError, match=r"bad\.pond: row 1, column 8: Kermit cannot get to this fly"):
        Experiment.open(write("bad.pond", "K~~~~~OF"))
