import pytest

from lcs_tui import Experiment, InputError

DOOR_CHAIN = ["far -> approach", "near, shut -> open", "ajar -> walk"]


def blackboard(*rules, world="door", **settings):
    experiment = Experiment.open(world, "holland", preset="blackboard", settings={"initial_strength": 100} | settings)
    for rule in rules:
        experiment.add_rule(rule)
    return experiment


def strengths(experiment):
    return [rule["strength"] for rule in experiment.rules()]


def cycle(experiment):
    return [event for _ in range(7) for event in experiment.step()]


def posters(events):
    return [event.rule for event in events if event.kind == "posted"]


def test_a_payment_worked_by_hand():
    experiment = blackboard("far -> post a", "a & in:00 -> approach strength=200")
    cycle(experiment)
    assert strengths(experiment) == [100, 200]  # the detectors' message is free
    events = cycle(experiment)
    (bid,) = (event for event in events if event.kind == "bid" and event.rule == 2)
    assert bid.numbers == {"bid": 20, "ratio": 0.1, "strength": 200, "specificity": 1}
    assert strengths(experiment) == [110, 190]  # half the bid was for rule 1's message


@pytest.mark.parametrize(
    ("rules", "settings"),
    [
        (DOOR_CHAIN, {"detector_pay": "actors"}),
        (["far -> approach", "did approach -> open", "did open -> walk"], {}),
    ],
    ids=["through the world", "through messages"],
)
def test_reward_reaches_the_first_of_three_chained_rules_on_the_third_pass(rules, settings):
    """Beside a twin whose last rule loses the reward at once, so that only the reward can make a difference."""
    paid, unpaid = blackboard(*rules, **settings), blackboard(*rules, **settings)
    reached = []
    for _ in range(3):
        paid.train(1)
        unpaid.train(1)
        unpaid.edit_rule(3, f"{rules[2]} strength={unpaid.rule(3)['strength'] - 1000}")
        reached.append([ours > theirs + 1e-6 for ours, theirs in zip(strengths(paid), strengths(unpaid), strict=True)])
    assert reached == [[False, False, True], [False, True, True], [True, True, True]]


def test_and_and_not_on_the_second_condition():
    experiment = blackboard('far & "bell" -> post both', "far & not bell -> post quiet")
    assert posters(cycle(experiment)) == [2]
    experiment.post("bell")
    assert posters(cycle(experiment)) == [1]
    assert posters(cycle(experiment)) == [2]  # a message lasts one cycle


def test_wildcards_pass_bits_through():
    experiment = blackboard("msg:1### -> msg:0##1", "msg:0101 -> approach")
    experiment.post("1100")
    assert posters(cycle(experiment)) == [1]
    assert [event.action for event in cycle(experiment) if event.kind == "acted"] == [1]


def test_the_board_is_bounded_and_the_highest_bids_win():
    experiment = blackboard(*(f"far -> post m{number} strength={number}" for number in (5, 9, 7, 1)), board_size=2)
    assert posters(cycle(experiment)) == [2, 3]
    with pytest.raises(InputError, match="board is full"):
        experiment.post("0000")


def test_a_message_posted_before_matching_is_read_in_that_cycle():
    experiment = blackboard('"go" -> approach')
    experiment.step()
    experiment.post("go")
    assert [event.rule for event in experiment.step() if event.kind == "matched"] == [1]


def test_internal_messages_outlast_a_trial():
    experiment = blackboard("anything -> post seen", "seen -> 1", world="mux-6")
    cycle(experiment)
    assert experiment.trials == 1
    assert sorted(posters(cycle(experiment))) == [1, 2]


def test_covering_answers_an_unread_message_unless_it_is_off():
    assert [event.kind for event in cycle(blackboard(covering=True))].count("covered") == 1
    assert "covered" not in [event.kind for event in cycle(blackboard())]


def test_strength_is_conserved_but_for_reward():
    settings = {"breeding": True, "breed_interval": 3, "detector_pay": "free", "exploration": 1, "population": 5000}
    experiment = blackboard("far -> approach", "did approach -> open", "did open -> walk", "ajar -> walk", **settings)
    rewards = 0
    for _ in range(300):
        rewards += sum(event["change"] for event in cycle(experiment) if event.kind == "rewarded")
    assert rewards > 0
    assert len(experiment.rules()) > 4
    assert sum(strengths(experiment)) == pytest.approx(400 + rewards)


def test_taxes_fall_on_losers_and_on_everyone():
    experiment = blackboard(
        "far -> wait strength=200", "far -> open", "near -> open", bid_tax=0.1, life_tax=0.5, tax_interval=2
    )
    cycle(experiment)
    assert strengths(experiment) == [200, 90, 100]
    cycle(experiment)
    assert strengths(experiment) == [100, 40.5, 50]


def test_chaining_covers_with_a_second_condition():
    experiment = Experiment.open("door", settings={"chaining": 1})
    experiment.train(20)
    assert any("& out:" in rule.condition for rule in experiment.rules())


@pytest.mark.parametrize("seed", [21, 22, 23])
def test_it_learns_the_door_from_blank(seed):
    experiment = Experiment.open("door", seed=seed)
    assert not experiment.rules()
    experiment.train()
    assert experiment.score() == 3
