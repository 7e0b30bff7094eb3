"""The `Experiment`: what the screen, the command line and users' programs all work with."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from inspect import ismethod
from pathlib import Path
from tempfile import TemporaryDirectory
from types import MethodType
from typing import TYPE_CHECKING, Any, Self

from lcs_tui import __version__
from lcs_tui.core.capabilities import Generational, InternalMessage, message_list
from lcs_tui.core.errors import InputError, WorldError, place, quote, unknown
from lcs_tui.core.game import Results
from lcs_tui.core.settings import Value, parse_settings
from lcs_tui.core.views import count
from lcs_tui.core.world import World
from lcs_tui.experiment import notebook
from lcs_tui.experiment.analysis.classes import class_figures
from lcs_tui.experiment.analysis.compaction import Compaction, rules_to_keep
from lcs_tui.experiment.analysis.curve import Curve, Point, points
from lcs_tui.experiment.analysis.exam import Marks
from lcs_tui.experiment.analysis.importance import Importance, measure
from lcs_tui.experiment.analysis.sizes import Size, measure_sizes, steps_down
from lcs_tui.experiment.arguments import checked, with_checked_methods
from lcs_tui.experiment.explain.ledger import Ledger, draw_up
from lcs_tui.experiment.explain.narration import probe_lines, tell, why_lines
from lcs_tui.experiment.history import storage
from lcs_tui.experiment.history.breakpoints import Breakpoint
from lcs_tui.experiment.history.checkpoints import History, Limits, Progress
from lcs_tui.experiment.history.journal import Change, find_slot
from lcs_tui.experiment.history.stretch import USUAL_CYCLES
from lcs_tui.experiment.history.timeline import Timeline
from lcs_tui.experiment.interactive.playing import Playing
from lcs_tui.experiment.interactive.teaching import Teaching
from lcs_tui.experiment.listings import RuleInfo, curve_table, describe, describe_all, rules_table, samples_so_far
from lcs_tui.experiment.machine import FOR_EVER, Machine
from lcs_tui.experiment.opening import FileName, Plan, plan, rules_text, without_data
from lcs_tui.experiment.setup import Setup
from lcs_tui.formats.export.languages import export
from lcs_tui.formats.export.model import Model, model_of
from lcs_tui.formats.programs import resuming_options
from lcs_tui.formats.rules import parse_rule, write_rule
from lcs_tui.formats.tables import csv_text
from lcs_tui.formats.tabular.coding import encode
from lcs_tui.formats.tabular.sheets import frame_sheet
from lcs_tui.worlds.classify.table.world import Table

if TYPE_CHECKING:
    from lcs_tui.ui.replay.page import ReplayPage


@with_checked_methods
class Experiment:
    """A learner in a world. Its `timeline` moves it through time; `teaching` and `playing` let a person take part."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.machine, self.learner = timeline, timeline.machine, timeline.learner
        self.teaching, self.playing = teaching, playing = Teaching(timeline), Playing(timeline)
        self._marked = (-1, Marks(0.0, {}, False))
        # What programs call most is offered here too.
        self.step, self.back, self.back_cycle = timeline.step, timeline.back, timeline.back_cycle
        self.go_to_trial, self.undo_change, self.grades = timeline.go_to_trial, timeline.undo_change, timeline.grades
        self.teach, self.hand_back, self.question = teaching.teach, teaching.hand_back, teaching.question
        self.grade, self.skip, self.pose = teaching.grade, teaching.skip, teaching.pose
        self.practise, self.show = teaching.practise, teaching.show
        self.sit, self.leave, self.play, self.reply = playing.sit, playing.leave, playing.play, playing.reply
        self.defeats, self.verdict = playing.defeats, playing.verdict
        for name, method in vars(self).items():
            if ismethod(method):
                setattr(self, name, MethodType(checked(method.__func__), method.__self__))

    @classmethod
    @checked
    def open(
        cls,
        source: FileName,
        learner: str | None = None,
        *,
        seed: int | None = None,
        preset: str | None = None,
        settings: Mapping[str, object] | None = None,
        rules: FileName | None = None,
        donor: FileName | None = None,
        freeze: bool = False,
        kind: str | None = None,
        world: FileName | None = None,
        target: str | None = None,
        columns: Mapping[str, str] | None = None,
        decimal: str | None = None,
        test: FileName | None = None,
        split: int | None = None,
    ) -> Self:
        """Opens a library world or a file, or resumes a save. The options are those of the command line."""
        return cls.start(
            plan(
                source,
                learner,
                seed=seed,
                preset=preset,
                settings=settings,
                rules=rules,
                donor=donor,
                freeze=freeze,
                kind=kind,
                world=world,
                target=target,
                columns=columns,
                decimal=decimal,
                test=test,
                split=split,
            )
        )

    @classmethod
    def start(cls, plan: Plan) -> Self:
        if plan.saved is None:
            machine = Machine(plan.setup)
            machine.boot()
            return cls(Timeline(machine, History(machine.checkpoint()), Curve()))
        experiment = cls(plan.saved.start())
        experiment.set(**plan.settings)
        if plan.freeze:
            experiment.freeze()
        return experiment

    def save(self, path: FileName, data: bool = True) -> None:
        """Without `data`, a table's save has its rules, and neither its rows nor the history."""
        storage.save((self if data else self.start(without_data(self.machine))).timeline, Path(path))

    def __reduce__(self) -> tuple[Any, ...]:
        """Compiled code holds its arrays by address, so a copy or a pickle is made from a save."""
        with TemporaryDirectory() as folder:
            self.save(path := Path(folder, "copy.lcs"))
            return _reopen, (
                type(self),
                path.read_bytes(),
                self.setup.learner_name,
                *resuming_options(self.setup.spec)[1:],
            )

    # Where it stands

    @property
    def setup(self) -> Setup:
        return self.timeline.setup

    @property
    def world(self) -> World:
        return self.setup.world

    @property
    def waiting(self) -> bool:
        """Whether nothing can run until the teacher grades the answer, or the opponent moves."""
        return self.timeline.waiting

    @property
    def trials(self) -> int:
        return int(self.machine.clock.trials)

    @property
    def cycles(self) -> int:
        return int(self.machine.clock.cycles)

    @property
    def seconds(self) -> float:
        """CPU time spent learning."""
        return self.timeline.seconds

    @property
    def phase(self) -> str | None:
        """The phase that ran last."""
        return list(self.learner.phases)[self.machine.clock.ran] if self.machine.clock.steps else None

    @property
    def settings(self) -> dict[str, Value]:
        return self.machine.settings

    @property
    def backstage(self) -> int:
        """The trials to go until the next one worth watching."""
        if self.machine.taught or not isinstance(self.learner, Generational):
            return 0
        return self.learner.backstage(self.machine.state.learner, self.machine.run)

    def state_hash(self) -> str:
        """A hash of all that decides the run's future."""
        return self.machine.state_hash()

    # Running

    def train(
        self,
        trials: int | None = None,
        *,
        cycles: int | None = None,
        until: Breakpoint | None = None,
        until_solved: bool = False,
        stop: Callable[[], bool] = lambda: False,
        progress: bool | None = None,
    ) -> bool:
        """Runs that many more trials or cycles at full speed; with neither, the world's usual number of trials.

        True if it ended early because it is solved or met the breakpoint. `stop` is asked about every 10 ms.
        Whoever sits at a game leaves it first. `progress` shows a bar, as a notebook does unasked.
        """
        for name, amount in (("trials", trials), ("cycles", cycles)):
            if amount is not None and not (0 <= amount < FOR_EVER // 2 and amount == int(amount)):
                raise InputError(f"{name} must be a whole number from 0 to {FOR_EVER // 2:.0e}, not {amount}")
        if trials is None and cycles is None:
            trials = self.setup.trials
        if self.playing.is_seated and trials != 0 and len(self.timeline.history.journal) == self.machine.changes:
            self.leave()
        limits = Limits(
            cycles=FOR_EVER if cycles is None else self.cycles + int(cycles),
            trials=FOR_EVER if trials is None else self.trials + int(trials),
        )
        with notebook.training_bar(self.timeline, limits, stop, progress) as stop:
            return self.timeline.advance(limits, until=until, until_solved=until_solved, stop=stop)

    def match(self, rival: "Experiment") -> Results:
        """Plays every opening of a game from each side against a frozen rival, and returns this one's results."""
        return self.playing.match(rival.timeline)

    # Changing

    def add_rule(self, text: str) -> int:
        """Adds a rule, written as in a rule file, and returns its id."""
        rule = int(self.machine.population.census.last_id) + 1
        self.timeline.change(Change("add", rule, write_rule(self.learner, parse_rule(self.learner, text))))
        return rule

    def edit_rule(self, rule: int, text: str) -> None:
        """Rewrites a rule. It keeps its id, and the numbers that `text` does not state."""
        self.timeline.change(Change("edit", int(rule), write_rule(self.learner, parse_rule(self.learner, text))))

    def delete_rule(self, rule: int) -> None:
        self.timeline.change(Change("delete", int(rule)))

    def clear_rules(self) -> None:
        self.timeline.change(Change("clear"))

    def compact(self, progress: Progress | None = None) -> Compaction:
        """Deletes every unprotected rule that the score does not need."""
        machine, missing = self.machine, self.world.missing
        if machine.taught:
            raise InputError("compaction needs the world's score; hand the teaching back first")
        if missing and self.world.practice_cases() is None:
            raise WorldError(missing)
        rules, score = int(machine.population.census.rules), None if missing else self.score(progress)
        kept = rules_to_keep(machine, progress)
        left = len(kept) + int(machine.population.rules["protected"].sum())
        if left < rules:
            self.timeline.change(
                Change("compact", text=" ".join(map(str, kept)), values={"before": rules, "after": left})
            )
        return Compaction(rules, left, score, None if missing else self.score())

    def keep(self, rules: int, progress: Progress = lambda _: None) -> None:
        """Goes down to at most that many of a table's rules, by the steps that `sizes` shows."""
        for done, (limit, trials) in enumerate(steps := steps_down(self.machine, rules)):
            progress(done / len(steps))
            self.set(population=limit)
            self.train(trials)

    def protect_rule(self, rule: int, protected: bool = True) -> None:
        """A protected rule goes on learning, but the learner never deletes it."""
        self.timeline.change(Change("protect" if protected else "unprotect", int(rule)))

    def post(self, message: str) -> None:
        """Puts an internal message where the next match phase reads it."""
        self.timeline.change(Change("post", text=" ".join(message.split())))

    def messages(self) -> list[InternalMessage]:
        """The internal messages that rules post, the oldest first. A learnt one is named by when it is posted."""
        return message_list(self.learner).messages(self.machine.state.learner)

    def message(self, text: str) -> InternalMessage:
        """One of them, by its name, its bits or its place in that list, from 1."""
        messages, wanted = self.messages(), text.strip(" ‹›").casefold()
        for number, message in enumerate(messages, 1):
            if wanted in (message.name.casefold(), message.bits, str(number)):
                return message
        raise unknown("message", text, [message.name for message in messages])

    def silence(self, message: str, silenced: bool = True) -> None:
        found = self.message(message)
        self.timeline.change(
            Change("silence" if silenced else "unsilence", text=found.bits, values={"name": found.name})
        )

    def rename_message(self, message: str, name: str) -> None:
        """A name is one word, so spaces become hyphens."""
        self.timeline.change(Change("rename", text=self.message(message).bits, values={"name": "-".join(name.split())}))

    def set(self, /, **settings: object) -> None:
        values, current = parse_settings(self.setup.declared, settings), self.settings
        if changed := {name: value for name, value in values.items() if value != current[name]}:
            self.timeline.change(Change("set", values=changed))

    def freeze(self, frozen: bool = True) -> None:
        if frozen != self.machine.clock.frozen:
            self.timeline.change(Change("freeze" if frozen else "unfreeze"))

    def draw(self, text: str) -> None:
        """Gives the world a new map, written as in a file. The learner ends its cycle, and keeps its rules."""
        self.setup.redrawn(text)  # a bad map is refused before anything moves
        while self.machine.clock.phase or self.machine.waiting:
            if self.waiting:
                self.skip()
            else:
                self.step()
        self.timeline.change(Change("draw", text=text))

    # Looking, which never changes the run

    def score(self, progress: Progress | None = None) -> float:
        """The world's figure for the frozen, greedy learner; under a teacher, the mean of the last grades."""
        if self.machine.taught:
            return self.timeline.sample(self.timeline.standard)
        return self.marks(progress).score

    def marks(self, progress: Progress | None = None) -> Marks:
        """The world's exam: the score, any other figures, and whether they meet its standard."""
        if self.world.missing:
            raise WorldError(self.world.missing)
        if self._marked[0] != self.timeline.revision:
            self._marked = self.timeline.revision, self.timeline.examiner.marks(progress)
        return self._marked[1]

    def solved(self) -> bool:
        return self.timeline.passes(self.timeline.standard) if self.machine.taught else self.marks().solved

    def curve(self) -> list[Point]:
        """The learning curve up to the last finished trial."""
        return points(samples_so_far(self.timeline))

    def rule(self, rule: int) -> RuleInfo:
        return describe(self.machine, find_slot(self.machine, rule))

    def rules(self) -> list[RuleInfo]:
        return describe_all(self.machine)

    def rules_text(self) -> str:
        """The rules as a rule file."""
        return rules_text(self.machine)

    def rules_csv(self) -> str:
        return csv_text(*rules_table(self.machine))

    def curve_csv(self) -> str:
        return csv_text(*curve_table(self.timeline))

    def rules_frame(self) -> Any:
        """A DataFrame of the rules, by id."""
        return notebook.frame(rules_table(self.machine))

    def curve_frame(self) -> Any:
        """A DataFrame of the curve, by trial."""
        return notebook.frame(curve_table(self.timeline)).astype(dict.fromkeys(("training", "reward", "error"), float))

    def plot(self, measures: str | Sequence[str] = ("score", "training"), ax: Any = None, label: str = "") -> Any:
        """Draws those columns of the curve with matplotlib, and returns the axes."""
        names = [measures] if isinstance(measures, str) else [*map(str, measures)]
        return notebook.plot(self.timeline, self.curve_frame(), names, ax, label or self.setup.learner_name)

    def replay(
        self,
        cycles: int = USUAL_CYCLES,
        *,
        trial: int | None = None,
        size: Sequence[int] = (140, 40),
        view: str | None = None,
        progress: bool | None = None,
    ) -> "ReplayPage":
        """A web page that steps through the last `cycles`, or through that many from the start of `trial`."""
        from lcs_tui.ui.replay import Look, record

        with notebook.share_bar("Recording", progress) as told:
            return record(self, int(cycles), trial and int(trial), Look.sized(size, view), told)

    def _repr_html_(self) -> str:
        from lcs_tui.ui.replay import picture

        return picture(self)

    def __repr__(self) -> str:
        setup, rules = self.setup, count(int(self.machine.population.census.rules), "rule")
        return f"<Experiment: {setup.learner_name} on {setup.spec.name}, {rules} after {count(self.trials, 'trial')}>"

    def explain(self) -> str:
        """One sentence, with the real numbers, for the phase just run."""
        return tell(self.timeline, self.world.interface.in_words)

    def why(self) -> str:
        """The chain behind the last action."""
        return "\n".join(map(str, why_lines(self.timeline, self.world.interface.in_words)))

    def probe(self, situation: str) -> str:
        """What would match and win in `situation`."""
        return "\n".join(map(str, probe_lines(self.timeline, situation, self.world.interface.in_words)))

    def ledger(self, rule: int, progress: Progress | None = None) -> Ledger:
        """What a rule has paid and earned, and to whom."""
        return draw_up(self.timeline, rule, progress)

    def importance(self) -> Importance:
        """Which columns of a table matter, alone and in pairs."""
        return measure(self.timeline)

    def sizes(self, progress: Progress | None = None) -> list[Size]:
        """A table's score with fewer and fewer rules."""
        return measure_sizes(self.machine, progress)

    def model(self) -> Model:
        """A table's rules as plain data."""
        return model_of(self.learner, self.machine.population, self.world)

    def export(self, to: str = "python", table: str = "data") -> str:
        """A table's rules as "python", "sql" or "json". `table` is the one that SQL reads."""
        return export(self.model(), to, table)

    def predict(self, situations: Iterable[str | Iterable[int]]) -> list[str]:
        """The frozen learner's answer to each situation, given as text or as a row of bits; or a DataFrame's."""
        if isinstance(self.world, Table) and hasattr(situations, "columns"):
            posed = self.world.posed(*encode(self.world.schema, frame_sheet(situations)))
            return self.world.name_answers(self.timeline.examiner.answers(*posed))
        vocabulary, parsed = self.learner.vocabulary, []
        for number, situation in enumerate([situations] if isinstance(situations, str) else situations, 1):
            with place(f"situation {number}"):
                if not isinstance(situation, Iterable):
                    raise InputError(f"it must be text or a row of bits, not {quote(situation)}")
                text = situation if isinstance(situation, str) else "".join(str(int(bit)) for bit in situation)
                parsed.append(vocabulary.parse_situation(text))
        return (
            [vocabulary.actions[action] for action in self.timeline.examiner.answers(parsed).tolist()] if parsed else []
        )

    def report(self) -> dict[str, Any]:
        """What `lcs run --json` prints."""
        scored = self.machine.taught or not self.world.missing
        standard, figures = self.timeline.standard, None if self.machine.taught or not scored else self.marks().figures
        return {
            "world": self.setup.spec.name,
            "learner": self.setup.learner_name,
            "seed": self.setup.seed,
            "trials": self.trials,
            "cycles": self.cycles,
            "rules": int(self.machine.population.census.rules),
            "score": self.score() if scored else None,
            "unit": standard.unit,
            "optimum": standard.optimum,
            "solved": scored and self.solved(),
            "settings": self.settings,
            "version": __version__,
            "seconds": self.seconds,
            "state": self.state_hash(),
            **self.world.facts(),
            **class_figures(self.timeline),
        } | ({"figures": figures} if figures else {})


def _reopen(kind: type[Experiment], save: bytes, learner: str, world: str | None = None) -> Experiment:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "copy.lcs")).write_bytes(save)
        return kind.open(path, learner, world=world)
