"""How a table is read: shown for the run's own, and asked where a file cannot be opened without the user's word."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from lcs_tui.core.errors import InputError, printable
from lcs_tui.experiment.opening import Plan, plan
from lcs_tui.formats.files import STDIN
from lcs_tui.formats.tabular.deciding import Choices
from lcs_tui.formats.tabular.survey import survey_file, survey_schema
from lcs_tui.ui.dialogs import Dialogs
from lcs_tui.ui.engine import Engine
from lcs_tui.ui.screens.table_form import TableForm
from lcs_tui.worlds.classify.table.world import Table

READING = "Reading the table"
ADVICE = {
    "decimal": "space on the first row chooses the mark",
    "column": "make its column a category, or a number in which such cells are missing",
    "target": "c makes another column the target",
}
"""What the form says in place of each option of the command line."""


@dataclass
class TableController:
    engine: Engine
    dialogs: Dialogs
    begin: Callable[[Callable[[], Plan]], Awaitable[object]]
    opened: Plan | None = None
    """The last plan that came from a table's file."""

    async def ask(
        self, path: Path, choices: Choices, problem: str = "", learner: str | None = None, seed: int | None = None
    ) -> None:
        def brief(error: object) -> str:
            cause = str(error).removeprefix(printable(f"{path}: "))
            return re.sub(r"; [^;]*--(decimal|column|target).*", lambda found: f"; {ADVICE[found[1]]}.", cause)

        async def apply(chosen: Choices) -> None:
            try:
                if problem or chosen != choices:
                    anew.append(
                        await self.engine.ask(
                            lambda _: plan(path, learner, seed=seed, kind="table", **vars(chosen)), READING
                        )
                    )
            except InputError as error:
                raise InputError(brief(error)) from None

        anew: list[Plan] = []
        survey = await self.engine.ask(lambda _: survey_file(path, choices), READING)
        await self.dialogs.show(TableForm(printable(path.name), survey, choices, apply, brief(problem)))
        if anew:
            await self.begin(anew.pop)

    async def open(self, source: str) -> None:
        """Anything that `lcs` opens. A table whose message names one of the form's options leads to the form."""
        if source == STDIN:
            raise InputError("the explorer's standard input is the keyboard; name a file")
        try:
            chosen = await self.engine.ask(lambda _: plan(source), "Reading")
        except InputError as error:
            if not re.search(r"--(decimal|column|target)", str(error)):
                raise
            await self.ask(Path(source), Choices(), str(error))
        else:
            await self.begin(lambda: chosen)

    async def show(self) -> None:
        self.engine.pause()
        setup, opened = self.engine.setup, self.opened
        if not isinstance(setup.world, Table):
            raise InputError(f"only a table has columns, and {setup.spec.name} is none; open a .csv file")
        if opened and opened.table and opened.setup.spec is setup.spec and opened.table[0].is_file():
            await self.ask(*opened.table, "", setup.learner_name, setup.seed)
        else:
            await self.dialogs.show(TableForm(setup.spec.name, survey_schema(setup.world.schema), Choices(), None))
