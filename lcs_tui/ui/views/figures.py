"""A view or the learning curve as a picture for a slide. Letters are drawn as outlines, so it needs no font."""

import csv
import inspect
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import cycle, groupby, islice
from math import ceil, log10
from pathlib import Path
from typing import Any

import numpy as np

from lcs_tui.core.errors import InputError, unknown
from lcs_tui.experiment.analysis.curve import Point
from lcs_tui.experiment.experiment import Experiment
from lcs_tui.formats.figures import COLOURS, STYLE, check_figure, save_figure
from lcs_tui.ui.views import VIEWS, Viewer, Window
from lcs_tui.ui.views.view import Page, Scene

BLUE, RED, GREEN, PINK, AMBER, SKY, _ = COLOURS
INKS = {
    BLUE: "accent key chosen gauge",
    GREEN: "good new agent",
    RED: "bad dying",
    "#b07400": "warning winning food",
    "#7a5fb5": "matched",
    "#666666": "dim heading",
    "#a0a0a0": "ghost",
}
FAMILIES = (BLUE, GREEN, AMBER, SKY, RED, PINK)
INK = {role: colour for colour, roles in INKS.items() for role in roles.split()}
INK |= {f"family{place}": colour for place, colour in enumerate(FAMILIES)}
PAPER = {"tile": "#f1f1f1", "lit": "#c4ead9", "fault": "#f9d9c6", "pointer": "#bcd9ee", "agent": "#c4ead9"}
PAPER |= {"band-accent": "#e0eef7", "band-warning": "#fbefd3", "band-matched": "#ece6f7"}
PAPER |= {f"payoff{level}": tint for level, tint in enumerate(("#dcebf5", "#b9d8ec", "#92c2e1", "#66a9d5"), 1)}
PAPER |= {f"over{place}": colour for place, colour in enumerate(FAMILIES)}
BOLD = {"strong", "heading", "key", "chosen", "winning", "agent"}
POINTS = 200
SLIDE = Window("", 96, 24)
ADVANCE, LEADING, DESCENT = 0.602, 1.17, 0.24
"""A cell of DejaVu Sans Mono, which comes with matplotlib, in ems."""


def measures(experiment: Experiment) -> dict[str, tuple[list[int], list[float]]]:
    """All that the curve holds: the trials at which each is known, and its values."""
    found = defaultdict[str, tuple[list[int], list[float]]](lambda: ([], []))
    for row in csv.DictReader(experiment.curve_csv().splitlines()):
        for name in (name for name, value in row.items() if value):
            found[name][0].append(int(row["trial"]))
            found[name][1].append(float(row[name]))
    grades = experiment.grades()
    found["grades"] = [*range(1, len(grades) + 1)], grades
    return found


def measure_names(experiment: Experiment) -> list[str]:
    figures = dict.fromkeys(name for sample in experiment.timeline.record.samples for name in sample.figures)
    return [*inspect.get_annotations(Point), *figures, *["grades"] * bool(experiment.grades())][2:]


def choose(experiment: Experiment, shown: str) -> list[str]:
    """One view, or any number of measures."""
    names = [name.strip() for name in shown.split(",") if name.strip()] or ["score"]
    views, known = (
        Viewer(experiment.timeline).names,
        measure_names(experiment),
    )
    for name in names:
        if name in VIEWS and name not in views:
            raise InputError(f"this world has no {name} view; it has {', '.join(views)}")
        if name in views and len(names) > 1:
            raise InputError(f"{name} is a view, which needs a figure of its own")
        if name not in views + known:
            raise unknown("view or measure", name, views + known)
    return names


@cache
def _outline(glyph: str, bold: bool) -> Any:
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import TextPath
    from matplotlib.transforms import Affine2D

    braille = "⠀" <= glyph <= "⣿"
    font = FontProperties(
        family=["DejaVu Sans"] if braille else ["DejaVu Sans Mono", "DejaVu Sans"], weight=700 if bold else 400
    )
    return TextPath((0, 0), glyph.replace("$", r"\$"), 1, font).transformed(Affine2D().scale(0.82 if braille else 1, 1))


