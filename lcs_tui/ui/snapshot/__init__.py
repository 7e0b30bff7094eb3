"""All that the panes show, taken from the experiment in one go on the engine's thread."""

from dataclasses import dataclass, field

from lcs_tui.core.errors import InputError
from lcs_tui.core.events import ACTED
from lcs_tui.core.game import MATCH
from lcs_tui.core.narrator import Moment
from lcs_tui.core.records import Array
from lcs_tui.core.teacher import MODES
from lcs_tui.core.ternary import matching_rows
from lcs_tui.core.views import Picture, figure, line
from lcs_tui.experiment.analysis.comparison import Reference, label
from lcs_tui.experiment.analysis.curve import Point, Sample, points
from lcs_tui.experiment.experiment import Experiment
from lcs_tui.experiment.explain.narration import draw_world, tell, tell_action
from lcs_tui.experiment.explain.reasons import Drawn, drawn_rule, run_of_zeros, stance
from lcs_tui.experiment.history.journal import LESSON, find_slot
from lcs_tui.experiment.interactive.pointing import ways_to_point, with_move
from lcs_tui.experiment.setup import Setup
from lcs_tui.ui.snapshot.listing import Listing, Order, list_rules
from lcs_tui.ui.snapshot.overlays import overlaid
from lcs_tui.ui.snapshot.scores import Scores
from lcs_tui.ui.views import Viewer
from lcs_tui.ui.views.view import Page, Scene


@dataclass(frozen=True)
class View:
    """How the user has chosen to look. None of it reaches the run."""

    words: bool = True
    order: Order = field(default_factory=Order)
    selected: int | None = None
    overlay: str = ""


@dataclass(frozen=True)
class Graph:
    scores: Scores
    points: list[Point]
    """The whole known curve; after going back, some of it lies beyond `trial`."""
    ghost: list[Point]
    changes: list[int]
    trial: int
    grades: list[float]
    figures: list[tuple[int, dict[str, float]]]
    """The world's own, by trial."""
    references: dict[str, list[Point]]


@dataclass(frozen=True)
class Asking:
    """What a teacher is looking at."""

    mode: str
    problem: str
    answer: str
    is_string: bool
    waiting: bool
    stance: str
    drawn: Drawn | None
    zeros: int
    pointing: str
    """How a move can be shown on the world's picture, if it can."""


@dataclass(frozen=True)
class Snapshot:
    setup: Setup
    trial: int
    cycle: int
    phase: str | None
    by_phase: bool
    frozen: bool
    preset: str
    """The one whose values all hold, or "custom"."""
    off: str
    """Names the mechanisms that are switched off, as in "no breeding"."""
    sentence: str
    words: bool
    listing: Listing
    pages: dict[str, Page]
    """Of the views that are open."""
    views: list[str]
    """All that this run has."""
    picture: Picture
    lit: Array | None
    """The squares on which the selected rule matches."""
    graph: Graph
    asking: Asking | None


def _prompt(experiment: Experiment) -> str:
    """What someone at a game can do between moves."""
    standing, keys = experiment.playing.standing, experiment.playing.game.keys
    if standing.side is None:
        return f"{keys} to play it, X to examine it, or M for a match."
    if standing.side == MATCH:
        return "The match is over." * standing.match_over
    if standing.under_way:
        yours = experiment.machine.waiting
        return "Your move; w asks why, u takes back." if yours else "n steps through its choice; space lets it move."
    return f"{keys} to {'start a game' if experiment.machine.waiting else 'have it start a game'}, or L to train it."


def _sentence(experiment: Experiment, view: View, running: bool, by_phase: bool) -> str:
    now, last = experiment.timeline.now()
    told = tell(experiment.timeline, view.words)
    if not by_phase and not experiment.timeline.last_change and len(now.events.of(ACTED)) and not len(last.of(ACTED)):
        # A last phase that did nothing, as when breeding is off, is not worth a sentence in every cycle.
        told = tell_action(experiment.timeline, now.events) + f" {told}" * (len(last) > 0 and not running)
    game_over = experiment.world.interface.seats > 1 and now.run.port.signals.ended and not by_phase
    if (experiment.playing.is_seated or (game_over and len(now.events.of(ACTED)))) and not (
        running or now.run.clock.phase
    ):
        moved = len(now.events.of(ACTED)) and not (by_phase or experiment.timeline.last_change)
        outcome = experiment.world.outcome(experiment.machine.state.world, int(now.run.port.signals.action)) + "."
        outcome = f"{outcome} {experiment.learner.narrator.remark(now)}".strip() if moved else told
        told = f"{outcome} {_prompt(experiment)}"
    if change := experiment.timeline.history.due(experiment.machine):
        told = f"Back before you {change}. Going forward repeats that; u drops it."
    return told


