import pytest

from lcs_tui import Experiment, InputError


def sniffs(experiment, count):
    events = [event for _ in range(4 * count) for event in experiment.step()]
    return [experiment.learner.vocabulary.actions[event.action] for event in events if event.kind == "acted"]


def test_sniffs_go_by_ratio_then_untried_then_proven_failures(write):
    rules = ["5N tries=3", "4N", "3N tries=100 successes=1", "2N tries=4 successes=3"]
    experiment = Experiment.open("path", rules=write("r.rules", "".join(f"anything -> {rule}\n" for rule in rules)))
    assert sniffs(experiment, 4) == ["2N", "3N", "4N", "5N"]
    assert experiment.rule(4).numbers == {"ratio": 0.6, "successes": 3, "tries": 5}


def test_ties_fall_at_random_and_no_sniff_repeats_on_a_square(write):
    path = write("one.path", "SF")
    orders = []
    for seed in (1, 2):
        experiment = Experiment.open(path, seed=seed)
        tried = sniffs(experiment, 528)
        orders.append(tried[: tried.index("E") + 1])
        assert len(set(orders[-1])) == len(orders[-1])
    assert orders[0] != orders[1]


@pytest.mark.parametrize(("learner", "paths", "most"), [("tracker", 50, 5), ("holland", 2000, 6), ("xcs", 2000, 6)])
def test_every_learner_learns_to_follow_new_paths(learner, paths, most):
    experiment = Experiment.open("path", learner, seed=41)
    assert experiment.score() == pytest.approx(264.5, rel=0.05)
    experiment.train(paths)
    assert experiment.score() <= most


@pytest.mark.parametrize("pair", [("path", "tracker"), ("battleship", "tracker"), ("path-branching", "backtracker")])
def test_keeping_the_ties_changes_no_choice(pair):
    keeping, searching = (Experiment.open(*pair, seed=3).machine for _ in range(2))
    keeping.drive(cycles=6000)
    for cycle in range(6000):
        searching.state.learner.ties.slots[0] = 0
        searching.drive(cycles=cycle + 1)
    assert keeping.state_hash() == searching.state_hash()


def test_it_says_why_it_cannot_run_in_a_maze():
    with pytest.raises(InputError, match="tracker cannot run in maze4"):
        Experiment.open("maze4", "tracker")
