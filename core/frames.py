"""Frames: well-behaved functions that span the same curves as a basis.

Powers of x = 1950 … 2020 are nearly parallel, and rounding them loses the curve. So a fit never
touches the raw design A. It works with a frame's columns B, where A = B·from_raw.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, cast

import numpy as np

from core.checks import Array, Indices
from core.elimination import eliminate

EPSILON = 2.0**-52
# A column of size 1 that other columns match to within this is a combination of them.
DEPENDENT = 1e-13
MOST_EXACT_DEGREE = 60


class Frame(ABC):
    """Columns of size about 1. With a constant term, the first column is all ones."""

    columns: Array
    #: Rank is settled tier by tier, lowest first, so that low degrees explain what they can.
    tiers: Indices
    #: What rounding may leave of each column after the others have been taken out of it.
    floor: Array | float
    #: The number of leading columns that are not zero, where the frame knows its rank.
    rank: int | None = None

    @cached_property
    def _kept(self) -> dict[Hashable, tuple[Hashable, Any]]:
        return {}

    def kept[T](self, purpose: Hashable, compute: Callable[[], T], subject: Hashable = None) -> T:
        """`compute()`, done once for all the fits that share this frame. It must not be changed.

        Another `subject` replaces what was kept for that purpose.
        """
        if purpose not in self._kept or self._kept[purpose][0] != subject:
            self._kept[purpose] = subject, compute()
        return cast("T", self._kept[purpose][1])

    @abstractmethod
    def at(self, x: Array) -> Array:
        """The columns at other points."""

    @abstractmethod
    def from_raw(self) -> Array:
        """The upper triangular matrix that turns raw weights into the frame's."""

    @abstractmethod
    def to_raw(self) -> Array:
        """Its inverse, formed without cancellation."""


class ScaledFrame(Frame):
    """The raw columns. Unless they are `bounded` by 1, each is divided by its largest value."""

    def __init__(self, design: Callable[[Array], Array], x: Array, intercept: bool, bounded: bool):
        raw = design(x)
        self._design = design
        self._sizes = np.ones(raw.shape[1]) if bounded else np.abs(raw).max(axis=0)
        self._sizes[self._sizes < 1e-150] = 1.0
        self.columns = raw / self._sizes
        self.tiers = np.ones(raw.shape[1], np.intp)
        self.tiers[0] = not intercept
        self.floor = DEPENDENT

    def at(self, x: Array) -> Array:
        return self._design(x) / self._sizes

    def from_raw(self) -> Array:
        return np.diag(self._sizes)

    def to_raw(self) -> Array:
        return np.diag(1 / self._sizes)


