"""The map: what the learner expects of each action in each situation."""

from typing import NamedTuple

import numpy as np

from lcs_tui.core.bits import bits_text, unpack, words_for
from lcs_tui.core.compiled import ENGINE
from lcs_tui.core.events import ACTED, CHOSE, RATED
from lcs_tui.core.records import Array
from lcs_tui.core.ternary import matching_rows
from lcs_tui.experiment.history.timeline import Timeline
from lcs_tui.ui.views.view import Page, Part, Scene, View, cut
from lcs_tui.ui.widgets.canvas import fit
from lcs_tui.ui.widgets.chart import brief

WANDER, MOST_CELLS = 2_048, 20_000
IN_PLAIN_PYTHON = 64
"""Situations."""
SHADES = (("_", "tile"), *((glyph, f"payoff{level}") for level, glyph in enumerate("░▒▓█", 1)))
"""From the lowest payoff to the highest: without colour, and with."""


class Atlas(NamedTuple):
    situations: Array
    texts: list[str]
    values: Array
    """By situation and action; NaN where no rule speaks."""
    chosen: Array
    wrong: Array


class Map(View):
    title = "Map"
    about = (
        "The payoff that the frozen learner expects of each action in each situation: the brighter, the more. · is "
        "a gap, where no rule speaks, and ✗ a wrong answer. ◆ marks what the rule under the cursor covers."
    )
    _known: tuple[object, Array, list[str]] | None = None

    @classmethod
    def fits(cls, timeline: Timeline) -> bool:
        world = timeline.world
        unfit = world.interface.answer_bits or world.missing or world.interface.actions > 1000
        return super().fits(timeline) and not unfit

    def _situations(self) -> tuple[Array, list[str]]:
        """Those of the world's squares, or else those that random play meets."""
        world, bits = self.timeline.world, self.timeline.world.interface.bits
        if not self._known or self._known[0] is not world:
            squares, cases = world.squares(self.timeline.machine.state.world), world.practice_cases()
            met = (
                cases[0][:WANDER]
                if cases
                else self.timeline.examiner.wander(IN_PLAIN_PYTHON if ENGINE.plain else WANDER)
            )
            met = np.unique(np.vstack([met, *(squares[1:] if squares else ())])[:, : words_for(bits)], axis=0)
            met = met[np.lexsort(unpack(met, bits).T[::-1])]
            self._known = world, met, [bits_text(each, bits) for each in met]
        return self._known[1:]

    def _survey(self, room: int) -> Atlas:
        (situations, texts), timeline = self._situations(), self.timeline
        world, actions = timeline.world, len(self.learner.vocabulary.actions)
        taken = np.sort(np.random.default_rng(0).permutation(len(texts))[: max(min(room, MOST_CELLS // actions), 1)])
        situations, texts = situations[taken], [texts[each] + "0" * timeline.setup.noise_bits for each in taken]
        entries = timeline.examiner.deliberations(texts, 1 << RATED | 1 << CHOSE | 1 << ACTED).entries
        ends = (entries["kind"] == ACTED) & (entries["b"] > 0)
        rows, values = np.cumsum(ends) - ends, np.full((len(texts), actions), np.nan)
        for kind in (CHOSE, RATED):
            rated = (entries["kind"] == kind) & (entries["action"] >= 0) & (entries["action"] < actions)
            values[rows[rated], entries["action"][rated]] = entries["a"][rated]
        chosen = np.full(len(texts), -1)
        chosen[rows[ends]] = np.where(entries["d"][ends] > 0, -1, entries["action"][ends])
        ones = unpack(situations, world.interface.bits) > 0
        right = world.settle(ones, ~ones, timeline.machine.settings)
        if right is None and (cases := world.practice_cases()):
            answers = dict(zip(map(bytes, cases[0][:WANDER]), cases[1].tolist(), strict=False))
            right = np.array([answers.get(bytes(each), -1) for each in situations])
        wrong = np.zeros(len(texts), bool) if right is None else (right >= 0) & (chosen >= 0) & (chosen != right)
        return Atlas(situations, texts, values, chosen, wrong)

    def draw(self, scene: Scene, width: int, height: int) -> Page:
        if ENGINE.warming:
            return Page(width).say("The map follows once the engine has warmed up.")
        page, names, every = Page(width, height), list(self.learner.vocabulary.actions), self._situations()[1]
        say, noise = self.learner.notation.pattern_text, "#" * self.timeline.setup.noise_bits
        label = min(max(len(say(each + noise, scene.words)) for each in every[:: len(every) // 16 + 1]), 24, width // 2)
        cell = max(min(max(5, *(len(name) + 1 for name in names)), (width - label - 2) // len(names), 8), 1)
        if cell == 5 and max(map(len, names)) < 3 and len(every) > 2 * (height - 1):
            cell = 3
        block = label + 3 + cell * len(names)
        listed, margin = max((width + 2) // block, 1) * (height - 1), min(max(map(len, names)), 8) + 1
        dense = (height + 1) // (len(names) + 1) * (width - margin)
        banded = len(every) > listed * (1 if len(names) == 2 else 3) and dense > 2 * listed
        room = dense if banded else listed
        atlas = self.recall(scene, (room, self.timeline.world), lambda: self._survey(room))
        lit, action = self._covered(scene, atlas)
        known = atlas.values[np.isfinite(atlas.values)]
        low, high = (known.min(), known.max()) if len(known) else (0, 0)
        levels = np.nan_to_num(np.rint(4 - 4 * (high - atlas.values) / (high - low or 1)), nan=-1).astype(int).tolist()
        here = self.learner.narrator.situation(scene.now.run)[: len(every[0])]

        def mark(row: int, column: int, wide: int) -> Part:
            level, picked = levels[row][column], atlas.chosen[row] == column
            text = brief(atlas.values[row, column]) * (wide >= 5) if level >= 0 else "·"
            role, behind = "strong" if picked else "dim", SHADES[level][1] if level >= 0 else ""
            if picked and atlas.wrong[row]:
                text, role, behind = "✗" + text * (wide >= 5), "strong", "fault"
            elif lit[row] and action in (None, column):
                text, role = text.strip("·") or "◆", "winning"
            elif picked and 1 < wide < 5:
                text = "•"
            fill = " " if scene.colour or text or level < 0 else SHADES[level][0]
            return text[:wide].rjust(max(wide - 1, 1), fill), f"{role} {behind}"

        for row, text in enumerate(atlas.texts):
            if banded:
                band, x = divmod(row, width - margin)
                top = band * (len(names) + 1) - (height < len(names) + 1 or (height + 1) % (len(names) + 1) == 0)
                if x % (step := min(label, 12) + 5) == 0 and x + step - 4 <= width - margin:
                    page.put(margin + x, top, ("╷" + cut(say(text, scene.words), step - 4), "ghost"))
                for column, name in enumerate(names):
                    page.put(0, top + 1 + column, (fit(name, margin) * (x == 0), "dim"))
                    page.put(margin + x, top + 1 + column, mark(row, column, 1))
                continue
            across, y = divmod(row, -(-len(atlas.texts) // -(-len(atlas.texts) // max(height - 1, 1))))
            x, role = across * block, "winning" if lit[row] else "dim"
            page.put(
                x, y + 1, ("▸" if text.startswith(here) else " ", "key"), (fit(say(text, scene.words), label), role)
            )
            for column, name in enumerate(names):
                page.put(x + label + 2 + column * cell, y + 1, mark(row, column, cell))
                if not y:
                    head = name if len(name) < cell else name.split()[-1][: max(cell - 1, 1)]
                    page.put(x + label + 2 + column * cell, 0, (head.rjust(cell - 1), "heading"))
        notes = [f"{brief(low)} to {brief(high)}", f"✗ {atlas.wrong.sum()} wrong" * bool(atlas.wrong.any())]
        notes += [f"{len(atlas.texts):,} of {len(every):,}" * (len(atlas.texts) < len(every))]
        notes += [f"◆ rule {scene.cursor}" * bool(lit.any() and width > 60)]
        page.note = " · ".join(filter(None, notes))
        return page

    def _covered(self, scene: Scene, atlas: Atlas) -> tuple[Array, int | None]:
        """The situations that the cursor's rule matches, and its action if it has one."""
        for slot in scene.slots([scene.cursor or 0]).values():
            rule, vocabulary = scene.read(slot), self.learner.vocabulary
            if pattern := self.learner.notation.situation_pattern(rule):
                then = self.learner.notation.write(rule, True)[1]
                lit = matching_rows(pattern[: self.timeline.world.interface.bits], atlas.situations)
                return lit, vocabulary.parse_action(then) if vocabulary.is_action(then) else None
        return np.zeros(len(atlas.texts), bool), None
