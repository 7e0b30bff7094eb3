"""Reading a table as spreadsheets and people save it. This imports pandas, so import it only when it is needed."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import pandas as pd

from lcs_tui.core.errors import InputError, quote, unknown
from lcs_tui.core.records import Array
from lcs_tui.worlds.table.columns import MISSING, tidy

SEPARATORS = ("\t", ";", "|", ",", " ")
"""In order of preference: where semicolons and commas both fit, the commas are decimal."""
PLAIN_NAMES = ("class", "target", "label", "phenotype", "outcome")
LARGEST_FILE, MOST_CELLS = 2**31, 10**8
HEAD, HEAD_SIZE = 200, 2**20
"""The lines, and at most the characters, from which the layout is told."""
_NUMERAL = re.compile(r"[-+−]?[€$£]?\s?[.,]?\d[\d.,\s']*(e[-+]?\d+)?\s?[%€$£]?", re.I)
_DECIMAL_COMMA = re.compile(r"[-+]?[\d.]*\d,\d+(e[-+]?\d+)?", re.I)
_GROUPED = r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?"
_GROUPED_BY_DOTS = r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?"


class Layout(NamedTuple):
    separator: str
    names: list[str]
    skipped: int
    """The lines before the first row."""


def split(lines: Iterable[str], separator: str) -> list[tuple[int, list[str]]]:
    """The rows that are not empty, each with the number of its last line."""
    stripped = (line.strip() + "\n" for line in lines) if separator == " " else lines
    reader = csv.reader(stripped, delimiter=separator, skipinitialspace=True)
    try:
        return [(reader.line_num, cells) for row in reader if any(cells := list(map(tidy, row)))]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None


def by_place(columns: int) -> list[str]:
    """Names for a table that has no header."""
    return [f"column {place}" for place in range(1, columns + 1)]


def _is_header(first: list[str], others: list[list[str]]) -> bool:
    """Unless its cells are like those below them: numbers above numbers, and words that come again."""
    if not others or first == [str(place) for place in range(len(first))]:
        return True
    alike = []
    for place, cell in enumerate(first):
        below = [row[place] for row in others if place < len(row) and row[place].casefold() not in MISSING]
        if cell.casefold() in MISSING or not below:
            continue
        if all(_NUMERAL.fullmatch(each) for each in below) and not _NUMERAL.fullmatch(cell):
            return True
        alike.append(bool(_NUMERAL.fullmatch(cell)) or cell in below)
    return 3 * sum(alike) < 2 * len(alike)


def _widths(rows: list[tuple[int, list[str]]]) -> tuple[int, float]:
    """The usual number of cells, and the share of rows that have it."""
    width, times = max(Counter(len(cells) for _, cells in rows).items(), key=lambda item: item[::-1], default=(0, 0))
    return width, times / max(len(rows), 1)


def find_layout(head: list[str]) -> Layout:
    splits = {separator: split(head, separator) for separator in SEPARATORS}
    fits = {separator: _widths(rows) for separator, rows in splits.items()}
    separator = next((each for each, (width, share) in fits.items() if width > 1 and share > 0.5), ",")
    rows, (width, _) = splits[separator], fits[separator]
    if not rows:
        raise InputError("the table has no rows")
    # A title fills far fewer cells than the header under it.
    filled = [sum(map(bool, cells)) for _, cells in rows[:20]]
    start = next((at for at, cells in enumerate(filled) if 2 * cells > max(filled)), 0)
    (line, first), others = rows[start], [cells for _, cells in rows[start + 1 :]]
    names = by_place(max(width, len(first)))
    if not _is_header(first, others):
        return Layout(separator, names, rows[start - 1][0] if start else 0)
    if others and any(others[0][len(first) :]) and width == len(first) + 1:
        first = ["", *first]  # R leaves out the heading of its row names
    return Layout(
        separator, [name or unnamed for name, unnamed in zip(first + [""] * width, names, strict=False)], line
    )


def read_rows(file: IO[str], layout: Layout, head: Sequence[str], target: int | None = None) -> pd.DataFrame:
    """The columns are numbered. `head` holds the first few lines, which show whether commas are decimal.

    The `target` column stays text, and keeps any dash, which may be a class.
    """
    missing = {form(word) for word in (*MISSING, "NaN") for form in (str, str.upper)}
    commas = [cell for _, row in split(head, layout.separator) for cell in row if _DECIMAL_COMMA.fullmatch(cell)]
    european = any(layout.separator == ";" or not re.fullmatch(_GROUPED, cell) for cell in commas)
    by_column = dict.fromkeys(range(len(layout.names)), missing) | {target: missing - {"-"}}
    for _ in range(layout.skipped):  # pandas would skip as many rows, and a row can take several lines
        file.readline()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            warnings.simplefilter("error", pd.errors.ParserWarning)
            frame = pd.read_csv(
                file,
                sep=r"\s+" if layout.separator == " " else layout.separator,
                names=range(len(layout.names)),
                index_col=False,
                dtype=None if target is None else {target: object},
                decimal="," if european and layout.separator != "," else ".",
                na_values=missing if target is None else by_column,
                keep_default_na=False,
                skipinitialspace=True,
                nrows=MOST_CELLS // len(layout.names) + 1,
            )
    except pd.errors.ParserWarning:
        raise InputError(f"a row has more cells than the header's {len(layout.names)}") from None
    except pd.errors.ParserError as error:
        if ragged := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", str(error)):
            width, line, cells = map(int, ragged.groups())
            raise InputError(f"line {layout.skipped + line} has {cells} cells, and the header has {width}") from None
        raise InputError("a quotation mark is never closed" if "EOF" in str(error) else str(error)) from None
    frame.attrs["european"] = european and layout.separator != ","
    return frame


def find_name(name: str, names: Sequence[str]) -> int | None:
    """The place of the column so named, or failing that so named in another case."""
    for form in (str, lambda text: text.casefold().replace("_", " ")):
        found = [place for place, each in enumerate(names) if form(each) == form(name)]
        if len(found) > 1:
            raise InputError(
                f"the column name {quote(names[found[0]])} is repeated; give each column a name of its own"
            )
        if found:
            return found[0]
    return None


def _find_target(names: list[str], target: str | None, last: int) -> int:
    if target is None:
        return next((place for name in PLAIN_NAMES if (place := find_name(name, names)) is not None), last)
    if (place := find_name(tidy(target), names)) is not None:
        return place
    if target.isdecimal() and 0 < int(target[:9]) <= len(names):
        return int(target) - 1
    raise unknown("column", target, names)


def read_sheet(path: Path, target: str | None) -> tuple[pd.DataFrame, int]:
    """The table without its empty rows, and the place of its class."""
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"the file is larger than the limit of {LARGEST_FILE // 2**30} GB")
    try:
        with path.open(encoding="utf-8-sig") as file:
            lines = file.read(HEAD_SIZE + 1).split("\n")
            if len(lines[0]) > HEAD_SIZE or "\0" in lines[0]:
                raise InputError("this is not a table in text; save it as CSV in UTF-8")
            head = [line + "\n" for line in lines[: -1 if file.read(1) else None][:HEAD]]
            layout = find_layout(head)
            rows = split(head, layout.separator)
            last = max(place for _, cells in rows for place, cell in enumerate(cells[: len(layout.names)]) if cell)
            place = _find_target(layout.names, target, last)
            file.seek(0)
            frame = read_rows(file, layout, head, place)
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; save it as UTF-8") from None
    if frame.size > MOST_CELLS:
        raise InputError(f"the table has more than the limit of {MOST_CELLS:,} cells")
    known = frame.notna()
    known[place] &= frame[place] != "-"
    frame.columns, filled = layout.names, known.any(axis=1)
    return frame if filled.all() else frame[filled], place


def spellings(cells: pd.Series, missing: frozenset[str] = MISSING) -> tuple[Array, list[str]]:
    """Each cell's place in a list of the different ones. The last of those is empty, for the missing cells."""
    places, distinct = pd.factorize(cells)
    texts = (text if text.casefold() not in missing else "" for text in map(tidy, distinct))
    return np.where(places < 0, len(distinct), places), [*texts, ""]


