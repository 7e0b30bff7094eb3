import pytest

from lcs_tui import Experiment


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
