"""The maxima of a heavy-tailed posterior, sought from many starts at once.

Each start is a weighting of the points: all alike, or a handful alone, so that some start ignores
any cluster of outliers. All of them take steps of reweighted least squares together, in a few
large array operations, and the most promising are then climbed exactly.
"""

import math
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from core.checks import Array, Indices
from core.solvers.climb import climb, smallest_scale
from core.solvers.problem import Outcome, Problem, Solution
from core.solvers.scatter import scatter

# The starts are explored on at most this many points, or ten for each term if that is more.
SAMPLE = 1_000
MAX_CLIMBS = 6
# Keeps a start solvable when its handful of points does not determine a curve.
FAINT = 1e-9


class Swarm(NamedTuple):
    """One row per start."""

    v: Array
    scales: Array
    residuals: Array
    values: Array

    def take(self, which: Indices) -> "Swarm":
        return Swarm(*(part[which] for part in self))


def start_count(points: int, terms: int) -> int:
    """Small problems are cheap to search, and they have the most maxima."""
    return int(np.clip(2e5 // ((min(points, SAMPLE) + 5 * terms) * (terms + 4)), 24, 160))


def maxima(problem: Problem, df: float, scale: float | None, order: Indices) -> Outcome:
    """`order` sorts the points by value, so that the order of the rows does not matter."""
    points = len(problem.y)
    estimate = scale is None
    if estimate and problem.exact and not problem.rows.size:
        return Outcome([], points)
    explorer = _Explorer(problem, df, scale, order)
    swarm = explorer.explore()
    found: list[Solution] = []
    limits: list[Solution] = []
    for v, sigma in zip(swarm.v, swarm.scales, strict=True):
        start = Solution(v * explorer.stretch, scale or float(sigma) * explorer.unit)
        top = climb(problem, df, start, estimate)
        if top and not top.scale:
            limits.append(top)
        elif top and not any(_same(problem, top, other) for other in found):
            found.append(top)
    found.sort(key=problem.objective)
    found = found[:1] + [other for other in found[1:] if other.converged]
    if not estimate:
        return Outcome(found or [replace(start, converged=False)])
    suspects = [top.u for top in limits + found] + list(explorer.suspects * explorer.stretch)
    count, curve = most_on_one_curve(problem, df, suspects)
    if count * (df + 1) > points * df or not found:
        return Outcome(found or [Solution(curve, 0.0)], count)
    return Outcome(found)


def _same(problem: Problem, one: Solution, other: Solution) -> bool:
    gap = np.abs(problem.residuals(one.u) - problem.residuals(other.u)).max()
    near = gap <= 1e-2 * one.scale + 4 * problem.rounding
    return bool(near) and abs(math.log(one.scale / other.scale)) < 1e-2


def most_on_one_curve(problem: Problem, df: float, suspects: list[Array]) -> tuple[int, Array]:
    """Near each suspect, look for a curve through enough points to make σ collapse."""
    points, rank = problem.q.shape
    needed = min(max(math.floor(points * df / (df + 1)) + 1, rank), points)
    best = (-1, 0.0), suspects[0]
    for u in suspects:
        residuals = problem.residuals(u)
        ranking = np.abs(residuals).argsort(kind="stable")
        for count in (needed, max(needed - 1, rank)):
            near, moved = ranking[:count], u.copy()
            for _ in range(2):
                misses = problem.residuals(moved)[near]
                moved[:rank] += np.linalg.lstsq(problem.q[near], misses)[0]
            sizes = np.abs(problem.residuals(moved))
            off = sizes > 4 * problem.rounding
            rest = (df + 1) * float(np.log(sizes[off]).sum()) + problem.penalty(moved)
            if (score := (points - int(off.sum()), -rest)) > best[0]:
                best = score, moved
    return best[0][0], best[1]


class _Explorer:
    def __init__(self, problem: Problem, df: float, scale: float | None, order: Indices):
        points, self.rank = problem.q.shape
        self.df, self.estimate = df, scale is None
        spread = float(np.abs(problem.least_squares[1]).mean())
        self.unit = scale or (spread if not problem.exact else problem.size) or 1.0
        data, y, self.rows, self.centre, self.stretch = problem.balance(self.unit, self.unit)
        limit = max(SAMPLE, 10 * self.rank)
        if points > limit:
            order = order[((np.arange(limit) + 0.5) * (points / limit)).astype(np.intp)]
        self.data, self.y, self.share = data[order], y[order], points / len(order)
        self.sharp = problem.power == 1 and len(self.rows) > 0
        self.lowest = max(smallest_scale(problem) / self.unit, 1e-100)
        self.products = _products(self.data)
        self.row_products = _products(self.rows)
        self.suspects = np.zeros((0, data.shape[1]))

    def explore(self) -> Swarm:
        """The starts worth climbing, best first."""
        swarm = self._iterate(self._first_generation(), 6)
        swarm = self._iterate(self._distinct(swarm, len(swarm.v) // 3), 8)
        children = self._iterate(self._second_generation(swarm), 6)
        swarm = Swarm(*map(np.concatenate, zip(swarm, children, strict=True)))
        swarm = self._iterate(self._distinct(swarm, 3 * MAX_CLIMBS), 12)
        return self._distinct(swarm, MAX_CLIMBS)

    def _first_generation(self) -> Swarm:
        points, rank = len(self.y), max(self.rank, 1)
        count = start_count(points, self.data.shape[1])
        if rank < 30 and points < 200 and math.comb(points, rank) <= 2 * count:
            subsets = np.array(list(combinations(range(points), rank)))
        else:
            subsets = scatter(count, points, stream=2).argpartition(rank - 1)[:, :rank]
        weights = np.full((len(subsets), points), FAINT)
        np.put_along_axis(weights, subsets, 1.0, axis=1)
        # Plain fits, with the prior from weak to overwhelming; and the handfuls, with it weak.
        strengths = 10.0 ** np.array([0, -3, -1, 0.5, 1, 2, 4] if len(self.rows) else [0])
        weights = np.concatenate((np.ones((len(strengths), points)), weights))
        scales = np.concatenate((strengths, np.resize([1.0, 0.1, 1e-3], len(subsets))))
        v = self._solve(weights, scales, None)
        sizes = np.sort(np.abs(self.y - v @ self.data.T), axis=1)
        needed = min(math.floor(points * self.df / (self.df + 1)), points - 1)
        self.suspects = v[sizes[:, needed].argsort(kind="stable")[:2]]
        scales = np.maximum(sizes[:, min((points + rank) // 2, points - 1)], self.lowest)
        if not self.estimate:
            # Half of the starts begin with a wide σ, which smooths shallow maxima away.
            scales = np.maximum(scales, 1.0)
            scales[1::2] = 1.0
        return self._measure(v, scales)

    def _second_generation(self, parents: Swarm) -> Swarm:
        """Neighbours of the best so far: each forgets a random part of its parent's points."""
        points = len(self.y)
        count = start_count(points, self.data.shape[1]) // 2
        parents = self._distinct(parents, 4)
        parents = parents.take(np.arange(count) % len(parents.v))
        kept = scatter(count, points, stream=3) < np.resize([0.5, 0.7, 0.85], count)[:, None]
        widen = np.resize([1.0, 1.0, 3.0, 1.0, 10.0], count)
        weights = self._weights(parents._replace(scales=parents.scales * widen)) * (kept + FAINT)
        return self._measure(self._solve(weights, parents.scales, parents.v), parents.scales)

    def _iterate(self, swarm: Swarm, steps: int) -> Swarm:
        for step in range(steps):
            weights, scales = self._weights(swarm), swarm.scales
            v = self._solve(weights, scales, swarm.v)
            residuals = self.y - v @ self.data.T
            if self.estimate:
                # Dividing by Σweights, not n, has the same fixed points and gets there sooner.
                squares = np.einsum("ij,ij,ij->i", weights, residuals, residuals)
                scales = np.maximum(np.sqrt(squares / weights.sum(axis=1)), self.lowest)
            else:
                scales = scales ** (1 - 1 / max(steps - 1 - step, 1))
            swarm = Swarm(v, scales, residuals, swarm.values)
        return self._measure(swarm.v, swarm.scales)

    def _weights(self, swarm: Swarm) -> Array:
        z = swarm.residuals / swarm.scales[:, None]
        z *= z
        z += self.df
        return np.divide(self.df + 1, z, out=z)

    def _solve(self, weights: Array, scales: Array, v: Array | None) -> Array:
        """One weighted ridge regression per start. An L1 prior is bounded by a parabola at v."""
        matrices = _grams(weights, self.data, self.products)
        targets = (weights * self.y) @ self.data
        if len(self.rows):
            pulls = np.repeat((scales * scales / self.share)[:, None], len(self.rows), axis=1)
            if self.sharp and v is not None:
                pulls /= np.abs(v @ self.rows.T - self.centre) + 1e-4
            matrices += _grams(pulls, self.rows, self.row_products)
            targets += (pulls * self.centre) @ self.rows
        diagonals = np.einsum("ijj->ij", matrices)
        diagonals *= 1 + 1e-13
        diagonals += 1e-250
        return np.asarray(np.linalg.solve(matrices, targets[:, :, None])[:, :, 0])

    def _measure(self, v: Array, scales: Array) -> Swarm:
        residuals = self.y - v @ self.data.T
        z, w = residuals / scales[:, None], np.abs(v @ self.rows.T - self.centre)
        loss = (self.df + 1) / 2 * np.log1p(z * z / self.df).sum(axis=1)
        penalty = (w if self.sharp else w * w / 2).sum(axis=1)
        values = self.share * (loss + len(self.y) * np.log(scales)) + penalty
        return Swarm(v, scales, residuals, values)

    def _distinct(self, swarm: Swarm, count: int) -> Swarm:
        """The best `count` starts that are not bound for the same place.

        Starts whose σ is collapsing score best of all, so they get only a few of the places.
        """
        swarm = swarm.take(swarm.values.argsort(kind="stable"))
        weights = self._weights(swarm) * (self.df / (self.df + 1))
        profile = np.concatenate((np.sqrt(weights), np.log(swarm.scales)[:, None]), axis=1)
        signed = profile.copy()
        signed[:, :-1] *= swarm.residuals / (swarm.scales[:, None] * math.sqrt(self.df))
        profile = np.concatenate((profile, signed), axis=1)
        inner = profile @ profile.T
        gaps = inner.diagonal() + inner.diagonal()[:, None] - 2 * inner
        fresh = ~np.tril(gaps < 0.02 / (1 + self.df), -1).any(axis=1)
        if self.estimate:
            near = (weights > 0.97).sum(axis=1) * (self.df + 1) >= len(self.y) * self.df
            collapsing = fresh & near & (self.df < len(self.y))
            fresh &= ~collapsing | (collapsing.cumsum() <= max(count // 3, 1))
        return swarm.take(fresh.nonzero()[0][:count])


def _products(matrix: Array) -> Array | None:
    """Each row's outer product with itself, unless they would take too much memory."""
    rows, size = matrix.shape
    if rows * size * size > 2_000_000:
        return None
    return (matrix[:, :, None] * matrix[:, None, :]).reshape(rows, size * size)


def _grams(weights: Array, matrix: Array, products: Array | None) -> Array:
    if products is None:
        return np.array([(matrix.T * row) @ matrix for row in weights])
    return np.asarray((weights @ products).reshape(len(weights), matrix.shape[1], matrix.shape[1]))
