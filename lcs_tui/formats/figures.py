"""Figures as files: their style, and where they may be written."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from lcs_tui.core.errors import InputError, place
from lcs_tui.formats.files import check_writable, replacing

SUFFIXES = (".pdf", ".svg", ".png")
MAKER = "lcs-tui"
"""Each kind of file names it as its creator."""
LARGEST = 64 * 2**20
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
"""Okabe and Ito's, which colour-blind readers can tell apart."""
STYLE = {
    "font.size": 8,
    "pdf.fonttype": 42,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def check_figure(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: a figure's name must end in {', '.join(SUFFIXES)}")
    if not find_spec("matplotlib"):
        raise InputError('a figure needs the extra: in the clone, pip install -e ".[plot]"')
    check_writable(path)


def check_replaceable_figure(path: Path) -> None:
    """Someone's paper or photograph ends as a figure does."""
    with place(path):
        size = path.stat().st_size if path.is_file() else 0
        if size and (size > LARGEST or MAKER.encode() not in path.read_bytes()):
            raise InputError("this file is not one of lcs's figures, so it will not be replaced by one")


def save_figure(figure: Any, path: Path, dpi: int) -> None:
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=dpi, metadata={"Creator": MAKER})
