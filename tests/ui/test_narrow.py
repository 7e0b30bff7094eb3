"""What must stay legible at 80x24."""

import re

import pytest

from lcs_tui import Experiment
from lcs_tui.ui.screens.dialog import Choice, Picker
from lcs_tui.ui.widgets.chart import Chart, Level, Series

SMALL = (80, 24)


def rows(series, levels=(), height=4):
    return [str(each) for each in Chart(series, list(levels), 0, 100, 30, height).lines()]


def test_a_label_that_leaves_its_line_points_at_it_and_keeps_off_the_others():
    flat, levels = Series([0, 100], [0, 0], "accent"), [Level(0, "chance", "dim"), Level(1, "best", "good")]
    drawn = rows([flat], levels)
    assert drawn[0].endswith("┄best")
    assert drawn[2].endswith("↓ chance")
    assert "chance" not in "".join(rows([flat], levels, height=2))


def test_a_line_bears_its_letter_only_once_it_is_long_enough():
    assert "g" not in "".join(rows([Series([0, 1], [0, 1], "good", mark="g")]))
    assert "g" in "".join(rows([Series([0, 100], [0, 1], "good", mark="g")]))


async def test_the_phases_and_the_graphs_axis_stay_whole(explore):
    async with explore("parities", size=SMALL) as user:
        await user.press("c")
        await user.sees("sen mat pre cho act upd [BREED]", "│top ")
        user.explorer.engine.do(lambda experiment: experiment.train(1233))
        await user.sees("trial 1234", "s m p c a u [BREED]")
        await user.press("d")
        await user.sees("trial 1,234 ▲", "▲ you")


async def test_a_graph_of_several_lines_has_a_legend_and_a_whole_caption(explore):
    async with explore("echo", size=SMALL) as user:
        await user.press("c")
        await user.sees("cycle 1", "arms race")
        await user.press("g")
        await user.sees("g grass w water s salt f fruit")
        assert re.search(r" g \d+  w \d+  s \d+  f \d+ ─", user.screen)


async def test_erl_keeps_its_whole_legend_and_its_resources_need_no_colour(explore):
    async with explore("erl", size=SMALL) as user:
        await user.explorer.engine.ask(lambda run: run.train(1))
        await user.sees("l energy  s grass  a salt", "∴", "•", "~", '"')


async def test_the_desk_shows_a_long_answer_whole(explore):
    async with explore("talk", size=SMALL, seed=13) as user:
        await user.press("t")
        await user.sees("What is your grade?")
        answer = user.explorer.dashboard.snapshot.asking.answer
        desk = user.screen[: user.screen.index("│grade ")].splitlines()
        assert len(answer) > 50
        assert f"answer {answer}" in " ".join(word for row in desk for word in row[1:47].split())
        await user.sees("t hand back")
        await user.press("y")
        await user.sees("│ 100 sing")


async def test_a_list_says_nothing_twice_and_finishes_a_cut_row(explore):
    long = " ".join(f"word{number:02}" for number in range(20))
    async with explore("door", size=SMALL) as user:
        user.app.push_screen(Picker("Pick", [Choice(1, "short", "All of it fits."), Choice(2, "long", long)]))
        await user.sees("All of it fits.")
        await user.settle()
        assert user.screen.count("All of it fits.") == 1
        await user.press("down")
        await user.sees("word19")
        assert re.findall(r"word\d\d", user.screen) == long.split()


async def test_a_filter_gives_back_the_room_that_long_rules_took(explore):
    async with explore("path-branching", size=SMALL) as user:
        await user.press("a")
        await user.type("failed 8, retreating")
        await user.press("tab")
        await user.type("go to thrice-passed")
        await user.press("enter")
        await user.sees("failed 8, retreating → go to thrice-passed")
        assert "tries" not in user.screen
        await user.press("slash")
        await user.type("anything")
        await user.press("enter")
        await user.sees("hits tries")
        assert re.search(r"anything \w+ +0 +(· +)?0 +0", user.screen)


async def test_the_status_line_names_the_preset_and_what_is_off(explore):
    async with explore("mux-6", size=SMALL, preset="textbook") as user:
        await user.sees("xcs  textbook  ")
        assert " no " not in user.screen.splitlines()[0]
        user.explorer.engine.do(lambda experiment: experiment.set(covering=False, breeding=False))
        await user.sees("Rules 0 · no covering/breeding")
        await user.pilot.resize_terminal(140, 45)
        await user.sees("xcs  custom  no covering/breeding  seed 1")
        user.explorer.engine.do(lambda experiment: experiment.set(**experiment.setup.preset("default")))
        await user.sees("xcs  default  seed 1")


@pytest.mark.parametrize(
    ("start", "preset"), [(None, "blackboard"), (None, "textbook"), (None, "no-credit"), ("textbook", "default")]
)
async def test_a_preset_of_the_other_system_is_the_same_in_the_form_as_in_the_command(explore, start, preset):
    async with explore("door", preset=start) as user:
        await user.press("s")
        await user.type(preset)
        await user.sees(" starts")
        await user.press("enter")
        await user.sees(f"holland  {preset}  ")
        assert user.experiment.settings == Experiment.open("door", preset=preset).settings


async def test_a_legend_with_no_row_of_its_own_stands_beside_the_grid(explore):
    async with explore("battleship", size=SMALL) as user:
        await user.sees("○ ship", "× miss", "● hit", "■ sunk")
