"""Rows that sum up the others, and so are not points."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from app.lab.data.reading.cells import spelled
from app.lab.data.reading.layout import Table
from app.lab.kinds import Array

_WORDS = (
    "(?:sub-?)?totals?|totale|totaal|totalt|totaux|sum|summe|suma|summa|soma|somme|gesamt(?:summe)?"
    "|insgesamt|mean|average|avg|median|mittelwert|moyenne|promedio|overall|std ?dev|итого|всего"
    "|合计|合計|总计|합계|Σ"
)
_LABEL = re.compile(
    rf"^[^\w\n]*(?:(?:{_WORDS})\b.{{0,30}}|.{{1,30}} totals?[^\w\n]*)$",
    re.IGNORECASE,
)
_LETTER = re.compile(r"[^\W\d_]{3}|[Σ合总합]")


def labelled(table: Table) -> dict[int, str]:
    """The label of each row of the body that calls itself a total, by its place in the body."""
    found: dict[int, str] = {}
    body = table.rows[table.start :]
    reaching = body
    for at in range(max(map(len, body), default=0)):
        # Narrowed as it goes, or one wide row would cost a pass over the table for each cell.
        reaching = [row for row in reaching if at < len(row)]
        cells = [row[at] for row in reaching]
        texts = [cell for cell in cells if isinstance(cell, str)]
        joined = "\n".join(texts)
        if not _LETTER.search(joined):
            continue
        labels = {text for text in set(texts) if _LABEL.match(text[:80].strip())}
        if not labels:
            continue
        rows = [i for i, row in enumerate(body) if at < len(row) and row[at] in labels]
        # A word that most rows share describes the points, as in "Statistic: mean".
        if 2 * len(rows) <= len(body):
            found |= {i: spelled(body[i][at]) for i in rows}
    return found


def _sums(value: float, others: Array) -> bool:
    total = float(others.sum())
    # A total is often shown with fewer decimals than were summed.
    decimals = len(f"{value:.9g}".partition(".")[2])
    rounding = min(0.51 * 10.0**-decimals, 0.005 * abs(total))
    return total != 0 and abs(value - total) <= rounding + 1e-9 * abs(total)


def unlabelled(columns: Sequence[Array], rows: NDArray[np.intp]) -> list[int]:
    """The first or last of `rows`, where its numbers are the sums of all the others'."""
    found = []
    for row, others in ((rows[:1], rows[1:]), (rows[-1:], rows[:-1])) if len(rows) > 2 else ():
        summed = [each for each in columns if _sums(float(each[row[0]]), each[others])]
        stands_out = any(abs(each[row[0]]) > 2 * np.abs(each[others]).max() for each in summed)
        # In 1, 2, 3 and its multiples, the third is the sum by chance.
        counting = len(rows) == 3 and all(np.ptp(np.diff(each[rows])) < 1e-9 for each in summed)
        if (len(summed) > 1 and not counting) or stands_out:
            found.append(int(row[0]))
    return found
