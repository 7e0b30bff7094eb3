"""`lcs run`: training without the screen."""

import json
import math
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import click

from lcs_tui.cli.crashing import how_to_resume, rescuing
from lcs_tui.cli.keeping import Keeper
from lcs_tui.cli.pipe import be_taught
from lcs_tui.core.errors import InputError, WorldError
from lcs_tui.core.views import count, figure
from lcs_tui.experiment.analysis.classes import tell_classes
from lcs_tui.experiment.analysis.curve import Point, next_point
from lcs_tui.experiment.analysis.sizes import Size, size_lines
from lcs_tui.experiment.experiment import Experiment
from lcs_tui.experiment.machine import FOR_EVER
from lcs_tui.experiment.opening import Plan
from lcs_tui.formats.export.model import has_model
from lcs_tui.formats.figures import check_figure, check_replaceable_figure
from lcs_tui.formats.files import check_writable, write_text
from lcs_tui.formats.saves import check_replaceable
from lcs_tui.signals import catching_signals, handling

QUIET_FOR = 0.2
CURVE_START = ",".join(Point._fields[:2]).encode()


def _status(text: str) -> None:
    if sys.stderr.isatty():
        with suppress(OSError):  # the terminal has just closed
            click.echo(f"\r\x1b[K{text}", err=True, nl=False)


def _compacting(caught: list[int], share: float) -> None:
    _status(f"compacting · {share:.0%}")
    if caught:
        raise click.Abort


def _check_curve(path: Path) -> None:
    """A curve is a CSV file, and so is the user's data."""
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(CURVE_START)) not in (b"", CURVE_START):
                raise InputError(f"{path}: this is not a curve, and writing one would destroy it; choose another name")


def _summary(report: dict[str, Any], experiment: Experiment) -> str:
    standard, about, frozen = experiment.timeline.standard, experiment.world.about, experiment.machine.clock.frozen
    optimum = f" (optimum {report['optimum']:.6g})" if report["optimum"] is not None else ""
    optimum += f" (majority baseline {report['baseline']:.6g})" if "baseline" in report else ""
    about += "\n" * bool(about)
    figures = ", ".join(f"{name} {value:.4g}" for name, value in report.get("figures", {}).items())
    figures += "\n" * bool(figures)
    if "recall" in report:
        figures += f"{tell_classes(report)}\n"
    score = f"score {report['score']:.6g} {report['unit']}{optimum}\n" if report["score"] is not None else ""
    verdict = f"{'solved' if report['solved'] else 'not solved; the standard is'}: {standard.text}"
    if not score:
        verdict = f"no score: {experiment.world.missing}"
    elif math.isinf(standard.goal):
        verdict = standard.text
    preset, off = experiment.setup.preset_of(report["settings"]), experiment.setup.switched_off(report["settings"])
    running = [report["world"], report["learner"], f"seed {report['seed']}", "" if preset == "default" else preset, off]
    return (
        f"{' · '.join(filter(None, running))}\n{about}"
        f"{count(report['trials'], 'trial')}, {count(report['cycles'], 'cycle')}, {count(report['rules'], 'rule')}, "
        f"{report['seconds']:.2f} s {'frozen, learning nothing' if frozen else 'learning'}\n"
        f"{score}{figures}{verdict}"
    )


