"""Where the panes and bars stand on the explorer's screen, and their drawing from each snapshot."""

import time
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen

from lcs_tui.core.game import Game
from lcs_tui.core.inhabited import Inhabited
from lcs_tui.experiment.explain.narration import NOTHING_YET
from lcs_tui.ui.engine import Engine
from lcs_tui.ui.mode import Training, Until
from lcs_tui.ui.panes.graph import GraphPane
from lcs_tui.ui.panes.pane import Pane
from lcs_tui.ui.panes.rules import RuleTable
from lcs_tui.ui.panes.view import ViewPane
from lcs_tui.ui.panes.world import WorldPane
from lcs_tui.ui.snapshot import Snapshot
from lcs_tui.ui.views import VIEWS
from lcs_tui.ui.widgets.bars import KeyBar, SentenceBar, StatusBar
from lcs_tui.ui.widgets.card import Card
from lcs_tui.ui.widgets.desk import Desk

PATIENCE = 0.7
"""Seconds after which a job is announced."""
STAGGER = 0.014
"""While it runs, the panes are painted this far apart, so that a key never waits for all of them."""
ROOMY = 30
"""Rows below which the tour's card takes the key bar's place."""
TALL, WIDE = 36, 110
"""The rows and the columns with which the left side has room for a second view, and for a third."""
WELCOME = "Press space to watch it {}, or n to go a phase at a time."
INVITATION = "{} to play X; S picks a side."


