"""The sheets of an xlsx workbook, as rows of cells."""

import io
import zipfile
import zlib
from datetime import time, timedelta
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from app.lab.data import limits
from app.lab.data.reading import extent
from app.lab.data.reading.cells import Cell, Row

_DAMAGED = "it is damaged, or not an xlsx workbook. Save it again as xlsx or CSV"


class Workbook:
    def __init__(self, content: bytes) -> None:
        try:
            _check_parts(content)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, CalamineError):
            raise ValueError(_DAMAGED) from None
        self.sheets = [
            sheet.name
            for sheet in self._book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]

    def rows_of(self, sheet: str) -> list[Row]:
        try:
            found = self._book.get_sheet_by_name(sheet, load_merged_cells=False)
            rows: list[Any] = found.to_python(skip_empty_area=False, preserve_errors=True)
        except CalamineError:
            raise ValueError(_DAMAGED) from None
        return [[c if type(c) is float else _cell(c) for c in row] for row in rows]


def _cell(value: Any) -> Cell:
    if isinstance(value, time):
        value = timedelta(0, value.second, value.microsecond, 0, value.minute, value.hour)
    if isinstance(value, timedelta):
        return f"{value.total_seconds() / 3600:.12f} h"
    return float(value) if type(value) is int else str(getattr(value, "value", value))


def _check_parts(content: bytes) -> None:
    """Before the library reads it, since that makes room for every cell up to the last."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        limits.check_bytes(sum(part.file_size for part in parts), " when unpacked")
        if not any(part.filename.lower().endswith("workbook.xml") for part in parts):
            raise ValueError(_DAMAGED)
        sheets, strings = [], []
        for part in parts:
            # Reading stops at the declared size, and fails if there is more.
            with archive.open(part) as stream:
                xml = stream.read(part.file_size + 1)
            if b"sheetData" in xml:
                sheets.append(xml)
            if part.filename.lower().endswith("sharedstrings.xml"):
                strings.append(xml)
    for xml in sheets:
        extent.check_cells(xml)
    for xml in strings:
        extent.check_text(sheets, xml)
