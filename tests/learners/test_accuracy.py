"""Holland's default system: its arithmetic by hand, and each mechanism beside a control without it."""

from functools import partial
from itertools import permutations

import pytest

from lcs_tui import Experiment, InputError
from lcs_tui.experiment.opening import plan
from lcs_tui.experiment.sweeps.grid import Grid

STILL = {"covering": False, "breeding": False, "exploration": 0}
HIERARCHY = ["000### -> 0", "01#0## -> 0", "10##0# -> 0", "11###0 -> 0", "###### -> 1"]
ERRAND = """
senses = {"place": ["home", "street", "shop"], "note": ["none", "tea", "milk", "bread"]}
actions, goal, trip = ["walk", "tea", "milk", "bread"], 1, {}

def reset(random):
    trip.update(wanted=random.choice(actions[1:]), left=random.randrange(3, 7))
    return "home", trip["wanted"]

def step(action):
    if not trip["left"]:
        return None, int(action == trip["wanted"]), True
    trip["left"] -= action == "walk"
    return ("street" if trip["left"] else "shop", "none"), 0, False
"""


def given(world, *rules, **settings):
    experiment = Experiment.open(world, "holland", settings=STILL | settings)
    for rule in rules:
        experiment.add_rule(rule)
    return experiment


def trained(world, trials, **settings):
    experiment = Experiment.open(world, "holland", seed=11, settings=settings)
    experiment.train(trials)
    return experiment


def cycle(experiment):
    return [event for _ in range(7) for event in experiment.step()]


def test_a_payment_worked_by_hand():
    experiment = given(
        "door",
        "far -> approach strength=100 experience=7",
        "near, shut -> open strength=200 experience=7",
        "ajar -> walk strength=600 experience=7",
    )
    experiment.train(1)
    assert [rule["strength"] for rule in experiment.rules()] == pytest.approx(
        [100 - 30 + 0.3 * 0.85 * 200, 200 - 60 + 0.3 * 0.85 * 600, 600 - 180 + 300]
    )


def test_a_penalty_takes_strength_below_zero():
    experiment = given("frog-blank", "anything -> turn left")  # which never escapes the heron
    experiment.train(5)
    assert experiment.rule(1)["strength"] < 0


def test_an_exception_speaks_for_its_action_even_if_it_is_weaker():
    experiment = given("door", "anything -> wait strength=900", "far -> wait strength=1", "far -> approach strength=5")
    assert [event.rule for event in cycle(experiment) if event.kind == "won"] == [3]


@pytest.mark.parametrize("fitness", ["accuracy", "strength"])
def test_the_order_of_a_default_and_its_exceptions_does_not_matter(write, fitness):
    for rules in list(permutations(HIERARCHY))[::17]:
        path = write("mine.rules", "\n".join(rules))
        assert Experiment.open("mux-6", "holland", rules=path, settings={"fitness": fitness}).score() == 1


def test_compaction_leaves_a_default_hierarchy():
    experiment = trained("mux-6", 50_000)
    assert experiment.compact().rules_after < 8
    assert experiment.score() == 1
    assert any(rule.words.startswith("anything") for rule in experiment.rules())


@pytest.mark.parametrize(
    ("world", "trials", "noise", "mechanism"),
    [
        ("mux-11", 100_000, 0, "breeding"),
        ("woods1", 20_000, 16, "breeding"),
        ("cue-50", 1_000, 0, "messages"),
        ("letseq-1", 3_000, 0, "messages"),
    ],
)
def test_the_mechanism_does_the_work(world, trials, noise, mechanism):
    experiment = trained(world, trials, noise_bits=noise)
    assert experiment.solved()
    assert len(experiment.messages()) <= (4 if mechanism == "messages" else 1)
    assert not trained(world, trials, noise_bits=noise, **{mechanism: False}).solved()


def test_messages_tell_the_look_alike_squares_of_a_maze_apart():
    assert trained("woods101", None).score() <= 3.05
    assert trained("woods101", 3_000, messages=False).score() > 10


def test_a_users_world_that_needs_a_memory_is_solved_with_no_settings(write):
    experiment = Experiment.open(write("errand.py", ERRAND), "holland")
    assert experiment.train(3_000, until_solved=True)
    assert any(message.name.startswith("note was") for message in experiment.messages())


def test_learning_does_not_wreck_the_frogs_starter_rules():
    assert trained("frog", 200, covering=True, breeding=True).score() > trained("frog", 200).score()


