from statistics import median

import pytest

from lcs_tui import Experiment


def blackboard(world, *rules, **settings):
    experiment = Experiment.open(
        world, "xcs", preset="blackboard", settings={"learning_rate": 0.2, "averaging": False} | settings
    )
    for rule in rules:
        experiment.add_rule(rule)
    return experiment


def test_prediction_and_update_worked_by_hand():
    experiment = blackboard(
        "door",
        "far -> approach prediction=100 fitness=0.75 error=0",
        "anything -> approach prediction=500 fitness=0.25 error=100 numerosity=2",
        "near -> open prediction=800 fitness=1",
        discount=0.5, tolerance=100, power=2, falloff=0.1,
    )  # fmt: skip
    events = [event for _ in range(14) for event in experiment.step()]
    assert next(event for event in events if event.kind == "rated")["value"] == 200  # 100 × 0.75 + 500 × 0.25
    first, second, _ = experiment.rules()
    # The payoff is 0 + 0.5 × 800.
    assert (first["prediction"], first["error"], first["set_size"]) == pytest.approx((160, 48, 1.4))
    assert (second["prediction"], second["error"]) == pytest.approx((480, 96))
    assert (first["fitness"], second["fitness"]) == pytest.approx((0.75 * 0.8 + 0.2 / 3, 0.25 * 0.8 + 0.4 / 3))


def test_an_inaccurate_rule_gets_a_small_share_of_fitness():
    rules = ["anything -> 0 prediction=0 fitness=0.5 error=1e6", "anything -> 0 prediction=0 fitness=0.5 error=0"]
    experiment = blackboard("mux-6", *rules, tolerance=400, power=1, falloff=0.1)
    experiment.train(1)
    wrong, right = experiment.rules()
    accuracy = 0.1 * 400 / wrong["error"]
    assert wrong["fitness"] == pytest.approx(0.4 + 0.2 * accuracy / (1 + accuracy))
    assert right["fitness"] == pytest.approx(0.4 + 0.2 / (1 + accuracy))


@pytest.mark.parametrize(("protected", "left"), [("", [4]), ("protected", [1, 3])])
def test_the_most_general_accurate_rule_absorbs_its_set(protected, left):
    rules = ["000### -> 0 experience=99", f"000##1 -> 0 numerosity=3 {protected}"]
    experiment = blackboard("mux-6", *rules, set_subsumption=True)
    experiment.train(300)
    assert [rule["numerosity"] for rule in experiment.rules()] == left


@pytest.mark.parametrize("subsumption", [True, False])
def test_an_accurate_parent_absorbs_its_more_specific_children(subsumption):
    settings = {"breeding": True, "breed_interval": 0, "mutation": 0.2, "parent_subsumption": subsumption}
    experiment = blackboard("mux-6", "000### -> 0 experience=99 protected", **settings)
    experiment.train(60)
    covered = [rule for rule in experiment.rules()[1:] if rule.condition.startswith("000") and rule.action == "0"]
    assert experiment.rule(1)["numerosity"] > 1
    assert bool(covered) != subsumption


@pytest.mark.parametrize("world", ["mux-11", "maze4"])
def test_numerosities_fill_the_population_and_no_rule_is_there_twice(world):
    experiment = Experiment.open(world, "xcs", preset="textbook", settings={"population": 300})
    experiment.train(3000)
    rules = experiment.rules()
    assert sum(rule["numerosity"] for rule in rules) == 300
    assert len({(rule.condition, rule.action) for rule in rules}) == len(rules)


def test_a_protected_rule_survives_a_tiny_population():
    experiment = Experiment.open("mux-6", settings={"population": 2})
    rule = experiment.add_rule("111111 -> 0 prediction=0 fitness=1e-9 protected")
    experiment.train(2000)
    assert experiment.rule(rule).condition == "111111"


@pytest.mark.parametrize(
    ("world", "preset", "most"),
    [
        ("mux-11", None, 15_000),
        ("mux-20", None, 50_000),
        ("mux-11", "textbook", 15_000),
        ("woods1", None, 3000),
        ("maze4", None, 3000),
    ],
)
def test_it_solves_the_standard_problems(world, preset, most):
    runs = [Experiment.open(world, seed=seed, preset=preset) for seed in range(31, 36)]
    assert all(run.train(3 * most, until_solved=True) and run.solved() for run in runs)
    assert median(run.trials for run in runs) <= most
