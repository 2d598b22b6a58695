"""Input checks and limits for the linear models. Each failure is a ValueError naming its cause."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Array = NDArray[np.float64]
type Indices = NDArray[np.intp]

MAX_TERMS = 2_000
MAX_CELLS = 50_000_000
# Sums of squares of such numbers, and of their ratios to a scale, stay within double precision.
LARGEST = 1e60


def numbers(name: str, values: ArrayLike) -> Array:
    """`values` as floats, without a copy where they already are."""
    return as_array(name, values).astype(np.float64, copy=False)


def as_array(name: str, values: ArrayLike) -> NDArray[Any]:
    """An array of real numbers, left in its own type so that its size can be checked first."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biuf":
            return array
        if array.dtype.kind == "O":
            return array.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must hold real numbers, in rows of equal length") from error
    raise ValueError(f"{name} must hold real numbers, not {array.dtype.name}")


def finite(name: str, values: ArrayLike) -> Array:
    array = numbers(name, values)
    # One quick pass clears nearly every input, and a second looks at each number.
    if not np.vdot(array, array) <= LARGEST**2 and not np.abs(array).max() <= LARGEST:
        position = np.argwhere(~(np.abs(np.atleast_1d(array)) <= LARGEST))[0]
        value = np.atleast_1d(array)[tuple(position)]
        cause = "NaN" if math.isnan(value) else "an infinity"
        if math.isfinite(value):
            cause = f"{value:g}, beyond the limit of ±{LARGEST:g},"
        raise ValueError(f"{name} holds {cause} at index {position[0]}")
    return array


def table(x: Array) -> Array:
    """Inputs as one row per point."""
    if x.ndim > 2 or (x.ndim == 2 and x.shape[1] == 0):
        raise ValueError(f"x must have shape (n,) or (n, m) with m ≥ 1, not {x.shape}")
    return x if x.ndim == 2 else x.reshape(-1, 1)


def positive(name: str, value: object) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise ValueError(f"{name} must be a positive, finite number, not {value!r}")
    if not 1 / LARGEST <= float(value) <= LARGEST:
        raise ValueError(f"{name} must lie between {1 / LARGEST:g} and {LARGEST:g}, not {value!r}")
    return float(value)


def whole(name: str, value: object) -> int:
    if not isinstance(value, Real) or not (isinstance(value, Integral) or float(value) % 1 == 0):
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    if value < 0:
        raise ValueError(f"{name} must not be negative, but is {value!r}")
    return int(value) if isinstance(value, Integral) else int(float(value))


def exponent(name: str, value: object) -> float:
    if not isinstance(value, Real) or not 1 <= float(value) <= 2:
        raise ValueError(f"{name} must lie between 1 and 2, not {value!r}")
    return float(value)


def size(points: int, terms: int) -> None:
    if terms > MAX_TERMS:
        count = f"{terms:,}" if terms < 10**15 else "over 10^15"
        raise ValueError(f"the basis has {count} terms; the limit is {MAX_TERMS:,}")
    if points * terms > MAX_CELLS:
        raise ValueError(
            f"{points:,} points and {terms:,} terms make a design matrix of "
            f"{points * terms:,} cells; the limit is {MAX_CELLS:,}"
        )
