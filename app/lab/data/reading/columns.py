"""One column of a table as numbers, or the question that must be answered first."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from app.lab.data.reading import dates, numbers
from app.lab.data.reading.cells import Cell, is_value, spelled
from app.lab.data.reading.layout import Table
from app.lab.kinds import Array


@dataclass(frozen=True)
class Question:
    """A cell that has two readings. The student chooses one for its whole column."""

    name: str
    text: str
    answers: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    unit: str
    cells: list[Cell]
    # NaN where a cell could not be read.
    values: Array
    question: Question | None = None

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name


def question_name(at: int) -> str:
    return f"reading-{at}"


def read_column(table: Table, at: int, answer: str = "") -> Column:
    name, cells = table.names[at], table.column(at)
    places = [row for row, cell in enumerate(cells) if isinstance(cell, str)]
    texts = [cell for cell in cells if isinstance(cell, str)]
    sample = [cell for cell in cells[:: len(cells) // 50 + 1] if is_value(cell)]
    question, read = None, np.empty(0)
    if 2 * sum(isinstance(cell, str) and dates.is_date(cell) for cell in sample) > len(sample):
        orders, example = dates.possible_orders(texts)
        if example:
            answers = {"day": "day, then month", "month": "month, then day"}
            question = Question(question_name(at), f"“{spelled(example)}” in {name} is", answers)
        read, unit = dates.read_dates(texts, answer if answer in orders else min(orders))
        values = np.full(len(cells), np.nan)
    else:
        mark, doubtful = _decimal_mark(table, texts)
        if doubtful is not None:
            answers = {each: _reading(texts[doubtful], each) for each in ".,"}
            where = f"in row {table.start + places[doubtful] + 1:,} of {name}"
            text = f"“{spelled(texts[doubtful])}” {where} means"
            question = Question(question_name(at), text, answers)
            mark = answer if answer in answers else mark
        found, unit = numbers.read_numbers(texts, mark, len(cells) - len(texts))
        read = np.array(found)
        values = np.array([0.0 if isinstance(cell, str) else cell for cell in cells])
    values[places] = read
    return Column(name, unit, cells, values, question)


def _reading(cell: str, mark: str) -> str:
    return f"{numbers.read_numbers([cell], mark)[0][0]:g}"


def _decimal_mark(table: Table, texts: list[str]) -> tuple[str, int | None]:
    """The likeliest decimal mark, and a cell whose value depends on it if it is not certain."""
    joined = "".join(texts)
    # Where commas are not decimal marks they part the cells, or tabs do; semicolons hint otherwise.
    if "," not in joined and table.separator == ",":
        return ".", None
    own = numbers.proven_marks(texts)
    if len(own) == 1:
        return own.pop(), None
    body = table.rows[table.start :]
    nearby = [row[at] for row in body[:200] for at in table.names if at < len(row)]
    marks = own or numbers.proven_marks([cell for cell in nearby if isinstance(cell, str)])
    if "," not in joined and "," not in marks and (marks or table.separator != ";"):
        return ".", None
    if marks == {","} and "." not in joined:
        return ",", None
    return min(marks, default="."), numbers.doubtful(texts)
