"""A file that the student has brought, with the choices made about it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from app.lab.data import limits
from app.lab.data.reading import totals
from app.lab.data.reading.columns import Column, Question, question_name, read_column
from app.lab.data.reading.layout import Table, table_in
from app.lab.data.reading.selection import Roles, Selection, select
from app.lab.kinds import MAX_INPUTS, MAX_POINTS

# Headings in these can be told from Western text only by someone who reads them.
ENCODINGS = {
    "": "Unicode or Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gbk": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
}
_ZIP, _OLD_OFFICE = b"PK\3\4", b"\xd0\xcf\x11\xe0"


class Sheet(NamedTuple):
    """A table, with what is slow to find out about it."""

    table: Table
    totals: dict[int, str]
    column: Callable[[int, str], Column]

    @classmethod
    def of(cls, table: Table) -> "Sheet":
        column = cache(lambda at, answer: read_column(table, at, answer))
        return cls(table, totals.labelled(table), column)


class Source:
    """Raises ValueError, naming the cause, unless the file holds a table."""

    def __init__(self, name: str, content: bytes, encoding: str = "") -> None:
        self.name, self.content, self.encoding = name, content, encoding
        if content.startswith(_OLD_OFFICE):
            raise ValueError("it is an old xls workbook, or has a password. Save it as xlsx or CSV")
        self.is_workbook = content.startswith(_ZIP)
        self.tables = self._sheets() if self.is_workbook else self._text()
        self.sheet = cache(lambda name: Sheet.of(self.tables[name]))

    def _text(self) -> dict[str, Table]:
        from app.lab.data.reading.text import rows_of

        return {"": table_in(*rows_of(self.content, self.encoding))}

    def _sheets(self) -> dict[str, Table]:
        from app.lab.data.reading.workbook import Workbook

        book = Workbook(self.content)
        tables, faults, cells = {}, [], 0
        for name in book.sheets:
            rows = book.rows_of(name)
            limits.check_cells(cells := cells + sum(map(len, rows)))
            try:
                tables[name] = table_in(rows)
            except ValueError as fault:
                faults.append(str(fault))
        if not tables:
            raise ValueError(max(faults, key=len, default="it has no sheet to be seen"))
        return tables


@dataclass(frozen=True, eq=False)
class Choice:
    source: Source
    sheet: str
    roles: Roles
    answers: Mapping[str, str]
    fit_totals: bool = False

    @classmethod
    def likely(cls, source: Source, sheet: str | None = None) -> "Choice":
        sheet = next(iter(source.tables)) if sheet is None else sheet
        return cls(source, sheet, Roles.likely(source.tables[sheet]), {})

    @property
    def table(self) -> Table:
        return self.source.tables[self.sheet]

    @cached_property
    def columns(self) -> dict[int, Column]:
        read = self.source.sheet(self.sheet).column
        return {at: read(at, self.answers.get(question_name(at), "")) for at in self.roles.used}

    @cached_property
    def selection(self) -> Selection:
        labels = self.source.sheet(self.sheet).totals
        return select(self.table, self.roles, self.columns, labels, self.fit_totals)

    @property
    def questions(self) -> list[Question]:
        return [column.question for column in self.columns.values() if column.question]

    @property
    def obstacle(self) -> str:
        """Why these choices cannot be loaded, if they cannot."""
        if not 1 <= len(self.roles.inputs) <= MAX_INPUTS:
            return f"Choose from 1 to {MAX_INPUTS} columns as x."
        if len(set(self.roles.used)) < len(self.roles.used):
            return "Choose a different column for each of x, y and σ."
        if any(self.answers.get(each.name) not in each.answers for each in self.questions):
            return "Say how the value above is to be read."
        if len(self.selection.rows) > MAX_POINTS:
            return f"The lab takes {MAX_POINTS:,} points at most."
        return "" if len(self.selection.rows) else "No row has a number in each of these columns."

    @property
    def is_obvious(self) -> bool:
        """Whether there is nothing to ask."""
        if len(self.source.tables) > 1 or len(self.table.names) > 2:
            return False
        return not (self.obstacle or self.selection.unsure)
