"""The points in the chosen columns of a table, and the reason for every row left out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.content.data.tables import HELD_OUT
from app.lab.data.reading import totals
from app.lab.data.reading.cells import holds_a_point, is_blank, is_value, spelled
from app.lab.data.reading.columns import Column
from app.lab.data.reading.layout import Table
from app.lab.kinds import LARGEST, POSITIVE

_UNCERTAINTY = re.compile(r"σ|±|\b(sigma|errors?|err|uncertainty|sd|std|dy|yerr)\b", re.IGNORECASE)
_NUMBERING = re.compile(r"Column 1|id|no\.?|nr\.?|index|row(names)?|Unnamed: 0", re.IGNORECASE)


@dataclass(frozen=True)
class Roles:
    """Which columns are what, by their places in a row."""

    inputs: tuple[int, ...]
    y: int
    sigma: int | None = None
    held_out: int | None = None

    @classmethod
    def likely(cls, table: Table) -> "Roles":
        names = dict(table.names)

        def take(matches: list[int], leaving: int = 2) -> int | None:
            if not matches or len(names) <= leaving:
                return None
            del names[matches[0]]
            return matches[0]

        held_out = take([at for at, name in names.items() if name == HELD_OUT])
        sigma = take([at for at, n in names.items() if _UNCERTAINTY.search(n.replace("_", " "))])
        take([at for at, name in names.items() if _NUMBERING.fullmatch(name)])
        y = take([at for at in names if names[at].lower() == "y"], leaving=1)
        x = next((at for at in names if names[at].lower() == "x"), min(names))
        return cls((x,), max(set(names) - {x}) if y is None else y, sigma, held_out)

    @property
    def used(self) -> list[int]:
        return [at for at in (*self.inputs, self.y, self.sigma, self.held_out) if at is not None]


@dataclass(frozen=True, eq=False)
class Selection:
    # The places in the table's body of the rows that become points.
    rows: NDArray[np.intp]
    # Why each other row is left out, by its number in the file. Blank rows are not listed.
    left_out: dict[int, str]
    # Rows that may be totals, by number; `unsure` if only their sums say so.
    totals: list[int]
    unsure: bool


def select(
    table: Table, roles: Roles, columns: Mapping[int, Column], labels: Mapping[int, str], fit: bool
) -> Selection:
    """`labels` are those of the totals rows, and `fit` says to take totals as points after all."""
    body = table.rows[table.start :]
    reasons = dict(_misshapen(table))
    for at in roles.used:
        column = columns[at]
        usable = np.abs(column.values) <= LARGEST
        if at == roles.sigma:
            usable &= column.values >= POSITIVE.low
        for row in np.flatnonzero(~usable).tolist():
            if row not in reasons:
                reasons[row] = _fault(column, row)
    sound = np.ones(len(body), bool)
    sound[list(reasons)] = False
    candidates = sound.copy()
    candidates[list(labels)] = False
    plotted = [columns[at].values for at in (*roles.inputs, roles.y)]
    suspects = totals.unlabelled(plotted, np.flatnonzero(candidates))
    summing = {
        row: f"“{label}” marks it as a summary of other rows" for row, label in labels.items()
    }
    summing |= dict.fromkeys(suspects, "it holds the sum of the other rows")
    doubted = sorted(table.start + row + 1 for row in summing if sound[row])
    if not fit:
        reasons |= summing
        sound[list(summing)] = False
    left_out = {
        number: "it stands above the header"
        for number, row in enumerate(table.rows[: max(0, table.start - 1)], 1)
        if holds_a_point(row)
    }
    left_out |= {
        table.start + row + 1: reasons[row] for row in sorted(reasons) if not is_blank(body[row])
    }
    return Selection(np.flatnonzero(sound), left_out, doubted, bool(suspects))


def _misshapen(table: Table) -> Iterator[tuple[int, str]]:
    """Rows whose cells may have slipped into the wrong columns."""
    if table.separator not in (",", " "):
        return
    body: Sequence[Sequence[str | float]] = table.rows[table.start :]
    for at, row in enumerate(body):
        if len(row) == table.width or not holds_a_point(row):
            continue
        if table.separator == " " or not is_blank(row[table.width :]):
            yield at, f"it has {len(row)} cells, where the table has {table.width}"


def _fault(column: Column, row: int) -> str:
    cell, value = spelled(column.cells[row]), column.values[row]
    if not cell:
        return f"{column.name} is empty"
    if abs(value) > LARGEST:
        return f"{column.name} is {cell}, beyond ±{LARGEST:g}"
    if not np.isnan(value):
        return f"{column.name} is {cell}, but σ must be above 0"
    fault = "unlike the rest of its column" if is_value(column.cells[row]) else "not a number"
    return f"{column.name} is “{cell}”, which is {fault}"
