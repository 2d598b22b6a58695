"""The generative route: one Gaussian for x and y together, then p(y | x) by conditioning."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.checks import Array
from core.conjugate import Normal
from core.intervals import tail_outside
from core.notes import Note
from core.samples import paired, seeded

__all__ = ["CommonCause", "Conditional", "Covariance", "JointGaussian", "covariance", "fit_joint"]

# An eigenvalue of a correlation matrix that is this small is rounding.
_FLAT = 1e-14


class Conditional(NamedTuple):
    """One variable given the others: N(weights[0] + weights[1:]·others, scale²)."""

    weights: Array
    scale: float
    notes: tuple[Note, ...]


class JointGaussian:
    """N(mean, covariance) over the variables (x₁, …, xₘ, y), with y last."""

    def __init__(self, mean: ArrayLike, covariance: ArrayLike) -> None:
        self.mean = checks.finite("the mean", mean).copy()
        self.covariance = checks.finite("the covariance", covariance).copy()
        size = self.mean.size
        if self.mean.ndim != 1 or size < 2 or self.covariance.shape != (size, size):
            raise ValueError("a joint Gaussian needs k ≥ 2 means and a k × k covariance matrix")
        self.sd: Array = np.sqrt(np.abs(self.covariance.diagonal()))
        self._units = np.where(self.sd > 0, self.sd, 1.0)
        self._unitless = self.covariance / self._units / self._units[:, None]
        if np.abs(self._unitless - self._unitless.T).max() > 1e-12:
            raise ValueError("the covariance matrix must be symmetric")
        if np.linalg.eigvalsh(self._unitless)[0] < -1e-12:
            raise ValueError("the covariance matrix gives some direction a negative variance")

    @property
    def correlation(self) -> float | None:
        """Between the first input and y. None if either does not vary."""
        return float(np.clip(self._unitless[0, -1], -1, 1)) if self.sd[0] and self.sd[-1] else None

    def marginal(self, variable: int = -1) -> Normal:
        return Normal(float(self.mean[variable]), float(self.sd[variable]))

    def regression(self, target: int = -1) -> Conditional:
        """The slopes Σₓₓ⁻¹Σₓᵧ and the variance Σᵧᵧ − ΣᵧₓΣₓₓ⁻¹Σₓᵧ. `target=0` gives x given y."""
        size = len(self.mean)
        if target not in range(-size, size):
            raise ValueError(f"the target must be one of the {size} variables, not {target!r}")
        others = np.delete(np.arange(size), target)
        block, link = self._unitless[np.ix_(others, others)], self._unitless[others, target]
        slopes, _, rank, _ = np.linalg.lstsq(block, link, rcond=_FLAT)
        unexplained = float(self._unitless[target, target] - link @ slopes)
        scale = float(self.sd[target]) * math.sqrt(unexplained) if unexplained > _FLAT else 0.0
        slopes = slopes * self._units[target] / self._units[others]
        notes = []
        if rank < len(others):
            text = "The given variables do not vary independently, so many slopes fit equally well."
            notes.append(Note(text, "not_unique"))
        if not scale:
            text = (
                "The Gaussian has no thickness, so its density is unbounded: add scattered points."
            )
            notes.append(Note(text, "unbounded"))
        constant = self.mean[target] - slopes @ self.mean[others]
        return Conditional(np.concatenate(([constant], slopes)), scale, tuple(notes))

    def conditional(self, given: ArrayLike, target: int = -1) -> Normal:
        """p(y | x = given): one slice through the joint density, rescaled to an area of 1."""
        line, at = self.regression(target), checks.finite("the given value", given).ravel()
        centre = np.delete(self.mean, target)
        if at.shape != centre.shape:
            raise ValueError(f"conditioning needs {len(centre)} given values, not {len(at)}")
        return Normal(float(self.mean[target] + line.weights[1:] @ (at - centre)), line.scale)

    @cached_property
    def _root(self) -> Array:
        """The symmetric root of the correlations, which unlike eigenvectors has no free signs."""
        values, vectors = np.linalg.eigh(self._unitless)
        return np.asarray(vectors * np.sqrt(np.where(values > _FLAT, values, 0)) @ vectors.T)

    def log_density(self, points: ArrayLike) -> Array:
        """log p(x, y), with the variables along the last axis of `points`."""
        at = checks.finite("the points", points)
        if at.shape[-1:] != self.mean.shape:
            raise ValueError(f"each point needs {len(self.mean)} numbers")
        values, vectors = np.linalg.eigh(self._unitless)
        if values[0] <= _FLAT:
            raise ValueError("this Gaussian has no thickness, so it has no density")
        distance = ((((at - self.mean) / self.sd) @ vectors) ** 2 / values).sum(axis=-1)
        return np.asarray(-(distance + np.log(2 * np.pi * values * self.sd**2).sum()) / 2)

    def ellipse(self, level: float = 0.95, points: int = 100) -> Array:
        """The closed contour that holds `level` of the probability, as rows (x, y)."""
        if len(self.mean) != 2:
            raise ValueError("an ellipse needs exactly two variables")
        return ellipse(self.mean, self.sd[:, None] * self._root, level, points)

    def draw(self, count: int, seed: int = 0) -> Array:
        """Rows (x₁, …, xₘ, y)."""
        rng, count = seeded(seed, count, len(self.mean))
        return np.asarray(
            self.mean + rng.standard_normal((count, len(self.mean))) @ self._root * self.sd
        )


def ellipse(centre: Array, root: Array, level: float, points: int) -> Array:
    """The contour of the two-dimensional N(centre, root·rootᵀ) that holds `level` of it."""
    checks.size(checks.whole("the number of points", points), 2)
    angles = np.linspace(0, 2 * np.pi, int(points))
    radius = math.sqrt(-2 * math.log(tail_outside(level)))
    return np.asarray(centre + radius * np.column_stack((np.cos(angles), np.sin(angles))) @ root.T)


def fit_joint(x: ArrayLike, y: ArrayLike) -> JointGaussian:
    """The MLE: the sample's mean, and its covariance with the divisor n."""
    inputs, outputs = paired(x, y)
    checks.size(len(outputs), inputs.shape[1] + 1)
    if not len(outputs):
        raise ValueError("a joint Gaussian needs at least one point")
    rows = np.column_stack((inputs, outputs))
    # Measured from the first point, a variable that never changes is exactly zero.
    moved = rows - rows[0]
    shift = moved.mean(axis=0)
    moved -= shift
    return JointGaussian(rows[0] + shift, moved.T @ moved / len(rows))


