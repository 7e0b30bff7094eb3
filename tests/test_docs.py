"""The manual's commands, code and files run, and its reference page is current."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from lcs_tui import Experiment

DOCS = Path(__file__).parent.parent / "docs"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.S | re.M)


def test_the_reference_is_current():
    assert runpy.run_path(str(DOCS / "generate.py"))["reference"]() == (DOCS / "reference.md").read_text(
        encoding="utf-8"
    )


def test_the_python_example_runs(capsys):
    exec(blocks("scripting.md", "python")[0], {})
    assert capsys.readouterr().out.endswith("['1']\n")


def test_the_teaching_example_runs(capsys):
    exec(blocks("teaching.md", "python")[0], {})
    assert capsys.readouterr().out.startswith("11111111 ")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_the_shell_examples_run():
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    printed = subprocess.check_output(["sh", "-ec", blocks("scripting.md", "sh")[0]], env=environment, text=True)
    assert printed.count("\nsolved: no error") == 2


@pytest.mark.parametrize(("world", "learner", "rules"), [("mux-6", "xcs", 2), ("frog", "holland", 6)])
def test_the_rule_examples_open(write, world, learner, rules):
    (text,) = blocks("rules.md", f"rules {world} {learner}")
    assert len(Experiment.open(world, learner, rules=write("example.rules", text)).rules()) == rules


def test_the_world_examples_are_learnt(write):
    maze, path = re.findall(r"^```\n([OS].*?)^```", (DOCS / "worlds.md").read_text(encoding="utf-8"), re.S | re.M)
    for name, text in {"a.maze": maze, "a.path": path, "a.toml": blocks("worlds.md", "toml")[0]}.items():
        assert Experiment.open(write(name, text)).train(until_solved=True)
