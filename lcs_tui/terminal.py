"""Writing for a terminal or a shell that is not the usual one: without Unicode, or on Windows."""

import codecs
import io
import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable

LOOK_ALIKES = {
    "-": "─━┄┈╸╺–—−",
    "|": "│┃╎▏▎▊▕",
    "#": "█▇▆▅▀▌▐▓▙▟■",
    "=": "▄▃▒",
    "_": "▂▁",
    ".": "░…⋯·",
    "/": "╱↗↙",
    "\\": "╲↖↘",
    "<": "←◀◂≤‹«",
    ">": "→▶▸≥›",
    "^": "↑▲▴⇧",
    "v": "↓▼▾✓",
    "*": "♥★✦✸●◆▪†•",
    ":": "∴",
    "o": "◉○◎◦◇",
    "@": "☻",
    "x": "✗×",
    "~": "≈±↻",
    '"': "“”",
}
_PLAIN = {symbol: plain for plain, symbols in LOOK_ALIKES.items() for symbol in symbols}


def _look_alike(symbol: str) -> str:
    """As wide as the symbol, so that columns still line up."""
    name = unicodedata.name(symbol, "")
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w).*", name):
        return greek[2].lower() if greek[1] == "SMALL" else greek[2]
    kinds = {"BOX": "+", "BRAILLE": " " if "BLANK" in name else "."}
    bare = unicodedata.normalize("NFKD", symbol).encode("ascii", "ignore").decode()[:1]
    width = 0 if unicodedata.combining(symbol) else 2 if unicodedata.east_asian_width(symbol) in "WF" else 1
    return width * (_PLAIN.get(symbol) or kinds.get(name.partition(" ")[0]) or bare or "?")


def _replace(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_look_alike, error.object[error.start : error.end])), error.end


def make_output_readable() -> None:
    """A file or a pipe gets UTF-8, which loses nothing. A terminal gets look-alikes of the symbols that it lacks."""
    codecs.register_error("look-alike", _replace)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and codecs.lookup(stream.encoding).name != "utf-8":
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="look-alike")


def command_line(words: Iterable[str]) -> str:
    """To be pasted into a shell. On Windows, cmd knows only double quotes, and PowerShell takes those too."""
    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"' for word in words)
