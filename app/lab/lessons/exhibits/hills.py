"""Bayes' rule as a column of curves: the prior, times the likelihood, gives the posterior."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.picture import Area, Label, Line, Mark, Picture

# Of a row's height. The rest is room for its names.
PEAK = 0.68


class Hill(NamedTuple):
    role: str
    name: str
    log_height: Array
    # Where its peak is marked, if anywhere, and with what words.
    peak: float | None = None
    estimate: str = ""


def column(
    axis: Axis, grid: Array, hills: Sequence[Hill], about: str, over: Sequence[Mark] = ()
) -> Picture:
    """Each hill has a row one unit high, and the last stands on 0."""
    marks: list[Mark] = []
    for floor, hill in enumerate(reversed(hills)):
        height = floor + PEAK * np.exp(hill.log_height - hill.log_height.max())
        outline = np.append(grid, grid[[-1, 0]]), np.append(height, [floor, floor])
        marks += [
            Area(*outline, hill.role, 0.14),
            Line(grid, height, hill.role, name=hill.name),
            _name(axis, hill, floor + (PEAK if len(hills) > 1 else 0.85)),
        ]
        if hill.peak is not None:
            marks += _pin(axis, hill.peak, hill, floor)

    label = "each scaled to the same height" if len(hills) > 1 else "chance of the flips"
    up = Axis(-0.1 * len(hills), len(hills), label, named=())
    return Picture(axis, up, [*marks, *over], about)


def beside(axis: Axis, at: float, height: float, text: str, role: str, rise: float) -> Label:
    """Near an edge the words turn inwards, so that they are not cut off."""
    along = axis.fraction(at)
    if 0.25 < along < 0.75:
        return Label(at, height, text, role, offset=(0, rise))
    return Label(at, height, text, role, "left" if along < 0.5 else "right", (0, rise))


def _name(axis: Axis, hill: Hill, height: float) -> Label:
    """On the side away from the peak, whose words may share its line."""
    if hill.peak is not None and axis.fraction(hill.peak) < 0.48:
        return Label(axis.high, height, hill.name, hill.role, "right", (-4, 10), bold=True)
    return Label(axis.low, height, hill.name, hill.role, "left", (4, 10), bold=True)


def _pin(axis: Axis, at: float, hill: Hill, floor: int) -> list[Mark]:
    """A peak in a higher row is marked in the last as well, to compare with the peak there."""
    rows = sorted({0, floor})
    lines = [Line([at, at], [row, row + PEAK], hill.role, 1.5, name=hill.estimate) for row in rows]
    return [*lines, beside(axis, at, floor + PEAK, hill.estimate, hill.role, 10)]
