"""Families: each one's share over time, a rule's line of descent, and the latest births and deaths."""

from bisect import bisect_right
from collections import Counter
from itertools import accumulate

import numpy as np

from lcs_tui.core.notation import RuleSpec
from lcs_tui.core.population import ORIGINS
from lcs_tui.core.records import Array
from lcs_tui.core.views import count
from lcs_tui.experiment.analysis.genealogy import Genealogy
from lcs_tui.ui.views.view import Page, Part, Scene, View, cut

COLOURS = 6
TEXTURES = "█▒▓░▚▞"
"""For a screen without colour."""
FEED = 27


class Families(View):
    title = "Families"
    of_choices = False
    about = (
        "A family is a rule without parents, such as a covered one, and its descendants through their mothers. "
        "Above is each family's share over time; below, the chosen rule's ancestors, and births and deaths."
    )
    follower: Genealogy | None = None

    def draw(self, scene: Scene, width: int, height: int) -> Page:
        page, record = Page(width, height), self.follower or Genealogy(self.timeline)
        self.follower, cycle = record, int(scene.now.run.clock.cycles)
        if record.astray:
            return page.say("Replaying the run to trace its families…")
        censuses = [each for each in record.censuses if each[0] <= cycle]
        if record.behind:
            page.note = f"tracing… {record.machine.clock.cycles / max(cycle, 1):.0%}"
        else:
            censuses.append(record.census(scene.rules, cycle))
            page.note = count(len(censuses[-1][1]), "family", "families")
        if not len(scene.ranked):
            return page.say("No rules yet.")
        tall = height >= 10
        rows = height * 2 // 5 if tall else min(2, height // 3)
        colours = self._shares(page, scene, record, censuses, rows, tall)
        top, feed = rows + 2 * tall, FEED * (width >= 2 * FEED + 10)
        self._descent(page, scene, record, colours, top, width - feed - 1)
        news = self._news(scene, record, height - top - 1)
        if feed:
            page.put(width - feed, top, ("births and deaths", "heading"))
            for y, (rule, parts) in enumerate(news, top + 1):
                page.put(width - feed, y, *parts, rule=rule)
        elif news:
            page.note += " · " + " ".join("".join(news[0][1][part][0] for part in (0, 1)).split())
        return page

    def _shares(
        self,
        page: Page,
        scene: Scene,
        record: Genealogy,
        censuses: list[tuple[int, Array, Array]],
        rows: int,
        key: bool,
    ) -> dict[int, str]:
        """Draws the largest families one upon another, and returns their roles."""
        times = np.array([cycle for cycle, _, _ in censuses])
        at = np.searchsorted(times, np.linspace(times[0], times[-1], page.width), "right") - 1
        sizes = Counter[int]()
        for place in (*at[:: max(len(at) // 8, 1)], *[at[-1]] * 4):
            _, families, shares = censuses[place]
            largest = np.argsort(-shares, kind="stable")[:COLOURS]
            sizes.update(dict(zip(families[largest].tolist(), shares[largest].tolist(), strict=True)))
        chosen, stacks = sorted(family for family, _ in sizes.most_common(COLOURS)), {}
        for place in set(at.tolist()):
            _, families, shares = censuses[place]
            found = np.searchsorted(families, chosen)
            stacks[place] = (np.append(shares, 0)[found] * (np.append(families, -1)[found] == chosen)).tolist()
        for x, place in enumerate(at.tolist()):
            tops = [round(8 * rows * total) for total in accumulate(stacks[place])]
            for row in range(rows):
                # A cell has two colours, so it shows the two families that fill most of it.
                layers = [bisect_right(tops, 8 * row + eighth) for eighth in range(8)]
                lower, upper = sorted((sorted(set(layers), key=layers.count) * 2)[-2:])
                glyph, role = "█" if scene.colour else TEXTURES[lower % COLOURS], f"family{lower}"
                if lower == len(tops):
                    glyph, role = " ", "plain tile"
                elif upper != lower and scene.colour:
                    glyph = " ▁▂▃▄▅▆▇"[layers.index(upper)]
                    role += f" over{upper}" if upper < len(tops) else " tile"
                page.put(x, rows - 1 - row, (glyph, role))
        x, span = 0, f"cycles {times[0]:,}–{times[-1]:,}"
        for place in sorted(range(len(chosen)), key=lambda place: -stacks[at[-1]][place]) if key else ():
            text = f"{record.lives['id'][chosen[place]]} {stacks[at[-1]][place]:.0%}  "
            if x + len(text) + 2 + len(span) <= page.width:
                x = page.put(
                    x, rows, (("■" if scene.colour else TEXTURES[place]) + " ", f"family{place}"), (text, "plain")
                )
        page.put(page.width - len(span), rows, (span * key, "dim"))
        return {family: f"family{place}" for place, family in enumerate(chosen)}

    def _text(self, scene: Scene, record: Genealogy, row: int) -> str:
        life, notation = record.lives[row], self.learner.notation
        rule = RuleSpec(notation.patterns(record.genomes[row]), int(life["action"]), bool(life["negated"]))
        return " → ".join(notation.write(rule, scene.words)) if life["known"] else "(short-lived)"

    def _descent(
        self, page: Page, scene: Scene, record: Genealogy, colours: dict[int, str], top: int, width: int
    ) -> None:
        """The mothers' line, newest first, each beside its father. What a rule does not have from its mother is lit."""
        lives, room = record.lives, (page.height or 0) - top - 1
        if not (row := int(record.rows(np.array(scene.cursor or 0)))) or room < 1:
            return
        founder, generations, rows = int(lives["founder"][row]), int(lives["generation"][row]), [row]
        heading = f"rule {scene.cursor}: " + (
            f"generation {generations:,} of family {lives['id'][founder]}" if generations else "founder of its family"
        )
        page.put(0, top, (cut(heading, width), "heading"))
        while len(rows) < room and rows[-1] != founder and lives["mother"][rows[-1]]:
            rows.append(int(lives["mother"][rows[-1]]))
        if rows[-1] != founder and room > 2:
            rows[-2:] = [0, founder]
        ids, colour = len(str(scene.cursor)), colours.get(founder, "dim")
        alive = scene.slots(lives["id"][rows].tolist())
        texts = {row: self._text(scene, record, row) for row in rows if row}
        column = min(max(map(len, texts.values())), width - 2 * ids - 7)
        for y, row in enumerate(rows, top + 1):
            if not row:
                page.put(0, y, ("┊ ", colour), (count(generations + 2 - len(rows), "more generation"), "ghost"))
                continue
            rule, mother, father = (int(lives[name][row]) for name in ("id", "mother", "father"))
            text, hers = cut(texts[row], column), texts.get(mother, "")
            role = "plain" if rule in alive else "dim"
            pairs = zip(text, hers if len(hers) == len(texts[row]) and not scene.words else text, strict=False)
            genes = [(own, role if own == other else "winning") for own, other in pairs]
            mark = ("●" if rule in alive else "○", colour), (f" {rule:>{ids}} ", scene.role(rule, "dim"))
            page.put(0, y, *mark, *genes, rule=rule if rule in alive else None)
            if father and father != mother:
                mate, x = f" × {lives['id'][father]:>{ids}}", ids + 3 + column
                his = f" {self._text(scene, record, father)}"
                page.put(x, y, (mate + his * (x + len(mate + his) <= width), "ghost"))

    def _news(self, scene: Scene, record: Genealogy, most: int) -> list[tuple[int, list[Part]]]:
        population, now, lives = scene.now.state.population, self.timeline.machine.shown_cycle, record.lives
        last = int(population.census.last_id)
        news: list[tuple[int, int, list[Part]]] = []
        ids = np.arange(last, max(last - most, 0), -1)
        slots = scene.slots(ids.tolist())
        for rule, row in zip(ids.tolist(), record.rows(ids).tolist(), strict=True):
            mother = lives["id"][lives["mother"][row]] if row else 0
            how = (
                f"from {mother}"
                if mother
                else ORIGINS[population.births["origin"][slots[rule]]]
                if rule in slots
                else ""
            )
            if row:
                news.append((int(lives["born"][row]), rule * (rule in slots), [(f"+ {rule} ", "new"), (how, "dim")]))
        end = bisect_right(record.deaths, now, key=lambda batch: batch[0, 0])
        batches = record.deaths[max(end - most - 1, 0) : end]
        deaths = [each for batch in batches for each in batch[:, batch[0] <= now][:, -most - 1 :].T.tolist()][
            -2 * most :
        ]
        alive = scene.slots(rule for _, rule in deaths)
        for (cycle, rule), row in zip(deaths, record.rows(np.array([rule for _, rule in deaths], int)), strict=True):
            if rule not in alive:
                news.append((cycle, 0, [(f"† {rule} ", "dying"), (f"aged {cycle - lives['born'][row]:,}", "dim")]))
        news.sort(key=lambda each: -each[0])
        return [(rule, parts) for _, rule, parts in news[: max(most, 0)]]
