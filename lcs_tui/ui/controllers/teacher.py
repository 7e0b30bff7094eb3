"""Being the teacher: grades, hints, targets and problems of the user's own."""

from collections.abc import Callable
from dataclasses import dataclass

from textual import events

from lcs_tui.core.errors import InputError
from lcs_tui.core.teacher import EACH_ACTION
from lcs_tui.experiment.experiment import Experiment
from lcs_tui.experiment.interactive.grading import GRADE, parse_hint
from lcs_tui.experiment.interactive.pointing import clicked_move, keyed_move
from lcs_tui.experiment.machine import Machine
from lcs_tui.ui.dashboard import Dashboard
from lcs_tui.ui.dialogs import Dialogs
from lcs_tui.ui.engine import Engine, Job
from lcs_tui.ui.mode import Running
from lcs_tui.ui.screens.dialog import Choice
from lcs_tui.ui.snapshot import Asking, ask_of
from lcs_tui.ui.widgets.desk import Grading, as_grade

PRACTICE_ROUNDS = 20
MOST_LISTED = 30
"""Actions that the hint box lists. With more, or a string for an answer, the right one is typed."""
DIRECTIONS = {"up": "N", "right": "E", "down": "S", "left": "W"}
DIRECTIONS |= {"home": "NW", "pageup": "NE", "end": "SW", "pagedown": "SE"}  # as on a number pad


