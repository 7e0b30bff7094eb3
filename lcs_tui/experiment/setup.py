"""Everything that decides a run before its first step, checked without starting the engine."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from lcs_tui.core.capabilities import Graphed, Wired
from lcs_tui.core.errors import InputError, place, quote, unknown
from lcs_tui.core.learner import Learner, Preset
from lcs_tui.core.noise import NoiseSettings, NoisyVocabulary
from lcs_tui.core.notation import RuleSpec
from lcs_tui.core.settings import Setting, Value, parse_settings, show
from lcs_tui.core.symbols import SymbolVocabulary
from lcs_tui.core.world import Interface, World
from lcs_tui.formats.adoption import learner_for
from lcs_tui.formats.learner_files import find_learner, learner_class, vary
from lcs_tui.formats.maze_senses import with_our_senses
from lcs_tui.formats.rules import read_rules
from lcs_tui.formats.worldfiles import WorldSpec
from lcs_tui.worlds.external.program import Source

LARGEST_SEED = 2**63 - 1
FEW = 256
"""The most situations that are still called few once noise has multiplied them."""
MOST_POSITIONS = 10**8
"""Rules times bits: about half a gigabyte of population."""


@dataclass(frozen=True)
class Setup:
    spec: WorldSpec
    learner_name: str
    seed: int
    settings: dict[str, Value] = field(default_factory=dict)
    """All of them, the world's and the learner's."""
    rules: str | None = None
    """The given rules as text; None for the learner's own start."""
    frozen: bool = False
    code: Source | None = None
    """The user's file, if `learner_name` names one. A save never holds it."""

    @property
    def world(self) -> World:
        return self.spec.world

    @property
    def takes_noise(self) -> bool:
        """Whether the situation is plain bits, and not a board, a table's row, a string of symbols or a land."""
        it = self.world.interface
        return it.seats == 1 and not (it.side or it.cases or isinstance(it.vocabulary, SymbolVocabulary))

    @property
    def noise_bits(self) -> int:
        declared = NoiseSettings.declared()["noise_bits"]
        return int(declared.parse("noise_bits", self.settings.get("noise_bits", 0))) if self.takes_noise else 0

    @cached_property
    def interface(self) -> Interface:
        """The world as the learner meets it, with any noise."""
        plain, bits = self.world.interface, self.noise_bits
        if not bits and plain.readings and self.settings.get("thresholds"):
            return replace(plain, vocabulary=plain.readings, situations=None)
        if not bits:
            return plain
        situations = plain.situations << bits if plain.situations and plain.situations << bits <= FEW else None
        return replace(plain, vocabulary=NoisyVocabulary.around(plain.vocabulary, bits), situations=situations)

    @cached_property
    def learner(self) -> Learner:
        kind = learner_class(self.learner_name, self.code)
        if objection := kind.refusal(self.interface):
            raise InputError(f"{self.learner_name} cannot run in {self.spec.name}: {objection}")
        learner = kind.shaped(self.interface, self.settings)
        if self.code:
            vary(learner, self.code)
        if "wiring" in (advice := self.spec.advice.get(kind.name, {})):
            with place(self.spec.name):
                if not isinstance(learner, Wired):
                    raise InputError(f"{learner.name} is one system and has no wiring; network has")
                learner.wire(advice["wiring"])
        return learner

    @property
    def trials(self) -> int:
        """How long it trains by default."""
        return self.learner.trials(self.world.trials, self.settings)

    @cached_property
    def graphs(self) -> dict[str, dict[str, str]]:
        return (self.learner.graphs() if isinstance(self.learner, Graphed) else {}) | self.world.graphs

    @cached_property
    def given(self) -> list[RuleSpec]:
        return self.learner.first_rules() if self.rules is None else read_rules(self.learner, self.rules)

    @cached_property
    def declared(self) -> dict[str, Setting]:
        noise = NoiseSettings.declared() if self.takes_noise else {}
        return self.learner.settings.declared() | self.world.settings.declared() | noise

    @cached_property
    def fixed(self) -> dict[str, Value]:
        """The settings that shape the rules. A save from before one existed has its base value."""
        return {name: self.settings.get(name, each.default) for name, each in self.declared.items() if each.fixed}

    @cached_property
    def suggested(self) -> dict[str, Value]:
        """What the world's file asks for."""
        with place(self.spec.name):
            advice, values = self.spec.advice.get(self.learner.name, {}), dict(self.spec.settings)
            for table in self.learner.advice:
                values |= advice.get(table, {})
            return parse_settings(self.declared, values)

    @cached_property
    def defaults(self) -> dict[str, Value]:
        plain = {name: each.default for name, each in self.declared.items()}
        return plain | self.world.defaults() | self.learner.defaults() | self.suggested

    @cached_property
    def presets(self) -> dict[str, Preset]:
        return {"default": Preset("What works best here.", {})} | self.learner.presets()

    def preset(self, name: str) -> dict[str, Value]:
        if name not in self.presets:
            raise unknown(f"preset of {self.learner_name}", name, self.presets)
        usual = {key: self.defaults[key] for key in self.learner.settings.declared() if key not in self.fixed}
        return usual | self.presets[name].values

    def preset_of(self, settings: Mapping[str, Value]) -> str:
        """A population that was only raised to hold the given rules does not make the settings the user's own."""
        for name in self.presets:
            differ = {key for key, value in self.preset(name).items() if settings[key] != value}
            if not differ or (differ == {"population"} and settings["population"] == self.copies_given):
                return name
        return "custom"

    def switched_off(self, settings: Mapping[str, Value]) -> str:
        off = "/".join(name for name in self.learner.mechanisms if not settings.get(name, True))
        return off and f"no {off}"

    def check_size(self, population: int) -> None:
        if population * self.learner.width > MOST_POSITIONS:
            most = MOST_POSITIONS // self.learner.width
            raise InputError(
                f"with {self.learner.width:,} bits a rule, population can be at most {most:,}, "
                f"which makes {MOST_POSITIONS:,} bits in all"
            )

    def checked(self) -> "Setup":
        if not isinstance(self.seed, int) or not 0 <= self.seed <= LARGEST_SEED:
            raise InputError(f"the seed must be a whole number from 0 to {LARGEST_SEED:,}, not {quote(self.seed)}")
        self.settings.update(self.defaults | parse_settings(self.declared, self.fixed | self.settings))
        self.check_size(int(self.settings["population"]))
        if (needed := self.copies_given) > int(self.settings["population"]):
            raise InputError(f"the {needed:,} given rules do not fit a population of {self.settings['population']:,}")
        if self.code:
            self.learner.new_state(self.settings, 1)  # which finds a function of the file's that replaces nothing
        record = self.learner.settings.filled(self.settings)
        for number, rule in enumerate(self.given, 1):
            with place(f"rule {number}"):
                self.learner.check_numbers(self.learner.fresh_numbers(record) | rule.numbers, record)
        return self

    @property
    def copies_given(self) -> int:
        return sum(int(rule.numbers.get("numerosity", 1)) for rule in self.given)

    def fits(self, world: World) -> bool:
        """Whether the learner's rules mean the same in `world`."""
        ours, theirs = self.world.interface.vocabulary, world.interface.vocabulary
        return (ours.bits, ours.actions) == (theirs.bits, theirs.actions)

    def redrawn(self, text: str) -> "Setup":
        """The same learner, in the same world with another map."""
        setup = replace(self, spec=self.spec.redrawn(text))
        if not self.fits(setup.world):
            ours, theirs = self.world.interface, setup.world.interface
            raise InputError(
                f"the rules are for {ours.bits} bits and {ours.actions:,} actions, and do not fit this map, "
                f"with {theirs.bits} bits and {theirs.actions:,} actions; open it as a new world"
            )
        # The defaults are those of the new map, but the old learner holds the user's names for messages.
        vars(setup).update(defaults=setup.defaults, learner=self.learner)
        return setup

    def again(self, seed: int, settings: Mapping[str, Value]) -> "Setup":
        """For a restart."""
        population = max(int(settings["population"]), self.copies_given)
        return replace(self, seed=seed, settings={**settings, "population": population}).checked()


