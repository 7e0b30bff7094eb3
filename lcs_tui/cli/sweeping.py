"""`lcs sweep`: progress, the table of medians, and what to do about an interruption."""

import signal
import sys
import warnings
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from lcs_tui.core.errors import printable
from lcs_tui.core.views import count
from lcs_tui.experiment.sweeps.plotting import write_figure
from lcs_tui.experiment.sweeps.results import FEWEST_FOR_INTERVAL, Results
from lcs_tui.experiment.sweeps.running import Outcome
from lcs_tui.experiment.sweeps.sweep import sweep
from lcs_tui.formats.figures import check_figure, check_replaceable_figure
from lcs_tui.signals import handling


def _report(results: Results) -> None:
    if report := results.sample:
        enough = max(map(len, results.contenders().values())) >= FEWEST_FOR_INTERVAL
        intervals = "[95% confidence interval]" if enough else f"(an interval needs {FEWEST_FOR_INTERVAL} seeds)"
        click.echo(f"{report['world']}: medians {intervals}; score: {report['unit']}")
        click.echo("\n".join(results.summary_lines(Console().width if sys.stdout.isatty() else 1000)))
        if lines := results.difference_lines():
            click.echo("\n".join(["", *lines]))
    for job, outcome in results.done():
        if outcome.error:
            click.echo(printable(f"lcs: {job.contender}, seed {job.seed} failed: {outcome.error}"), err=True)


def run_sweep(source: str, figure: Path | None, **options: Any) -> Results:
    def watch(results: Results, outcome: Outcome | None) -> None:
        if outcome is None and results.outcomes:
            click.echo(f"lcs: resuming, with {count(len(results.outcomes), 'run')} already done", err=True)
        bar.update(task, total=len(results.jobs), completed=len(results.outcomes))
        bar.start()

    if figure:
        check_figure(figure)
        check_replaceable_figure(figure)
    columns = "runs", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    task = bar.add_task("")
    warnings.filterwarnings("ignore", module="joblib")  # it remarks on the runs that an interruption cancels
    try:
        with handling([signal.SIGTERM], signal.default_int_handler):
            results = sweep(source, watch=watch, **options)
    except KeyboardInterrupt:
        click.echo("lcs: interrupted; the same command goes on from the finished runs", err=True)
        raise click.Abort from None
    finally:
        if not bar.disable:
            bar.stop()
    _report(results)
    if figure and results.sample:
        write_figure(results, figure)
    return results
