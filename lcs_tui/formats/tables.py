"""CSV exports."""

import csv
import io
from collections.abc import Iterable, Sequence


def _as_text(cell: object) -> object:
    """Spreadsheets run cells that start like a formula; an apostrophe keeps them text."""
    return "'" + cell if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(map(_as_text, row) for row in (header, *rows))
    return buffer.getvalue()
