"""The help page, from the declarations of the commands and of the present learner and world."""

from textual.binding import Binding

from lcs_tui.core.views import Line, line
from lcs_tui.ui.commands import GROUPS
from lcs_tui.ui.screens.reader import Reader
from lcs_tui.ui.snapshot import Snapshot


def _section(title: str, rows: list[tuple[str, str]]) -> list[Line]:
    return [line((title, "accent")), *(line((f"{name:>12}  ", "key"), text) for name, text in rows), line()]


def _about(snapshot: Snapshot) -> list[Line]:
    learner, standard = snapshot.setup.learner, snapshot.graph.scores.standard
    graph = [
        ("greedy", f"The score, in {standard.unit}, of a frozen copy that never explores. ≈ marks a sample."),
        ("training", "The same measure while it learns and explores."),
        ("solved", f"Here: {standard.text}."),
    ]
    tiles = [(tile.glyph, tile.meaning) for tile in snapshot.picture.tiles if tile.meaning]
    tiles += [("glow", "how much the learner likes sniffing there")] * (snapshot.picture.heat is not None)
    return [
        *_section(f"A cycle of {learner.name}", list(learner.phases.items())),
        *_section("The rule table", [(column.title, column.help) for column in learner.columns]),
        *_section("The graph", graph),
        *(_section(snapshot.setup.world.title, [*tiles, ("◇", "where the chosen rule matches")]) if tiles else []),
    ]


class Help(Reader):
    KEYS = "↑↓ scroll · esc close"
    BINDINGS = [Binding("question_mark", "close", show=False)]

    def __init__(self, snapshot: Snapshot | None) -> None:
        keys = [
            row
            for title, group in GROUPS.items()
            for row in _section(title, [(each.key, each.title) for each in group])
        ]
        intro = [
            line(
                "New here? ", ("U", "key"), " starts the tour, and ", ("H", "key"), " explains what is on the screen."
            ),
            line(
                "Every command is also in the palette: ", ("ctrl+p", "key"), ". Scroll down for the phases and columns."
            ),
            line(),
        ]
        super().__init__("Help", intro + keys + (_about(snapshot) if snapshot else []))
