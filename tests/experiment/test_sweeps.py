import csv
import json
import math
import os
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner

from lcs_tui import Experiment, InputError, sweep
from lcs_tui.cli.commands import lcs
from lcs_tui.experiment.opening import plan
from lcs_tui.experiment.sweeps.grid import Grid
from lcs_tui.experiment.sweeps.results import estimate
from lcs_tui.experiment.sweeps.running import in_processes


def table(name):
    return list(csv.DictReader(Path(name).read_text().splitlines()))


def states(results):
    return [(row["contender"], row["seed"], row["state"], row["trials_to_solve"]) for row in results.rows()]


@pytest.mark.parametrize(("runs", "ranks"), [(6, (1, 6)), (10, (2, 9)), (30, (10, 21)), (100, (40, 61))])
def test_the_interval_has_the_ranks_of_the_published_tables(runs, ranks):
    assert estimate(range(runs, 0, -1)) == ((runs + 1) / 2, *ranks)


def test_unsolved_runs_count_as_slower_than_any_other():
    assert estimate([5, math.inf, 7, math.inf, 6, 8]) == (7.5, 5, math.inf)


def test_each_row_equals_a_single_run_and_the_figure_is_written():
    arguments = "sweep mux-6 --seeds 2 --learner xcs,holland --set beta=0.1,0.3 --trials 3000 --workers 1"
    result = CliRunner().invoke(lcs, [*arguments.split(), "--out", "a.csv", "--figure", "a.pdf"])
    rows = table("a.csv")
    assert [row["contender"] for row in rows[::2]] == ["xcs learning_rate=0.1", "xcs learning_rate=0.3", "holland"]
    assert all(row["contender"] in result.output for row in rows)
    single = Experiment.open("mux-6", seed=2, settings={"beta": 0.3})
    single.train(3000)
    report = single.report() | {"seconds": rows[3]["seconds"], "settings": json.dumps(single.settings)}
    assert {key: rows[3][key] for key in report} == {key: str(value) for key, value in report.items()}
    assert rows[3]["learning_rate"] == "0.3"
    early = Experiment.open("mux-6", seed=2, settings={"beta": 0.3})
    assert early.train(3000, until_solved=True)
    assert (rows[3]["trials_to_solve"], rows[4]["trials_to_solve"]) == (str(early.trials), "")
    curve = [row for row in table("a-curves.csv") if (row["contender"], row["seed"]) == (rows[3]["contender"], "2")]
    assert [float(row["score"]) for row in curve] == [point.score for point in single.curve()]
    assert Path("a.pdf").read_bytes().startswith(b"%PDF")


def test_it_resumes_without_repeating_a_run_unless_the_world_has_changed(write):
    def watch(results, outcome):
        ran.extend([outcome.report["seed"]] if outcome else [])
        if len(ran) == 2:
            raise KeyboardInterrupt

    ran, run = [], partial(sweep, write("a.maze", "OOOOO\nO..FO\nOOOOO"), seeds=3, trials=20, out="a.csv", workers=1)
    with pytest.raises(KeyboardInterrupt):
        run(watch=watch)
    assert len(table("a.csv")) == 2
    with Path("a.csv.runs").open("a") as log:
        log.write('\n["cut sho')
    ran.append("resumed")
    run(watch=watch)
    assert (ran, len(table("a.csv"))) == ([1, 2, "resumed", 3], 3)
    write("a.maze", "OOOOO\nO.F.O\nOOOOO")
    run(watch=watch)
    assert ran[4:] == [1, 2, 3]


def test_processes_and_a_dask_cluster_give_what_one_core_does():
    from distributed import LocalCluster

    run = partial(sweep, "mux-6", seeds=2, presets=["default", "textbook"], trials=2000)
    alone = states(run(workers=1))
    assert states(run(workers=2)) == alone
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert states(run(scheduler=cluster.scheduler_address)) == alone


def test_a_run_that_fails_or_dies_does_not_stop_the_rest():
    def make(seed=1, **options):
        if seed == 2:
            raise InputError("no luck")
        return os._exit(1) if seed == 3 else plan("mux-6", seed=seed, **options)

    jobs = Grid(make, [None], [None], {}, range(1, 5), 10).jobs()
    errors = {outcome.key: outcome.error for outcome in in_processes(jobs, 2)}
    assert [errors[job.key][:16] for job in jobs] == ["", "no luck", "its process died", ""]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"settings": {"betta": [1]}}, "unknown setting"),
        ({"settings": {"beta": [0.1, 7]}}, "learning_rate must be"),
        ({"presets": ["text"]}, "unknown preset"),
        ({"seeds": 0}, "at least one seed"),
        ({"seeds": 10**12}, "at most"),
        ({"out": "notes.csv"}, "not a sweep's"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(write, options, message):
    notes = write("notes.csv", "my,data\n")
    with pytest.raises(InputError, match=message):
        sweep("mux-6", **options)
    assert notes.read_text() == "my,data\n"
