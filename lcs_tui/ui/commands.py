"""Every command, once. The key bindings, the key bar, the help and the palette are all made from this."""

from typing import NamedTuple


def action(method: str, argument: object = None) -> str:
    """The Textual action that runs a command."""
    return f"command({method!r})" if argument is None else f"command({method!r}, {argument!r})"


class Command(NamedTuple):
    key: str
    method: str
    """Its path from the `Explorer`. One that is `async` may open dialogs."""
    title: str
    hint: str = ""
    """Its word in the key bar, where those of the highest `priority` number give way first."""
    priority: int = 0
    desk: str = ""
    """Its word on the teacher's desk."""
    game: int | None = None
    """Its priority in a game, if that differs. With a negative `priority`, it shows in games alone."""
    argument: object = None

    @property
    def action(self) -> str:
        return action(self.method, self.argument)


GROUPS = {
    "Run": (
        Command("space", "stepping.toggle", "Run or pause", "run"),
        Command("n", "stepping.phase", "Next phase", "phase", 1),
        Command("c", "stepping.cycle", "Next cycle", "cycle", 6),
        Command("f", "stepping.trial", "Finish the trial", "trial", 10),
        Command("+", "stepping.speed", "Faster, up to flat out", "speed", 2, game=7, argument=1),
        Command("-", "stepping.speed", "Slower, down to a phase a second", argument=-1),
        Command("k", "stepping.breakpoint", "Run flat out until something happens", "until", 13),
        Command(
            "L", "stepping.train", "Train at full speed, for the world's usual number of trials", "train", 15, game=1
        ),
        Command("r", "runs.restart", "Restart, with the same seed or a new one"),
    ),
    "Go back": (
        Command("b", "stepping.back", "Back a phase, or a change of yours", "back", 4, game=7),
        Command("B", "stepping.back_cycle", "Back a cycle"),
        Command("u", "stepping.undo", "Undo your last change, grade or move for good", "take back", -1, game=2),
        Command("j", "stepping.jump", "Jump to a trial (or pick one on the graph)"),
    ),
    "Ask": (
        Command("w", "questions.why", "Why that action?", "why", 5, game=1),
        Command("H", "questions.explain", "What is this? Each phase, column and pane in turn", "explain", 9),
        Command("enter", "questions.inspect", "Inspect the rule under the cursor", "inspect", 11),
        Command("x", "questions.probe", "Probe: what would it do in a situation?"),
        Command("I", "questions.columns", "Which columns of a table matter, alone and in pairs?"),
        Command("N", "race.enter", "Race learners or settings over many seeds"),
        Command("K", "comparison.cross", "Cross-table: train on each path maker, try on each"),
    ),
    "Change": (
        Command("a", "rules.add", "Add a rule", "add", 12),
        Command("e", "rules.edit", "Edit the rule", "edit", 3, game=8),
        Command("d", "rules.delete", "Delete the rule"),
        Command("D", "rules.clear", "Delete every unprotected rule"),
        Command("C", "compaction.compact", "Compact: keep the fewest rules that keep the score"),
        Command("Z", "compaction.sizes", "Sizes: a table's score with fewer rules; pick one"),
        Command("p", "rules.protect", "Protect the rule from deletion, or stop"),
        Command("m", "rules.post", "Post a message on the board"),
        Command("@", "rules.messages", "The messages that rules post: rename one, or silence it"),
        Command("s", "runs.settings", "Settings and presets", "settings", 9),
        Command("A", "runs.table.show", "How a table is read: its target, its columns' kinds, its decimal mark"),
        Command("W", "maps.draw", "Draw a maze, path or pond, even in the middle of a run", "draw", 11),
        Command("F", "rules.freeze", "Freeze the learner, or let it learn again"),
    ),
    "Teach": (
        Command("y", "teacher.grade", "Grade 100; or type any grade and enter", desk="100", argument="100"),
        Command("i", "teacher.grade", "Grade 0, for incorrect", desk="0", argument="0"),
        Command(",", "teacher.skip", "Skip this grade", desk="skip"),
        Command("h", "teacher.hint", "Hint: show the right answer (or use arrows, or click)", desk="hint"),
        Command("T", "teacher.target", "Target: have the screen suggest each grade", desk="target"),
        Command("G", "teacher.pose", "Give a problem of your own", desk="problem"),
        Command("P", "teacher.practise", "Practise: replay your grades at full speed", desk="practise"),
        Command("t", "teacher.teach", "Be the teacher, or hand back to the world", "teach", 7, desk="hand back"),
    ),
    "Play": (
        Command(
            "S", "game.side", "A new game: pick your side and who starts; then 1-9, arrows or mouse", "side", -1, game=3
        ),
        Command("X", "game.examine", "Examine it: every line of play that beats it", "examine", -1, game=4),
        Command("M", "game.match", "A match against another learner or a save", "match", -1, game=5),
    ),
    "Look": (
        Command("tab", "dashboard.next_pane", "Next pane", argument=1),
        Command("z", "dashboard.zoom", "Zoom the pane"),
        Command(
            "]",
            "dashboard.next_view",
            "Next view: board, flow, chains, map, crowd, families, hierarchy, verdicts",
            "views",
            3,
            game=8,
            argument=1,
        ),
        Command("[", "dashboard.next_view", "Previous view", argument=-1),
        Command("v", "view.words", "Bits or words"),
        Command("V", "view.overlay", "Overlay on the grid: policy, value, visits, look-alikes", "overlay", 12),
        Command("g", "dashboard.graph.next_measure", "Graph: score, reward, error, rules, generality, grades"),
        Command("Q", "comparison.compare", "Compare: Q-learning, or another learner, as a line on the graph"),
        Command("/", "view.filter", "Filter the rules"),
        Command(">", "view.sort", "Sort by the next column", argument=1),
        Command("<", "view.sort", "Sort by the previous column", argument=-1),
        Command("R", "view.reverse", "Reverse the order"),
    ),
    "Files": (
        Command("o", "runs.open", "Open a world", "open", 8),
        Command("l", "runs.learner", "Change the learner", "learner", 14),
        Command("ctrl+s", "files.save", "Save"),
        Command("O", "runs.saves", "Open a save, or a run that you left"),
        Command("E", "files.export", "Export rules, the curve or a picture of the screen"),
        Command("U", "tour.menu", "The tour: learn by doing; in a lesson, skip or leave", "tour", 8),
        Command("?", "questions.help", "Help", "help"),
        Command("q", "runs.quit", "Quit; the run is autosaved", "quit"),
    ),
}
COMMANDS = [command for group in GROUPS.values() for command in group]
UNLISTED = [
    Command("=", "stepping.speed", "", argument=1),
    Command("shift+tab", "dashboard.next_pane", "", argument=-1),
    Command("escape", "view.escape", ""),
    Command("ctrl+c", "runs.quit", ""),
]
BEFORE_READY = {"stepping.toggle", "questions.help", "runs.quit", "dashboard.next_pane", "dashboard.zoom"}
"""The commands that need no run."""
