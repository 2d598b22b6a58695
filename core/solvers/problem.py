"""What every solver is given, and what it returns."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.checks import Array, Indices
from core.noise import Noise

NONE: Indices = np.zeros(0, np.intp)


class Balanced(NamedTuple):
    """A problem in coordinates v = u/stretch, where no column is huge or tiny."""

    data: Array
    y: Array
    rows: Array
    centre: Array
    stretch: Array


class Solution(NamedTuple):
    u: Array
    scale: float
    #: Points that an L1 loss holds exactly on the curve.
    touching: Indices = NONE
    #: Penalised weights that an L1 prior holds exactly at its mean.
    pinned: Indices = NONE
    converged: bool = True


class Outcome(NamedTuple):
    #: Local maxima, best first.
    maxima: list[Solution]
    #: If the objective keeps rising as σ → 0, how many points lie on the curve where it does.
    collapse: int = 0


@dataclass(eq=False)
class Problem:
    """Minimise Σ loss((y − q·u)/σ) + Σ |rows·u − centre|^power/(power·γ^power).

    q is orthonormal. Coordinates of u beyond its columns are seen by the prior alone.
    """

    q: Array
    y: Array
    noise: Noise
    rows: Array
    centre: Array
    power: float = 2.0
    gamma: float = 1.0
    #: Residuals this small are rounding.
    rounding: float = 0.0

    @cached_property
    def least_squares(self) -> tuple[Array, Array]:
        """Its coordinates and residuals. The second pass removes q's own rounding."""
        u = self.y.dot(self.q)
        u += (self.y - self.q.dot(u)).dot(self.q)
        return u, self.y - self.q.dot(u)

    @cached_property
    def exact(self) -> bool:
        """Whether some curve passes through every point."""
        (points, rank), residuals = self.q.shape, self.least_squares[1]
        if points > rank and abs(residuals[0]) > self.rounding:
            return False
        return points == rank or bool(np.abs(residuals).max() <= self.rounding)

    @cached_property
    def size(self) -> float:
        return float(np.abs(self.y).max())

    @cached_property
    def smallest_scale(self) -> float:
        """An estimate of σ that falls below this is on its way to 0."""
        return max(8 * self.rounding, 1e-9 * self.size * self.exact, 1e-100)

    @cached_property
    def compressed(self) -> "Problem":
        """The same problem under a squared loss, with one point per coordinate."""
        u = self.least_squares[0]
        return Problem(
            np.eye(len(u)), u, self.noise, self.rows, self.centre, self.power, self.gamma
        )

    @cached_property
    def reach(self) -> Array:
        """How strongly the prior sees each coordinate."""
        return np.asarray(np.abs(self.rows).max(axis=0, initial=0.0))

    def residuals(self, u: Array) -> Array:
        return np.asarray(self.y - self.q.dot(u[: self.q.shape[1]]))

    def penalty(self, u: Array, pinned: Indices = NONE) -> float:
        z = np.abs(self.rows @ u - self.centre) / self.gamma
        z[pinned] = 0.0
        return float((z**self.power).sum()) / self.power

    def objective(self, solution: Solution) -> float:
        """The negative log posterior, less its constants."""
        loss = self.noise.loss(self.residuals(solution.u) / solution.scale).sum()
        penalty = self.penalty(solution.u, solution.pinned)
        return float(loss) + len(self.y) * math.log(solution.scale) + penalty

    def balance(self, scale: float, unit: float, loss_power: float = 2.0) -> Balanced:
        """The objective times (σ/unit)^loss_power, with residuals counted in `unit`s."""
        rank = self.q.shape[1]
        weight = (scale / unit) ** (loss_power / self.power) * unit / self.gamma
        sizes = weight * self.reach
        sizes[:rank] = np.maximum(sizes[:rank], 1.0)
        data = np.zeros((len(sizes), len(self.y)))
        np.divide(self.q.T, sizes[:rank, None], out=data[:rank])
        rows, centre = self.rows * (weight / sizes), self.centre * (weight / unit)
        return Balanced(data.T, self.y / unit, rows, centre, unit / sizes)


class Hint(NamedTuple):
    """Where to start: an earlier fit's residuals at these points, and its penalised weights."""

    residuals: Array
    weights: Array
    scale: float
    touching: Indices
    pinned: Indices

    def nearest(self, problem: Problem) -> Array:
        """The coordinates of the earlier curve, whatever the prior thinks of them."""
        u = np.zeros(problem.rows.shape[1])
        u[: problem.q.shape[1]] = (problem.y - self.residuals) @ problem.q
        return u

    def solution(self, problem: Problem, scale: float, loss_power: float) -> Solution:
        """The nearest thing to the earlier fit in this problem's coordinates."""
        unit = problem.size or scale
        data, _, rows, _, stretch = problem.balance(scale, unit, loss_power)
        weight = (scale / unit) ** (loss_power / problem.power) / problem.gamma
        target = (problem.y - self.residuals) @ data / unit + (weight * self.weights) @ rows
        v = np.linalg.solve(data.T @ data + rows.T @ rows, target)
        return Solution(v * stretch, scale, self.touching, self.pinned)