class Covariance(NamedTuple):
    """value = E[XY] − E[X]·E[Y] over the sample: the mean of the signed `rectangles`."""

    value: float
    correlation: float | None
    mean_x: float
    mean_y: float
    mean_xy: float
    rectangles: Array


def covariance(x: ArrayLike, y: ArrayLike) -> Covariance:
    """Computed from centred values, since E[XY] − E[X]·E[Y] itself cancels far from the origin."""
    inputs, outputs = paired(x, y)
    if inputs.shape[1] != 1:
        raise ValueError("covariance takes one input; fit_joint gives the matrix for several")
    joint = fit_joint(inputs, outputs)
    (mean_x, mean_y), value = joint.mean.tolist(), float(joint.covariance[0, 1])
    rectangles = (inputs[:, 0] - mean_x) * (outputs - mean_y)
    return Covariance(value, joint.correlation, mean_x, mean_y, value + mean_x * mean_y, rectangles)


@dataclass(frozen=True)
class CommonCause:
    """A hidden z ~ N(0, 1) drives both: x = on_x·z + noise, y = effect·x + on_y·z + noise."""

    effect: float = 0.0
    on_x: float = 1.0
    on_y: float = 1.0
    x_noise: float = 0.5
    y_noise: float = 0.5

    def __post_init__(self) -> None:
        checks.finite("the effects", [self.effect, self.on_x, self.on_y])
        checks.positive("x_noise", self.x_noise)
        checks.positive("y_noise", self.y_noise)

    def observed(self) -> JointGaussian:
        """What watching gives. Its slope mixes the effect of x with that of z."""
        return self._joint(self.on_x, self.x_noise)

    def intervened(self) -> JointGaussian:
        """What setting x at random gives, with the same spread. Its slope is `effect`."""
        return self._joint(0.0, math.hypot(self.on_x, self.x_noise))

    def _joint(self, on_x: float, x_noise: float) -> JointGaussian:
        x = np.array([on_x, x_noise, 0.0])
        sources = np.array([x, self.effect * x + [self.on_y, 0.0, self.y_noise]])
        return JointGaussian([0.0, 0.0], sources @ sources.T)
