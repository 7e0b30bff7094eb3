import sys

import pytest

from lcs_tui import Experiment, InputError

COIN = """
senses, actions, broken = {"heads": bool}, ["keep", "turn"], False
def reset(random):
    return random.random() < 0.5
def step(action):
    return None, 1 / (not broken), True
"""
OLDEST = '''"""XCS that deletes old rules first."""


def deletion_vote(xcs, rule):
    return rule.numerosity * (1.0 + rule.experience)
'''


async def test_compaction_shows_before_and_after_and_is_undone(explore):
    async with explore("mux-6", "xcs", size=(80, 24)) as user:
        await user.explorer.engine.ask(Experiment.train)
        rules = len(user.experiment.rules())
        await user.press("C")
        await user.sees("before", f"{rules}  →", "share right")
        await user.press("escape")
        await user.sees(f"You compacted {rules} rules")
        await user.press("u")
        await user.sees(f"Rules {rules}")


async def test_an_error_in_the_world_pauses_the_run_and_shows_the_line(explore, write):
    async with explore(write("coin.py", COIN).name) as user:
        sys.modules["lcs_world"].broken = True
        await user.press("space")
        await user.sees("paused", "Stopped: coin.py, line 6, `return None, 1 / (not broken), True`: ZeroDivisionError")
        await user.press("b")
        await user.sees("[PREDICT]")


async def test_a_save_is_inspected_until_its_file_is_named(explore, write):
    experiment = Experiment.open(write("coin.py", COIN).name)
    experiment.train(20)
    experiment.save("coin.lcs")
    with pytest.raises(InputError, match=r"coin\.py"):
        Experiment.open("coin.lcs").train(1)
    async with explore("coin.lcs") as user:
        await user.sees("not running", "no world to score in")
        await user.press("enter")
        await user.sees("Origin")
        await user.press("escape", "O", "enter")
        await user.sees("Run the save's world?")
        await user.type("coin.py")
        await user.press("enter")
        await user.sees("step 1 · earned 1")
        await user.press("c")
        await user.sees("cycle 21")


async def test_a_saves_learner_runs_only_once_its_file_is_named(explore, write):
    variant = write("oldest.py", OLDEST)
    experiment = Experiment.open("mux-6", variant.name)
    experiment.train(20)
    experiment.save("old.lcs")
    async with explore("door") as user:
        await user.press("O", "enter")
        await user.sees("Run the save's learner?", "oldest.py")
        await user.press("escape")
        await user.sees("runs only if you name it")
        assert user.experiment.setup.spec.name == "door"
        await user.press("O", "enter")
        await user.sees("Run the save's learner?")
        await user.type("oldest.py")
        await user.press("enter")
        await user.sees("mux-6", "cycle 20")
