"""Where each position of a bred rule came from."""

from collections.abc import Iterator
from typing import NamedTuple

from lcs_tui.core.notation import Notation
from lcs_tui.core.population import CROSSED, FATHER, MOTHER, Population


class Gene(NamedTuple):
    mother: str
    father: str
    child: str
    crossed: bool

    @property
    def mutated(self) -> bool:
        return self.child != (self.father if self.crossed else self.mother)


def inheritance(notation: Notation, population: Population, slot: int) -> Iterator[tuple[str, list[Gene]]]:
    """Each part of the rule by its name. A rule that was crossed with itself took nothing from a father."""
    birth, pedigree = population.births[slot], population.pedigrees[slot]
    genomes = pedigree[MOTHER], pedigree[FATHER], population.genomes[slot], pedigree[CROSSED]
    mother, father, child, crossed = map(notation.patterns, genomes)
    for part, (name, span) in enumerate(zip(notation.part_names, notation.shown(child), strict=True)):
        letters = (notation.letter_by_letter(each[part][span]) for each in (mother, father, child))
        swapped = [symbol != "#" and birth.father != birth.mother for symbol in crossed[part][span]]
        if swapped:
            yield name, list(map(Gene, *letters, swapped))
