"""The world's picture. A grid uses larger squares when there is room, and scrolls with the agent when there is not."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, groupby, repeat

import numpy as np
from textual import events
from textual.binding import Binding
from textual.message import Message

from lcs_tui.core.records import Array
from lcs_tui.core.views import Cell, Line, Picture, Tile, line
from lcs_tui.ui.panes.pane import Pane
from lcs_tui.ui.snapshot import Snapshot
from lcs_tui.ui.widgets.canvas import wrap
from lcs_tui.ui.widgets.cells import Layout
from lcs_tui.ui.widgets.chart import brief
from lcs_tui.ui.widgets.sprites import sprite

HEAT = "·░▒▓█"
SOLID = ("agent", "trail", "hidden")
"""Roles with a background of their own."""
DRAWN_LARGE = ("agent", "food", "bad", "hidden", "miss")
LARGEST_SCALE = 7
SENSED, MATCHES = 1, 2
"""Why a square is lit: the agent senses it, or the chosen rule matches there."""
MOST_TEXT = 16
ROOMY_ROWS = 11
"""Enough for the middle size of a game's board."""
ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


@lru_cache(4096)
def _square(tile: Tile, heat: int, light: int, checked: bool, scale: int, colour: bool) -> tuple[tuple[str, str], ...]:
    """The text and role of each row of one square."""
    behind = "tile" * (checked and tile.role not in SOLID)
    if scale == 2:
        behind = {"food": "band-warning", "bad": "band-bad"}.get(tile.role, behind)
    if light:
        behind = "lit" if light == MATCHES else "sensed"
    elif heat and tile.role != "agent":
        behind = f"heat{heat}"
    role = f"{tile.role} {behind}".strip()
    if tile.glyph in ("█", "▓", "░"):
        return ((tile.glyph * 2 * scale, role),) * scale
    # Without colour, heat and light need a glyph of their own.
    fill, glyph = HEAT[heat] if heat and not (colour or tile.glyph[-1].isdigit()) else " ", tile.glyph
    if light == MATCHES and tile.role in ("floor", "water"):
        glyph = "◇"
    elif fill != " " and tile.role == "floor":
        glyph = fill
    rows = [fill * 2 * scale] * scale
    rows[(scale - 1) // 2] = f"{glyph:{fill}^{2 * scale}}"
    if tile.role in DRAWN_LARGE and (large := sprite(glyph, scale)):
        rows, role = large, role.replace("agent", "good")
    return tuple((row, role) for row in rows)


def _scale(grid: Array, columns: int, rows: int) -> int:
    return max(min(rows // grid.shape[0], columns // (2 * grid.shape[1]), LARGEST_SCALE), 1)


def _numbered(picture: Picture, scale: int) -> Picture:
    """With the real numbers in place of an overlay's digits, if they all fit in their squares."""
    if picture.grid is None or picture.numbers is None or scale == 1:
        return picture
    known = np.isfinite(picture.numbers)
    texts, places = np.unique([brief(each) for each in picture.numbers[known].tolist()], return_inverse=True)
    if max(map(len, texts), default=2 * scale) >= 2 * scale:
        return picture
    grid, tiles = picture.grid.copy(), (*picture.tiles, *(Tile(text, "strong") for text in texts.tolist()))
    grid[known] = len(picture.tiles) + places
    return replace(picture, caption=picture.caption.split()[0], lines=[], grid=grid, tiles=tiles)


def _window(size: int, room: int, focus: int) -> slice:
    start = min(max(focus - room // 2, 0), max(size - room, 0))
    return slice(start, start + room)


def _layout(cells: list[list[Cell]], columns: int, rows: int) -> Layout:
    board = Layout.fitting(cells, columns, rows)
    if board.height > 1:
        return board
    # A square's key and its note share one row, where 2-0.43 would read as a subtraction.
    noted = [[cell._replace(note=cell.note and f": {cell.note}") for cell in row] for row in cells]
    return Layout.fitting(noted, columns, ROOMY_ROWS)._replace(height=1)


def _legend(picture: Picture) -> list[Line]:
    return [line((tile.glyph, tile.role), (f" {tile.meaning}  ", "dim")) for tile in picture.tiles if tile.meaning]


class WorldPane(Pane):
    TITLE = "World"
    BINDINGS = [
        *(Binding(key, f"point{step}", show=False) for key, step in ARROWS.items()),
        Binding("enter", "play", show=False),
    ]

    @dataclass
    class Played(Message):
        key: str

    @dataclass
    class Pointed(Message):
        """A square of a grid was clicked."""

        row: int
        column: int

    _indent, _scale = 0, 1
    _in_view: tuple[range, range] = (range(0), range(0))
    """The rows and columns of the grid that are drawn."""
    _cursor: tuple[int, int] | None = None
    _board: Layout | None = None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("point", "play") or self._board is not None

    def action_point(self, down: int, right: int) -> None:
        if board := self._board:
            rows, columns = len(board.cells), len(board.cells[0])
            row, column = self._cursor or (rows // 2, columns // 2)
            self._cursor = (row + down) % rows, (column + right) % columns
            self.redraw()

    def action_play(self) -> None:
        if self._board and self._cursor:
            self.post_message(self.Played(self._board.cells[self._cursor[0]][self._cursor[1]].key))
        self.action_point(0, 0)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if self._board and offset and (place := self._board.cell_at(*offset)):
            self.post_message(self.Played(self._board.cells[place[0]][place[1]].key))
        elif offset and not self._board:
            (rows, columns), down, across = self._in_view, offset.y // self._scale, offset.x - self._indent
            if down < len(rows) and 0 <= across < 2 * self._scale * len(columns):
                self.post_message(self.Pointed(rows[down], columns[across // (2 * self._scale)]))

    def about(self, snapshot: Snapshot) -> str:
        legend = ", ".join(f"{tile.glyph} {tile.meaning}" for tile in snapshot.picture.tiles if tile.meaning)
        return (snapshot.setup.spec.about or "The world that the learner acts in.") + f" {legend}." * bool(legend)

    def wanted_height(self, picture: Picture, width: int, most: int) -> int:
        """Rows, with the border, that show the picture well, given at most `most`."""
        if picture.cells:
            return min(Layout.fitting(picture.cells, width - 2, most - 3).rows + 2 + picture.height, most)
        if picture.grid is None:
            return min(max(len(picture.lines), picture.height) + 2, most, MOST_TEXT + 2)
        rows = picture.grid.shape[0]
        scale = _scale(picture.grid, width - 2, most - 2)
        if scale > 2:  # it leaves a good share to the graph
            scale = max(min(scale, (most - 4) // rows, 3), 2)
        return min(scale * rows + 2 + max((width >= 44) * (1 + len(picture.lines)), picture.height), most)

    def draw(self, snapshot: Snapshot) -> None:
        picture, world = snapshot.picture, snapshot.setup.world
        name, scale = snapshot.setup.spec.name, 1 if picture.grid is None else _scale(picture.grid, *self.size)
        picture = _numbered(picture, scale)
        self.label(
            world.title
            + f" · {name}"
            * (world.title.lower().replace("-", "") not in (name.replace("-", " "), "multiplexer " + name[4:])),
            picture.caption,
        )
        lines, self._in_view = picture.lines, (range(0), range(0))
        if picture.prose:
            lines = [row for each in lines for row in wrap(each, max(self.size.width, 8))]
        self._board = _layout(picture.cells, self.size.width, self.size.height - 1) if picture.cells else None
        if self._board:
            whole = len(lines) <= self.size.height - self._board.rows
            lines = self._board.lines(self._cursor) + self._centred(lines if whole else lines[:2])
        if picture.grid is not None:
            grid, legend = self._grid(picture, picture.grid, snapshot.lit, scale), _legend(picture)
            below = self._centred([line(*(span for entry in legend for span in entry.spans))])
            room = self.size.width - len(str(grid[-1])) - 1 if grid else 0
            aside = [entry for entry in legend if len(str(entry).rstrip()) <= room]
            indent = (room + 1) // 2
            if not (below and len(grid) < self.size.height) and 2 * len(aside) > len(legend):
                below, indent = [], (room - max(len(str(entry).rstrip()) for entry in aside)) // 2
                grid = [
                    line(*row.spans, " ", *entry.spans)
                    for row, entry in zip(grid, chain([line()], aside, repeat(line())), strict=False)
                ]
            self._indent = indent
            lines = [line(" " * indent, *row.spans) for row in grid] + below + self._centred(picture.lines)
        self.show(lines[: self.size.height])

    def _centred(self, lines: list[Line]) -> list[Line]:
        return [
            line(" " * max((self.size.width - len(str(each))) // 2, 0), *each.spans)
            for each in lines
            if len(str(each).rstrip()) <= self.size.width
        ]

    def _grid(self, picture: Picture, grid: Array, lit_squares: Array | None, scale: int) -> list[Line]:
        width, height = self.size
        rooms = (height // scale, width // (2 * scale))
        window = tuple(_window(*each) for each in zip(grid.shape, rooms, picture.focus, strict=True))
        self._scale, self._in_view = scale, (range(grid.shape[0])[window[0]], range(grid.shape[1])[window[1]])
        heat = np.ceil(4 * picture.heat - 0.3).astype(int) if picture.heat is not None else np.zeros(grid.shape, int)
        lit, checked = np.zeros(grid.shape, int), (np.indices(grid.shape).sum(axis=0) % 2 == 0) & (scale > 1)
        for square in picture.sensed:
            lit[square] = SENSED
        if lit_squares is not None:
            lit[tuple(lit_squares.T)] = MATCHES
        layers = np.stack([layer[window] for layer in (grid, heat, lit, checked)], axis=-1)
        colour, lines = not self.app.no_color, []
        for row in layers.tolist():
            squares = [
                _square(picture.tiles[tile], hot, light, bool(check), scale, colour) for tile, hot, light, check in row
            ]
            for parts in zip(*squares, strict=True):
                runs = groupby(parts, key=lambda part: part[1])
                lines.append(line(*(("".join(text for text, _ in run), role) for role, run in runs)))
        return lines