class NewtonFrame(Frame):
    """Polynomials in one input: N₀ = 1 and Nⱼ₊₁ = Nⱼ·(x − nodeⱼ)/stepⱼ.

    Each node is the data point where the last column is largest (Leja's order). Products of
    differences suffer no cancellation, however far off or clustered the points are, and the
    columns become exactly zero once the distinct x values run out. Without a constant term the
    first node is 0, and N₀ is left out.
    """

    def __init__(self, x: Array, degree: int, intercept: bool):
        points = x[:, 0]
        self._first = first = 0 if intercept else 1
        rows = np.zeros((degree + 1, len(points)))
        rows[0] = 1.0
        nodes = [float(points.min()) if intercept else 0.0]
        steps: list[float] = []
        for j in range(1, degree + 1):
            row = (points - nodes[-1]) * rows[j - 1]
            peak = np.abs(row).argmax()
            node, step = float(points[peak]), float(row[peak])
            # Two x values that differ only in their last bits, like 0.1 + 0.2 and 0.3, are one.
            if abs(step) < 1e-150 or min([abs(node - n) for n in nodes]) <= 4 * EPSILON * abs(node):
                break
            np.divide(row, step, out=rows[j])
            nodes.append(node)
            steps.append(step)
        self.rank = len(nodes) - first
        spare = abs(steps[0]) if steps else abs(nodes[0]) or 1.0
        self._nodes = np.array((nodes * (degree // len(nodes) + 1))[:degree])
        self._steps = np.array(steps + [spare] * (degree - len(steps)))
        self.columns = rows[first:].T
        self.tiers = np.arange(first, degree + 1)
        self.floor = 0.0

    def at(self, x: Array) -> Array:
        rows = np.ones((len(self._nodes) + 1, len(x)))
        rows[1:] = (x[:, 0] - self._nodes[:, None]) / self._steps[:, None]
        return np.multiply.accumulate(rows)[self._first :].T

    def from_raw(self) -> Array:
        # x·Nⱼ = nodeⱼ·Nⱼ + stepⱼ·Nⱼ₊₁
        size = len(self._nodes) + 1
        times_x = np.zeros((size, size))
        times_x.flat[: -1 : size + 1] = self._nodes
        times_x.flat[size :: size + 1] = self._steps
        powers = np.eye(size)
        for k in range(1, size):
            powers[k] = times_x.dot(powers[k - 1])
        return powers.T[self._first :, self._first :]

    def to_raw(self) -> Array:
        return self.to_powers(0.0, 1.0)[self._first :]

    def needs_exact_powers(self, cancellation: float) -> bool:
        """Whether `from_raw` is too coarse for a factorisation in which this much cancels.

        Points within a factor of two of each other are safe regardless: their cancellation is all
        between rows of very different size, which pivoting keeps apart.
        """
        if cancellation < 1e9 or len(self._nodes) > MOST_EXACT_DEGREE:
            return False
        nodes = self._nodes[self._first :] * np.sign(self._nodes[-1])
        return not (2 * nodes.min() > nodes.max() and cancellation < math.inf)

    def graded(self, deviations: Array, lead: int) -> tuple[Array, Array]:
        """`eliminate` for the powers divided by `deviations`. The arrays must not be changed."""
        nodes, steps = tuple(self._nodes.tolist()), tuple(self._steps.tolist())
        bits = tuple((-np.frexp(deviations)[1]).tolist())
        return eliminate(nodes, steps, bits, self.rank or 0, lead)

    def to_powers(self, centre: float, width: float) -> Array:
        """Each column's weights on the powers 0, 1, … of (x − centre)/width."""
        size = len(self._nodes) + 1
        column, columns = [1.0], [[1.0] + [0.0] * (size - 1)]
        for node, step in zip((self._nodes - centre).tolist(), self._steps.tolist(), strict=True):
            pairs = zip([0.0, *column], [*column, 0.0], strict=True)
            column = [(width * lower - node * same) / step for lower, same in pairs]
            columns.append(column + [0.0] * (size - len(column)))
        return np.array(columns[self._first :]).T


class CentredFrame(Frame):
    """Monomials of several inputs, each moved to about [−1, 1] first.

    Without a constant term a shift would change the model, so the inputs are only scaled.
    """

    def __init__(self, x: Array, exponents: Indices, tiers: Indices, intercept: bool):
        inputs = np.ascontiguousarray(x.T)
        ranges = []
        for low, high in zip(inputs.min(1).tolist(), inputs.max(1).tolist(), strict=True):
            centre = (low + high) / 2 if intercept else 0.0
            width, rounding = max(high - centre, centre - low), 4 * EPSILON * abs(centre)
            width = width if width > rounding + 1e-150 else abs(centre) or 1.0
            # An input's own rounding grows by centre/width when it is moved.
            ranges.append((centre, width, rounding / width))
        self._centres, self._widths, roundings = np.array(ranges).T
        self._exponents, self.tiers = exponents, tiers
        self.columns = self.at(inputs.T)
        self.floor = DEPENDENT + exponents.dot(roundings)

    def at(self, x: Array) -> Array:
        return monomials((x - self._centres) / self._widths, self._exponents)

    def from_raw(self) -> Array:
        return self._substitute(self._centres, self._widths)

    def to_raw(self) -> Array:
        return self._substitute(-self._centres / self._widths, 1 / self._widths)

    def _substitute(self, shift: Array, stretch: Array) -> Array:
        """Each monomial of shift + stretch·t in monomials of t, by the binomial theorem."""
        terms, degree = len(self._exponents), int(self.tiers[-1])
        if degree == 1:
            matrix, constant = np.zeros((terms, terms)), terms - len(shift)
            if constant:
                matrix[0, 0], matrix[0, 1:] = 1.0, shift
            matrix.ravel()[constant * (terms + 1) :: terms + 1] = stretch
            return matrix
        powers = np.arange(degree + 1)
        choose = np.array([[float(math.comb(k, j)) for k in powers] for j in powers])
        gaps = np.maximum(powers - powers[:, None], 0)
        matrix = np.ones((terms, terms))
        for used, a, b in zip(self._exponents.T, shift, stretch, strict=True):
            matrix *= (choose * a**gaps * b ** powers[:, None])[used[:, None], used]
        return matrix


def monomials(x: Array, exponents: Indices) -> Array:
    """One column for each row of exponents, which come by rising degree."""
    rows = np.empty((len(exponents), len(x)))
    rows.fill(1.0)
    if exponents[-1, -1] == 1:
        rows[-x.shape[1] :] = x.T
        return rows.T
    if x.shape[1] == 1:
        for row, power in zip(rows, exponents[:, 0].tolist(), strict=True):
            row[:] = x[:, 0] ** power
        return rows.T
    for values, used in zip(x.T, exponents.T, strict=True):
        for power in range(1, used.max() + 1):
            rows[used == power] *= values**power
    return rows.T
