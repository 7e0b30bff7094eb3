"""What the four panes share."""

from lcs_tui.ui.canvas import Canvas
from lcs_tui.ui.snapshot import Snapshot


class Pane(Canvas, can_focus=True):
    TITLE = ""
    snapshot: Snapshot | None = None

    def on_mount(self) -> None:
        self.label(self.TITLE)

    def update(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        if self.snapshot and self.size.area:
            self.draw(self.snapshot)

    def draw(self, snapshot: Snapshot) -> None:
        raise NotImplementedError