@dataclass
class TeacherController:
    engine: Engine
    dialogs: Dialogs
    dashboard: Dashboard

    @property
    def _asking(self) -> Asking | None:
        """None unless the user is the teacher."""
        return self.dashboard.snapshot.asking if self.dashboard.snapshot else None

    @property
    def _grading(self) -> Grading:
        return self.dashboard.desk.grading

    def _ask_next(self, experiment: Experiment) -> None:
        """A job. A single answer comes at once; a whole trial is run at the chosen speed, to be watched."""
        if experiment.machine.run.teacher.desk.mode == EACH_ACTION or not experiment.world.interface.delayed:
            experiment.question(self.engine.is_cancelled)
            self.engine.by_phase = True
        elif not self.engine.running:
            self.engine.mode = Running()

    async def teach(self) -> None:
        self.engine.pause()
        interface, mode = self.engine.setup.world.interface, "action"
        if self._asking:
            self.engine.do(lambda experiment: experiment.hand_back())
            self.dashboard.graph.show_measure("score")
            return
        if (interface.delayed or interface.retries) and interface.seats == 1:
            choices = [
                Choice("action", "each action", "Grade every step."),
                Choice("trial", "the whole trial", "Watch it, then grade it once."),
            ]
            if not (mode := await self.dialogs.pick("Be the teacher, and grade", choices)):
                return
        self.dashboard.graph.show_measure("grades")
        self.engine.do(lambda experiment: experiment.playing.is_seated and experiment.leave())
        self._then_ask(lambda experiment: experiment.teach(mode))
        picture = self.dashboard.snapshot and self.dashboard.snapshot.picture
        if mode == "action" and picture and (picture.cells or picture.grid is not None):
            self.dashboard.show_pane(self.dashboard.world)  # where the arrow keys show moves

    def takes(self, event: events.Key) -> bool:
        """Digits, and enter after them, make a grade. Otherwise digits are a game's moves."""
        grading = self._grading
        if self._asking is None:
            return False
        steers = self._asking.pointing and self.dashboard.world.has_focus and self.engine.setup.interface.seats == 1
        if steers and event.key in DIRECTIONS:
            self._point(lambda before: keyed_move(before, DIRECTIONS[event.key]))
        elif event.key in tuple("0123456789") or (event.key in ("full_stop", "slash") and grading.digits):
            grading.digits = (grading.digits + (event.character or ""))[:6]
        elif event.key in ("backspace", "escape") and grading.digits:
            grading.digits = grading.digits[:-1] * (event.key == "backspace")
        elif event.key == "enter" and (grading.digits or grading.target):
            self.grade(as_grade(grading.digits) or None)
        else:
            return False
        return True

    def grade(self, given: str | None) -> None:
        """With None, the grade that the target suggests."""
        grading, hint = self._grading, self._grading.hint
        grading.digits = ""

        def grade(experiment: Experiment) -> None:
            asking = ask_of(experiment, self.engine.view.words)
            suggested = grading.suggestion(asking) if asking else None
            if asking is None or not asking.waiting:
                raise InputError(
                    "no answer is waiting for a grade; "
                    + ("space runs on to one" if asking else "t makes you the teacher")
                )
            value = float(GRADE.parse("a grade", given or suggested))
            grading.gains, grading.last, grading.hint = experiment.grade(value, hint), value, ""
            self._ask_next(experiment)

        self.engine.do(grade)

    def show(self, answer: str) -> None:
        self.engine.do(lambda experiment: self._show(experiment, answer))

    def _show(self, experiment: Experiment, answer: str) -> None:
        grading = self._grading
        grading.gains = experiment.show(answer)
        grading.last, grading.hint, grading.digits = experiment.grades(1)[0], "", ""
        self._ask_next(experiment)

    def click(self, row: int, column: int) -> None:
        if self._asking and self._asking.pointing:
            self._point(lambda before: clicked_move(before, row, column))

    def _point(self, move_from: Callable[[Machine], str | None]) -> None:
        """The teacher points from where the learner stood before it moved."""

        def point(experiment: Experiment) -> None:
            if not experiment.machine.waiting:
                raise InputError("no answer is waiting for a grade; space runs on to one")
            before = experiment.timeline.before_phase()
            if not (move := before and move_from(before)):
                raise InputError("no one move leads there; h lists the actions")
            self._show(experiment, move)

        self.engine.do(point)

    def _then_ask(self, job: Job[object], *label: str) -> None:
        def both(experiment: Experiment) -> None:
            job(experiment)
            self._grading.hint = ""
            self._ask_next(experiment)

        self.engine.do(both, *label)

    def skip(self) -> None:
        self._then_ask(lambda experiment: experiment.skip())

    def practise(self) -> None:
        def practise(experiment: Experiment) -> None:
            self.engine.share = 0.0
            experiment.practise(PRACTICE_ROUNDS, self.engine.is_cancelled)
            self.dialogs.tell(f"Practised your grades {PRACTICE_ROUNDS} times over.")

        if self._may_teach():
            self._then_ask(practise, "Practising")

    def _may_teach(self) -> bool:
        if not self._asking:
            self.dialogs.tell("first press t, to become the teacher")
        return bool(self._asking)

    async def hint(self) -> None:
        async def check(text: str) -> str:
            await self.engine.ask(lambda experiment: parse_hint(experiment.machine, text))
            return "It goes with your next grade."

        if not (self._may_teach() and (asking := self._asking)):
            return
        choices = await self.engine.ask(lambda experiment: experiment.teaching.choices())
        if asking.waiting and 0 < len(choices) <= MOST_LISTED:
            listed = [Choice(name, name, "its answer" * (name == asking.answer)) for name in choices]
            if answer := await self.dialogs.pick("Show the right answer", listed, asking.answer, asking.problem):
                self.show(answer)
        else:
            marks = " Or a mark for each position: + right, - wrong, . no comment." * asking.is_string
            if remarks := self.engine.setup.learner.vocabulary.remarks:
                marks = f" Or say {' or '.join(remarks)}."
            kinds = f": {self.engine.setup.learner.vocabulary.list_actions()}" * bool(choices)
            note = f"The answer was “{asking.answer}”. Type the right one{kinds}.{marks}"
            if (text := await self.dialogs.prompt("Hint", note, check, value=self._grading.hint)) is not None:
                self._grading.hint = " ".join(text.split())

    async def target(self) -> None:
        vocabulary = self.engine.setup.learner.vocabulary

        async def check(text: str) -> str:
            return str(vocabulary.actions[vocabulary.parse_action(text)]) if text.strip() else ""

        note = f"The answer that you have in mind: {vocabulary.list_actions()}. "
        note += "The learner never sees it; the screen suggests each grade from it."
        if (
            self._may_teach()
            and (text := await self.dialogs.prompt("Target", note, check, value=self._grading.target)) is not None
        ):
            self._grading.target = await check(text)

    async def pose(self) -> None:
        vocabulary = self.engine.setup.learner.vocabulary

        async def check(text: str) -> str:
            return vocabulary.describe(vocabulary.parse_situation(text)) if text.strip() else ""

        note = (
            f"As {vocabulary.bits} bits or in words. It stays until you give another; leave it empty for the world's."
        )
        if self._may_teach() and (text := await self.dialogs.prompt("Your own problem", note, check)) is not None:
            self._then_ask(lambda experiment: experiment.pose(text.strip()))
