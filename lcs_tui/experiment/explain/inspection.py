"""One rule in full: what it says, where it came from, whether it matches, and its accounts."""

from collections.abc import Iterable, Sequence

from lcs_tui.core.events import KINDS
from lcs_tui.core.learner import Learner
from lcs_tui.core.narrator import Fit
from lcs_tui.core.population import BRED, ORIGINS, Population
from lcs_tui.core.views import Line, count, figure, line
from lcs_tui.experiment.explain.inheritance import inheritance
from lcs_tui.experiment.explain.ledger import Item, Ledger
from lcs_tui.experiment.history.journal import find_slot
from lcs_tui.experiment.history.timeline import Timeline

_ORIGIN_WORDS = {
    "given": "given at the start, not learnt",
    "covered": "covered: made for a situation that needed a rule",
    "bred": "bred by the genetic algorithm",
    "typed": "typed by you",
    "random": "drawn at random",
    "broadcast": "broadcast by another string",
    "chained": "made by triggered chaining, to post or read a new message",
    "fused": "fused from a chain that kept paying",
    "taught": "bred from your grades, and tested against them",
}


def _marked(label: str, pattern: Sequence[str], marks: dict[int, tuple[str, str]]) -> list[Line]:
    """A pattern with some positions coloured, and under them a glyph each."""
    cells = [(symbol, marks[place][1] if place in marks else "plain") for place, symbol in enumerate(pattern)]
    under = [marks.get(place, (" ", "plain")) for place in range(len(pattern))]
    return [line((f"{label:<10}", "dim"), *cells), *[line(" " * 10, *under)] * bool(marks)]


def fit_lines(fits: list[Fit]) -> list[Line]:
    holds = all(fit.satisfied for fit in fits)
    lines = [line(("✓ It matches now.", "good") if holds else ("✗ It does not match now.", "bad"))] * bool(fits)
    for fit in (fit for fit in fits if not fit.satisfied):
        if not fit.message:
            lines.append(line(f"There is no {fit.label} message on the board."))
            continue
        lines += _marked(fit.label, fit.pattern, {})
        lines += _marked("is given", fit.message, dict.fromkeys(fit.failing, ("^", "bad")))
    return lines


def _pedigree(learner: Learner, population: Population, slot: int) -> list[Line]:
    birth, rule = population.births[slot], learner.read(population, slot)
    alone = birth.mother == birth.father
    parents = {"parent": birth.mother} if alone else {"mother": birth.mother, "father": birth.father}
    lines = [line(f"{role} ", (f"rule {parent}", "strong"), rule=int(parent)) for role, parent in parents.items()]
    for name, genes in inheritance(learner.notation, population, slot):
        hers, his, child, _ = zip(*genes, strict=True)
        marks = {place: ("─", "accent") for place, gene in enumerate(genes) if gene.crossed}
        marks |= {place: ("^", "warning") for place, gene in enumerate(genes) if gene.mutated}
        lines += [line((name, "strong"))] * (len(learner.notation.part_names) > 1)
        for role, pattern in zip(parents, (hers, his), strict=False):
            lines += _marked(role, pattern, {})
        lines += _marked("this rule", child, marks)
    if rule.action != birth.mother_action:
        actions = learner.vocabulary.actions
        lines.append(
            line(("^ ", "warning"), f"action mutated from {actions[birth.mother_action]} to {actions[rule.action]}")
        )
    crossing = [] if alone else [("─", "accent"), (" crossed from the father  ", "dim")]
    return [*lines, line(*crossing, ("^", "warning"), (" mutated", "dim"))]


def rule_lines(timeline: Timeline, rule: int) -> list[Line]:
    learner, population = timeline.learner, timeline.machine.population
    now, _ = timeline.now()
    slot = find_slot(timeline.machine, rule)
    spec, record, birth = learner.read(population, slot), population.rules[slot], population.births[slot]
    lines = [
        line((" → ".join(learner.notation.write(spec, words)), role))
        for words, role in ((True, "strong"), (False, "plain"))
    ]
    lines += learner.notation.sketch(spec)
    numbers = " · ".join(f"{column.name} {figure(record[column.name])}" for column in learner.columns)
    lines += [
        line((numbers + " · protected" * spec.protected, "dim")),
        line(),
        *fit_lines(learner.narrator.fits(now, spec)),
        line(),
    ]
    when = f", in cycle {birth.cycle + 1:,}" * (ORIGINS[birth.origin] != "given")
    lines.append(line(("Origin ", "accent"), _ORIGIN_WORDS[ORIGINS[birth.origin]] + when))
    if ancestry := learner.narrator.ancestry(population, slot):
        return lines + ancestry
    return lines + (_pedigree(learner, population, slot) if birth.origin == BRED and birth.mother else [])


def _item_line(item: Item) -> Line:
    wording = next(kind.ledger for kind in KINDS.values() if kind.name == item.kind)
    words = wording.format(item.other) if item.other else wording.partition(", from")[0].replace("rule {}", "nobody")
    amount = ("+" if item.total >= 0 else "−") + figure(abs(item.total))
    return line(
        (f"{amount:>11}", "good" if item.total >= 0 else "bad"),
        f"  {words}",
        (f" ×{item.times:,}" * (item.times > 1), "dim"),
        rule=item.other,
    )


def _rest(items: Iterable[Item]) -> list[Line]:
    rest = list(items)
    return [line(f"{figure(sum(item.total for item in rest)):>11}  {count(len(rest), 'smaller item')}")] * bool(rest)


def ledger_lines(ledger: Ledger, most: int = 30) -> list[Line]:
    start = f"after cycle {ledger.since:,}" if ledger.since else "at the start"
    opening = [line(f"{figure(ledger.opening):>11}  {ledger.worth} {start}")] * (ledger.opening != 0)
    closing = line((f"{'= ' + figure(ledger.closing):>11}", "strong"), f"  {ledger.worth} now")
    return [
        line(("Ledger", "accent")),
        *opening,
        *map(_item_line, ledger.items[:most]),
        *_rest(ledger.items[most:]),
        closing,
    ]
