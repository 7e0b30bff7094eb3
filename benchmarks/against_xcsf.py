"""CPU time to solve: `xcs` with its defaults beside xcsf at its fastest, in one run. Needs the extra `bench`."""

import multiprocessing
from statistics import median

from peer import solve

from lcs_tui import Experiment

SEEDS = range(401, 411)
BEST = {
    "mux-11": {"pop_size": 400, "p_dontcare": 0.65, "beta": 0.35, "nu": 10},
    "mux-20": {"pop_size": 1200, "p_dontcare": 0.65, "beta": 0.35, "nu": 10, "theta_ea": 12},
    "maze4": {"pop_size": 2000, "p_explore": 0.5},
    "maze6": {"pop_size": 3000, "p_explore": 0.5},
}
"""xcsf's departures from the usual settings in peer.py, as tune_peer.py found them."""


def theirs(world, settings, seeds=SEEDS, patience=120):
    """xcsf keeps state between models, so each run gets a process of its own."""
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        return pool.starmap(solve, [(world, seed, settings, patience) for seed in seeds], chunksize=1)


def ours(world):
    runs = [Experiment.open(world, seed=seed) for seed in SEEDS]
    for run in runs:
        run.train(10**6, until_solved=True)
    return [run.report() for run in runs]


def middle(runs, key):
    """A run that was never solved counts as slower than any other."""
    return median(run[key] if run["solved"] else float("inf") for run in runs)


def main():
    print("| World | xcsf trials | xcsf seconds | Our trials | Our seconds | Times sooner |\n|---|---|---|---|---|---|")
    for world, settings in BEST.items():
        cells = [(middle(runs, "trials"), middle(runs, "seconds")) for runs in (theirs(world, settings), ours(world))]
        figures = " | ".join(f"{trials:,.0f} | {seconds:.3g}" for trials, seconds in cells)
        print(f"| `{world}` | {figures} | {cells[0][1] / cells[1][1]:.0f} |", flush=True)


if __name__ == "__main__":
    main()
