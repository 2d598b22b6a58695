"""Bases: the features φ(x) whose weighted sum is the curve."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.checks import Array, Indices
from core.formula import Formula
from core.frames import CentredFrame, Frame, NewtonFrame, ScaledFrame, monomials


def input_names(inputs: int) -> list[str]:
    return ["x"] if inputs == 1 else [f"x{i + 1}" for i in range(inputs)]


class Basis(ABC):
    """A list of functions of the inputs, after the constant 1 if `intercept` is set."""

    intercept: bool

    @abstractmethod
    def _count(self, inputs: int) -> int: ...

    @abstractmethod
    def _names(self, inputs: int) -> list[str]: ...

    @abstractmethod
    def _columns(self, x: Array) -> Array: ...

    def count(self, inputs: int = 1) -> int:
        """The number of terms d, found without building them."""
        return self._count(inputs) + bool(self.intercept)

    def names(self, inputs: int = 1) -> list[str]:
        """A name for each term, in the order of the weights."""
        checks.size(0, self.count(inputs))
        return ["1"] * bool(self.intercept) + self._names(inputs)

    def design(self, x: ArrayLike) -> Array:
        """The design matrix A: one row per point, one column per term."""
        points = checks.table(checks.as_array("x", x))
        checks.size(len(points), self.count(points.shape[1]))
        with np.errstate(all="ignore"):
            design = self._design(checks.finite("x", points))
        self._require_finite(design, points)
        return design

    def frame(self, x: Array) -> Frame:
        """The same curves in the form that a fit computes with."""
        return ScaledFrame(self._design, x, self.intercept, bounded=True)

    def _design(self, x: Array) -> Array:
        columns = self._columns(x)
        return np.concatenate((np.ones((len(x), 1)), columns), 1) if self.intercept else columns

    def _require_finite(self, design: Array, x: Array) -> None:
        if not np.isfinite(design).all():
            row, term = np.argwhere(~np.isfinite(design))[0]
            name, where = self.names(x.shape[1])[term], ", ".join(f"{v:g}" for v in x[row])
            raise ValueError(f"the term {name} is undefined or too large at x = {where}")


@lru_cache(maxsize=8)
def _exponents(degree: int, inputs: int) -> Indices:
    exponents = np.zeros((math.comb(degree + inputs, degree), inputs), np.intp)
    products = (
        factors
        for total in range(degree + 1)
        for factors in combinations_with_replacement(range(inputs), total)
    )
    for row, factors in zip(exponents, products, strict=True):
        for index, power in Counter(factors).items():
            row[index] = power
    exponents.flags.writeable = False
    return exponents


@lru_cache(maxsize=8)
def _degrees(degree: int, inputs: int) -> Indices:
    return np.asarray(_exponents(degree, inputs).sum(axis=1))


@dataclass(frozen=True)
class Polynomial(Basis):
    """Every product of the inputs up to total degree Q. With m inputs there are C(Q + m, Q)."""

    degree: int = 1
    intercept: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "degree", checks.whole("the degree", self.degree))

    def exponents(self, inputs: int = 1) -> Indices:
        """The power of each input (columns) in each term (rows)."""
        checks.size(0, self.count(inputs))
        return _exponents(self.degree, inputs)[0 if self.intercept else 1 :]

    def _count(self, inputs: int) -> int:
        return math.comb(self.degree + inputs, inputs) - 1

    def _names(self, inputs: int) -> list[str]:
        names = input_names(inputs)
        return [
            "*".join(names[i] + (f"^{row[i]}" if row[i] > 1 else "") for i in row.nonzero()[0])
            for row in _exponents(self.degree, inputs)[1:]
        ]

    def _columns(self, x: Array) -> Array:
        return monomials(x, _exponents(self.degree, x.shape[1]))[:, 1:]

    def frame(self, x: Array) -> Frame:
        if x.shape[1] == 1:
            return NewtonFrame(x, self.degree, self.intercept)
        first = 0 if self.intercept else 1
        exponents, degrees = _exponents(self.degree, x.shape[1]), _degrees(self.degree, x.shape[1])
        return CentredFrame(x, exponents[first:], degrees[first:], self.intercept)


@dataclass(frozen=True)
class Radial(Basis):
    """A bump exp(−‖x − c‖²/2·width²) at each centre c. With m inputs a centre has m numbers."""

    centers: ArrayLike
    width: float
    intercept: bool = True

    def __post_init__(self) -> None:
        centers = checks.finite("centers", self.centers)
        if centers.ndim not in (1, 2):
            raise ValueError("centers must be a list of numbers, or of points")
        checks.size(0, len(centers))
        rows = centers.tolist()
        object.__setattr__(self, "centers", tuple(map(tuple, rows) if centers.ndim == 2 else rows))
        object.__setattr__(self, "width", checks.positive("the width", self.width))

    @cached_property
    def _points(self) -> Array:
        return checks.table(np.asarray(self.centers, float))

    def _count(self, inputs: int) -> int:
        if len(self._points) and self._points.shape[1] != inputs:
            raise ValueError(f"x has {inputs} inputs, but each centre has {self._points.shape[1]}")
        return len(self._points)

    def _names(self, inputs: int) -> list[str]:
        return [f"bump({', '.join(f'{v + 0:g}' for v in centre)})" for centre in self._points]

    def _columns(self, x: Array) -> Array:
        squares = np.zeros((len(x), len(self._points)))
        for values, centres in zip(x.T, self._points.T, strict=False):
            squares += ((values[:, None] - centres) / self.width) ** 2
        return np.exp(-squares / 2)


@dataclass(frozen=True)
class Fourier(Basis):
    """sin(2πkx/period) and cos(2πkx/period) for k = 1 … harmonics, for each input in turn."""

    harmonics: int
    period: float
    intercept: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "harmonics", checks.whole("harmonics", self.harmonics))
        object.__setattr__(self, "period", checks.positive("the period", self.period))

    def _count(self, inputs: int) -> int:
        return 2 * self.harmonics * inputs

    def _names(self, inputs: int) -> list[str]:
        return [
            f"{wave}({2 * k}*pi*{name}/{self.period:.15g})"
            for name in input_names(inputs)
            for k in range(1, self.harmonics + 1)
            for wave in ("sin", "cos")
        ]

    def _columns(self, x: Array) -> Array:
        # fmod is exact, so the phase of a Unix time is as accurate as that of a small x.
        turns = np.fmod(x, self.period) / self.period
        angles = turns[:, :, None] * (2 * np.pi * np.arange(1, self.harmonics + 1))
        waves = np.stack((np.sin(angles), np.cos(angles)), axis=-1)
        return waves.reshape(len(x), self._count(x.shape[1]))


@dataclass(frozen=True)
class Terms(Basis):
    """Terms typed as formulas of x, or of x1, x2, …, such as ["x", "sin(x)", "log(x)"]."""

    formulas: Sequence[str]
    intercept: bool = True

    def __post_init__(self) -> None:
        texts = (self.formulas,) if isinstance(self.formulas, str) else tuple(self.formulas)
        checks.size(0, len(texts))
        object.__setattr__(self, "formulas", texts)
        _ = self._parsed  # A bad formula is refused here, not at the first fit.

    @cached_property
    def _parsed(self) -> list[Formula]:
        return [Formula(text) for text in self.formulas]

    def _count(self, inputs: int) -> int:
        return len(self.formulas)

    def _names(self, inputs: int) -> list[str]:
        return [text.strip() for text in self.formulas]

    def _columns(self, x: Array) -> Array:
        names = input_names(x.shape[1])
        values = {"x1": x[:, 0], **dict(zip(names, x.T, strict=True))}
        columns = np.empty((len(x), len(self.formulas)))
        for column, text, formula in zip(columns.T, self.formulas, self._parsed, strict=True):
            if unknown := sorted(set(formula.names) - set(values)):
                raise ValueError(
                    f"the term {text} uses {unknown[0]}, but the inputs are {', '.join(names)}"
                )
            column[:] = formula.evaluate(values)
        return columns

    def frame(self, x: Array) -> Frame:
        with np.errstate(all="ignore"):
            frame = ScaledFrame(self._design, x, self.intercept, bounded=False)
        if not np.isfinite(frame.columns).all():
            self.design(x)  # Raises, naming the term and the point.
        return frame
