"""The tables of docs/benchmarks.md for paths and Battleship, on seeds that nothing was tuned on."""

import sys
from collections.abc import Callable
from math import inf
from statistics import median

import numpy as np

from lcs_tui import Experiment, cross_table
from lcs_tui.experiment.analysis.cross import HEADINGS, MAKERS
from lcs_tui.experiment.machine import Machine

SEEDS = range(301, 311)
RIVALS = {"fixed": ("path-straight", "path-diagonal"), "relative": ("path-right", "path-left")}
RUNS = (
    ("path-branching", "tracker", 5, {}),
    ("path-branching", "backtracker", 2000, {}),
    ("path-plane", "tracker", 300, {}),
    ("path-3d", "tracker", 300, {}),
    ("path-4d", "tracker", 300, {}),
    ("battleship", "tracker", 2000, {}),
    ("battleship", "tracker", 2000, {"sniffs": "fixed"}),
)


def finishes(experiment: Experiment) -> str:
    """Walks 200 paths that it has not met, frozen."""
    copy, finished = Machine(experiment.setup), 0
    copy.mirror(experiment.machine)
    copy.clock.frozen = True
    for _ in range(200):
        copy.drive(trials=copy.clock.trials + 1)
        finished += not copy.run.port.signals.cut_off
    return f"{finished} of 200 finished"


def top_sniffs(experiment: Experiment) -> str:
    best = sorted(experiment.rules(), key=lambda rule: -rule["ratio"])[:8]
    return "top eight: " + ", ".join(sorted(rule.action for rule in best))


NOTES: dict[str, Callable[[Experiment], str]] = {"path-branching": finishes, "path-plane": top_sniffs}


def marks() -> None:
    """Each run has its usual trials, so the exam has no say in when it stops."""
    for world, learner, settings, seeds in (
        ("path-marks", "ls1", {}, 20),
        ("path-marks", "ls1", {"marks": False}, 10),
        ("path-marks", "ls1", {"symmetry": False}, 10),
        ("path-marks", "ls1", {"breeding": False}, 5),
        ("path-marks", "holland", {}, 3),
        ("path-marks", "xcs", {}, 3),
        ("path-walls", "ls1", {"marks": False}, 10),
    ):
        rows = []
        for seed in range(401, 401 + seeds):
            run = Experiment.open(world, learner, seed=seed, settings=settings)
            first = run.trials if run.train(until_solved=True) else inf
            run.train(run.setup.trials - run.trials)
            rows.append((run.solved(), run.score(), len(run.rules()), first, run.timeline.seconds))
        solved, scores, rules, first, seconds = zip(*rows, strict=True)
        figures = f"{median(scores):.1%} ({min(scores):.1%}) | {median(rules)} | {median(first):,.0f} of {run.trials:,}"
        print(f"| `{world}` `{learner}` {settings} | {sum(solved)}/{seeds} | {figures} | {median(seconds):.1f} s |")
    print(f"Random actions finish {Experiment.open('path-marks').timeline.examiner.chance():.0%}")


def sniffs() -> None:
    tables = [cross_table(seed=seed) for seed in SEEDS]
    for frame, heading in HEADINGS.items():
        print(f"\n| {heading} | " + " | ".join(f"`{name}`" for name in MAKERS) + " |\n" + "|---" * 6 + "|")
        for name, row in zip(MAKERS, np.mean([table.scores[frame] for table in tables], axis=0), strict=True):
            print(f"| `{name}` | " + " | ".join(f"{score:.2f}" for score in row) + " |")
        for pair in RIVALS.values():
            wins = sum(
                all(table.score(own, own, frame) < table.score(other, own, frame) for own, other in (pair, pair[::-1]))
                for table in tables
            )
            print(f"{' and '.join(pair)}: each is better on its own paths in {wins} of {len(tables)} seeds")

    print("\n| World | Learner | Trials | Random | Score | Range | Seconds |\n" + "|---" * 7 + "|")
    for world, learner, trials, settings in RUNS:
        runs = [Experiment.open(world, learner, seed=seed, settings=settings) for seed in SEEDS]
        for run in runs:
            run.train(trials)
        scores, chance = [run.score() for run in runs], median(run.timeline.examiner.chance() for run in runs)
        name = f"`{world}`" + "".join(f", `{key}={value}`" for key, value in settings.items())
        figures = f"{chance:,.1f} | {median(scores):.1f} | {min(scores):.1f} to {max(scores):.1f}"
        notes = set(map(NOTES[world], runs)) if world in NOTES else ""
        print(
            f"| {name} | `{learner}` | {trials:,} | {figures} | {median(run.timeline.seconds for run in runs):.2f} |",
            *notes,
        )


if __name__ == "__main__":
    for table in (sniffs, marks):
        if table.__name__ in sys.argv or len(sys.argv) == 1:
            table()
