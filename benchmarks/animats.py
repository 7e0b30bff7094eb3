"""The tables of docs/animats.md and docs/genesys.md, on seeds and maps that no default was chosen on."""

import sys
from statistics import median

from lcs_tui import Experiment

SEEDS = range(301, 306)
MAZES = [
    *((world, "xcs", {}) for world in ("woods2", "maze5", "maze6", "woods14", "maze-random")),
    *((world, "xcs", {"register_bits": bits}) for world in ("woods101", "woods102", "woods7") for bits in (2, 0)),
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
            ratios.append(run.score() / run.standard.optimum)
            seconds.append(run.seconds)
        how = "".join(f", {name} {value}" for name, value in options.items())
        figures = f"{run.trials:,} | {median(ratios):.2f} | {max(ratios):.2f} | {median(seconds):.2g}"
        print(f"| `{world}` | `{learner}`{how} | {figures} |", flush=True)


def trails() -> None:
    print("| World | Ate all 89 | Walks | Most | CPU seconds | Most |\n|---|---|---|---|---|---|")
    for world in ("john-muir", "santa-fe"):
        runs = [Experiment.open(world, seed=seed) for seed in SEEDS]
        solved = sum(run.train(until_solved=True) for run in runs)
        walks, seconds = [run.trials for run in runs], [run.seconds for run in runs]
        figures = f"{median(walks):,} | {max(walks):,} | {median(seconds):.2g} | {max(seconds):.2g}"
        print(f"| `{world}` | {solved} of {len(runs)} | {figures} |", flush=True)


if __name__ == "__main__":
    for table in (mazes, trails):
        if table.__name__ in (sys.argv[1:] or ["mazes", "trails"]):
            table()
