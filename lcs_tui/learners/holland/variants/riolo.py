"""The textbook system: Holland's cycle as it stands, with the two operators of Riolo's CFS-C."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from lcs_tui.core.bits import copy, set_bit
from lcs_tui.core.capabilities import Teachable
from lcs_tui.core.compiled import compiled, method_of
from lcs_tui.core.driver import Run, WorldState
from lcs_tui.core.errors import InputError
from lcs_tui.core.events import Events, emit, own_kind
from lcs_tui.core.learner import Learner, Preset
from lcs_tui.core.narrator import Moment
from lcs_tui.core.population import TRIGGERED, Population, add
from lcs_tui.core.random import below, chance
from lcs_tui.core.sets import members
from lcs_tui.core.settings import Value, setting, setting_named
from lcs_tui.core.state import Derived
from lcs_tui.core.ternary import specified
from lcs_tui.core.views import figure
from lcs_tui.core.world import Interface
from lcs_tui.learners.common.genetics import cover
from lcs_tui.learners.holland import algorithm
from lcs_tui.learners.holland.accuracy.state import AccuracySettings
from lcs_tui.learners.holland.algorithm import BID, BREED, POST
from lcs_tui.learners.holland.auction import TOKEN, bid_of, fill_board, open_bidding, settle_action
from lcs_tui.learners.holland.bucket_brigade import credit, find_actors, make_room
from lcs_tui.learners.holland.learner import Brigade
from lcs_tui.learners.holland.message_list import tag_of
from lcs_tui.learners.holland.narration import HollandNarrator
from lcs_tui.learners.holland.patterns import measure_specificity, part
from lcs_tui.learners.holland.state import (
    EFFECTOR,
    FITNESS,
    INTERNAL,
    OUTPUT,
    SECOND,
    TAG,
    HollandRule,
    HollandSettings,
    HollandState,
)

BACKED = own_kind("backed", "bid", "support")
COUPLED = own_kind("coupled", "change", ledger="at birth, from rule {}")


class TextbookSettings(HollandSettings):
    fitness: int = FITNESS
    support: bool = setting(False, "A bid is scaled by the summed bids of the rules whose messages it reads.")
    triggered_chaining: float = setting(
        0.0, "The chance that a rule which makes a profit is coupled to the last one that acted, by a new message."
    )


class TextbookState(NamedTuple):
    holland: HollandState
    settings: Derived[TextbookSettings]

    @property
    def population(self) -> Population:
        return self.holland.population


@method_of(TextbookState)
def advance(state: TextbookState, world: WorldState, run: Run) -> int:
    holland, settings = state.holland, state.settings
    if run.clock.phase == BID and settings.support:
        exploring = open_bidding(holland, run)
        weigh_support(holland, run)
        fill_board(holland, run, settle_action(holland, run, exploring, 0.0), exploring, 0.0)
        return POST
    if run.clock.phase == BREED and settings.triggered_chaining > 0:
        trigger_chaining(holland, run, settings.triggered_chaining)
    return algorithm.advance(holland, world, run)


@compiled
def support_of(holland: HollandState, rule: HollandRule) -> float:
    """The bids of the posters of its messages. One that no living rule posted counts as a new, exact rule's."""
    settings, support = holland.settings, 0.0
    for place in range(holland.board.filled.count):
        if (rule.reads >> place) & 1:
            note = holland.board.notes[place]
            poster = holland.population.rules[note.slot]
            living = note.poster != 0 and poster.id == note.poster
            support += bid_of(settings, poster) if living else settings.bid_ratio * settings.initial_strength
    return support


@compiled
def weigh_support(holland: HollandState, run: Run) -> None:
    """Support is taken relative to the best supported bidder's, so that no rule bids more than it has."""
    rules, most = holland.population.rules, TOKEN
    for slot in members(holland.bidders):
        most = max(most, support_of(holland, rules[slot]))
    for slot in members(holland.bidders):
        rule, share = rules[slot], support_of(holland, rules[slot]) / most
        if share < 1:
            rule.bid *= share
            emit(run.trace, BACKED, rule.id, 0, rule.proposal, rule.bid, share)


