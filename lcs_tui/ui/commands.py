"""Every command, once. The key bindings, the key bar, the help and the palette are all made from this."""

from typing import NamedTuple

from textual.binding import Binding


class Command(NamedTuple):
    key: str
    action: str
    title: str
    hint: str = ""
    """Its word in the key bar, where those of the highest `priority` number give way first."""
    priority: int = 0
    desk: str = ""
    """Its word on the teacher's desk."""
    game: int | None = None
    """Its priority in a game, if that differs. With a negative `priority`, it shows in games alone."""


GROUPS = {
    "Run": (
        Command("space", "toggle_run", "Run or pause", "run"),
        Command("n", "phase", "Next phase", "phase", 1),
        Command("c", "cycle", "Next cycle", "cycle", 6),
        Command("f", "trial", "Finish the trial", "trial", 10),
        Command("+", "speed(1)", "Faster, up to flat out", "speed", 2, game=7),
        Command("-", "speed(-1)", "Slower, down to a phase a second"),
        Command("k", "breakpoint", "Run flat out until something happens", "until", 13),
        Command("L", "train", "Train at full speed, for the world's usual number of trials", "train", 15, game=1),
        Command("r", "restart", "Restart, with the same seed or a new one"),
    ),
    "Go back": (
        Command("b", "back", "Back a phase, or a change of yours", "back", 4, game=7),
        Command("B", "back_cycle", "Back a cycle"),
        Command("u", "undo", "Undo your last change, grade or move for good", "take back", -1, game=2),
        Command("j", "jump", "Jump to a trial (or pick one on the graph)"),
    ),
    "Ask": (
        Command("w", "why", "Why that action?", "why", 5, game=1),
        Command("H", "explain", "What is this? Each phase, column and pane in turn", "explain", 9),
        Command("enter", "inspect", "Inspect the rule under the cursor", "inspect", 11),
        Command("x", "probe", "Probe: what would it do in a situation?"),
        Command("I", "columns", "Which columns of a table matter, alone and in pairs?"),
        Command("N", "race", "Race learners or settings over many seeds"),
        Command("K", "cross", "Cross-table: train on each path maker, try on each"),
    ),
    "Change": (
        Command("a", "add", "Add a rule", "add", 12),
        Command("e", "edit", "Edit the rule", "edit", 3, game=8),
        Command("d", "delete", "Delete the rule"),
        Command("D", "clear", "Delete every unprotected rule"),
        Command("C", "compact", "Compact: keep the fewest rules that keep the score"),
        Command("p", "protect", "Protect the rule from deletion, or stop"),
        Command("m", "post", "Post a message on the board"),
        Command("s", "settings", "Settings and presets", "settings", 9),
        Command("W", "draw", "Draw a maze, path or pond, even in the middle of a run", "draw", 11),
        Command("F", "freeze", "Freeze the learner, or let it learn again"),
    ),
    "Teach": (
        Command("y", "grade('100')", "Grade 100; or type any grade and enter", desk="100"),
        Command("i", "grade('0')", "Grade 0, for incorrect", desk="0"),
        Command(",", "skip", "Skip this grade", desk="skip"),
        Command("h", "hint", "Hint: mark positions, or show the right answer", desk="hint"),
        Command("T", "target", "Target: have the screen suggest each grade", desk="target"),
        Command("G", "pose", "Give a problem of your own", desk="problem"),
        Command("P", "practise", "Practise: replay your grades at full speed", desk="practise"),
        Command("t", "teach", "Be the teacher, or hand back to the world", "teach", 7, desk="hand back"),
    ),
    "Play": (
        Command(
            "S", "side", "A new game: pick your side and who starts; then 1-9, arrows or mouse", "side", -1, game=3
        ),
        Command("X", "examine", "Examine it: every line of play that beats it", "examine", -1, game=4),
        Command("M", "match", "A match against another learner or a save", "match", -1, game=5),
    ),
    "Look": (
        Command("tab", "next_pane(1)", "Next pane"),
        Command("z", "zoom", "Zoom the pane"),
        Command("v", "words", "Bits or words"),
        Command("V", "overlay", "Overlay on the grid: policy, value, visits, look-alikes", "overlay", 12),
        Command("g", "graph", "Graph: score, reward, error, rules, generality, grades"),
        Command("Q", "compare", "Compare: Q-learning, or another learner, as a line on the graph"),
        Command("/", "filter", "Filter the rules"),
        Command(">", "sort(1)", "Sort by the next column"),
        Command("<", "sort(-1)", "Sort by the previous column"),
        Command("R", "reverse", "Reverse the order"),
    ),
    "Files": (
        Command("o", "open", "Open a world", "open", 8),
        Command("l", "learner", "Change the learner", "learner", 14),
        Command("ctrl+s", "save", "Save"),
        Command("O", "saves", "Open a save, or a run that you left"),
        Command("E", "export", "Export rules, the curve or a picture of the screen"),
        Command("U", "tour", "The tour: learn by doing; in a lesson, skip or leave", "tour", 8),
        Command("?", "help", "Help", "help"),
        Command("q", "quit", "Quit; the run is autosaved", "quit"),
    ),
}
COMMANDS = [command for group in GROUPS.values() for command in group]


def bindings() -> list[Binding]:
    listed = [(command.key, command.action) for command in COMMANDS]
    extra = [("=", "speed(1)"), ("shift+tab", "next_pane(-1)"), ("escape", "escape"), ("ctrl+c", "quit")]
    return [Binding("comma" if key == "," else key, action, show=False) for key, action in listed + extra]
