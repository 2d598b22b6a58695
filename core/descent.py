"""Two ways downhill on a sum of squares ‖r(w)‖² that has no closed-form minimum.

Each is a generator of the points it visits. Whether the last one is a minimum is decided apart
from them, by `Point.is_stationary`, so an optimiser that merely stops cannot claim success.
"""

import math
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.checks import Array

_EPS = float(np.finfo(float).eps)
# Below this ratio of singular values, the data cannot tell two changes of the weights apart.
_RANK_TOLERANCE = 1e-13
# Levenberg–Marquardt ends once the best linear step could remove only this share of ‖r‖.
_OFFSET_TOLERANCE = 1e-12
_MAX_SHORTENINGS = 200
# A fixed rate has diverged once the error is this many times the start's.
_DIVERGED = 1e12


class Point:
    """Weights w, with the residuals r = y − f(w) and the Jacobian J = ∂f/∂w there."""

    def __init__(self, weights: Array, y: Array, fitted: Array, jacobian: Array) -> None:
        self.weights, self.y, self.jacobian = weights, y, jacobian
        self.residuals = y - fitted
        self.error = float(self.residuals @ self.residuals)
        self.column_norms: Array = np.sqrt(np.einsum("ij,ij->j", jacobian, jacobian))
        self.is_finite = math.isfinite(self.error + self.column_norms.sum() + weights.sum())

    @property
    def gradient(self) -> Array:
        """∇‖r‖² = −2 Jᵀr."""
        return np.asarray(-2 * (self.residuals @ self.jacobian))

    @cached_property
    def tangent(self) -> tuple[Array, Array, Array]:
        """An orthonormal basis U of J's columns, the steps M with J·M = U, and J's null space."""
        norms = np.where(self.column_norms > 0, self.column_norms, 1.0)
        n, d = self.jacobian.shape
        u, s, vt = np.linalg.svd(self.jacobian / norms, full_matrices=n < d)
        rank = int(np.count_nonzero(s > _RANK_TOLERANCE * s[0]))
        return u[:, :rank], vt[:rank].T / s[:rank] / norms[:, None], vt[rank:].T

    @cached_property
    def offset(self) -> float:
        """The length of the part of r that a change of weights could still remove."""
        return float(np.linalg.norm(self.residuals @ self.tangent[0]))

    @cached_property
    def rounding(self) -> float:
        """How much of ‖r‖ may be rounding, in y and in the weights."""
        sizes = np.abs(self.y) + np.abs(self.jacobian) @ np.abs(self.weights)
        return 4 * _EPS * float(np.linalg.norm(sizes))

    @property
    def error_rounding(self) -> float:
        return self.rounding * (2 * math.sqrt(self.error) + self.rounding)

    @property
    def is_stationary(self) -> bool:
        """Whether the most that a linear step could gain is lost in the rounding of ‖r‖²."""
        return self.offset * self.offset <= self.error_rounding

    @property
    def is_ignored(self) -> NDArray[np.bool_]:
        """Which weights could double, or move by 1, without the curve noticing."""
        return np.asarray(self.column_norms * np.maximum(np.abs(self.weights), 1) <= self.rounding)

    @property
    def is_on_plateau(self) -> bool:
        """Whether a zero slope says nothing, as for exp(−w·x) at a huge w."""
        return bool(self.is_ignored.any()) and math.sqrt(self.error) > self.rounding


type Model = Callable[[Array], Point]


def levenberg_marquardt(model: Model, point: Point) -> Iterator[Point]:
    """Steps (JᵀJ + μD²)⁻¹Jᵀr, with μ set by a trust region (Moré's method).

    D holds the largest norm that each column of J has had, so the weights' units don't matter.
    A norm that was once huge can freeze its weight, so a stalled search forgets D and tries again.
    """
    while True:
        before = point
        for point in _trust_region(model, before):
            yield point
        if point.is_stationary or not point.error < (1 - 1e-6) * before.error:
            return


def _trust_region(model: Model, point: Point) -> Iterator[Point]:
    units = np.where(point.column_norms > 0, point.column_norms, 1.0)
    radius = float(np.linalg.norm(units * point.weights)) or math.sqrt(point.error)
    while point.offset > _OFFSET_TOLERANCE * math.sqrt(point.error):
        units = np.maximum(units, point.column_norms)
        u, s, vt = np.linalg.svd(point.jacobian / units, full_matrices=False)
        kept = s > _EPS * s[0]
        s, vt, along = s[kept], vt[kept], (point.residuals @ u)[kept]
        # A radius too small to change the error would look like the end of the road.
        radius = max(radius, 1e3 * point.rounding)
        for _ in range(_MAX_SHORTENINGS):
            step = _step_within(radius, s, along)
            length = float(np.linalg.norm(step))
            promised = float((s * step) @ (2 * along - s * step))
            trial = model(point.weights + step @ vt / units)
            gained = point.error - trial.error if trial.is_finite else -math.inf
            if not promised > point.error_rounding:
                # The error can no longer rank the two points, but the gradient still can.
                if gained >= -point.error_rounding and trial.offset < 0.99 * point.offset:
                    break
                return
            if gained < 0.25 * promised:
                radius = length / (2 if gained > 0 else 4)
            elif gained > 0.75 * promised:
                radius = max(radius, 2 * length)
            if gained > 1e-4 * promised:
                break
        else:
            return
        point = trial
        yield point


def _step_within(radius: float, singular: Array, along: Array) -> Array:
    """The damped step, in singular directions, with the least μ that keeps it near `radius`."""
    damping = 0.0
    for _ in range(50):
        curvature = singular * singular + damping
        step = singular * along / curvature
        length = np.linalg.norm(step)
        if not length > 1.1 * radius:
            break
        # Newton's method on 1/length, which is nearly linear in μ.
        damping += float((length / radius - 1) / np.sum((step / length) ** 2 / curvature))
    return step


def gradient_descent(model: Model, point: Point, rate: float | None) -> Iterator[Point]:
    """Steps −η∇‖r‖². With no fixed `rate`, η is halved until the error falls enough (Armijo).

    A fixed rate may overshoot, which is its lesson. It is halved only to stay in the domain.
    """
    ceiling = _DIVERGED * point.error
    while not point.is_stationary and point.error <= ceiling:
        gradient = point.gradient
        slope = gradient @ gradient
        # The first try is the best rate for the linearised problem.
        eta = rate or float(slope / (2 * np.sum((point.jacobian @ gradient) ** 2)))
        for _ in range(_MAX_SHORTENINGS):
            trial = model(point.weights - eta * gradient)
            if trial.is_finite and (rate or point.error - trial.error > 0.1 * eta * slope):
                break
            eta /= 2
        else:
            return
        if np.array_equal(trial.weights, point.weights):
            return
        point = trial
        yield point


def is_saddle(model: Model, point: Point) -> bool:
    """Whether the error curves downwards in some direction from a stationary point."""
    steps = point.tangent[1]
    reach = 1e-4 * math.sqrt(point.error)
    if not steps.size or reach <= 1e3 * point.rounding:
        return False
    nearby = [model(point.weights + reach * step) for step in steps.T]
    # In these coordinates the Hessian of a linear model is 2I.
    hessian = np.array([(near.gradient - point.gradient) @ steps / reach for near in nearby])
    if not np.isfinite(hessian).all():
        return False
    downhill = steps @ np.linalg.eigh(hessian + hessian.T)[1][:, 0]
    lowest = min(model(point.weights + k * reach * downhill).error for k in (-10, 10))
    return lowest < point.error - 10 * point.error_rounding