@dataclass(frozen=True)
class Job:
    trials: int | None
    until_solved: bool
    save: Path | None
    curve: Path | None
    as_json: bool
    trace: bool
    teacher: bool
    compact: bool
    output: TextIO
    sizes: bool = False
    keep: int | None = None
    without_data: bool = False
    figure: Path | None = None
    show: str | None = None

    def run(self, plan: Plan, source: str) -> int:
        if self.teacher and self.trace:
            raise InputError("--teacher and --trace both need the output; use one")
        if self.teacher and self.compact:
            raise InputError("--compact needs the world's score, so it cannot go with --teacher")
        if self.trials is not None and self.trials < 0:
            raise InputError(f"--trials cannot be negative: {self.trials}")
        if self.without_data and not (self.save and plan.setup.spec.kind == "table"):
            raise InputError("--without-data is for the --save of a table")
        if (self.sizes or self.keep is not None) and (
            self.teacher or not has_model(plan.setup.learner, plan.setup.world)
        ):
            raise InputError("--sizes and --keep are for the rehearser, learning a table by itself")
        if self.keep is not None and self.keep < 1:
            raise InputError(f"--keep must be at least 1, not {self.keep}")
        if self.figure:
            check_figure(self.figure)
            check_replaceable_figure(self.figure)
        elif self.show:
            raise InputError("--show says what --figure draws; add --figure FILE")
        outputs = [path for path in (self.save, self.curve, self.figure) if path]
        for path in outputs:
            check_writable(path)
            if (
                path.exists()
                and Path(source).is_file()
                and path.samefile(source)
                and not (plan.saved and path is self.save)
            ):
                raise InputError(f"{path}: writing it would destroy the file being opened")
        if self.save:
            check_replaceable(self.save)
        if self.curve:
            _check_curve(self.curve)
        if len({path.resolve() for path in outputs}) < len(outputs):
            raise InputError("two of --save, --curve and --figure name the same file")
        _status("starting the engine (the first time, compiling takes about ten seconds)")
        # There is nothing to lose yet, and numba takes an interrupted import badly.
        try:
            with handling([signal.SIGINT], signal.SIG_DFL):
                experiment = Experiment.start(plan)
        finally:
            _status("")
        if self.figure:
            from lcs_tui.ui.views.figures import choose, write_figure  # it brings Textual, which is slow to import

            choose(experiment, self.show or "")
        usual = FOR_EVER if self.teacher else experiment.setup.trials
        goal = experiment.trials + (usual if self.trials is None else self.trials)
        if experiment.machine.taught and not self.teacher and goal > experiment.trials:
            raise InputError(f"{source}: it is being taught; go on with --teacher, or hand back with t in the explorer")
        if experiment.world.missing and not self.teacher and goal > experiment.trials:
            raise InputError(f"{source}: {experiment.world.missing}")
        compaction, keeper = None, Keeper(experiment, self.save, not self.without_data)
        sizes: list[Size] = []
        with catching_signals() as caught:

            def stop() -> bool:
                keeper.checkpoint()
                return bool(caught)

            try:
                work = self._be_taught if self.teacher else self._trace if self.trace else self._train
                with rescuing(experiment):
                    work(experiment, goal, stop)
                    if self.sizes and not caught:
                        sizes = experiment.sizes(partial(_compacting, caught))
                    if self.keep and not caught:
                        experiment.keep(self.keep, partial(_compacting, caught))
                    if self.compact and not caught:
                        compaction = experiment.compact(partial(_compacting, caught))
            except InputError as error:
                # Grades are someone's work and a world can be mended, so these are kept even if no save was asked for.
                if self.teacher or isinstance(error, WorldError):
                    what = "the earlier grades are" if self.teacher else "the run is"
                    kept = self.save or keeper.autosave.write()
                    raise InputError(f"{error}; {what} kept in {kept}" if kept else str(error)) from None
                raise
            finally:
                _status("")
                keeper.save()
            # Ctrl-C gives a run up, but not a teacher's grades. Any other signal may not be the user's wish.
            is_wanted = caught and not self.save and (self.teacher or caught[0] != signal.SIGINT)
            kept = keeper.autosave.write() if is_wanted else None
        if caught:
            click.echo(f"lcs: interrupted after {count(experiment.trials, 'trial')}", err=True)
        if kept:
            click.echo(how_to_resume(kept, experiment.setup.spec), err=True)
        with rescuing(experiment):
            if self.curve:
                with keeper.keeping_on_failure():
                    write_text(self.curve, experiment.curve_csv())
            if self.figure:
                with keeper.keeping_on_failure():
                    write_figure(experiment, self.figure, self.show or "")
            report = experiment.report() | ({"compaction": compaction._asdict()} if compaction else {})
            report |= {"sizes": [size._asdict() for size in sizes]} if sizes else {}
        click.echo(json.dumps(report) if self.as_json else _summary(report, experiment), self.output)
        if sizes and not self.as_json:
            click.echo("\n".join(map(str, size_lines(sizes, experiment.timeline.standard.unit))))
        if compaction and not self.as_json:
            click.echo(compaction)
        return 128 + caught[0] if caught else 0

    def _be_taught(self, experiment: Experiment, goal: int, stop: Callable[[], bool]) -> None:
        be_taught(experiment, goal, self.until_solved, stop)

    def _train(self, experiment: Experiment, goal: int, stop: Callable[[], bool]) -> None:
        shown = time.monotonic()

        def show_and_stop() -> bool:
            nonlocal shown
            if time.monotonic() - shown > QUIET_FOR:
                shown = time.monotonic()
                score = experiment.timeline.record.until(experiment.machine.clock.steps)[-1].score
                _status(f"trial {experiment.trials:,} of {goal:,} · score ≈{figure(score)}")
            return stop()

        experiment.train(goal - experiment.trials, until_solved=self.until_solved, stop=show_and_stop)

    def _trace(self, experiment: Experiment, goal: int, stop: Callable[[], bool]) -> None:
        due = experiment.trials
        while experiment.trials < goal and not stop():
            if self.until_solved and experiment.trials >= due:
                if experiment.timeline.examiner.passes(experiment.timeline.examiner.standard):
                    return
                due = next_point(experiment.trials)
            cycle = experiment.cycles + 1
            experiment.step()
            click.echo(f"cycle {cycle} {experiment.phase or '':<7} {experiment.explain()}", err=self.as_json)
