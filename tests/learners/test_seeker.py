import random

import pytest

from lcs_tui import Experiment, InputError
from lcs_tui.experiment.explain.inspection import ledger_lines
from lcs_tui.experiment.explain.narration import draw_world

LINES = ["123", "456", "789", "147", "258", "369", "159", "357"]
LINKS = (".######## -> 1 gives M########", "#.####### -> 2 gives #M#######", "####.#### -> 5 gives ####M####")


def trained(games, world="tictactoe", learner=None, **settings):
    experiment = Experiment.open(world, learner, seed=401, settings=settings)
    experiment.train(games)
    return experiment


def beliefs(experiment):
    now, _ = experiment.timeline.now()
    return sorted(each.text for each in experiment.learner.narrator.board(now, True) if each.source == "knows")


def varied(board, luck):
    free, mine = [each for each in "123456789" if board[int(each) - 1] == "."], "XO"[board.count(".") % 2 == 0]
    luck.shuffle(free)
    for mark in (mine, "XO".replace(mine, "")):
        for square in free:
            if any(square in line and sum(board[int(each) - 1] == mark for each in line) == 2 for line in LINES):
                return square
    return free[0]


@pytest.mark.parametrize(("learner", "side"), [("hybrid", "X"), ("hybrid", "O"), ("seeker", "X")])
def test_from_blank_it_loses_a_few_games_and_then_no_more(learner, side):
    experiment, luck, lost = Experiment.open("tictactoe", learner, seed=401), random.Random(401), []
    experiment.sit(side)
    for _ in range(25):
        before = experiment.playing.standing.results
        experiment.reply()
        while (standing := experiment.playing.standing).results == before:
            experiment.play(varied(standing.position if standing.under_way else "." * 9, luck))
        lost.append(standing.results.won > before.won)
    assert 1 <= sum(lost) <= 10
    assert not any(lost[20:])


def test_a_page_of_rules_plays_perfectly_and_as_well_in_a_fresh_learner(write):
    experiment = trained(1200)
    figures, rules = experiment.marks().figures, experiment.rules()
    assert (figures["lost"], figures["won as X"] >= 0.98, figures["won as O"] >= 0.88) == (0, True, True)
    assert sum(rule["rank"] > 0 for rule in rules) <= 16
    assert beliefs(experiment) == [
        f"three {where} wins" for where in ("across the middle", "along an edge", "on a diagonal")
    ]
    assert Experiment.open("tictactoe", rules=write("own.rules", experiment.rules_text())).marks().figures == figures


@pytest.mark.parametrize("mechanism", ["imagining", "breeding"])
def test_without_either_half_it_can_be_beaten(mechanism):
    assert trained(400, **{mechanism: False}).defeats()


def test_a_save_goes_on_as_its_run_does():
    experiment = trained(30)
    experiment.save("game.lcs")
    resumed = Experiment.open("game.lcs")
    for each in (experiment, resumed):
        each.train(30)
    assert resumed.state_hash() == experiment.state_hash()


def test_it_learns_that_a_line_loses_at_misere():
    experiment = trained(0, misere=True)
    assert experiment.train(until_solved=True)
    experiment.train(100)
    assert "three along an edge loses" in beliefs(experiment)
    assert experiment.defeats() == []


def test_it_learns_four_in_a_row():
    experiment = trained(1000, "tictactoe-4x4")
    assert "four on a diagonal wins" in beliefs(experiment)
    assert experiment.solved()
    assert not Experiment.open("tictactoe-4x4").solved()


@pytest.mark.parametrize(("side", "letter"), [("X", "X"), ("O first", "O")])
def test_the_rule_that_moves_is_shown_on_the_real_board_in_its_letters(write, side, letter):
    experiment = Experiment.open("tictactoe", rules=write("own.rules", "YY.###### -> 3\n####.#### -> 5"))
    experiment.sit(side)
    experiment.play(9)
    assert experiment.play(6).position == "..O.OX..X"
    now, _ = experiment.timeline.now()
    assert experiment.learner.narrator.remark(now) == "Rule 1: you hold 6 and 9, nobody holds 3."
    picture = draw_world(experiment.timeline, now, experiment.machine.state.world)
    assert [cell.key for row in picture.cells for cell in row if "lit" in cell.role] == ["3", "6", "9"]
    assert f"# # {letter}" in map(str.strip, map(str, picture.lines))


def test_a_move_that_brings_no_surprise_is_not_said_to_lack_a_grade():
    experiment = trained(50)
    experiment.sit("X")
    experiment.play(1)
    assert experiment.explain() == "That is as it expected."


def test_a_guess_and_a_tie_are_called_that(write):
    experiment = Experiment.open("tictactoe", rules=write("own.rules", "####Y#### -> 1"))
    assert "a tie among 4 squares" in experiment.probe("....X....")
    assert "No rule fits, so that is a guess" in experiment.probe("X........")


def test_after_a_loss_it_tells_its_guess_and_drops_it_when_a_game_refutes_it(write):
    experiment = Experiment.open("tictactoe", "seeker", rules=write("own.rules", "#.####### -> 2"))
    for square in (1, 5, 9):
        experiment.play(square)
    told = experiment.learner.narrator.remark(experiment.timeline.now()[0])
    assert told == "It guesses that holding 1, 9 or the like wins."
    goal = next(rule for rule in experiment.rules() if rule.action == "goal")
    assert "  results" in "".join(map(str, ledger_lines(experiment.ledger(goal.id))))
    experiment.train(200)
    assert len(beliefs(experiment)) == 3 == sum(rule.action == "goal" for rule in experiment.rules())


def test_looking_ahead_is_as_worked_by_hand(write):
    rules = write("own.rules", "\n".join([*LINKS, "MMM###### -> goal"]))
    experiment = Experiment.open("tictactoe", "seeker", rules=rules, settings={"foresight": 2, "slips": 0.25})
    probe = experiment.probe("X..XO....")
    assert "would answer 7" in probe
    assert "7 is worth 0\n" in probe
    assert "2 is worth -0.72" in probe  # 0.9 × (0.75 × its best reply + 0.25 × the mean of its five)


def test_the_seeker_solves_a_maze_where_the_hybrid_is_refused():
    assert trained(1500, "maze4", "seeker").solved()
    with pytest.raises(InputError, match="seeker and ls1"):
        Experiment.open("maze4", "hybrid")


def test_generality_counts_a_links_condition_but_not_its_result():
    experiment = Experiment.open("maze4", "seeker")
    experiment.add_rule(f"{'0' * 4}{'#' * 12} -> {experiment.learner.notation.plain_action()} gives {'0' * 16}")
    assert experiment.learner.generality(experiment.machine.population) == 0.75