@compiled
def couple(holland: HollandState, run: Run, parent: int, which: int) -> int:
    """A copy of `parent` with the message in the draft as that one of its patterns."""
    population, genome = holland.population, holland.nursery.child
    copy(genome, population.genomes[parent])
    cover(part(genome, which), holland.draft, 0, holland.widths[INTERNAL], 0.0, run.random)
    slot = add(population, genome, 0, TRIGGERED, run.clock.cycles)
    rule = population.rules[slot]
    rule.negated, rule.proposal = population.rules[parent].negated, -1
    measure_specificity(holland, slot)
    credit(run, rule, population.rules[parent].strength, COUPLED, population.rules[parent].id, 0.0)
    return slot


@compiled
def trigger_chaining(holland: HollandState, run: Run, rate: float) -> None:
    """When B makes a profit just after an uncoupled A acted, A' posts a fresh tag in A's place and B' asks for it."""
    rules, board = holland.population.rules, holland.board
    actors, second = find_actors(holland)
    uncoupled = (
        actors > 0 and rules[second].reads == 1 and not specified(part(holland.population.genomes[second], SECOND))
    )
    if not (uncoupled and run.port.signals.reward > rules[second].bid and chance(run.random, rate)):
        return
    for place in range(1, board.filled.count):
        first = board.notes[place].slot
        if tag_of(board.messages[place]) == EFFECTOR and rules[first].id == board.notes[place].poster != 0:
            holland.draft[:] = 0
            for position in range(TAG, holland.widths[INTERNAL]):
                set_bit(holland.draft, position, below(run.random, 2))
            couple(holland, run, first, OUTPUT)
            make_room(holland, run, couple(holland, run, second, SECOND))
            return


class TextbookNarrator(HollandNarrator):
    def explain(self, now: Moment, phase: str, events: Events, words: bool) -> str:
        told = super().explain(now, phase, events, words)
        for backed in events.of(BACKED).largest(1):
            told += f" Support of {figure(backed['support'])} cuts rule {backed.rule}'s bid to {figure(backed['bid'])}."
        if len(pair := events.of(COUPLED).all()) == 2:
            first, second = pair
            told += (
                f" Rule {second.other} made a profit just after rule {first.other} acted, so their copies, "
                f"rules {first.rule} and {second.rule}, are coupled by a new message."
            )
        return told


class Holland(Brigade, Teachable):
    """The setting `fitness` decides which of two systems goes by this name."""

    name = "holland"
    about = "Holland's system: rules bid to post messages, and pay those whose messages they read."

    @classmethod
    def implied(cls, interface: Interface, asked: Mapping[str, object], preset: str | None) -> dict[str, Value]:
        """Asking for anything that only the textbook system has means that system. So do answers that are strings."""
        own = AccuracySettings.declared()
        theirs = (
            key for key in asked if setting_named(TextbookSettings.declared(), key) and not setting_named(own, key)
        )
        textbook = interface.answer_bits or preset not in (None, "default") or any(theirs)
        return {"fitness": FITNESS.parse("fitness", asked.get("fitness", "strength" if textbook else "accuracy"))}

    @classmethod
    def shaped(cls, interface: Interface, settings: Mapping[str, Value]) -> Learner:
        from lcs_tui.learners.holland.accuracy.learner import AccurateHolland  # which extends this class

        if settings.get("fitness") != "accuracy":
            return Textbook(interface)
        if interface.answer_bits:
            raise InputError("fitness=accuracy needs a list of actions, and the answers here are strings")
        return AccurateHolland(interface)

    def taught_numbers(self, settings: Any, merit: float, support: int) -> dict[str, float]:
        return {"strength": merit * max(self.interface.reward, float(settings.initial_strength))}


class Textbook(Holland):
    """With `fitness=strength`, as in the preset `textbook`."""

    settings = TextbookSettings
    narrator_class = TextbookNarrator
    advice = ("settings", "textbook")

    def presets(self) -> dict[str, Preset]:
        accurate = {"default": Preset("What works best here.", {"fitness": "accuracy"})}
        about = "Strength both bids and breeds, with Riolo's support and triggered chaining."
        riolo = {"textbook": Preset(about, {"support": True, "triggered_chaining": 0.02})}
        own = {
            name: each._replace(values=each.values | {"fitness": "strength"})
            for name, each in (riolo | super().presets()).items()
        }
        return own if self.interface.answer_bits else accurate | own

    def new_state(self, settings: Mapping[str, Value], room: int) -> Any:
        holland = super().new_state(settings, room)
        return TextbookState(holland, holland.settings)
