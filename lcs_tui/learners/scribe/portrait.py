"""One rule for the inspector: how it meets the board now, its parents, and a fused rule unfolded."""

from collections.abc import Iterator, Sequence

from lcs_tui.core.events import ACTED
from lcs_tui.core.narrator import Fit, Moment, Narrator
from lcs_tui.core.notation import RuleSpec
from lcs_tui.core.population import BRED, FATHER, FUSED, MOTHER, Population
from lcs_tui.core.symbols import BLANK
from lcs_tui.core.views import Line, count, line
from lcs_tui.learners.scribe.fusion import SEAM
from lcs_tui.learners.scribe.notation import ScribeNotation
from lcs_tui.learners.scribe.patterns import ANY, COPY
from lcs_tui.learners.scribe.state import ONWARD, WRITE


def _occurs(pattern: Sequence[int], symbols: Sequence[int], starts: int) -> bool:
    """Whether the pattern fits at one of the first few places."""
    padded = [*symbols, *[BLANK] * len(pattern)]
    return any(
        all(wanted in (ANY, padded[start + place]) for place, wanted in enumerate(pattern)) for start in range(starts)
    )


class ScribePortrait(Narrator):
    notation: ScribeNotation

    def fits(self, now: Moment, rule: RuleSpec) -> list[Fit]:
        if len(now.events.of(ACTED)):  # the answer is finished, and there is no turn to match in
            return []
        work, settings = now.state.work, now.state.settings
        site, after, unless, _, response = map(self.notation.symbols, rule.patterns)
        unread, heard = now.state.tape[work.head : work.end].tolist(), self.notation.alphabet.from_word(work.heard)
        tape, posted = self.notation.spell(unread) or "(the end)", self.notation.spell(heard[::-1]) or "(nothing)"
        places, postings = (len(unread) + 1, max(len(heard), 1)) if settings.travelling else (1, 1)
        needed = response.count(COPY) * (settings.reading == ONWARD and rule.action < WRITE)
        return [
            Fit("at", self.notation.spell(site), tape, [], _occurs(site, unread, places)),
            Fit("after", self.notation.spell(after[::-1]), posted, [], _occurs(after, heard, postings)),
            Fit(
                "unless",
                self.notation.spell(unless[::-1]),
                posted,
                [],
                not (unless and _occurs(unless, heard, postings)),
            ),
            Fit("copies", count(needed, "symbol"), tape, [], needed <= len(unread)),
        ]

    def _unfold(self, symbols: list[int], seams: list[int], lead: str = "", indent: str = "") -> Iterator[Line]:
        """Splits a response at its latest join, which is the deepest, and then each half."""
        yield line((lead, "dim"), (self.notation.spell(symbols), "accent" if any(seams) else "plain"))
        if any(seams):
            cut = seams.index(max(seams))
            yield from self._unfold(symbols[: cut + 1], seams[:cut], indent + "├ ", indent + "│ ")
            yield from self._unfold(symbols[cut + 1 :], seams[cut + 1 :], indent + "└ ", indent + "  ")

    def unfolded(self, population: Population, slot: int, indent: str = "") -> list[Line]:
        response, seams = (
            self.notation.symbols(self.learner.read(population, slot).patterns[-1]),
            int(population.rules[slot].seams),
        )
        depths = [(seams >> SEAM * place) % (1 << SEAM) for place in range(len(response) - 1)]
        return list(self._unfold(response, depths, indent, indent))

    def ancestry(self, population: Population, slot: int) -> list[Line]:
        birth, lines = population.births[slot], []
        if birth.origin not in (BRED, FUSED):
            return []
        roles = ("first", "then") if birth.origin == FUSED else ("mother", "father")
        parents = (MOTHER, birth.mother, birth.mother_action), (FATHER, birth.father, birth.father_action)
        for role, (row, parent, verb) in zip(roles, parents, strict=True):
            text = " → ".join(
                self.notation.write(RuleSpec(self.notation.patterns(population.pedigrees[slot, row]), int(verb)), True)
            )
            lines.append(line((f"{role:<7}", "dim"), (f"rule {parent}  ", "strong"), text, rule=int(parent)))
        if birth.origin == FUSED:
            lines += [line(), line(("Unfolded", "accent")), *self.unfolded(population, slot)]
        return lines