class Dashboard:
    def __init__(self, screen: Screen[None], engine: Engine, opening: str) -> None:
        """`opening` names the first run while it is on its way."""
        self.screen, self._engine, self._opening = screen, engine, opening
        self.table, self.board = RuleTable(), ViewPane("board", "board")
        self._stage, self._beside, self._corner = ViewPane("flow"), ViewPane("hierarchy"), ViewPane("crowd")
        self.views = self.board, self._stage, self._beside, self._corner
        self.world, self.graph = WorldPane("world"), GraphPane("graph")
        self.panes: tuple[Pane, ...] = (
            self.table,
            self._stage,
            self.board,
            self._beside,
            self.world,
            self.graph,
            self._corner,
        )
        self._shown = list(self.panes)
        """The panes that there is room for, zoom aside."""
        self.desk, self.card = Desk("desk"), Card()
        self._shelf = Horizontal(self.board, self._beside, id="shelf")
        self._left = Vertical(self.desk, self.table, self._stage, self._shelf, id="left")
        self._right = Vertical(self.world, self.graph, self._corner, id="right")
        self._status, self.sentence, self._keys = StatusBar(), SentenceBar(), KeyBar()
        self.snapshot: Snapshot | None = None
        self._newest: Snapshot | None = None
        self.zoomed: Pane | None = None

    def compose(self) -> ComposeResult:
        return self._status, Horizontal(self._left, self._right, id="panes"), self.sentence, self.card, self._keys

    def receive(self, snapshot: Snapshot) -> None:
        """On the engine's thread. Only the newest snapshot is drawn."""
        self._newest = snapshot
        self.screen.call_later(self._draw)

    def _draw(self) -> None:
        if self._newest is not None and self._newest is not self.snapshot:
            self.snapshot = self._newest
            self.lay_out()
            for place, pane in enumerate(sorted(self.panes, key=lambda pane: not pane.display)):
                if place and pane.display and self._engine.running and not self.snapshot.by_phase:
                    self.screen.set_timer(place * STAGGER, partial(self._update, pane))
                else:
                    self._update(pane)
            self.refresh_bars()

    def _update(self, pane: Pane) -> None:
        if self.snapshot is not None and pane.snapshot is not self.snapshot:
            pane.update(self.snapshot)

    def lay_out(self) -> None:
        """The world gets the rows that its picture needs, and the graph the rest."""
        width, height = self.screen.size
        self.card.styles.height = card = self.card.rows(width)
        self._keys.display = keys = not card or height >= ROOMY
        rows, right = height - 3 - card - keys, max(32, min(width * 2 // 5, 80))
        self._right.styles.width = "1fr" if self.zoomed else right
        self.desk.display = bool(self.snapshot and self.snapshot.asking)
        most = max(rows - (5 if rows < 18 else 6 if rows < 30 else 11), 3)
        wanted = self.world.wanted_height(self.snapshot.picture, right, most) if self.snapshot else min(14, most)
        self.world.styles.height = "1fr" if self.zoomed else wanted
        # Starter rules are there to be read, so the board gives them some of its rows; a teacher's desk takes them all.
        left, given = rows - self.desk.rows * self.desk.display, self.snapshot.listing.given if self.snapshot else 0
        shelf, stage = min(round(left * 0.4), max(left - given - 3, 7)), 0
        if left >= TALL and (not self.snapshot or "flow" in self.snapshot.views):
            shelf, stage = round(left * 0.24), round(left * 0.41)
        elif self.board.view != "board":
            shelf = round(left * 0.6)
        corner = (rows - wanted) // 2 if rows - wanted >= 24 else 0
        hidden: dict[Pane, bool] = {
            self.board: self.desk.display and left < 10,
            self._stage: not stage,
            self._corner: not corner,
        }
        hidden[self._beside] = not stage or width - right < WIDE
        self._shown = [pane for pane in self.panes if not hidden.get(pane)]
        for widget, size in ((self._shelf, max(shelf, 0)), (self._stage, stage), (self._corner, corner)):
            widget.styles.height = "1fr" if self.zoomed else size
        for pane in self.panes:
            pane.display = pane is self.zoomed if self.zoomed else pane in self._shown
        for box in (self._shelf, self._left, self._right):
            box.display = any(pane.display and box in pane.ancestors for pane in self.panes)
        self.open_windows()

    def open_windows(self) -> None:
        """Tells the engine which views to draw, and how large."""
        shown = [pane for pane in self.views if pane.display]
        for place, pane in enumerate(shown):  # one that has just come back may repeat another
            if any(pane.view == other.view for other in shown[:place]):
                pane.view = next(name for name in VIEWS if all(name != other.view for other in shown))
        windows = [pane.window for pane in shown if pane.size.area]
        if windows != self._engine.windows:
            self._engine.windows = windows
            if self._engine.ready:
                self._engine.wake()

    @property
    def view_pane(self) -> ViewPane:
        """The one that has the focus, or else the largest."""
        largest = self._stage if self._stage in self._shown else self.board
        return next((pane for pane in self.views if pane.has_focus), largest)

    def next_view(self, step: int) -> None:
        if self.snapshot:
            pane, names = self.view_pane, self.snapshot.views
            taken = {each.view for each in self.views if each.display and each is not pane}
            ring = [name for name in VIEWS if name == pane.view or (name in names and name not in taken)]
            self._put(pane, ring[(ring.index(pane.view) + step) % len(ring)])

    def show_view(self, name: str) -> None:
        """Opens that view, unless it is on the screen already."""
        if not any(pane.view == name for pane in self.views if pane.display):
            self._put(self.view_pane, name)

    def _put(self, pane: ViewPane, name: str) -> None:
        pane.view = name
        if self.zoomed:
            self.show_pane(pane)
        self.lay_out()

    def refresh_bars(self) -> None:
        engine, snapshot = self._engine, self.snapshot
        mode, busy, state = engine.mode, engine.busy, "running" if engine.running else "paused"
        is_game = bool(snapshot and snapshot.picture.cells)
        if isinstance(mode, Until):
            state += f" until {mode.breakpoint}"
        self._status.update(self._opening, snapshot, state)
        self._keys.update(engine.running, "flat out" if engine.flat_out else str(engine.speed), is_game)
        if snapshot and snapshot.asking:
            rows = self.desk.rows
            self.desk.update(snapshot.asking, len(snapshot.graph.grades))
            if self.desk.rows != rows:
                self.lay_out()
        if busy and (waited := time.monotonic() - busy[1]) > PATIENCE:
            progress = f"{waited:.0f} s" if engine.share is None else f"{engine.share:.0%} (esc cancels)"
            self.sentence.say(f"{busy[0]}… {progress}", "warning")
        elif snapshot is None:
            self.sentence.say("Starting the engine…", "dim")
        elif isinstance(mode, Training):
            done, width = max(snapshot.graph.trial - mode.trials.start, 0), max(self.screen.size.width - 52, 4)
            filled = ("█" * (width * done // len(mode.trials))).ljust(width, "░")
            self.sentence.say(f"Training {filled} {done:,} of {len(mode.trials):,} trials (esc stops)", "accent")
        elif snapshot.cycle == 0 and snapshot.sentence == NOTHING_YET and not self.card.cue:
            about = snapshot.setup.spec.about
            world = snapshot.setup.world
            keys = WELCOME.format("run" if isinstance(world, Inhabited) else "learn")
            welcome = f"{about} {INVITATION.format(world.keys) if isinstance(world, Game) else keys}".strip()
            self.sentence.say(welcome if self.sentence.fits(welcome) else about, "strong")
        else:
            self.sentence.say(snapshot.sentence)

    def next_pane(self, step: int) -> None:
        place = next((place for place, pane in enumerate(self._shown) if pane.has_focus), 0)
        self.show_pane(self._shown[(place + step) % len(self._shown)])

    def zoom(self) -> None:
        pane = self.screen.focused if isinstance(self.screen.focused, Pane) else self.table
        self.zoomed = None if self.zoomed else pane
        self.show_pane(pane)

    def show_pane(self, chosen: Pane) -> None:
        self.zoomed = chosen if self.zoomed else None
        self.lay_out()
        self.screen.set_focus(chosen)
