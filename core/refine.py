"""The last digits of least-squares weights, by one step of refinement in doubled precision.

A weight that is tiny beside the terms that cancel to give it is swamped by their rounding, though
the curve is right. The gradient Aᵀ(y − Aw) shows the error if it is computed almost exactly. Here
a number is a pair (value, rounding error), which needs no extended type from the platform.
"""

import math

import numpy as np

from core.bases import Basis, Polynomial
from core.checks import Array
from core.frames import EPSILON

type Pair = tuple[Array, Array]

# Weights whose estimated relative error is below this are left as they are.
GOOD_ENOUGH = 1e-12
# Beyond this cancellation, doubled precision is itself too little.
MOST_CANCELLATION = 1e9
CELLS_AT_A_TIME = 1 << 15


def refined(
    weights: Array, to_weights: Array, size: float, basis: Basis, x: Array, y: Array
) -> Array:
    """`to_weights` is the T of an orthonormal A·T; `size` is the length of the y fitted."""
    errors = EPSILON * size * np.abs(to_weights).sum(axis=1)
    if max((errors - GOOD_ENOUGH * np.abs(weights)).tolist()) <= 0:
        return weights
    parts: list[Array] = []
    step = max(CELLS_AT_A_TIME // len(weights), 1)
    for start in range(0, len(y), step):
        terms, slips = _terms(basis, x[start : start + step])
        if not np.abs(terms).max(axis=1) @ errors < MOST_CANCELLATION * EPSILON * size:
            return weights
        products, lost = _product(terms, -weights[:, None])
        lost -= slips * weights[:, None]
        residuals, rest = _sum(np.concatenate((y[None, start : start + step], products)), lost)
        products, lost = _product(terms, residuals)
        parts += _sum(products.T, (lost + terms * rest + slips * residuals).T)
    pieces = np.array(parts)
    if not np.isfinite(pieces).all():
        return weights
    gradient = np.array([math.fsum(column) for column in pieces.T.tolist()])
    better = weights + to_weights @ (gradient @ to_weights)
    better[np.abs(better) < 1e-6 * errors] = 0.0
    return np.asarray(better)


def _terms(basis: Basis, x: Array) -> Pair:
    """One row per term. Only powers can be had more exactly than the basis gives them."""
    if not isinstance(basis, Polynomial) or basis.degree < 2:
        terms = basis.design(x).T
        return terms, np.zeros_like(terms)
    exponents = basis.exponents(x.shape[1])
    terms, slips = np.ones((len(exponents), len(x))), np.zeros((len(exponents), len(x)))
    for values, used in zip(x.T, exponents.T, strict=True):
        for power in range(used.max()):
            rows = used > power
            terms[rows], lost = _product(terms[rows], values)
            slips[rows] = slips[rows] * values + lost
    return terms, slips


def _halves(a: Array) -> Pair:
    spread = a * (2.0**27 + 1)
    high = spread - (spread - a)
    return high, a - high


def _product(a: Array, b: Array) -> Pair:
    """Dekker's exact product: halves of 26 bits multiply without rounding."""
    product, (a_high, a_low), (b_high, b_low) = a * b, _halves(a), _halves(b)
    return product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low


def _sum(values: Array, small: Array) -> Pair:
    """Column sums of `values` and `small`. Rounded to one coarse grid, values add exactly."""
    grid = np.ldexp(1.0, np.frexp(np.abs(values).max(axis=0) * (len(values) + 2))[1])
    coarse = (values + grid) - grid
    exact, rest = coarse.sum(axis=0), (values - coarse).sum(axis=0) + small.sum(axis=0)
    total = exact + rest
    carried = total - exact
    return total, (exact - (total - carried)) + (rest - carried)
