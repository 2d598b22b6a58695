"""From one start to the nearest maximum of a heavy-tailed posterior, by Newton's method."""

import math
from dataclasses import replace

import numpy as np

from core.checks import Array
from core.solvers import kinks
from core.solvers.problem import Problem, Solution

# Shares of the reweighted least-squares curvature to mix in until the Hessian is positive.
DAMPINGS = (0.0, 0.03, 0.15, 0.5, 1.0)
MAX_STEPS = 200


def smallest_scale(problem: Problem) -> float:
    """An estimate of σ that falls below this is on its way to 0."""
    return 8 * problem.rounding or 1e-100


def climb(
    problem: Problem, df: float, start: Solution, estimate: bool, tolerance: float = 1e-13
) -> Solution | None:
    """The maximum; one with scale 0 if σ collapses; or None at a saddle.

    The variables are the balanced weights and, last, t = log(σ/σ₀) if σ is estimated.
    """
    data, y, rows, centre, stretch = problem.balance(start.scale, start.scale)
    points, size = data.shape
    sharp = problem.power == 1 and len(rows) > 0
    v, pinned = start.u / stretch, start.pinned
    if estimate:
        v, rows = np.append(v, 0.0), np.concatenate((rows, np.zeros((len(rows), 1))), axis=1)
    prior_curvature = 0.0 if sharp else rows.T @ rows
    lowest = math.log(smallest_scale(problem) / start.scale) if estimate else -math.inf

    def evaluate(v: Array) -> tuple[float, Array, Array]:
        t = float(v[-1]) if estimate else 0.0
        z, w = (y - data @ v[:size]) * math.exp(-t), rows @ v - centre
        penalty = np.abs(w).sum() if sharp else w @ w / 2
        return float((df + 1) / 2 * np.log1p(z * z / df).sum() + points * t + penalty), z, w

    value, z, w = evaluate(v)
    converged, damping = False, 0.0
    for _ in range(MAX_STEPS):
        if estimate and v[-1] < lowest:
            return Solution(v[:size] * stretch, 0.0)
        gradient, newton, safe = _derivatives(data, z, df, float(v[-1]) if estimate else None)
        if not sharp:
            gradient += w @ rows
        # Holding the pinned weights stiffly changes no step that leaves them pinned.
        stiff = rows[pinned].T @ rows[pinned] * (1 + np.abs(gradient).max()) if sharp else 0.0
        for damping in DAMPINGS:
            hessian = (
                newton + prior_curvature
                if not damping
                else ((1 - damping) * newton + damping * safe() + prior_curvature)
            )
            sizes = np.sqrt(np.maximum(np.abs(hessian.diagonal()), 1.0 if sharp else 1e-300))
            outer = sizes * sizes[:, None]
            hessian = hessian / outer
            hessian.flat[:: len(v) + 1] += 1e-13
            if _positive(hessian):
                break
            if sharp and _positive(hessian := hessian + 10 * stiff / outer):
                break
        if sharp:
            model = kinks.Quadratic(hessian, -gradient / sizes)
            found = kinks.minimize(rows / sizes, -w, model, np.zeros(len(v)), pinned)
            step, held = found.v / sizes, found.held
            promised = float(np.abs(w).sum() - np.abs(w + rows @ step).sum() - gradient @ step)
        else:
            step, held = np.linalg.solve(hessian, -gradient / sizes) / sizes, pinned
            promised = -float(gradient @ step)
        longest = 2 / max(abs(float(step[-1])), 1e-9) if estimate else 1e9
        fraction = min(1.0, longest)
        trial = evaluate(v + fraction * step)
        # Rounding in y limits how well the objective is known.
        blur = 1e-14 * abs(value) + problem.rounding / start.scale * (
            math.exp(-v[-1]) if estimate else 1.0
        )
        if promised <= tolerance * points + blur and fraction == 1:
            if trial[0] <= value + tolerance * points + blur:
                v, pinned = v + step, held
            converged = True
            break
        while trial[0] > value - 1e-4 * fraction * promised and fraction > 1e-9:
            fraction /= 3
            trial = evaluate(v + fraction * step)
        while damping and 1 <= fraction <= longest / 2:
            longer = evaluate(v + 2 * fraction * step)
            if longer[0] >= trial[0]:
                break
            fraction, trial = 2 * fraction, longer
        if trial[0] >= value:
            converged = promised <= 1e-8 * points + 100 * blur
            break
        pinned = held if fraction == 1 else held[np.isin(held, pinned)]
        v, (value, z, w) = v + fraction * step, trial
    if converged and damping > DAMPINGS[1]:
        return None
    scale = start.scale * math.exp(v[-1]) if estimate else start.scale
    return replace(start, u=v[:size] * stretch, scale=scale, pinned=pinned, converged=converged)


def _derivatives(data: Array, z: Array, df: float, t: float | None):  # type: ignore[no-untyped-def]
    """The loss's gradient and Hessian, and a function for a curvature that is always positive."""
    share = 1 / (df + z * z)
    weights = (df + 1) * share
    pulls, bends = weights * z, weights * (2 * df * share - 1)
    shrink = 1.0 if t is None else math.exp(-t)
    gradient = -shrink * (pulls @ data)
    newton = (data.T * (shrink**2 * bends)) @ data
    if t is not None:
        mixed = bends * z + pulls
        gradient = np.append(gradient, len(z) - pulls @ z)
        newton = _bordered(newton, shrink * (mixed @ data), float(mixed @ z))

    def safe() -> Array:
        curvature = (data.T * (shrink**2 * weights)) @ data
        return curvature if t is None else _bordered(curvature, 0.0, 2.0 * len(z))

    return gradient, newton, safe


def _bordered(matrix: Array, edge: Array | float, corner: float) -> Array:
    result = np.empty((len(matrix) + 1, len(matrix) + 1))
    result[:-1, :-1], result[-1, -1] = matrix, corner
    result[:-1, -1] = result[-1, :-1] = edge
    return result


def _positive(matrix: Array) -> bool:
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return False
    return True
