"""The runs that a sweep asks for. Every mistake shows here, before any of them starts."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from math import prod
from typing import Any, NamedTuple

from lcs_tui.core.compiled import engine_fingerprint
from lcs_tui.core.errors import InputError, quote, unknown
from lcs_tui.core.settings import parse_settings, setting_named, show
from lcs_tui.experiment.opening import Plan, Recipe
from lcs_tui.experiment.setup import LARGEST_SEED, Setup
from lcs_tui.formats.learner_files import edition
from lcs_tui.formats.programs import code_of, run_again
from lcs_tui.worlds.external.program import Source

MOST_RUNS = 100_000
MOST_CONTENDERS = 1_000


class Job(NamedTuple):
    """One run. `make` and the rest can be sent to another process."""

    contender: str
    preset: str | None
    seed: int
    trials: int
    until_solved: bool
    make: Callable[..., Plan]
    identity: str
    """A hash of all that decides the contender's runs."""
    lower_is_better: bool = False

    @property
    def key(self) -> str:
        return f"{self.identity}-{self.seed}"


class Original(NamedTuple):
    """The world and rules as they were when the sweep began. Workers get this, and read no file that may differ."""

    recipe: Recipe
    code: Source | None
    engine: str
    split: Callable[[int], dict[str, Any]] | None
    """For a table: its parameters with the rows held out that a seed chooses."""

    @classmethod
    def of(cls, recipe: Recipe, split: Callable[[int], dict[str, Any]] | None = None) -> "Original":
        # A copy of the spec has no world built, and so is plain data.
        return cls(replace(recipe, spec=replace(recipe.spec)), code_of(recipe.spec), engine_fingerprint(), split)

    def plan(self, **choices: Any) -> Plan:
        if engine_fingerprint() != self.engine:
            raise InputError("its worker has another version of lcs-tui than the sweep began with")
        # A running Python world adds notes to its spec.
        spec = run_again(deepcopy(self.recipe.spec), self.code) if self.code else replace(self.recipe.spec)
        if self.split and choices.get("seed") is not None:
            spec = replace(spec, parameters=self.split(choices["seed"]))
        return replace(self.recipe, spec=spec).plan(**choices)


def split_choices(assignments: Sequence[str]) -> dict[str, list[str]]:
    """From the texts NAME=A,B."""
    choices: dict[str, list[str]] = {}
    for each in assignments:
        name, _, values = each.partition("=")
        if not values.strip(", "):
            raise InputError(f"a setting to sweep is written NAME=A,B, not {quote(each)}")
        choices.setdefault(name.strip(), []).extend(value.strip() for value in values.split(",") if value.strip())
    return choices


@dataclass(frozen=True)
class Grid:
    make: Callable[..., Plan]
    """Takes `learner`, `preset`, `settings` and `seed`, like `plan`."""
    learners: Sequence[str | None]
    presets: Sequence[str | None]
    settings: Mapping[str, Sequence[object]]
    seeds: range
    trials: int | None = None
    until_solved: bool = False

    def _check(self) -> None:
        if not (self.seeds and 0 <= self.seeds.start <= self.seeds.stop - 1 <= LARGEST_SEED):
            raise InputError(f"a sweep needs at least one seed, and seeds from 0 to {LARGEST_SEED:,}")
        if self.trials is not None and self.trials < 0:
            raise InputError(f"trials cannot be negative: {self.trials}")
        contenders = len(self.learners) * len(self.presets) * prod(map(len, self.settings.values()))
        if contenders > MOST_CONTENDERS or contenders * (self.seeds.stop - self.seeds.start) > MOST_RUNS:
            raise InputError(f"a sweep can have at most {MOST_CONTENDERS:,} combinations and {MOST_RUNS:,} runs")

    def _setups(self) -> list[tuple[str | None, Setup]]:
        """Each learner under each preset that it has, in the shape that the preset and the settings give it."""
        usual = [self.make(learner=learner).setup for learner in self.learners]
        presets = {name for setup in usual for name in setup.presets}
        for preset in set(self.presets) - presets - {None}:
            raise unknown("preset", str(preset), presets)
        asked = {key: value for key, values in self.settings.items() for value in values[:1]}

        def shaped(preset: str | None, setup: Setup, strays: dict[str, object]) -> tuple[str | None, Setup]:
            fixed = {key: value for key, value in asked.items() if key in setup.fixed}
            fixed |= setup.learner.implied(setup.world.interface, strays, preset) if strays else {}
            return preset, self.make(learner=setup.code or setup.learner_name, preset=preset, settings=fixed).setup

        pairs = []
        for setup in usual:
            own: list[str | None] = [each for each in self.presets if each in setup.presets]
            pairs += [shaped(preset, setup, {}) for preset in own or [None]]
        # Only a setting that no contender has may call for another shape of a learner.
        known = {name: each for _, setup in pairs for name, each in setup.declared.items()}
        strays = {key: value for key, value in asked.items() if not setting_named(known, key)}
        return [shaped(*pair, strays) for pair in pairs] if strays else pairs

    def _contenders(self) -> dict[str, tuple[str | None, Callable[..., Plan]]]:
        """A preset or setting applies to the learners that have it, and some learner must."""
        setups = self._setups()
        declared = {name: each for _, setup in setups for name, each in setup.declared.items()}
        for key in self.settings:
            if not any(setting_named(setup.declared, key) for _, setup in setups):
                raise unknown("setting", key, declared)
        contenders: dict[str, tuple[str | None, Callable[..., Plan]]] = {}
        for preset, setup in setups:
            own = {key: values for key, values in self.settings.items() if setting_named(setup.declared, key)}
            for values in product(*own.values()):
                chosen = parse_settings(setup.declared, dict(zip(own, values, strict=True)))
                varied = {setting_named(setup.declared, key) for key in own if len(own[key]) > 1}
                words = [
                    setup.learner_name,
                    preset,
                    *(f"{name}={show(chosen[name])}" for name in chosen if name in varied),
                ]
                make = partial(self.make, learner=setup.code or setup.learner_name, preset=preset, settings=chosen)
                contenders[" ".join(filter(None, words))] = preset, make
        return contenders

    def jobs(self) -> list[Job]:
        """Seed by seed, so that an unfinished sweep is a fair one."""
        self._check()
        firsts = []
        for contender, (preset, make) in self._contenders().items():
            setup = make().setup
            trials = setup.trials if self.trials is None else self.trials
            facts: list[object] = [
                vars(replace(setup.spec)),
                setup.learner_name,
                setup.settings,
                setup.rules,
                setup.frozen,
            ]
            facts += [contender, trials, self.until_solved, engine_fingerprint() + edition(setup.code)]
            identity = hashlib.sha256(json.dumps(facts, default=str).encode()).hexdigest()[:20]
            firsts.append(
                Job(
                    contender,
                    preset,
                    0,
                    trials,
                    self.until_solved,
                    make,
                    identity,
                    setup.world.standard(setup.settings).lower_is_better,
                )
            )
        return [first._replace(seed=seed) for seed in self.seeds for first in firsts]
