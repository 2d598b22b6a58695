"""Matrices as tables, cut down to their corners where they are large."""

from collections.abc import Sequence
from html import escape

import numpy as np

from app.lab.kinds import Array
from app.lab.notation import number

# None stands for the rows or columns left out.
type Shown = Sequence[int | None]


def shown(count: int, most: int, wanted: int | None = None) -> Shown:
    """At most `most` places: the first few, the last, and the one that is `wanted`."""
    if count <= most:
        return range(count)
    if wanted is None or wanted < most - 2 or wanted == count - 1:
        return [*range(most - 2), None, count - 1]
    if wanted == count - 2:
        return [*range(most - 3), None, wanted, count - 1]
    return [*range(most - 4), None, wanted, None, count - 1]


def matrix(
    name: str,
    values: Array,
    rows: Shown,
    columns: Shown = (0,),
    heads: Sequence[str] = ("",),
    marked: int | None = None,
) -> str:
    """`name` is HTML, and `heads` are plain text."""
    table = values.reshape(len(values), -1)

    def cell(row: int | None, column: int | None) -> str:
        if row is None or column is None:
            dots = "⋯" if row is not None else "⋱" if column is None else "⋮"
            return f'<td class="gap">{dots}</td>'
        return f"<td>{number(float(table[row, column]), 3, trim=True)}</td>"

    head = "".join(
        f'<th scope="col">{escape(heads[j])}</th>'
        if j is not None and heads[j]
        else '<td class="blank">\xa0</td>'
        for j in columns
    )
    body = "".join(
        ('<tr class="marked">' if row is not None and row == marked else "<tr>")
        + "".join(cell(row, column) for column in columns)
        + "</tr>"
        for row in rows
    )
    return (
        f'<table class="matrix"><caption>{name}</caption>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )


def without_rounding(values: Array, sizes: Array) -> Array:
    """Sums, with 0 wherever their terms, of these total sizes, cancel to rounding."""
    return np.where(np.abs(values) > 1e-13 * sizes, values, 0.0)
