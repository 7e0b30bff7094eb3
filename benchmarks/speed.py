"""Every speed table of docs/benchmarks.md, in one run. Name parts to run only those. Needs the extra `bench`."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import against_xcsf
from screen import Terminal

from lcs_tui import Experiment
from lcs_tui.formats.library import entries
from lcs_tui.formats.worldfiles import find_world
from lcs_tui.learners import LEARNERS

SEED = 301
SECONDS = 1.0
LARGER = {
    "holland": "mux-135",
    "xcs": "mux-135",
    "tracker": "path-16d",
    "pupil": "match-48",
    "whitney": "match-48",
    "scs": "mux-135",
    "cs1": "woods7",
    "seeker": "maze-random",
    "zcs": "woods7",
    "qcs": "woods7",
    "genesys": "john-muir",
    "evolve": "match-48",
    "ls1": "mux-135",
    "network": "mux-135",
    "rehearser": "mux-135",
}
"""The others have a world of their own, in one size."""


def table(*heading):
    print(f"\n| {' | '.join(heading)} |\n|{'---|' * len(heading)}")


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def rounded(number):
    return f"{float(f'{number:.2g}'):,.0f}"


def lcs(*arguments, **environment):
    """The wall time and the output of a command."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "lcs_tui", *map(str, arguments)]
    output = subprocess.check_output(command, env=os.environ | environment, text=True)
    return time.perf_counter() - started, output


def home_of(learner):
    """The world that lists it earliest, and of those the plainest."""
    listing = [entry for entry in entries() if learner in entry.learners]
    return min(listing, key=lambda entry: (entry.learners.index(learner), len(entry.world))).world


def timed(experiment, **length):
    started = time.perf_counter()
    experiment.train(**length)
    return time.perf_counter() - started


def warmed(world, learner, **settings):
    """Past its first second, in which the curve's points are close together."""
    experiment, end = Experiment.open(world, learner, seed=SEED, settings=settings), time.perf_counter() + SECONDS
    experiment.train(cycles=10**12, stop=lambda: time.perf_counter() > end)
    return experiment


def on_screen(save, title, folder):
    """The cycles at which a stretch of running flat out began and ended, and the time between."""
    terminal = Terminal([str(save)], XDG_DATA_HOME=folder)
    terminal.until(f"{title} · ", terminal.started)
    terminal.press("+" * 9 + " ", "running")
    terminal.wait(0.3)
    first, began = terminal.cycle()
    terminal.wait(1.5 * SECONDS)
    last, ended = terminal.cycle()
    terminal.close()
    return first, last, ended - began


def learners(folder):
    table("Learner", "World", "API", "Command line", "Screen", "Screen ÷ API")
    save = Path(folder) / "run.lcs"
    for learner in LEARNERS:
        for world in filter(None, (home_of(learner), LARGER.get(learner))):
            experiment = warmed(world, learner)
            experiment.save(save)
            start, trials = experiment.cycles, experiment.trials
            first, last, watched = on_screen(save, experiment.world.graph_title, folder)
            experiment.train(cycles=first - start)
            unwatched = timed(experiment, cycles=last - first)
            seconds, report = lcs("run", save, "--trials", max(experiment.trials - trials, 1), "--json")
            speeds = (
                (last - first) / unwatched,
                (json.loads(report)["cycles"] - start) / seconds,
                (last - first) / watched,
            )
            row(f"`{learner}`", f"`{world}`", *map(rounded, speeds), f"{unwatched / watched:.0%}")


def scaling(_folder):
    def microseconds(world, learner, population):
        if learner == "rehearser":  # once it has solved a world it stops searching, so time it before that
            experiment = Experiment.open(world, learner, seed=SEED, settings={"population": population})
            experiment.train(cycles=2000)
        else:
            experiment = warmed(world, learner, population=population)
        cycles, seconds = experiment.cycles, experiment.timeline.seconds
        experiment.train(cycles=cycles)
        return (experiment.timeline.seconds - seconds) / cycles * 1e6, len(experiment.rules())

    table("Learner", "`mux-37`, room for 1,000", "Room for 10,000", "Times", "`mux-521`, room for 1,000", "Times")
    for learner in ("xcs", "holland", "zcs", "rehearser"):
        small, *others = (
            microseconds(*each)
            for each in (("mux-37", learner, 1000), ("mux-37", learner, 10_000), ("mux-521", learner, 1000))
        )
        cells = [(f"{time:.2g} µs, {rules:,} rules", f"{time / small[0]:.1f}") for time, rules in (small, *others)]
        row(f"`{learner}`", cells[0][0], *cells[1], *cells[2])


def memory(_folder):
    table("Cycles of `mux-20`", "Peak MB")
    experiment = Experiment.open("mux-20", seed=SEED)
    for cycles in (10**7, 3 * 10**7, 10**8):
        experiment.train(cycles=cycles - experiment.cycles)
        row(f"{cycles:,}", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)


def starting(folder):
    table("Command, with a warm cache", "Seconds")
    for command in ("--help", "list", "run mux-6"):
        row(f"`lcs {command}`", f"{median(lcs(*command.split())[0] for _ in range(5)):.2f}")
    table("Cold cache", "Median", "Worst")
    waits = {}
    for entry in entries():
        title = find_world(entry.world).world.graph_title
        terminal = Terminal([entry.world], XDG_DATA_HOME=folder, NUMBA_CACHE_DIR=f"{folder}/{entry.world}")
        terminal.until(f"{title} · ", terminal.started)
        terminal.press("n", "cycle 1")
        waits[entry.world] = time.perf_counter() - terminal.started
        terminal.close()
    slowest = max(waits, key=waits.get)
    row(
        f"Seconds to the first phase, {len(waits)} worlds",
        f"{median(waits.values()):.2f}",
        f"{waits[slowest]:.2f} ({slowest})",
    )
    for world in ("path", "mux-11", "frog"):
        warming_up(world, folder)


def warming_up(world, folder):
    """Keys that need the engine's thread, from the first phase until the run has moved over to machine code."""
    terminal = Terminal([world], XDG_DATA_HOME=folder, NUMBA_CACHE_DIR=f"{folder}/keys-{world}")
    terminal.until("warming up", terminal.started)
    terminal.press(">", "▴")
    waits = []
    while b"chance" not in terminal.seen:
        waits.append(1000 * terminal.press("R", ("▾", "▴")[len(waits) % 2]))
        terminal.wait(0.05)
    took = time.perf_counter() - terminal.started
    row(
        f"Milliseconds to answer a key in the {took:.0f} s that `{world}` warms up",
        f"{median(waits):.0f}",
        f"{max(waits):.0f}",
    )
    terminal.close()


def sweeping(_folder):
    table("Workers", "Seconds for 4 runs of 15,000,000 trials of `mux-20`", "Times as fast")
    seconds = [
        lcs("sweep", "mux-20", "--seeds", 4, "--trials", 15 * 10**6, "--workers", workers)[0] for workers in (1, 2)
    ]
    for workers, each in enumerate(seconds, 1):
        row(workers, f"{each:.1f}", f"{seconds[0] / each:.2f}")


PARTS = {part.__name__: part for part in (memory, learners, scaling, starting, sweeping)}
PARTS["xcsf"] = lambda _folder: against_xcsf.main()

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name](scratch)
