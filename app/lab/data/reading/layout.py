"""Finds the table among rows of cells: its header, its body and its columns of numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from app.lab.data.reading.cells import (
    Cell,
    Row,
    holds_a_point,
    is_blank,
    is_value,
    is_word,
    spelled,
)

_SAMPLED = 60
_LONGEST_NAME = 50


@dataclass(frozen=True, eq=False)
class Table:
    # Every row of the file, so that a row's number is its place here, plus 1.
    rows: Sequence[Row]
    # Where the body begins.
    start: int
    # The name of each column of numbers or dates, by its place in a row.
    names: dict[int, str]
    # What parts the cells of a text file; empty for a workbook.
    separator: str
    width: int

    def column(self, at: int) -> list[Cell]:
        return [row[at] if at < len(row) else "" for row in self.rows[self.start :]]


def _cells(row: Row, columns: Sequence[int]) -> list[Cell]:
    return [row[at] if at < len(row) else "" for at in columns]


def table_in(rows: Sequence[Row], separator: str = "") -> Table:
    """Raises ValueError, naming the cause, where there is none."""
    spread = rows[_SAMPLED :: len(rows) // _SAMPLED + 1]
    sample = [row for row in (*rows[:_SAMPLED], *spread) if holds_a_point(row)]
    sample = sample or list(islice(filter(holds_a_point, rows[:5000]), _SAMPLED))
    columns = [at for at in range(max(map(len, sample), default=0)) if _numeric(sample, at)]
    if len(columns) < 2:
        raise ValueError(_why_no_table(rows))
    width = Counter(map(len, reversed(sample))).most_common(1)[0][0]
    head = _header(rows, columns)
    if head and separator == " " and len(rows[head[-1]]) != width:
        head = []
    if head and separator == ",":
        width = max(len(rows[at]) for at in head)
        if 2 * sum(not is_blank(row[width:]) for row in sample) > len(sample):
            raise ValueError(
                f"its header has {width} cells, but most rows have more. If its numbers hold "
                "commas, put them in quotation marks or part the cells with semicolons"
            )
        columns = [at for at in columns if at < width]
    names = {at: _name([_cells(rows[row], [at])[0] for row in head], at) for at in columns}
    return Table(rows, head[-1] + 1 if head else 0, names, separator, width)


def _numeric(sample: Sequence[Row], at: int) -> bool:
    cells = [row[at] for row in sample if at < len(row)]
    values = sum(map(is_value, cells))
    return values > 0 and values >= sum(map(is_word, cells))


def _why_no_table(rows: Sequence[Row]) -> str:
    filled = list(islice((row for row in rows if not is_blank(row)), _SAMPLED))
    if not filled:
        return "it is empty"
    if len(filled) == 1 and not any(map(is_value, filled[0])):
        return "it has one row of text, and no numbers"
    example = " | ".join(spelled(cell) for cell in filled[len(filled) // 2][:4])
    return f"it needs two columns of numbers or dates, but its rows are like “{example}”"


def _header(rows: Sequence[Row], columns: Sequence[int]) -> list[int]:
    """The rows that name the columns: none, one, or names and then units."""
    first = next((at for at, row in enumerate(rows) if holds_a_point(_cells(row, columns))), 0)

    def words(at: int) -> int:
        cells = _cells(rows[at], columns)
        # A lone word at the left is a title.
        title = not any(map(is_word, rows[at][1:]))
        return 0 if title or any(map(is_value, cells)) else sum(map(is_word, cells))

    above = range(max(0, first - _SAMPLED), first)
    best = max(reversed(above), key=words, default=None)
    count = 0 if best is None else words(best)
    if count < len(columns):
        # Notes above a header can hold numbers too.
        for at in range(first + 1, min(first + 10, len(rows) - 1)):
            before = sum(map(holds_a_point, rows[first:at]))
            if words(at) == len(columns) and before < sum(map(holds_a_point, rows[at : at + 20])):
                return [at]
    if best is None or not count:
        return [first] if _names_years(rows[first : first + 2], columns) else []
    paired = best > 0 and words(best - 1) >= count and not str(rows[best - 1][0]).endswith(":")
    return [best - 1, best] if paired else [best]


def _names_years(rows: Sequence[Row], columns: Sequence[int]) -> bool:
    years = [
        all(re.fullmatch(r"(19|20)\d\d", spelled(cell)) for cell in _cells(row, columns))
        for row in rows
    ]
    return years == [True, False] and any(map(is_word, rows[0]))


def _name(cells: Sequence[Cell], at: int) -> str:
    parts = [text for cell in cells if (text := spelled(cell, _LONGEST_NAME).lstrip("# "))]
    if len(parts) == 2 and parts[1][0] not in "([":
        parts[1] = f"({parts[1]})"
    return spelled(" ".join(parts), _LONGEST_NAME) or f"Column {at + 1}"
