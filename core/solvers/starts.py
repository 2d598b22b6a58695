"""Many starts of a heavy-tailed fit, improved together in a few large array operations.

Each start is a weighting of the points: all alike, or a handful alone, so that some start ignores
any cluster of outliers. Reweighted least squares improves them, and the worst are dropped.
"""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from core.checks import Array, Indices
from core.solvers.problem import Problem, Solution
from core.solvers.scatter import scatter

# The starts are explored on at most this many points, or ten for each term if that is more.
SAMPLE = 1_000
FINALISTS = 6
GENERATIONS = 4
# For each start, this many handfuls are drawn and scored.
DRAWS = 4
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

    def join(self, other: "Swarm") -> "Swarm":
        return Swarm(*map(np.concatenate, zip(self, other, strict=True)))


def start_count(points: int, terms: int) -> int:
    """Small problems are cheap to search, and they have the most maxima."""
    fewest = min(max(1e6 // terms**2, 4), 24)
    return int(min(max(2e5 // ((min(points, SAMPLE) + 5 * terms) * (terms + 4)), fewest), 160))


class Explorer:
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
        # A sample can miss the few points that determine a weight. A faint pull towards least
        # squares on all of the points stands in for them.
        self.anchor = None
        if points > limit:
            faint = FAINT / self.share
            self.anchor = faint * np.einsum("ij,ij->j", data, data), faint * (y @ data)
        self.sharp = problem.power == 1 and len(self.rows) > 0
        self.lowest = max(problem.smallest_scale / self.unit, 1e-100)
        self.products = _products(self.data)
        self.row_products = _products(self.rows)
        self.suspects = np.zeros((0, data.shape[1]))

    def explore(self) -> Swarm:
        """The starts worth climbing, and last the one that began at least squares."""
        swarm = self._iterate(self._first_generation(), 6)
        plain = swarm.take(np.arange(1))
        swarm = self._iterate(self._distinct(swarm, len(swarm.v) // 3), 8)
        best = math.inf
        for generation in range(GENERATIONS):
            children = self._iterate(self._children(swarm, generation), 6)
            swarm = swarm.join(children)
            swarm = self._distinct(self._iterate(self._distinct(swarm, 3 * FINALISTS), 10), 99)
            # Go on only in a rugged landscape, and only while it pays.
            before, best = best, float(swarm.values[0])
            if len(swarm.v) < 3 or (best > before - 0.01 and (self.estimate or generation > 1)):
                break
        return self._distinct(swarm, FINALISTS).join(plain)

    def start(self, v: Array, scale: float) -> Solution:
        """A row of a swarm as a start for `climb`. Weights near zero are guessed to be there."""
        start = Solution(v * self.stretch, scale * self.unit if self.estimate else self.unit)
        if not self.sharp:
            return start
        sizes = np.abs(self.rows @ v - self.centre)
        return start._replace(pinned=(sizes < 0.02 * min(sizes.max(), 1.0)).nonzero()[0])

    def _first_generation(self) -> Swarm:
        points, rank = len(self.y), max(self.rank, 1)
        count = start_count(points, self.data.shape[1])
        draws = count * (DRAWS if points <= 100 else 1)
        if points <= 100 and math.comb(points, rank) <= draws:
            subsets = np.array(list(combinations(range(points), rank)))
        else:
            subsets = scatter(draws, points, stream=2).argpartition(rank - 1)[:, :rank]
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
        swarm = self._measure(v, scales)
        # A first score says little, so `count` starts go on regardless, with the best of the rest.
        ranking = swarm.values.copy()
        ranking[: len(strengths)] = -np.inf
        ranking[len(strengths) :: max(len(subsets) // count, 1)] = -np.inf
        return swarm.take(ranking.argsort(kind="stable")[: 3 * count // 2])

    def _children(self, parents: Swarm, generation: int) -> Swarm:
        """Neighbours of the best so far: each forgets a random part of its parent's points."""
        points = len(self.y)
        count = start_count(points, self.data.shape[1]) // 2
        parents = self._distinct(parents, 4)
        parents = parents.take(np.arange(count) % len(parents.v))
        kept = scatter(count, points, 3 + generation) < np.resize([0.3, 0.5, 0.8], count)[:, None]
        widen = np.resize([1.0, 1.0, 3.0, 1.0, 10.0], count)
        weights = self._weights(parents._replace(scales=parents.scales * widen)) * (kept + FAINT)
        v = self._solve(weights, parents.scales, parents.v)
        return self._measure(v, parents.scales * (1.0 if self.estimate else widen))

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
        if self.anchor is not None:
            diagonals += self.anchor[0]
            targets += self.anchor[1]
        sizes = 1 / np.sqrt(diagonals + 1e-250)
        matrices *= sizes[:, :, None] * sizes[:, None, :]
        diagonals[:] = 1 + 1e-13
        solved = np.linalg.solve(matrices, (targets * sizes)[:, :, None])
        return np.asarray(solved[:, :, 0] * sizes)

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
        # Some places go first to starts far from every better one, lest one basin take them all.
        remote = fresh & ~np.tril(gaps < 0.5 / (1 + self.df), -1).any(axis=1)
        remote &= remote.cumsum() <= count // 2
        others = fresh & ~remote
        return swarm.take(
            (remote | others & (others.cumsum() <= count - remote.sum())).nonzero()[0]
        )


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
