"""From one start to the nearest maximum of a heavy-tailed posterior, by Newton's method."""

import math
from typing import NamedTuple

import numpy as np

from core.checks import Array, Indices
from core.factor import cholesky
from core.solvers import kinks
from core.solvers.problem import Problem, Solution

# Shares of the reweighted least-squares curvature to mix in until the Hessian is positive.
DAMPINGS = (0.0, 0.01, 0.05, 0.2, 0.5, 1.0)
MAX_STEPS = 200
# The most that one step may change log σ.
SCALE_STEP = 2.0


class _Point(NamedTuple):
    v: Array
    value: float
    #: Residuals over σ, and penalised weights over γ.
    z: Array
    w: Array
    log_scale: float


class _Step(NamedTuple):
    change: Array
    promised: float
    pinned: Indices
    damping: float


def climb(
    problem: Problem, df: float, start: Solution, estimate: bool, tolerance: float = 1e-13
) -> Solution | None:
    """The maximum; a solution with scale 0 if σ collapses; or None at a saddle."""
    surface = _Surface(problem, df, start.scale, estimate)
    points, size = surface.data.shape
    v, pinned = start.u / surface.stretch, start.pinned
    here = surface.at(np.append(v, 0.0) if estimate else v)
    lowest = math.log(problem.smallest_scale / start.scale)
    converged, sinking = False, 2 * surface.interpolates(here)
    for _ in range(MAX_STEPS):
        if estimate and (here.log_scale < lowest or sinking == 2):
            return Solution(here.v[:size] * surface.stretch, 0.0)
        step = surface.step(here, pinned)
        longest = SCALE_STEP / max(abs(float(step.change[-1])), 1e-9) if estimate else 1e9
        fraction = min(1.0, longest)
        trial = surface.at(here.v + fraction * step.change)
        # Rounding in y, and in the prior's mean, limits how well the objective is known.
        blur = 1e-14 * abs(here.value) + problem.rounding / start.scale / math.exp(here.log_scale)
        blur += 1e-15 * float(np.abs(surface.centre) @ (1 + np.abs(here.w)) ** (problem.power - 1))
        if step.promised <= tolerance * points + blur and fraction == 1:
            if trial.value <= here.value + tolerance * points + blur:
                here, pinned = trial, step.pinned
            converged = True
            break
        while not trial.value <= here.value - 1e-4 * fraction * step.promised and fraction > 1e-15:
            fraction /= 3
            trial = surface.at(here.v + fraction * step.change)
        while step.damping and 1 <= fraction <= longest / 2:
            longer = surface.at(here.v + 2 * fraction * step.change)
            if not longer.value < trial.value:
                break
            fraction, trial = 2 * fraction, longer
        if not trial.value < here.value:
            converged = step.promised <= 1e-8 * points + 100 * blur
            break
        kept = step.pinned[:, None] == pinned
        pinned = step.pinned if fraction == 1 else step.pinned[kept.any(axis=1)]
        falling = trial.log_scale < here.log_scale
        sinking = sinking + 1 if falling and surface.interpolates(trial) else 0
        here = trial
    # On the border ν = k/(n − k) the objective levels out as σ → 0, which passes for a maximum.
    if estimate and (np.abs(here.z) < 1e-3 * math.sqrt(df)).sum() * (df + 1) >= points * df:
        return Solution(here.v[:size] * surface.stretch, 0.0)
    if converged and step.damping > DAMPINGS[1]:
        return None
    u, scale = here.v[:size] * surface.stretch, start.scale * math.exp(here.log_scale)
    return Solution(u, scale, pinned=pinned, converged=converged)


class _Surface:
    """The objective in balanced weights and, last, log(σ/σ₀) if σ is estimated."""

    def __init__(self, problem: Problem, df: float, scale: float, estimate: bool):
        self.data, self.y, rows, self.centre, self.stretch = problem.balance(scale, scale)
        self.rows = np.concatenate((rows, np.zeros((len(rows), 1))), axis=1) if estimate else rows
        self.df, self.estimate = df, estimate
        self.free_passes = len(self.y) if problem.exact else problem.q.shape[1]
        self.sharp = problem.power == 1 and len(rows) > 0
        self.prior_curvature = 0.0 if self.sharp else self.rows.T @ self.rows

    def at(self, v: Array) -> _Point:
        t = float(v[-1]) if self.estimate else 0.0
        z = (self.y - self.data @ v[: self.data.shape[1]]) * math.exp(-t)
        w = self.rows @ v - self.centre
        loss = (self.df + 1) / 2 * np.log1p(z * z / self.df).sum() + len(z) * t
        return _Point(v, float(loss + (np.abs(w).sum() if self.sharp else w @ w / 2)), z, w, t)

    def interpolates(self, point: _Point) -> bool:
        """Whether the curve all but passes through enough points for σ to fall for ever."""
        near = min(int((np.abs(point.z) < 0.03 * math.sqrt(self.df)).sum()), self.free_passes)
        return near * (self.df + 1) > len(self.y) * self.df

    def step(self, point: _Point, pinned: Indices) -> _Step:
        z, w, df, rows = point.z, point.w, self.df, self.rows
        share, shrink = 1 / (df + z * z), math.exp(-point.log_scale)
        weights = (df + 1) * share
        pulls, bends = weights * z, weights * (2 * df * share - 1)
        gradient, edge, corner = -shrink * (pulls @ self.data), np.zeros(0), 0.0
        if self.estimate:
            mixed, slope = bends * z + pulls, len(z) - float(pulls @ z)
            gradient, edge = np.append(gradient, slope), shrink * (mixed @ self.data)
            corner = max(float(mixed @ z), abs(slope) / SCALE_STEP, 1e-12)
        if not self.sharp:
            gradient += w @ rows
        newton = self._curvature(shrink**2 * bends, edge, corner)
        for damping in DAMPINGS:
            if damping == DAMPINGS[1]:
                safe = self._curvature(shrink**2 * weights, 0 * edge, 2.0 * len(z))
            hessian = (1 - damping) * newton + damping * safe if damping else newton
            sizes = np.sqrt(np.maximum(np.abs(hessian.diagonal()), 1.0 if self.sharp else 1e-200))
            hessian = hessian / sizes / sizes[:, None]
            hessian.flat[:: len(sizes) + 1] += 1e-13
            if cholesky(hessian) is not None:
                break
            if len(pinned):
                # Stiffening the pinned weights changes no step that leaves them pinned.
                held = rows[pinned] / sizes
                held /= np.abs(held).max(axis=1, keepdims=True)
                if cholesky(hessian := hessian + 10 * held.T @ held) is not None:
                    break
        if not self.sharp:
            change = np.linalg.solve(hessian, -gradient / sizes) / sizes
            return _Step(change, -float(gradient @ change), pinned, damping)
        model = kinks.Quadratic(hessian, -gradient / sizes)
        found = kinks.minimize(rows / sizes, -w, model, np.zeros(len(sizes)), pinned)
        change = found.v / sizes
        promised = float(np.abs(w).sum() - np.abs(w + rows @ change).sum() - gradient @ change)
        return _Step(change, promised, found.held, damping)

    def _curvature(self, weights: Array, edge: Array, corner: float) -> Array:
        matrix = (self.data.T * weights) @ self.data
        if self.estimate:
            inner, matrix = matrix, np.full((len(edge) + 1, len(edge) + 1), corner)
            matrix[:-1, :-1] = inner
            matrix[:-1, -1] = matrix[-1, :-1] = edge
        return np.asarray(matrix + self.prior_curvature)
