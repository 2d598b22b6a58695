"""A second opinion on convex fits, from arithmetic with hundreds of digits.

It shares no method with `core`: it uses raw powers, the normal equations and interior points.
"""

from decimal import Decimal, localcontext
from itertools import combinations_with_replacement
from math import prod

import numpy as np

decimals = np.frompyfunc(lambda value: Decimal(float(value)), 1, 1)


def _solve(matrix, vector):
    work = np.column_stack((matrix, vector))
    for k in range(len(work)):
        work[k, k:] = work[k, k:] / work[k, k]
        others = np.arange(len(work)) != k
        work[others, k:] -= np.outer(work[others, k], work[k, k:])
    return work[:, -1]


def _minimize(squared, goals, rows, targets):
    """½‖goals − squared·w‖² + ‖targets − rows·w‖₁, the latter split as above − below."""
    hessian, linear = squared.T @ squared, squared.T @ goals
    w = _solve(hessian + rows.T @ rows, linear + rows.T @ targets)
    if not len(rows):
        return w
    r = targets - rows @ w
    above = (abs(r) + r) / 2 + sum(abs(r)) + 1
    below, dual = above - r, 0 * r
    for _ in range(400):
        gap = (above @ (1 - dual) + below @ (1 + dual)) / (2 * len(r))
        if gap < Decimal("1e-45"):
            return w
        aim = gap / 20
        weights = 1 / (above / (1 - dual) + below / (1 + dual))
        miss = targets - rows @ w - aim / (1 - dual) + aim / (1 + dual)
        pull = linear - hessian @ w + rows.T @ (dual + weights * miss)
        step = _solve(hessian + (rows.T * weights) @ rows, pull)
        turn = weights * (miss - rows @ step)
        up = (aim + above * turn) / (1 - dual) - above
        down = (aim - below * turn) / (1 + dual) - below
        closing = max(*(-up / above), *(-down / below), *(turn / (1 - dual)), *(-turn / (1 + dual)))
        t = Decimal("0.97") / max(closing, Decimal("0.97"))
        w, dual, above, below = w + t * step, dual + t * turn, above + t * up, below + t * down
    raise AssertionError("the interior-point method did not converge")


def _design(basis, x):
    """Powers are formed exactly. Other terms are taken as the basis rounds them."""
    if not hasattr(basis, "degree"):
        return decimals(basis.design(x))
    points = decimals(x.reshape(len(x), -1))
    products = [
        factors
        for total in range(0 if basis.intercept else 1, basis.degree + 1)
        for factors in combinations_with_replacement(range(points.shape[1]), total)
    ]
    return np.array([[prod(row[list(f)], start=Decimal(1)) for f in products] for row in points])


def optimum(case, scale, probes):
    """The least loss + penalty at this σ, the curve at `probes`, and the prior's weights."""
    with localcontext(prec=450):
        first, prior = 0 if case.basis.intercept else 1, case.prior
        design = _design(case.basis, np.concatenate((case.x, probes)))
        n, d = len(case.y), design.shape[1]
        for column in design.T[1 - first :] if case.standardize else ():
            mean = sum(column[:n]) / n
            deviation = (sum((column[:n] - mean) ** 2) / n).sqrt()
            varies = deviation > abs(mean) * Decimal("1e-200")
            column[:] = (column - (0 if first else mean)) / (deviation if varies else 1)
        sigma = decimals(np.broadcast_to(scale, n))
        free = int(not first and not (prior and prior.include_constant))
        # Without a prior, an extremely wide Gaussian one picks the smallest weights.
        gamma = Decimal(prior.scale) if prior else Decimal("1e110")
        mean = Decimal(prior.mean if prior else 0)
        terms = [
            (case.noise.power, design[:n] / sigma[:, None], decimals(case.y) / sigma),
            (
                prior.power if prior else 2,
                decimals(np.eye(d)[free:]) / gamma,
                np.full(d - free, mean / gamma),
            ),
        ]

        def stacked(power):
            parts = [(a, b) if p == power else (a[:0], b[:0]) for p, a, b in terms]
            return [np.concatenate(part) for part in zip(*parts, strict=True)]

        w = _minimize(*stacked(2), *stacked(1))
        value = sum(sum(abs(b - a @ w) ** int(p)) / Decimal(p) for p, a, b in terms)
        return float(value), (design[n:] @ w).astype(float), w.astype(float)
