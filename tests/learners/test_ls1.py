import pytest

from lcs_tui import Experiment, InputError
from lcs_tui.experiment.explain.inspection import ledger_lines

THRESHOLD = """
senses, actions, goal = {"heat": float, "lamp": bool}, ["wait", "cool"], 0.985

def reset(random):
    global heat
    heat = random.uniform(0, 100)
    return heat, random.random() < 0.5

def step(action):
    return None, float((action == "cool") == (heat >= 68.3)), True
"""


def ranked(experiment):
    return [rule.words for rule in sorted(experiment.rules(), key=lambda rule: rule["rank"])]


@pytest.mark.parametrize("opponent", ["bluffer", "caller", "rock"])
def test_it_finds_the_best_response(opponent):
    assert Experiment.open("poker", seed=401, settings={"opponent": opponent}).train(until_solved=True)


@pytest.mark.parametrize(("world", "most"), [("mux-11", 32), ("maze4", 16)])
def test_a_short_list_solves_it_and_covering_alone_does_not(world, most):
    experiment = Experiment.open(world, "ls1", seed=401)
    assert experiment.train(until_solved=True)
    assert len(experiment.rules()) <= most
    control = Experiment.open(world, "ls1", seed=401, settings={"breeding": False})
    assert not control.train(experiment.trials, until_solved=True)


def test_the_first_matching_rule_decides_and_a_typed_rule_goes_first(write):
    experiment = Experiment.open("poker", rules=write("own.rules", "jack -> pass\nanything -> bet\nking -> pass"))
    assert experiment.predict(["jack, opening", "king, opening"]) == ["pass", "bet"]
    experiment.add_rule("opening -> pass")
    assert experiment.predict(["king, opening", "king, bet into"]) == ["pass", "bet"]


def test_a_protected_rule_outlives_every_contest():
    experiment = Experiment.open("poker")
    rule = experiment.add_rule("king -> pass protected")
    experiment.train(100_000)
    assert experiment.rule(rule).protected
    assert len(experiment.rules()) > 1


def merits(**settings):
    """Of the lists of the first generation, which are all alike."""
    experiment, found = Experiment.open("poker", settings=settings), []
    experiment.add_rule("anything -> bet")
    experiment.train(100)  # the very first hand is dealt before the contest has its seed
    while len(found) < 3:
        found += [event["merit"] for event in experiment.step() if event.kind == "list_judged"]
    return found


def test_lists_meet_the_same_luck():
    assert len(set(merits())) == 1
    assert len(set(merits(same_trials=False))) > 1


def test_mutation_moves_a_threshold_to_where_no_cut_is(write):
    experiment = Experiment.open(write("heat.py", THRESHOLD), seed=401)
    assert experiment.setup.learner_name == "ls1"
    assert experiment.train(until_solved=True)
    assert experiment.predict(["66, no", "70, yes"]) == ["wait", "cool"]
    again = Experiment.open("heat.py", rules=write("heat.rules", experiment.rules_text()))
    assert (ranked(again), again.score()) == (ranked(experiment), experiment.score())


def test_a_threshold_is_read_as_written(write):
    rules = "heat 0.3 to 41.5, lamp -> cool\nheat >= 90 -> cool\nheat < -7 -> cool\nanything -> wait"
    experiment = Experiment.open(write("heat.py", THRESHOLD), rules=write("own.rules", rules))
    assert ranked(experiment) == rules.splitlines()
    cases = {
        "0.29": "wait",
        "0.3": "cool",
        "41.49": "cool",
        "41.5": "wait",
        "90": "cool",
        "-7": "wait",
        "-1e30": "cool",
    }
    assert experiment.predict([f"{heat}, yes" for heat in cases]) == list(cases.values())
    assert "heat = 12.5, no lamp" in experiment.probe("12.5, no")
    words = experiment.learner.vocabulary
    assert words.spell(words.parse_situation("heat=12.5, yes")) == "12.5,1"
    with pytest.raises(InputError, match="heat must be a number"):
        experiment.predict([f"heat < {experiment.world.outline.senses[0].cuts[0]:g}, lamp"])
    with pytest.raises(InputError, match="needs a number"):
        experiment.add_rule("heat < 1.2.3 -> cool")


def test_a_typed_rule_takes_its_rank_from_the_others():
    experiment = Experiment.open("path-walls")
    for text in ("anything -> N", "anything -> E", "anything -> S rank=2"):
        experiment.add_rule(text)
    assert {rule.action: rule["rank"] for rule in experiment.rules()} == {"E": 1, "S": 2, "N": 3}


def test_the_ledger_of_a_bred_rule_names_no_parent():
    experiment = Experiment.open("path-walls")
    experiment.train(5000)
    told = {str(each) for rule in experiment.rules() for each in ledger_lines(experiment.ledger(rule.id))}
    assert any(each.endswith("at birth") for each in told)
    assert not any("None" in each for each in told)
