"""How much room a workbook's sheets would take, judged from their XML without parsing it."""

import re
from collections.abc import Sequence

from app.lab.data import limits

_ROW_NUMBER = re.compile(rb"""r(?<=\sr)\s*=\s*["'][A-Za-z]*(\d{1,12})""")
# Past Z, and not a cell that is only styled: those take no room.
_FAR_COLUMN = re.compile(rb"""r(?<=\sr)\s*=\s*["']([A-Za-z]{2,9})\d+["'][^<>]{0,200}+(?<!/)>""")
_OPENING = rb"<(?:\w+:)?%s(?=[\s/>])"
_ROW, _STRING = re.compile(_OPENING % b"row"), re.compile(_OPENING % b"si")
# A cell that does not give its place follows the one before.
_CELL_IN_TURN = re.compile(_OPENING % b"c" + rb"(?![^<>]{0,200}?\br\s*=)")
_USE_OF_STRING = re.compile(rb"""t\s*=\s*["']s["'][^<>]{0,200}>\s*<[\w:]+>(\d{1,9})<""")


def _column(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number


def check_cells(xml: bytes) -> None:
    filled = xml[: max(xml.rfind(b"v>"), xml.rfind(b"is>"), 0)]
    rows = _ROW.split(filled, limits.MOST_CELLS // 10)[1:]
    height = max([len(rows), *map(int, set(_ROW_NUMBER.findall(filled)))])
    limits.check_rows(height)
    width = max(map(_column, set(_FAR_COLUMN.findall(filled))), default=26)
    if _CELL_IN_TURN.search(filled):
        width = max([width, *(len(_CELL_IN_TURN.findall(row)) for row in rows)])
    limits.check_cells(height * width)


def check_text(sheets: Sequence[bytes], shared: bytes) -> None:
    """A text is stored once, but copied for each cell that holds it."""
    lengths = dict(enumerate(map(len, _STRING.split(shared)[1:])))
    uses = (int(use[1]) for xml in sheets for use in _USE_OF_STRING.finditer(xml))
    limits.check_bytes(sum(lengths.get(at, 0) for at in uses), " when unpacked")
