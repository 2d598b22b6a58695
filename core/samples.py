"""Samples: those that a user gives, and seeded ones."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.checks import Array
from core.noise import Noise

__all__ = ["add_noise"]


def paired(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """x as an (n, m) table and y as n numbers, where n may be 0."""
    inputs, outputs = checks.table(checks.finite("x", x)), checks.finite("y", y)
    if outputs.shape != (len(inputs),):
        raise ValueError(f"x has {len(inputs)} points, but y has shape {outputs.shape}")
    return inputs, outputs


def seeded(seed: int, count: int, width: int = 1) -> tuple[np.random.Generator, int]:
    """A generator for `count` draws of `width` numbers each, and that count, checked."""
    count = checks.whole("the number of draws", count)
    if count * width > checks.MAX_CELLS:
        raise ValueError(
            f"the draws need {count * width:,} numbers; the limit is {checks.MAX_CELLS:,}"
        )
    # NumPy loads its random module on first use, so only code that draws pays for it.
    return np.random.default_rng(checks.whole("the seed", seed)), count


def known_scale(noise: Noise, points: int) -> Array:
    """σ as one number or one per point, where it may not be left to be estimated."""
    if noise.scale is None:
        raise ValueError("the noise needs a known scale here, as in GaussianNoise(0.3)")
    return checked_scale(noise.scale, points)


def checked_scale(scale: ArrayLike, points: int) -> Array:
    scales = checks.finite("the noise scale", scale)
    if scales.shape not in ((), (points,)):
        raise ValueError(f"the noise scale must be one number, or one for each of {points} points")
    if (scales < 0).any():
        raise ValueError("the noise scale must not be negative")
    return scales


def add_noise(curve: ArrayLike, noise: Noise, seed: int = 0) -> Array:
    """y = curve + σ·ε: the story that the likelihood tells, run forwards."""
    values = checks.finite("the curve", curve)
    rng, count = seeded(seed, values.size)
    return values + known_scale(noise, count) * noise.sample(rng, count).reshape(values.shape)
