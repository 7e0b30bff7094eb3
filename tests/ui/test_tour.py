import random
import re

import pytest

from lcs_tui.cli.touring import way_back
from lcs_tui.core.views import figure
from lcs_tui.experiment.history import autosave
from lcs_tui.experiment.opening import plan
from lcs_tui.formats.tours import read_course
from lcs_tui.ui.app import ExplorerApp

COURSE = {lesson.name: lesson for lesson in read_course()}
SECRET = "11110000"
# Figures that a step's text states, as the panes must show them.
SHOWN = {
    ("matching", 4): ["in:010010", "in:#1001#", "◇"],
    ("matching", 7): ["snap", "Reward 100"],
    ("matching", 8): ["chance -", "goal 800"],
    ("auction", 3): ["Rule 2 bids 10 = ", "Rule 1 bid 7.5"],
    ("auction", 6): ["Rule 1 bids 15 = ", "Rule 3 bid 10"],
    ("chain", 2): ["back at 100", "at 90"],
    ("chain", 5): ["has 109.9", "109.9 ▂"],
    ("covering", 2): ["Covering makes rule 1: far, shut → approach"],
    ("covering", 3): ["It tries to walk"],
    ("covering", 5): ["it takes 3 steps"],
    ("breeding", 2): ["in:11###1", "in:######"],
    ("accuracy", 2): ["001### 0          0"],
    ("accuracy", 5): ["Its score is 1,", "━ score  ⋯ training"],
    ("path", 4): ["Hierarchy", "anything"],
    ("messages", 2): ["It opens the right door, against the sign"],
    ("messages", 5): ["note", "next cycle"],
    ("messages", 6): ["Flow", "It opens the left door, as the sign said"],
    ("discovery", 2): ["is 0.5:", "The lesson set messages to on"],
    ("discovery", 3): ["cue was ", "/‹", "solved"],
    ("hierarchy", 2): ["Rule 2 bids 80"],
    ("hierarchy", 4): ["solved"],
    ("niches", 2): ["The match set has 3 rules"],
    ("niches", 4): ["Map", "◆"],
    ("niches", 6): ["as 2 copies"],
    ("game", 2): ["X (you) won"],
}


async def step_of(user):
    while user.explorer.engine._stale:
        await user.pilot.pause(0.005)
    await user.pilot.pause(0)
    return int(re.search(r"step (\d+) of", user.screen)[1])


def way_on(user):
    return (lesson := user.explorer.tour.unfinished) and way_back(lesson)


def words(text):
    return " ".join(text.replace("`", "").split())


async def start(user, name):
    await user.press("U", *["down"] * list(COURSE).index(name), "enter")
    await user.sees(f"{COURSE[name].title} · step 1 of")


async def grade(user):
    right = sum(map(str.__eq__, user.explorer.dashboard.snapshot.asking.answer, SECRET))
    await user.press(str(right), "slash", "8", "enter")


async def play(user, squares):
    """The first of the squares that is free, and then its reply."""
    standing = user.experiment.playing.standing
    await user.press(next(key for key in squares if not standing.under_way or standing.position[int(key) - 1] == "."))
    while user.experiment.playing.standing.under_way and not user.experiment.waiting:
        await user.pilot.pause(0.01)
    await user.settle()


async def obey(user, step, number):
    """Presses the keys that the card names, and the last of them again until the card moves on."""
    keys = re.findall("`(.+?)`", step.do) or ["enter"]
    if step.task and step.task.kind in ("grades", "full_marks", "wins", "games"):
        for _ in range(12):
            if await step_of(user) == number:
                await (grade(user) if user.explorer.dashboard.snapshot.asking else play(user, [*keys, *"123456789"]))
        return
    if step.exercise:
        answer = user.explorer.tour.guide.judges[number - 1].answer
        await user.press("A", *f"{answer:.0f}", "enter")
        await user.sees("✓ Right")
        keys = ["enter"]
    for key in keys:
        await user.press(*([key] if key in ("enter", "escape", "space", "tab") else key))
        if key == "enter" and "ledger" in step.do:
            await user.sees("earned from rule 3", "paid to rule 1", "strength now")
    if keys[-1] in ("space", "L"):
        await user.press(*"+" * 4 * (keys[-1] == "space" and await step_of(user) == number))
        await user.sees(f"step {number + 1} of")
    for _ in range(9):
        if await step_of(user) == number:
            await user.press(keys[-1])