def ask_of(experiment: Experiment, words: bool) -> Asking | None:
    machine, vocabulary = experiment.machine, experiment.learner.vocabulary
    if not machine.taught:
        return None
    (problem, answer), events = experiment.teaching.asked(), experiment.timeline.now()[0].events
    interface, waiting = experiment.world.interface, machine.waiting
    # Where rules are too long for words, a problem that has a picture is still better told in them.
    pointing = ways_to_point(machine)
    words = words or bool(pointing)
    return Asking(
        MODES[machine.run.teacher.desk.mode],
        vocabulary.describe(problem) if words else problem,
        answer * waiting,
        bool(interface.answer_bits) and not vocabulary.remarks,
        waiting,
        stance(machine, events) if waiting else "",
        drawn_rule(machine, events),
        run_of_zeros(machine),
        pointing,
    )


def _picture(experiment: Experiment, now: Moment) -> Picture:
    """The world's own, unless the world has no part in what is being taught."""
    machine = experiment.machine
    # A teacher points from where the learner stood. A game's board marks the last move itself.
    steers = machine.waiting and experiment.world.interface.seats == 1 and ways_to_point(machine)
    if steers and (before := experiment.timeline.before_phase()):
        picture = draw_world(experiment.timeline, now, before.state.world)
        return with_move(before, picture, experiment.teaching.asked().answer)
    if not machine.world_has_no_say:
        return draw_world(experiment.timeline, now, machine.state.world)
    sketch = experiment.learner.vocabulary.sketch(*experiment.teaching.asked()) if machine.waiting else []
    lines = sketch + [
        line(
            (f"{figure(grade):>4} ", "good" if grade == 100 else "warning"),
            (question.problem[:24], "dim"),
            " → ",
            question.answer,
        )
        for question, grade in experiment.teaching.examples(10)
    ]
    return Picture("your grades, newest first", lines or [line(("Only you know the answer.", "dim"))], height=8)


def _lit(experiment: Experiment, rule: int | None) -> Array | None:
    machine, learner = experiment.machine, experiment.learner
    try:
        pattern = learner.notation.situation_pattern(learner.read(machine.population, find_slot(machine, rule or 0)))
    except InputError:
        return None
    squares = experiment.world.squares(machine.state.world) if pattern else None
    return (
        squares[0][matching_rows(pattern[: experiment.world.interface.bits], squares[1])]
        if squares and pattern
        else None
    )


def _worlds_points(samples: list[Sample]) -> list[Point]:
    """Grades have a graph of their own, for they are not in the world's unit."""
    return points([sample for sample in samples if not sample.taught])


def take_snapshot(
    experiment: Experiment,
    view: View,
    scores: Scores,
    running: bool,
    by_phase: bool,
    other: Reference | None = None,
    viewer: Viewer | None = None,
) -> Snapshot:
    """`by_phase` says that the user is following single phases, rather than whole cycles."""
    (now, last), clock = experiment.timeline.now(), experiment.machine.clock
    settings, hurried, viewer = experiment.settings, running and not by_phase, viewer or Viewer(experiment.timeline)
    listing = list_rules(experiment.timeline, view.order, view.words, hurried)
    cursor = view.selected or next(iter(listing.rules["id"][:1].tolist()), None)
    scene = Scene(experiment.timeline, now, last, view.words, cursor, bool(view.selected), by_phase, hurried)
    mid_trial = clock.steps > 0 and not (clock.phase == 0 and now.run.port.signals.ended)
    record, changes = (
        experiment.timeline.record,
        [each.trial for each in experiment.timeline.history.journal if each.kind != "move" and each.text != LESSON],
    )
    return Snapshot(
        experiment.setup,
        experiment.trials + bool(mid_trial),
        experiment.cycles + bool(clock.phase),
        experiment.phase,
        by_phase,
        bool(clock.frozen),
        experiment.setup.preset_of(settings),
        experiment.setup.switched_off(settings),
        _sentence(experiment, view, running, by_phase),
        view.words,
        listing,
        viewer.pages(scene),
        viewer.names,
        overlaid(experiment, _picture(experiment, now), view.overlay),
        _lit(experiment, view.selected),
        Graph(
            scores,
            _worlds_points(record.samples),
            _worlds_points(record.ghost),
            changes,
            experiment.trials,
            experiment.grades(),
            [(sample.trial, sample.figures) for sample in record.samples if sample.figures],
            {label(other.learner): other.curve()} if other else {},
        ),
        ask_of(experiment, view.words),
    )
