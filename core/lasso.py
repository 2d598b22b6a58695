"""The lasso's whole path. It is straight between knots, where a weight leaves or reaches zero."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.checks import Array
from core.design import raw_weights
from core.diagnosis import graded_design
from core.notes import Note
from core.result import Fit
from core.variants import is_gaussian, row_scales

__all__ = ["LassoPath", "lasso_path"]

# Each of the knots, of which there are a few per term, costs a QR factorisation.
MAX_TERMS = 200
_ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class LassoPath:
    """The minimisers of ‖y − Aw‖² + λ‖w‖₁. With one σ per point, each residual is over its σᵢ."""

    #: The knots, falling from the λ that zeroes every penalised weight to 0.
    lambdas: Array
    #: One row for each knot, in the units of x and as the prior sees them.
    weights: Array
    prior_weights: Array
    #: The weights' indices, in the order in which they first leave zero.
    entry_order: tuple[int, ...]
    notes: tuple[Note, ...]

    def at(self, lam: ArrayLike) -> Array:
        """The exact `prior_weights` at any λ, or a row of them for each of several."""
        values = checks.finite("lam", lam)
        if (values < 0).any():
            raise ValueError("lam must not be negative")
        columns = self.prior_weights[::-1].T
        return np.stack([np.interp(values, self.lambdas[::-1], w) for w in columns], axis=-1)


def lasso_path(fit: Fit) -> LassoPath:
    """For `fit`'s data, basis and standardising, and its prior's mean and `include_constant`."""
    if not is_gaussian(fit.noise):
        raise ValueError("exact knots need Gaussian noise; for others use regularization_path")
    if len(fit.weights) > MAX_TERMS:
        raise ValueError(f"exact knots take at most {MAX_TERMS} terms; use regularization_path")
    free = int(bool(fit.basis.intercept) and not (fit.prior and fit.prior.include_constant))
    design, triangle = graded_design(fit, bool(free))
    centre = np.zeros(len(fit.weights))
    centre[:free], centre[free:] = fit.y[0], fit.prior.mean if fit.prior else 0.0
    # A free constant absorbs any level of y, and then the first row of the triangle.
    target = (fit.y - free * fit.y[0]) / row_scales(fit) @ design.q
    target -= triangle[:, free:] @ centre[free:]
    lambdas, moves, entered, finished = _homotopy(triangle[free:, free:], target[free:])
    weights = np.tile(centre, (len(lambdas), 1))
    weights[:, free:] += moves
    if free:
        weights[:, 0] += (target[0] - moves @ triangle[0, 1:]) / triangle[0, 0]
    text = f"The path stops at λ = {lambdas[-1]:.3g}, where rounding hides the next knot."
    return LassoPath(
        lambdas,
        raw_weights(weights.T, design.standard).T,
        weights,
        tuple(dict.fromkeys(j + free for j in entered)),
        () if finished else (Note(text, "not_converged"),),
    )


def _homotopy(matrix: Array, target: Array) -> tuple[Array, Array, list[int], bool]:
    """Follow 2aⱼᵀr = λ·sign(wⱼ) for the active weights as λ falls. Each piece is solved afresh."""
    rank, terms = matrix.shape
    sizes = np.linalg.norm(matrix, axis=0)
    signs, lam = np.zeros(terms), np.inf
    lambdas: list[float] = []
    rows: list[Array] = []
    entered: list[int] = []
    for _ in range(50 * terms + 1):
        active = np.flatnonzero(signs)
        active, k = active[np.argsort(-sizes[active], kind="stable")], len(active)
        q, upper = np.linalg.qr(matrix[:, active], mode="complete")
        columns, along = q.T @ matrix, target @ q
        inverse = np.linalg.inv(upper[:k])
        lean = signs[active] @ inverse
        # On this piece w = start − λ·slope, and 2Aᵀr = base + λ·rise.
        start, slope = np.zeros(terms), np.zeros(terms)
        start[active], slope[active] = inverse @ along[:k], inverse @ lean / 2
        base, rise = 2 * along[k:] @ columns[k:], lean @ columns[:k]
        new = np.linalg.norm(columns[k:], axis=0)
        useful = (signs == 0) & (np.abs(base) > _ROUNDING * new * np.linalg.norm(target))
        if rank < terms:
            useful &= new > _ROUNDING * sizes
        room = 1 - np.sign(base) * rise
        knots = np.zeros(terms)
        np.divide(np.abs(base), room, out=knots, where=useful & (room > 0))
        np.divide(start, slope, out=knots, where=signs * slope < 0)
        following = min(float(knots.max(initial=0.0)), lam)
        if following < lam * (1 - 1e-12):
            lambdas.append(lam := following)
            rows.append(start - lam * slope)
        if not lam:
            break
        j = int((knots >= following * (1 - 1e-12)).argmax())
        rows[-1][j] = 0.0
        signs[j] = 0.0 if signs[j] else np.sign(base[j])
        entered.append(j)
    return np.array(lambdas), np.array(rows), entered, not lam
