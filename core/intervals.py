"""Intervals that say what they are."""

import math
from functools import lru_cache
from numbers import Real
from typing import Literal, NamedTuple

from core.checks import Array
from core.noise import GaussianNoise, StudentNoise

__all__ = ["Band", "critical_value"]

type BandKind = Literal["noise", "confidence", "prediction", "credible", "predictive"]


class Band(NamedTuple):
    """Intervals, each with its own probability `level`: they hold pointwise, not all at once."""

    lower: Array
    center: Array
    upper: Array
    kind: BandKind
    level: float
    exact: bool = True


def tail_outside(level: float) -> float:
    """The probability that an interval of this level leaves out."""
    if not isinstance(level, Real) or not 0 < level < 1:
        raise ValueError(f"the level must lie between 0 and 1, such as 0.95, not {level!r}")
    return 1 - level


@lru_cache(maxsize=256)
def critical_value(level: float, dof: float = math.inf) -> float:
    """The c with P(|T| ≤ c) = level, for Student's t. With infinite `dof`, T is normal."""
    distribution = GaussianNoise() if dof == math.inf else StudentNoise(dof)
    return -float(distribution.quantile(tail_outside(level) / 2))


def symmetric_band(
    center: Array, sd: Array, kind: BandKind, level: float, dof: float = math.inf
) -> Band:
    reach = critical_value(level, dof) * sd
    return Band(center - reach, center, center + reach, kind, level)
