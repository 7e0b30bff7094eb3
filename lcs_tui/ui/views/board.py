"""The bulletin board: who posted each message, and who read it. In the breeding phase, the crossover."""

import re

from rich.cells import cell_len

from lcs_tui.core.events import BRED
from lcs_tui.experiment.explain.inheritance import inheritance
from lcs_tui.ui.views.view import Page, Part, Scene, View, cut
from lcs_tui.ui.widgets.canvas import fit


class Board(View):
    title = "Bulletin board"
    of_choices = False
    about = (
        "What the learner has before it in this cycle. On the left is where each entry came from, "
        "and on the right which rules it concerns."
    )

    def draw(self, scene: Scene, width: int, height: int) -> Page:
        page, room, notices = Page(width), width, self.learner.narrator.board(scene.now, scene.words)
        left = max([9, *(cell_len(notice.source) for notice in notices)]) + 1
        column = max((cell_len(notice.text) + 3 for notice in notices if notice.note), default=0)
        for notice in notices:
            source, rest = (fit(notice.source, left), "dim"), max(room - left, 0)
            if cell_len(notice.text + notice.note) >= rest:
                notice = notice._replace(note=re.sub("rules? ", "", notice.note).replace(" and", ","))
            beside = min(column, rest - cell_len(notice.note)) if notice.note else rest
            if not notice.source:
                page.add((f"── {notice.text} ".ljust(room, "─"), "dim"))
            elif cell_len(notice.text) < beside:
                page.add(source, (fit(notice.text, beside), notice.role), (notice.note, "dim"))
            else:
                page.add(source, (fit(notice.text, rest), notice.role))
                if notice.note.startswith("→"):  # who read a message is worth a row of its own; a count is not
                    page.add((notice.note.rjust(room), "dim"))
        winners = [y for y, row in enumerate(page.cells) if row[0][0] == "★"]
        if winners and winners[0] >= height:  # an exploring move may be the worst rated
            page.cells.insert(height - 1, page.cells.pop(winners[0]))
        return page


def _genes(scene: Scene, slot: int) -> list[list[Part]]:
    """Rows for the mother, the father, the child, and the marks beneath it."""
    rows: list[list[Part]] = [[], [], [], []]
    for _, genes in inheritance(scene.timeline.learner.notation, scene.now.state.population, slot):
        for gene in genes:
            role, mark = ("good", "─") if gene.crossed else ("accent", " ")
            rows[0].append((gene.mother, "ghost" if gene.crossed else role))
            rows[1].append((gene.father, role if gene.crossed else "ghost"))
            rows[2].append((gene.child, "winning" if gene.mutated else role))
            rows[3].append(("^", "winning") if gene.mutated else (mark, role))
        for row in rows:
            row.append((" ", "plain"))
    return rows


def crossover(scene: Scene, width: int) -> Page | None:
    """The children of the phase just run, each under its parents."""
    if not len(scene.last.of(BRED)):
        return None
    births, slots = scene.now.state.population.births, scene.slots(scene.last.of(BRED).rules.tolist())
    narrator = scene.timeline.learner.narrator
    page, x, y = Page(width, title="Crossover", note="─ from the father ^ mutated"), 0, 0
    for child, slot in list(slots.items())[:4]:
        if not births[slot].father or narrator.ancestry(scene.now.state.population, slot):
            continue
        ids, genes = (int(births[slot].mother), int(births[slot].father), child), _genes(scene, slot)
        labels = [
            f"{name:<7}{rule:>{len(str(child))}} "
            for name, rule in zip(("mother", "father", "child"), ids, strict=True)
        ]
        then = cut("→ " + scene.write(slot)[1], 16)
        if x + (wide := len(labels[0]) + len(genes[0]) + len(then) + 3) > width + 3 and x:
            x, y = 0, y + 4
        for row, (label, rule) in enumerate(zip([*labels, ""], [*ids, None], strict=True)):
            page.put(
                x, y + row, (label.ljust(len(labels[0])), "dim"), *genes[row], (then * (row == 2), "plain"), rule=rule
            )
        x += wide
    return page if page.cells else None
