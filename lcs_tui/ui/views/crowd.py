"""The crowd: a dot for each rule, by its generality and its fitness."""

from itertools import cycle, islice

import numpy as np

from lcs_tui.core.events import WON
from lcs_tui.core.population import ORIGINS, living
from lcs_tui.core.records import Array
from lcs_tui.experiment.analysis.verdicts import VERDICTS
from lcs_tui.ui.views.view import VERDICT_MARKS, Page, Scene, View, ceiling, cut
from lcs_tui.ui.widgets.chart import DOTS, brief

ORIGIN_ROLES = ("strong", "matched", "accent", "warning", "dim", "bad", "warning", "bad", "good")
LARGE = 48
"""How many of the most telling rules get a dot of their own cell."""


class Crowd(View):
    title = "Crowd"
    of_choices = False
    about = (
        "A dot for each rule: the further right, the more of its condition is #, and the higher, the fitter. "
        "Large dots are the leading rules. Click one to choose it."
    )

    def _measure(self, scene: Scene, column: str) -> tuple[Array, ...]:
        """Each rule's id, generality, fitness and kind, the most telling first."""
        population, slots, width = scene.now.state.population, scene.ranked, max(self.learner.width, 8)
        genomes, ids, judge = population.genomes[slots], scene.rules["id"][slots], self.timeline.examiner.judge
        generality = np.clip(self.learner.generalities(population, slots), 0, 1)
        # Rules of one generality are spread out, each by its own amount, so that they do not hide each other.
        spread = (ids * 0.6180339887 % 1 - 0.5) * 0.7
        kinds = judge.verdicts(genomes) if judge else population.births["origin"][slots]
        return ids, (width * generality + 0.5 + spread) / (width + 1), scene.rules[column][slots].astype(float), kinds

    def draw(self, scene: Scene, width: int, height: int) -> Page:
        page, columns = Page(width, height), self.learner.columns
        column = next((each for each in columns if each.name == "fitness"), columns[0])
        ids, generality, fitness, kinds = self.recall(scene, None, lambda: self._measure(scene, column.name))
        if not len(ids) or not len(living(scene.now.state.population)):
            return page.say("No rules yet.")
        judged = self.timeline.examiner.judge is not None
        names, roles = (
            (VERDICTS, [role for _, role in VERDICT_MARKS])
            if judged
            else (ORIGINS, [*islice(cycle(ORIGIN_ROLES), len(ORIGINS))])
        )
        top, low, high = (
            int(height > 6),
            min(fitness.min(), 0),
            fitness.max() if column.name == "fitness" else ceiling(fitness),
        )
        clipped, fitness = fitness.max() > high, np.minimum(fitness, high)
        rows, across = max(height - 1 - top, 1), max(width - 6, 1)
        x = (generality * 2 * across).astype(int)
        y = np.rint((high - fitness) / (high - low or 1) * (4 * rows - 1)).astype(int)
        dots, cell_kinds = np.zeros((4 * rows, 2 * across), bool), np.zeros((rows, across), int)
        dots[y, x], cell_kinds[y[::-1] // 4, x[::-1] // 2] = True, kinds[::-1]
        codes = (dots.reshape(rows, 4, -1, 2) * DOTS[:, None, :]).sum(axis=(1, 3))
        for row in range(rows):
            tick = {rows - 1: brief(low), 0: "≥" * bool(clipped) + brief(high)}.get(row, "")
            cells = zip(codes[row].tolist(), cell_kinds[row].tolist(), strict=True)
            marks = ((chr(0x2800 + code), roles[kind]) if code else (" ", "plain") for code, kind in cells)
            page.put(0, top + row, (f"{tick:>5}{'┤' if tick else '│'}", "dim"), *marks)
        page.put(5, top + rows, ("╰ no # " + " generality ".center(across - 13, "─") + " all #", "dim"))
        won = np.isin(ids, scene.now.events.of(WON).rules) & (not scene.hurried)
        for each in reversed(range(min(len(ids), LARGE, rows * across // 8))):
            glyph = "★" if won[each] else VERDICT_MARKS[kinds[each]][0] if judged and not scene.colour else "●"
            page.put(6 + x[each] // 2, top + y[each] // 4, (glyph, roles[kinds[each]]))
        page.places = {
            int(ids[each]): (6 + int(x[each]) // 2, top + int(y[each]) // 4) for each in range(min(len(ids), 1000))
        }
        for each in np.flatnonzero(ids == scene.cursor).tolist():
            at, slots = 6 + int(x[each]) // 2, scene.slots([int(ids[each])])
            text = " ".join(
                [str(ids[each]), *(" → ".join(scene.write(slot)) for slot in slots.values() if scene.pinned)]
            )
            text = cut(text, max(at - 7, width - at - 2))
            page.put(at, top + y[each] // 4, ("◉", "chosen"))
            page.put(
                at + 2 if at + 2 + len(text) <= width else at - 1 - len(text), top + y[each] // 4, (text, "strong")
            )
        counts = np.bincount(kinds, minlength=len(names))
        present = [each for each in zip(names, roles, counts, strict=False) if each[2]]
        legend = [(f"● {number:,} {name}  ", role) for name, role, number in present]
        if sum(len(text) for text, _ in legend) > width + 2:
            legend = [(f"●{name.split()[-1]} ", role) for name, role, _ in present]
        if top:
            page.put(0, 0, *legend)
        page.note = f"{column.title} by generality"
        return page