class RuleFile(NamedTuple):
    name: str
    text: str


def prepare(
    spec: WorldSpec,
    learner: str | Source | None = None,
    *,
    seed: int = 1,
    preset: str | None = None,
    settings: Mapping[str, object] | None = None,
    rules: RuleFile | None = None,
    freeze: bool = False,
    inherited: tuple[str, dict[str, Value]] | None = None,
) -> Setup:
    """Settings come from the defaults, then the world's file, an `inherited` learner, the preset and the user."""
    with place(spec.name):
        drawn = spec.world.for_seed(seed)
    if drawn:
        spec = replace(spec, kind=drawn[0], parameters=drawn[1])
    with place(rules and rules.name):
        given = None if rules is None else with_our_senses(rules.text, spec.world)
    name, code = find_learner(learner or learner_for(given or "") or spec.default_learner)
    kind = learner_class(name, code)
    text, values = inherited or (spec.advice.get(kind.name, {}).get("rules"), {})
    asked = {**spec.advice.get(kind.name, {}).get("settings", {}), **values, **(settings or {})}
    implied = kind.implied(spec.world.interface, asked, preset)
    setup = Setup(spec, name, seed, dict(implied), rules=text if given is None else given, frozen=freeze, code=code)
    chosen = parse_settings(setup.declared, settings or {})
    wanted = setup.defaults | values | (setup.preset(preset) if preset else {}) | chosen | implied
    # The fixed settings shape the learner, and with it the defaults and presets of the others.
    setup = replace(setup, settings={key: wanted[key] for key in setup.fixed})
    for key, value in (setup.preset(preset) if preset else {}).items():
        if setup.fixed.get(key, value) != value and key not in chosen | setup.suggested:
            cause = "the inherited rules need" if inherited else "another setting that you gave needs"
            raise InputError(f"the preset {preset} has {key}={show(value)}, but {cause} {key}={show(setup.fixed[key])}")
    setup.settings.update(setup.defaults | values | (setup.preset(preset) if preset else {}))
    with place(rules.name if rules else "the inherited rules" if inherited else f"the starter rules of {spec.name}"):
        setup.settings["population"] = max(int(setup.settings["population"]), setup.copies_given)
    setup.settings.update(chosen | implied)
    return setup.checked()