def numbers(cells: pd.Series) -> tuple[Array, dict[str, int]]:
    """NaN for a cell that is missing or no number, and how often each such word comes."""
    if pd.api.types.is_any_real_numeric_dtype(cells):
        return cells.to_numpy(float, na_value=np.nan), {}
    places, texts = spellings(cells)
    plain = pd.Series(texts, dtype=object).str.normalize("NFKC")
    plain = plain.str.replace(r"^\((.*\d.*)\)$|^(.*\d)-$", r"-\1\2", regex=True)  # as accountants write a minus
    plain = plain.str.replace(r"[€$£] ?(?=[-\d.,])| ?[%€$£]$|(?<=\d)[ '](?=\d{3}\b)", "", regex=True)
    plain = plain.str.replace("−", "-")
    if cells.attrs.get("european") or (plain.str.fullmatch(_DECIMAL_COMMA) & ~plain.str.fullmatch(_GROUPED)).any():
        plain = plain.mask(plain.str.fullmatch(_GROUPED_BY_DOTS), plain.str.replace(".", "")).str.replace(",", ".")
    else:
        plain = plain.mask(plain.str.fullmatch(_GROUPED), plain.str.replace(",", ""))
    values, times = pd.to_numeric(plain, errors="coerce").to_numpy(float), np.bincount(places, minlength=len(texts))
    words: Counter[str] = Counter()
    for place in np.flatnonzero(np.isnan(values)).tolist():
        words[texts[place]] += int(times[place])
    del words[""]
    return values[places], words