def test_a_learnt_message_is_named_paid_for_and_needed():
    experiment = trained("cue-10", 2_000)
    (message,) = experiment.messages()
    assert message.name in ("cue was left", "cue was right")
    paid = []
    while not paid and experiment.trials < 2_020:
        paid = [event for event in cycle(experiment) if event.kind == "paid" and event.other in message.posters]
    assert paid
    assert f"‹{message.name}›" in experiment.why()
    assert experiment.score() == 1
    experiment.silence(message.name)
    assert experiment.score() == 0.5
    experiment.silence(message.name, False)
    assert experiment.score() == 1


def test_a_users_name_for_a_message_is_shown_saved_and_exported(write):
    experiment = trained("cue-10", 2_000)
    with pytest.raises(InputError, match="cannot name a message"):
        experiment.rename_message("1", "doors")
    with pytest.raises(InputError, match="unknown message"):
        experiment.silence("cue was up")
    experiment.rename_message("1", "the sign")
    experiment.save("cue.lcs")
    for copy in (
        Experiment.open("cue.lcs"),
        Experiment.open("cue-10", rules=write("r.rules", experiment.rules_text())),
    ):
        assert [message.name for message in copy.messages()] == ["the-sign"]
        assert any("post the-sign" in rule.words for rule in copy.rules())
        assert copy.score() == 1


def test_a_message_that_cannot_pay_its_rent_dies_with_its_readers():
    experiment = trained("cue-10", 2_000)
    experiment.set(rent=1, messages=False)
    experiment.train(1_000)
    assert not experiment.messages()
    assert not any("msg:" in rule.condition for rule in experiment.rules())


@pytest.mark.parametrize(
    ("options", "fitness"),
    [
        ({}, "accuracy"),
        ({"settings": {"exploration": 0.1}}, "accuracy"),
        ({"settings": {"bid_ratio": 0.2}}, "strength"),
        ({"preset": "textbook"}, "strength"),
    ],
)
def test_what_is_asked_for_decides_the_system(options, fitness):
    assert Experiment.open("door", **options).settings["fitness"] == fitness


def test_a_setting_of_the_textbook_system_can_be_swept():
    jobs = Grid(partial(plan, "door"), [None], [None], {"bid_ratio": [0.1, 0.2]}, range(1, 2)).jobs()
    assert [job.contender for job in jobs] == ["holland bid_ratio=0.1", "holland bid_ratio=0.2"]


@pytest.mark.parametrize(
    ("learners", "presets", "settings", "systems"),
    [
        (["xcs", "holland"], [None], {"mutation": [0.04]}, [None, "accuracy"]),
        (["xcs", "holland"], [None], {"fitness": ["strength"], "mutation": [0.1, 0.2]}, [None] * 2 + ["strength"] * 2),
        (["holland"], ["default", "textbook"], {"bid_ratio": [0.1, 0.2]}, ["accuracy", "strength", "strength"]),
        (["holland"], ["default", "no-credit"], {"narrowing": [0.1, 0.2]}, ["accuracy", "accuracy", "strength"]),
    ],
)
def test_a_sweep_never_swaps_the_system_for_another_contenders_setting(learners, presets, settings, systems):
    jobs = Grid(partial(plan, "mux-6"), learners, presets, settings, range(1, 2)).jobs()
    assert [job.make().setup.settings.get("fitness") for job in jobs] == systems


def test_a_preset_is_not_overruled_in_silence():
    with pytest.raises(InputError, match="default has fitness=accuracy, but another setting"):
        Experiment.open("door", preset="default", settings={"bid_ratio": 0.2})
    trained("door", 20).save("door.lcs")
    with pytest.raises(InputError, match="textbook has fitness=strength, but the inherited rules"):
        Experiment.open("door", donor="door.lcs", preset="textbook")


def test_the_textbook_system_keeps_the_frogs_starter_rules():
    assert len(trained("frog", 50, fitness="strength").rules()) == 10


def test_riolos_chaining_couples_a_profitable_rule_to_the_one_before():
    experiment = given(
        "door", "far -> approach", "near, shut -> open", "ajar -> walk", triggered_chaining=1, cull_below=0
    )
    experiment.train(1)
    poster, reader = (rule for rule in experiment.rules() if rule.origin == "chained")
    assert poster.words.startswith("near, shut -> post")
    assert reader.condition.endswith(f"& {poster.action}")


def test_riolos_support_favours_the_reader_of_the_stronger_poster():
    rules = [
        "far -> post a strength=100",
        "far -> post b strength=900",
        "a -> open strength=200",
        "b -> wait strength=100",
    ]
    for support, winner in ((False, 3), (True, 4)):
        experiment = given("door", *rules, support=support, detector_pay="free")
        cycle(experiment)
        assert [event.rule for event in cycle(experiment) if event.kind == "won" and event.rule > 2] == [winner]