@pytest.mark.parametrize("name", COURSE)
async def test_each_lesson_is_walked_by_the_keys_that_it_names(explore, name, monkeypatch):
    monkeypatch.setattr("lcs_tui.ui.controllers.game.THINKING", 0.01)
    async with explore("door", size=(80, 24)) as user:
        await start(user, name)
        for number, step in enumerate(COURSE[name].steps, 1):
            await user.sees(f"step {number} of", "Rules", "Reward", *SHOWN.get((name, number), ()))
            assert await step_of(user) == number
            card = user.explorer.dashboard.card
            assert words(f"{card.cue.say} ▶ {card.cue.do}") in words(user.screen)
            assert card.outer_size.height == 5
            assert not (card.cue.stale or card.cue.astray)
            above = user.screen[: user.screen.index(f"step {number} of")]
            for rule, column in re.findall(r"\{(\d+)\.(\w+)\}", step.say):
                assert figure(user.experiment.rule(int(rule))[column]) in above
            if number < len(COURSE[name].steps):
                await obey(user, step, number)
        assert way_on(user) == (None if name == "game" else f"lcs tour {list(COURSE)[list(COURSE).index(name) + 1]}")
        rules = {rule.id: rule for rule in user.experiment.rules()}
        if name == "breeding":
            assert max(rules, key=lambda rule: rules[rule]["strength"]) == 3
        assert name != "accuracy" or 3 not in rules
        assert name != "niches" or 2 not in rules


async def test_wandering_off_never_strands_the_user(explore):
    async with explore("door", size=(80, 24)) as user:
        await start(user, "auction")
        await user.press("f")  # far past the match phase, so it is put back there
        await user.sees("step 2 of", "[MATCH]", "cycle 1")
        await user.press("b")
        await user.sees("left the lesson's path")
        await user.press("n")
        await user.sees("Press n to hold the auction")
        assert not autosave.list_saves(autosave.folder())
        await user.press("D")
        await user.sees("left the lesson's path", "Rules 0")
        await user.press("enter")
        await user.sees("Rules 4", "step 2 of", "Press n to hold the auction")
        assert len(autosave.list_saves(autosave.folder())) == 1
        await user.press("o", *"frog", "enter")
        await user.sees("Pond", "left the lesson's path")
        await user.press("enter", "n")
        await user.sees("Door", "step 3 of")


async def test_the_menu_skips_goes_back_and_leaves(explore):
    async with explore("door", size=(80, 24)) as user:
        await start(user, "auction")
        await user.press(*["U", "enter"] * 3, "e")
        await user.sees("Edit rule 1", "type 300, and press enter")
        await user.press("escape", "U", "enter")
        await user.sees("Rule 1 now has 300")
        await user.press("U", "down", "down", "enter")
        await user.sees("step 4 of", "150")
        await user.press("U", "down", "down", "down", "enter")
        await user.sees("3/14 Payment down a chain")
        assert way_on(user) == "lcs tour chain"
        await user.press("U", "end", "up", "enter")
        await user.sees(*(lesson.about for lesson in COURSE.values()))
        assert user.screen.count(COURSE["chain"].about) == 1
        await user.press("escape", "U", "end", "enter", "f")
        await user.sees("trial 1", "q quit")
        assert "step 1 of" not in user.screen
        assert way_on(user) is None


async def test_after_any_keys_the_menu_still_leads_on(explore):
    chance, keys = random.Random(1), [*"nncfbBudDpvzFwHe", "enter", "enter", "tab", "down", "space", "escape"]
    async with explore("door", size=(80, 24)) as user:
        await start(user, "chain")
        for size in [(1, 1), (30, 8), (140, 45), (80, 24)]:
            await user.pilot.resize_terminal(*size)
            await user.press(*chance.choices(keys, k=8))
        await user.press(*["escape"] * 4, "U", "down", "enter")
        await user.sees("Rules 3", "paused")
        assert not (user.explorer.dashboard.card.cue.stale or user.explorer.dashboard.card.cue.astray)


async def test_the_first_bare_start_offers_the_tour_and_the_second_does_not():
    for is_first in (True, False):
        app = ExplorerApp(plan("door"), offer_resume=True)
        async with app.run_test(size=(80, 24)) as pilot:
            while not (app.explorer.dashboard.snapshot and (len(app.screen_stack) > 1 or not is_first)):
                await pilot.pause(0.02)
            assert len(app.screen_stack) == 1 + is_first
            await pilot.press(*["enter"] * is_first)
            while is_first and not app.explorer.dashboard.card.cue:
                await pilot.pause(0.02)
            assert bool(app.explorer.tour.guide) == is_first
        app.explorer.engine.close()


async def test_columns_and_phases_explain_themselves(explore):
    async with explore("frog", size=(80, 24)) as user:
        await user.press("n", "n", "n", "H")
        await user.sees("One rule speaks for each action")
        await user.press(*["right"] * 9)
        await user.sees("The payoff that it expects")
        await user.press("right")
        await user.sees("How far its payoffs", "no room")
        await user.press("escape")
        for word, row, told in (("strength", 2, "The payoff that it expects"), ("breed", 0, "brings a child")):
            x = user.screen.splitlines()[row].index(word)
            await user.pilot.hover(offset=(x, row))
            assert told in str(user.app.get_widget_at(x, row)[0].tooltip)


async def test_the_world_list_is_grouped_and_narrowed_by_typing(explore):
    async with explore("door", size=(80, 24)) as user:
        await user.press("o")
        await user.sees("Chains and messages", "Best with holland")
        await user.type("lanzi")
        await user.sees("Mazes", "maze6", "Best with xcs")
        assert "frog" not in user.screen
        await user.type("mux-3")
        await user.press("end", "enter")
        await user.sees("Multiplexer 3")
