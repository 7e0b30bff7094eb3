"""The form that shows how a table is read, and changes it: the decimal mark, the target and each column's kind."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace

from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from lcs_tui.core.errors import InputError
from lcs_tui.core.views import count
from lcs_tui.formats.tabular.deciding import IGNORE, KINDS, Choices
from lcs_tui.formats.tabular.survey import UNCLEAR, Survey
from lcs_tui.ui.screens.dialog import Dialog, Feedback
from lcs_tui.worlds.classify.table.schema import MARKS, SEPARATORS
from lcs_tui.worlds.classify.table.world import clip

_STYLES = {"target": "bold", IGNORE: "dim", UNCLEAR: "bold"}


def _next(options: Sequence[str], current: str) -> str:
    return options[(options.index(current) + 1) % len(options)] if current in options else options[0]


class TableForm(Dialog[bool]):
    """The first row of its list is the decimal mark. Without `apply` it only shows."""

    KEYS = "↑↓ move · space change · c target · enter apply · esc cancel"
    BINDINGS = [Binding("space", "change", show=False), Binding("c", "make_target", show=False)]

    def __init__(
        self,
        name: str,
        survey: Survey,
        choices: Choices,
        apply: Callable[[Choices], Awaitable[object]] | None,
        problem: str = "",
    ) -> None:
        super().__init__(f"How {name} is read")
        self._survey, self._choices, self._apply, self._problem = survey, choices, apply, problem
        self._names, self._kinds = list(survey.kinds), dict(survey.kinds)
        self._width = min(max(12, *map(len, self._names)), 26)
        self.KEYS = self.KEYS if apply else "↑↓ move · esc close"

    def _row(self, place: int) -> Content:
        survey, choices = self._survey, self._choices
        if place:
            name = self._names[place - 1]
            kind, about = "target" if name == (self._target) else self._kinds[name], " · ".join(survey.samples[name])
        else:
            mark = choices.decimal or survey.decimal
            name, kind = "decimal mark", MARKS.get(mark, mark or "none")
            about = {".": "1.250 is 1¼, and 1,250 is 1250", ",": "1,250 is 1¼, and 1.250 is 1250"}.get(mark, "")
        label = f"{clip(name, self._width)}  ", "bold" if kind in ("target", UNCLEAR) else "" if place else "italic"
        return Content.assemble(
            label, (f"{'? choose' if kind == UNCLEAR else kind:<10}", _STYLES.get(kind, "")), (about, "dim")
        )

    @property
    def _target(self) -> str | None:
        return self._choices.target if self._choices.target in self._kinds else self._survey.target

    def contents(self) -> Iterable[Widget]:
        between = SEPARATORS.get(self._survey.separator)
        yield Static(count(len(self._names), "column") + f", separated by {between}" * bool(between), classes="note")
        yield OptionList(*(Option(self._row(place)) for place in range(len(self._names) + 1)))
        yield Feedback()

    def on_mount(self) -> None:
        kinds = [self._survey.decimal, *self._kinds.values()]
        self.query_one(OptionList).highlighted = kinds.index(UNCLEAR) if UNCLEAR in kinds else 0
        usual = "c makes a column the target, to be predicted. A change starts a new run; O lists this one."
        fixed = "These rules depend on this reading. To change it, open the table's own file with o."
        self.query_one(Feedback).say(self._problem or (usual if self._apply else fixed), wrong=bool(self._problem))

    def _choose(self, choices: Choices, *places: int) -> None:
        self._choices = choices
        for place in places:
            self.query_one(OptionList).replace_option_prompt_at_index(place, self._row(place))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._apply is not None or action not in ("change", "make_target")

    def action_change(self) -> None:
        place, choices = self.query_one(OptionList).highlighted or 0, self._choices
        if not place:
            self._choose(replace(choices, decimal=_next(list(MARKS), choices.decimal or self._survey.decimal)), 0)
        elif (name := self._names[place - 1]) == self._target:
            self.query_one(Feedback).say("This is the target. Press c on another column to predict that.")
        else:
            self._kinds[name] = _next(KINDS, self._kinds[name])
            self._choose(replace(choices, columns={**(choices.columns or {}), name: self._kinds[name]}), place)

    def action_make_target(self) -> None:
        if place := self.query_one(OptionList).highlighted:
            name, before = self._names[place - 1], self._names.index(self._target) + 1 if self._target else 0
            columns = {each: kind for each, kind in (self._choices.columns or {}).items() if each != name}
            self._choose(replace(self._choices, target=name, columns=columns or None), before, place)

    async def on_option_list_option_selected(self) -> None:
        try:
            if self._apply and not self.finished:
                await self._apply(self._choices)
            self.finish(True)
        except InputError as error:
            self.query_one(Feedback).say(str(error), wrong=True)
