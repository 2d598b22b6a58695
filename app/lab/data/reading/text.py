"""CSV, TSV and their relatives, as rows of cells."""

import csv
import io
import warnings
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from app.lab.data import limits
from app.lab.data.reading.cells import holds_a_point, is_value, is_word

# It warns that the worker lacks its CSS selectors, which decoding does not use.
with warnings.catch_warnings(action="ignore"):
    from bs4 import UnicodeDammit

# In order of preference: a comma or a space may also stand inside a number.
_SEPARATORS = "\t;|, "
_LINES_TRIED = 120
_MOST_COLUMNS = 2000


def rows_of(content: bytes, encoding: str = "") -> tuple[list[list[str]], str]:
    """The rows, and the character that parts their cells."""
    text = (
        UnicodeDammit(
            content,
            known_definite_encodings=[encoding] if encoding else [],
            user_encodings=["utf-8", "windows-1252", "latin-1"],
        ).unicode_markup
        or ""
    )
    if text.count("\0", 0, 2000) > len(text[:2000]) / 200 + 1:
        raise ValueError(
            "it is not text, or is UTF-16 with no byte-order mark. Save it as CSV (UTF-8) or xlsx"
        )
    text = text.rstrip("\r\n")
    # Twice the limit, since some programs end each line twice, with CR CR LF.
    lines = 1 + text.count("\n") + text.count("\r") - text.count("\r\n")
    limits.check_rows(lines, 2 * limits.MOST_LINES)
    opening = list(islice(io.StringIO(text[:200_000], newline=""), _LINES_TRIED))
    separator = _separator(opening)
    limits.check_cells(_count_cells(text, separator))
    rows = _split(io.StringIO(text, newline=""), separator)
    if max(map(len, rows), default=0) > _MOST_COLUMNS:
        raise ValueError(f"it has more than {_MOST_COLUMNS:,} columns. Put each point in a row")
    if '"' in text:
        _check_quotes(rows, separator)
    return rows, separator


def _count_cells(text: str, separator: str) -> int:
    if separator != " ":
        return text.count(separator)
    return sum(len(line.split(None, _MOST_COLUMNS)) for line in io.StringIO(text, newline=""))


def _split(lines: Iterable[str], separator: str) -> list[list[str]]:
    if separator == " ":
        spaced = (line.split(None, _MOST_COLUMNS) for line in lines)
        # NumPy and gnuplot write their header as a comment.
        return [
            row[1:] if row[:1] == ["#"] and all(map(is_word, row[1:])) else row for row in spaced
        ]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        return list(reader)
    except csv.Error:
        raise ValueError(
            f"a cell is too long by line {reader.line_num:,}. A quotation mark may be left open"
        ) from None


class _Trial(NamedTuple):
    """How well a separator suits the opening lines."""

    separator: str
    points: int
    # The share of those rows' cells that are values.
    purity: float
    headed: bool

    @classmethod
    def of(cls, separator: str, lines: list[str]) -> "_Trial":
        rows = [row[:40] for row in _split((line[:4000] for line in lines), separator) if row]
        found = [at for at, row in enumerate(rows) if holds_a_point(row)]
        cells = [cell for at in found for cell in rows[at] if cell]
        first = min(found, default=0)
        headed = first > 0 and len(rows[first - 1]) == len(rows[first])
        return cls(separator, len(found), sum(map(is_value, cells)) / (len(cells) or 1), headed)


def _separator(lines: list[str]) -> str:
    trials = [_Trial.of(each, lines) for each in _SEPARATORS if each in "".join(lines)]
    most = max((trial.points for trial in trials), default=0)
    likely = [trial for trial in trials if 2 * trial.points >= most]
    if not likely:
        return ","
    best = likely[0]
    for rival in likely[1:]:
        if rival.separator == " ":
            # Spaces would close up the empty cells of any table but one with decimal commas.
            better = best.separator == "," and rival.purity == 1 > best.purity
        else:
            better = rival.headed and not best.headed and rival.purity >= best.purity
        best = rival if better else best
    return best.separator


def _check_quotes(rows: list[list[str]], separator: str) -> None:
    """An open quotation mark swallows the rows after it, which must not vanish unsaid."""
    for number, row in enumerate(rows, 1):
        joined = separator.join(row)
        if "\n" not in joined and "\r" not in joined:
            continue
        swallowed = [line for cell in row for line in cell.splitlines()[1:20]]
        if any(holds_a_point(line.split(separator)) for line in swallowed):
            raise ValueError(f"a quotation mark opened in row {number:,} is not closed there")
