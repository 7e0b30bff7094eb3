"""CPU time to solve the multiplexers: `xcs` with its defaults beside xcsf, in one run. Needs the extra `bench`."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median

from lcs_tui import Experiment

SEEDS = range(101, 106)
CAP = 200_000


def theirs(bits: int, set_subsumption: str) -> list[dict]:
    peer = [sys.executable, str(Path(__file__).with_name("peer.py"))]
    return [
        json.loads(subprocess.check_output([*peer, str(bits), str(seed), set_subsumption, str(CAP)])) for seed in SEEDS
    ]


def ours(bits: int) -> list[dict]:
    runs = [Experiment.open(f"mux-{bits}", seed=seed) for seed in SEEDS]
    for run in runs:
        run.train(CAP, until_solved=True)
    return [run.report() for run in runs]


def middle(runs: list[dict], key: str) -> float:
    assert all(run["solved"] for run in runs), "a run was not solved, so its time means nothing"
    return median(run[key] for run in runs)


if __name__ == "__main__":
    print("| World | xcsf trials | xcsf seconds | Our trials | Our seconds | Times sooner |\n|---|---|---|---|---|---|")
    for bits in (11, 20):
        peer = min((theirs(bits, switch) for switch in ("on", "off")), key=lambda runs: middle(runs, "seconds"))
        cells = [(middle(runs, "trials"), middle(runs, "seconds")) for runs in (peer, ours(bits))]
        figures = " | ".join(f"{trials:,.0f} | {seconds:.3g}" for trials, seconds in cells)
        print(f"| `mux-{bits}` | {figures} | {cells[0][1] / cells[1][1]:.0f} |", flush=True)
