"""Textbook formulas in 300-digit arithmetic, and samples that are hard for double precision."""

from pathlib import Path

import mpmath
import numpy as np
import pytest

REFERENCE = Path(__file__).parents[3] / "shared" / "reference"
needs_reference = pytest.mark.skipif(not REFERENCE.is_dir(), reason="../shared/reference is absent")

mp = mpmath.mp.clone()
mp.dps = 300

SPANS = {
    "unit": (0, 1),
    "centred": (-5, 5),
    "wide": (1, 500),
    "years": (1950, 2020),
    "unix": (1.7e9, 1.7e9 + 1e6),
}


def wavy(span="unit", n=20, seed=0):
    """A sine wave with noise of SD 0.2."""
    rng = np.random.default_rng(seed)
    low, high = SPANS[span]
    t = (rng.permutation(n) + rng.random(n)) / n
    return low + (high - low) * t, 1 + np.sin(6 * t) + 0.2 * rng.standard_normal(n)


def between(x, count=5):
    return np.linspace(x.min(), x.max(), count + 2)[1:-1]


def powers(x, degree, standardize_on=None):
    columns = [[mp.mpf(float(v)) ** k for v in x] for k in range(degree + 1)]
    if standardize_on is not None:
        for k in range(1, degree + 1):
            seen = [mp.mpf(float(v)) ** k for v in standardize_on]
            mean = mp.fsum(seen) / len(seen)
            sd = mp.sqrt(mp.fsum((v - mean) ** 2 for v in seen) / len(seen))
            columns[k] = [(v - mean) / sd for v in columns[k]]
    return mp.matrix(columns).T


def vector(values):
    return mp.matrix([float(v) for v in values])


def floats(matrix):
    return np.array(matrix.tolist(), float).squeeze()


def root_diagonal(matrix):
    return np.array([float(mp.sqrt(matrix[i, i])) for i in range(matrix.rows)])