def _draw_page(figure: Any, page: Page, title: str) -> None:
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path as Outline
    from matplotlib.transforms import Affine2D

    runs = groupby(page.cells[: SLIDE.height], key=lambda row: set(row) == {(" ", "plain")})
    rows = [row for blank, run in runs for row in islice(run, 1 if blank else None)]
    papers, inks = (
        defaultdict[str, list[Any]](list),
        defaultdict[str, list[Any]](list),
    )
    for y, row in enumerate(rows):
        for x, (glyph, role) in enumerate(row):
            first, *layers = role.split()
            corner = x * ADVANCE, -(y + 1) * LEADING
            solid = "▁▂▃▄▅▆▇█".find(glyph or " ") + 1
            for colour, into, height in (
                (PAPER.get(layers[-1] if layers else first), papers, 1.0),
                (INK.get(first, "#1a1a1a") if solid else None, inks, solid / 8),
            ):
                if colour:
                    box = Affine2D().scale(ADVANCE, LEADING * height).translate(*corner)
                    into[colour].append(Outline.unit_rectangle().transformed(box))
            if glyph.strip() and not solid:
                place = Affine2D().translate(corner[0], corner[1] + DESCENT)
                inks[INK.get(first, "#1a1a1a")].append(_outline(glyph, first in BOLD).transformed(place))
    width, height = page.width * ADVANCE, max(len(rows), 1) * LEADING
    figure.set_size_inches(10, 9.8 * height / width + 0.9)
    axes = figure.subplots()
    for colour, shapes in (*papers.items(), *inks.items()):
        axes.add_artist(PathPatch(Outline.make_compound_path(*shapes), facecolor=colour, linewidth=0))
    axes.set(xlim=(0, width), ylim=(-height, 0), aspect="equal")
    axes.set_title(title, loc="left", pad=12)
    axes.set_title(page.note, loc="right", pad=12, fontsize=10, color=INK["dim"])
    axes.set_axis_off()


def _draw_curves(figure: Any, experiment: Experiment, names: list[str], title: str) -> None:
    """Several measures share an axis as in Wilson's papers: each is divided by a power of ten that brings it to 1."""
    axes, known, unit = figure.subplots(), measures(experiment), experiment.timeline.standard.unit
    labels = {"score": f"score ({unit})", "optimal": "share of [O]", "error": "prediction error"}
    for name, colour, dashes in zip(names, cycle(COLOURS), cycle(["-", "--", ":", "-."])):
        trials, values = known[name]
        # The curve's first points are close together, and would make a blot.
        groups = np.unique(np.array(trials) * POINTS // max([*trials, 1]), return_inverse=True)[1]
        trials, values = ((np.bincount(groups, each) / np.bincount(groups)).tolist() for each in (trials, values))
        largest = max(map(abs, values), default=0)
        scale = 10 ** ceil(log10(largest)) if len(names) > 1 and largest > 1 else 1
        label = labels.get(name, name) + f" ÷ {scale:,}" * (scale > 1)
        axes.plot(trials, [value / scale for value in values], dashes, color=colour, linewidth=2, label=label)
    axes.set(xlabel="trials", xmargin=0)
    axes.set_title(title, loc="left")
    axes.locator_params("x", integer=True)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(axis="y", color="#e6e6e6")
    figure.legend(frameon=False, loc="outside lower center", ncols=min(len(names), 4))


def write_figure(
    experiment: Experiment,
    path: Path,
    shown: str,
    words: bool | None = None,
    rule: int | None = None,
    stop: Callable[[], bool] = lambda: False,
) -> None:
    """`shown` names a view, or measures with commas between them."""
    check_figure(path)
    import matplotlib.style
    from matplotlib.figure import Figure

    names, setup, timeline = choose(experiment, shown), experiment.setup, experiment.timeline
    experiment.learner.read_meanings(experiment.machine.population)
    title = f"{Path(setup.spec.name).name} · {setup.learner_name} · seed {setup.seed}"
    with matplotlib.style.context(STYLE | {"font.size": 13, "svg.fonttype": "path"}):
        figure = Figure((10, 5.625), layout="constrained")
        if names[0] in VIEWS:
            words = setup.interface.in_words if words is None else words
            scene = Scene(timeline, *timeline.now(), words, rule, pinned=rule is not None, colour=True)
            if rule is None and len(scene.ranked):
                scene = Scene(
                    timeline, scene.now, scene.last, words, int(scene.rules["id"][scene.ranked[0]]), colour=True
                )
            page = Viewer(timeline, [SLIDE._replace(view=names[0])]).settled(scene, stop)[names[0]]
            _draw_page(figure, page, f"{VIEWS[names[0]].title}: {title} · trial {experiment.trials:,}")
        else:
            _draw_curves(figure, experiment, names, title)
        save_figure(figure, path, dpi=192)
