"""How well and how fast each learner learns, on seeds that no default was chosen on."""

from statistics import median

from lcs_tui import Experiment

SEEDS = range(301, 306)
UNTIL_SOLVED = [
    *((f"mux-{bits}", "xcs", None) for bits in (6, 11, 20, 37, 70, 135)),
    *((world, "xcs", "textbook") for world in ("mux-6", "mux-11", "mux-20")),
    ("woods1", "xcs", None),
    ("maze4", "xcs", None),
    ("match-8", "pupil", None),
    ("match-48", "pupil", None),
    ("invert", "pupil", None),
]
AFTER_TRIALS = [
    ("path", "tracker", 0),
    ("path", "tracker", 50),
    ("path", "holland", 2000),
    ("path", "xcs", 2000),
    ("frog", "xcs", 200),
    ("woods1", "xcs", 3000),
    ("maze4", "xcs", 3900),
    ("woods1", "holland", 3000),
    ("maze4", "holland", 3900),
    ("mux-20", "holland", 60_000),
]

if __name__ == "__main__":
    print("| World | Learner | Solved | Trials | CPU seconds |\n|---|---|---|---|---|")
    for world, learner, preset in UNTIL_SOLVED:
        runs = [Experiment.open(world, learner, seed=seed, preset=preset) for seed in SEEDS]
        solved = sum(run.train(5_000_000, until_solved=True) for run in runs)
        trials, seconds = median(run.trials for run in runs), median(run.timeline.seconds for run in runs)
        print(f"| `{world}` | `{learner}`{f', {preset}' * bool(preset)} | {solved} of 5 | {trials:,} | {seconds:.2g} |")

    print("\n| World | Learner | Trials | Score | Range | Optimum | Cycles a second |\n|---|---|---|---|---|---|---|")
    for world, learner, trials in AFTER_TRIALS:
        settings = {"fitness": "strength"} if learner == "holland" and world != "path" else {}
        runs = [Experiment.open(world, learner, seed=seed, settings=settings) for seed in SEEDS]
        for run in runs:
            run.train(trials)
        scores, optimum = [run.score() for run in runs], runs[0].report()["optimum"]
        speed = f"{round(median(run.cycles / run.timeline.seconds for run in runs), -4):,.0f}" if trials else ""
        figures = (
            f"{median(scores):.4g} | {min(scores):.4g} to {max(scores):.4g} | {f'{optimum:.4g}' if optimum else ''}"
        )
        print(f"| `{world}` | `{learner}` | {trials:,} | {figures} | {speed} |", flush=True)
