"""The tables of docs/benchmarks.md for mazes and ant trails, on seeds and maps that no default was chosen on."""

import sys
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from lcs_tui import Experiment
from lcs_tui.core.errors import InputError
from lcs_tui.worlds.grid.maze import Maze

SEEDS = range(301, 306)
MAZES = [
    *((world, "xcs", {"register_bits": 2}) for world in ("woods101", "woods102", "woods7")),
    *((world, "qcs", {}) for world in ("woods1", "maze6", "woods14")),
    *((world, "zcs", {}) for world in ("woods1", "maze4", "woods7")),
    ("woods1", "zcs", {"preset": "textbook"}),
]


def mazes() -> None:
    print("| World | Learner | Trials | Steps ÷ optimum | Worst | CPU seconds |\n|---|---|---|---|---|---|")
    for world, learner, options in MAZES:
        settings, ratios, seconds = dict(options), [], []
        preset = settings.pop("preset", None)
        for seed in SEEDS:
            run = Experiment.open(world, learner, seed=seed, preset=preset, settings=settings)
            run.train()
            ratios.append(run.score() / run.timeline.standard.optimum)
            seconds.append(run.timeline.seconds)
        how = "".join(f", {name} {value}" for name, value in options.items())
        figures = f"{run.trials:,} | {median(ratios):.2f} | {max(ratios):.2f} | {median(seconds):.2g}"
        print(f"| `{world}` | `{learner}`{how} | {figures} |", flush=True)


def winding_map(seed: int) -> str:
    """A 12x12 maze without look-alikes, changed a square or two at a time to make its longest route long."""
    random, grid, best = np.random.default_rng(seed), np.full((12, 12), "O"), 0.0
    grid[1, 1], grid[2, 2] = "F", "."
    for _ in range(10_000):
        tried = grid.copy()
        for row, column in (random.integers(12, size=2) + random.integers(2, size=(2, 2))) % 12:
            tried[row, column] = {"O": ".", ".": "O", "F": "F"}[grid[row, column]]
        with suppress(InputError):
            maze = Maze("\n".join(map("".join, tried)))
            worth = maze.distances.max() + 0.15 * len(maze.starts)
            if maze.interface.situations == len(maze.starts) and worth >= best - random.exponential(0.3):
                grid, best = tried, worth
    return "\n".join(map("".join, grid))


NEW_SEEDS = range(401, 411)
DRAWN = {
    "maze10": "OOOOOOOOO O.......O O.O.O.O.O O.O.O.O.O O.O.OFO.O OOOOOOOOO",
    "comb": "OOOOOOOOO O.......O O.O.O.O.O O.O.O.O.O O.O.O.O.O O.O.O.OFO OOOOOOOOO",
}


def xcs_row(world: str, within: float, seeds=NEW_SEEDS, trials=None, until_solved=False, **options) -> None:
    """A run is stopped after 10 s. The shares of bred copies and of # are the lowest of any seed."""
    rows = []
    for seed in seeds:
        with TemporaryDirectory() as folder:
            text = winding_map(seed) if world == "winding" else DRAWN.get(world, "").replace(" ", "\n")
            (path := Path(folder, "drawn.maze")).write_text(text)
            run = Experiment.open(path if text else world, "xcs", seed=seed, **options)
        run.train(trials, until_solved=until_solved, stop=lambda run=run: run.timeline.seconds > 10)
        rules, wild = run.rules(), run.learner.generality(run.machine.population)
        bred = np.average([rule.origin == "bred" for rule in rules], weights=[rule["numerosity"] for rule in rules])
        rows.append((run.score() / run.timeline.standard.optimum, run.timeline.seconds, len(rules), bred, wild))
    ratios, seconds, rules, bred, wild = np.transpose(rows)
    print(
        f"| `{world}` {options or ''} | {sum(ratios <= 1 + within)} of {len(rows)} | {median(ratios):.2f} "
        f"| {median(seconds):.2g} | {max(seconds):.2g} | {median(rules):,.0f} | {max(rules):,.0f} "
        f"| {min(bred):.0%} | {min(wild):.0%} |",
        flush=True,
    )


XCS_HEADING = "| World | Passed | Steps ÷ optimum | Seconds | Most | Rules | Most | Bred | # |\n" + "|---" * 9 + "|"


def breeding() -> None:
    print(XCS_HEADING)
    for world in ("woods1", "woods2", "maze4", "maze5", "maze6", "woods14", "maze-random"):
        xcs_row(world, 0.02)
    xcs_row("woods14", 0.02, range(401, 404), settings={"evidence": False, "population": 1000})
    xcs_row("woods2", 0.02, trials=20_000, settings={"condense_after": 10_000})


def winding() -> None:
    print(XCS_HEADING)
    xcs_row("winding", 0.02, range(301, 321))


def noise() -> None:
    print(XCS_HEADING)
    for world, bits in (("maze4", 32), ("maze5", 32), ("maze6", 32), ("woods14", 8)):
        xcs_row(world, 0.02, trials=10**6, until_solved=True, settings={"noise_bits": bits})
        xcs_row(world, 0.02, [401], 1000, preset="table", settings={"noise_bits": bits})


def memory() -> None:
    print(XCS_HEADING)
    for world in ("woods101", "woods102", "maze10", "comb"):
        xcs_row(world, 0.05, range(411, 421))
        xcs_row(world, 0.05, [401], settings={"history": 0})
    xcs_row("woods7", 0.05, range(401, 404))


def trails() -> None:
    print("| World | Ate all 89 | Walks | Most | CPU seconds | Most |\n|---|---|---|---|---|---|")
    for world in ("john-muir", "santa-fe"):
        runs = [Experiment.open(world, seed=seed) for seed in SEEDS]
        solved = sum(run.train(until_solved=True) for run in runs)
        walks, seconds = [run.trials for run in runs], [run.timeline.seconds for run in runs]
        figures = f"{median(walks):,} | {max(walks):,} | {median(seconds):.2g} | {max(seconds):.2g}"
        print(f"| `{world}` | {solved} of {len(runs)} | {figures} |", flush=True)


if __name__ == "__main__":
    for table in (mazes, breeding, winding, noise, memory, trails):
        if table.__name__ in sys.argv[1:] or not sys.argv[1:]:
            table()
