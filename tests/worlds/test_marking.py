import pytest

from lcs_tui import Experiment
from lcs_tui.worlds.common.compass import NAMES

RIGHT_HAND = [f"anything -> {way}" for way in ("SE", "E", "NE", "N", "NW", "W", "SW", "S")]
DEPTH_FIRST = [*(f"{way} new -> {way}" for way in NAMES), "anything -> cross"]
DEPTH_FIRST += [f"{way} trodden -> {way}" for way in NAMES]
TURNING = ["N new -> N", "NE new -> NE", "anything -> cross", "N trodden -> N", "NE trodden -> NE"]


def given(write, world, rules, **settings):
    file = write("given.rules", "\n".join(f"{rule} rank={rank}" for rank, rule in enumerate(rules, 1)))
    return Experiment.open(world, "ls1", rules=file, settings=settings)


@pytest.mark.parametrize(
    ("world", "rules", "settings", "finishes"),
    [
        ("path-walls", RIGHT_HAND, {"marks": False}, True),
        ("path-walls", RIGHT_HAND, {"steps": "fixed"}, False),
        ("path-marks", DEPTH_FIRST, {"symmetry": False}, True),
        ("path-marks", TURNING, {}, True),
        ("path-marks", TURNING, {"noise_bits": 60}, True),
        ("path-marks", TURNING, {"marks": False}, False),
        ("path-marks", TURNING, {"symmetry": False}, False),
    ],
)
def test_a_heading_or_crosses_make_every_path_possible(write, world, rules, settings, finishes):
    score = given(write, world, rules, **settings).score()
    assert score == 1 if finishes else score < 0.6


def test_a_turned_rule_has_a_turned_action_and_says_so(write):
    experiment = given(write, "path-marks", ["N new -> N"])
    around = ", ".join(f"{way} {'new' if way == 'W' else 'off'}" for way in NAMES)
    assert experiment.predict([around]) == ["W"]
    experiment.freeze()
    sentences = ""
    for _ in range(200):
        experiment.step()
        sentences += experiment.explain()
    assert "It matches when turned left, and so calls for W." in sentences
    assert "It matches when turned right, and so calls for E." in sentences


def test_ls1_finds_a_use_for_crosses_and_cannot_do_without_them():
    learnt, control = (Experiment.open("path-marks", seed=8, settings={"marks": marks}) for marks in (True, False))
    assert learnt.score() < 0.25
    assert learnt.train(until_solved=True)
    control.train(learnt.trials)
    learnt.set(marks=False)
    assert max(learnt.score(), control.score()) < 0.85


def test_ls1_finds_the_rule_of_one_hand_on_the_wall():
    assert Experiment.open("path-walls", seed=401, settings={"marks": False}).train(until_solved=True)
