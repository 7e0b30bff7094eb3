"""For docs/benchmarks.md, on seeds that no setting was chosen on. Each seed also draws the world's secrets."""

from dataclasses import replace
from statistics import median

from lcs_tui import Experiment
from lcs_tui.experiment.opening import Plan
from lcs_tui.experiment.setup import prepare
from lcs_tui.formats.worldfiles import find_world

SEEDS = range(301, 306)
MULTIPLEXERS = [(f"mux-{size}", settings) for size in (70, 135, 264) for settings in ({}, {"shuffled": True})]
OTHERS = (
    "mux-521",
    "parity-11",
    "hidden-parity-60",
    "carry-12",
    "carry-20",
    "majority-11",
    "majority-15",
    "dnf-20",
    "dnf-100",
)
ROWS = [*MULTIPLEXERS, ("mux-37", {"flipped": 0.1}), *((world, {}) for world in OTHERS), ("mux-521", {"pivots": False})]


def trained(world: str, seed: int, settings: dict) -> tuple[float, int, int, float]:
    spec = find_world(world)
    spec = replace(spec, parameters=spec.parameters | {"seed": seed})
    run = Experiment.start(Plan(prepare(spec, "rehearser", seed=seed, settings=settings)))
    run.train(until_solved=True)
    return run.score(), run.trials, len(run.rules()), run.timeline.seconds


if __name__ == "__main__":
    print("| World | Solved | Worst score | Trials | Rules | Seconds |\n" + "|---" * 6 + "|")
    for world, settings in ROWS:
        scores, *costs = zip(*(trained(world, seed, settings) for seed in SEEDS), strict=True)
        name = f"`{world}`" + "".join(f", {key}" + f" {value}" * (value is not True) for key, value in settings.items())
        spreads = (
            f"{median(each):{form}} ({max(each):{form}})" for each, form in zip(costs, (",", ",", ".2f"), strict=True)
        )
        print(f"| {name} | {scores.count(1)} | {min(scores):.4g} | {' | '.join(spreads)} |", flush=True)
