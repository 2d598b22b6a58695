"""Quantiles of a noise model in bulk, quickly enough for every frame of a drag."""

from functools import lru_cache

import numpy as np

import core
from app.lab.kinds import Array

# Depths −log(2·tail) at which the exact quantile is tabulated. Between them it is off by under 1%.
DEPTHS = 19 * np.linspace(0, 1, 49) ** 2
GAUSSIAN_95 = 1.959964


@lru_cache(maxsize=8)
def _table(shape: core.Noise) -> Array:
    return np.asarray(np.arcsinh(-shape.quantile(np.exp(-DEPTHS) / 2)))


def quantiles(shape: core.Noise, p: Array) -> Array:
    depth = -np.log(2 * np.minimum(p, 1 - p))
    return np.asarray(np.copysign(np.sinh(np.interp(depth, DEPTHS, _table(shape))), p - 0.5))


def rank_range(ranks: Array, count: int) -> tuple[Array, Array]:
    """Where the k-th smallest of `count` uniform numbers falls 95% of the time, with k from 1.

    It has a Beta distribution; this is Paulson's approximation, by way of the cube root of F.
    """
    above = count + 1 - ranks
    a, b, z = 1 / (9 * ranks), 1 / (9 * above), GAUSSIAN_95
    spread = z * np.sqrt((1 - a) ** 2 * b + (1 - b) ** 2 * a - z * z * a * b)
    roots = ((1 - a) * (1 - b) + np.array([-spread, spread])) / ((1 - b) ** 2 - z * z * b)
    odds = roots**3 * ranks / above
    low, high = odds / (1 + odds)
    return low, high
