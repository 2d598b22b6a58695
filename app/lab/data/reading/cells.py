"""What a single cell holds. A workbook's numbers are floats; every other cell is text."""

import re
from collections.abc import Sequence
from functools import lru_cache

from app.lab.data.reading.dates import is_date
from app.lab.data.reading.numbers import is_number

type Cell = str | float
type Row = Sequence[Cell]

_NOTHING = re.compile(r"[-–—=:.?*_\s]*|n/?a|nan|null|none|[-+]?inf(inity)?|#\S+", re.IGNORECASE)
# Longer than any number or date.
_LONGEST = 60


def is_value(cell: Cell) -> bool:
    return not isinstance(cell, str) or (len(cell) <= _LONGEST and _spells_a_value(cell))


@lru_cache(maxsize=4096)
def _spells_a_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def is_word(cell: Cell) -> bool:
    """Text that says something, unlike a blank, a rule or "n/a"."""
    if not isinstance(cell, str) or is_value(cell):
        return False
    return not _NOTHING.fullmatch(cell.strip()) or bool(re.match(r"#(?!N/A)[\w ]+$", cell))


def is_blank(row: Row) -> bool:
    return all(isinstance(cell, str) and not cell.strip() for cell in row)


def holds_a_point(row: Row) -> bool:
    values = filter(is_value, row)
    return next(values, None) is not None and next(values, None) is not None


def spelled(cell: Cell, longest: int = 30) -> str:
    """On one line, and short enough to quote."""
    text = " ".join(cell.split()) if isinstance(cell, str) else f"{cell:.15g}"
    text = "".join(letter for letter in text[: longest + 1] if letter.isprintable())
    return text if len(text) <= longest else text[: longest - 1] + "…"
