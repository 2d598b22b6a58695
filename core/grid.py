"""The posterior of one or two weights on a grid, for any noise model and prior."""

import math
from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.bayes import Draws, chosen_weights
from core.checks import Array
from core.design import raw_weights
from core.intervals import Band, tail_outside
from core.noise import ExponentialPower, HeavyTailed, Noise
from core.result import Fit
from core.samples import seeded
from core.solvers.scatter import scatter
from core.variants import changed, frame_at, is_gaussian, with_weights

__all__ = ["GridPosterior", "grid_posterior"]

MAX_NODES = 1_000_000
MAX_WORK = 2_000_000_000
# Residuals are formed this many at a time, which fits a processor's cache.
_BLOCK = 60_000
# About the size of the largest grid that follows a posterior.
_MOST_CELLS = 20_000
# A band is read off this many evenly spread curves.
_BAND_CURVES = 2_000


def _total_loss(noise: Noise, residuals: Array, columns: Array, one: Array, two: Array) -> Array:
    """Σ loss(residuals − a·columns[:, 0] − b·columns[:, 1]) for each a in `one` and b in `two`."""
    if is_gaussian(noise):
        # A sum of squares needs only the triangle of a QR factorisation: three rows, for any n.
        upper = np.linalg.qr(np.column_stack((columns, residuals)), mode="r")
        columns, residuals = upper[:, :2], upper[:, 2]
    total = np.zeros((len(one), len(two)))
    block = max(_BLOCK // total.size, 1)
    # One logarithm of a product replaces many, unless ν is so large that 1 + z²/ν rounds to 1.
    df = noise.df if isinstance(noise, HeavyTailed) and noise.df < 1e4 else None
    if df:
        residuals, columns = residuals / math.sqrt(df), columns / math.sqrt(df)
        reach = np.array([np.abs(one).max(), np.abs(two).max()])
        largest = float((np.abs(residuals) + np.abs(columns) @ reach).max())
        block = max(min(block, int(300 / math.log(2 + largest))), 1)
    for start in range(0, len(residuals), block):
        rows = slice(start, start + block)
        left = residuals[rows, None] - columns[rows, :1] * one
        z = left[:, :, None] - (columns[rows, 1:] * two)[:, None, :]
        if df:
            z *= z
            z += 1
            total += (df + 1) / 2 * np.log(z.prod(axis=0))
        elif isinstance(noise, ExponentialPower) and noise.power == 1:
            total += np.abs(z, out=z).sum(axis=0)
        else:
            total += noise.loss(z).sum(axis=0)
    return total


class _Cells(NamedTuple):
    """A sheared grid that follows the posterior. Its edges are changes to the held weights."""

    edges: tuple[Array, Array]
    mass: Array
    log_posterior: Array


class Plane:
    """The log densities as two weights change from those of `fit`. One weight is padded to two."""

    def __init__(self, fit: Fit, which: list[int], peaks: Sequence[Fit]) -> None:
        self.fit, self.which, self.peaks = fit, which, peaks
        scales = np.broadcast_to(fit.scale, fit.y.shape)
        self.residuals = fit.residuals / scales
        self.columns = np.zeros((len(scales), 2))
        self.columns[:, : len(which)] = fit.own_features[:, which] / scales[:, None]
        self.ceiling = len(scales) * fit.noise.log_peak - float(np.log(scales).sum())

    def log_likelihood(self, one: Array, two: Array, shear: float = 0.0) -> Array:
        """Where the first weight changes by one + shear·two, and the second by two."""
        columns = self.columns @ np.array([[1.0, shear], [0.0, 1.0]])
        with np.errstate(over="ignore"):
            return self.ceiling - _total_loss(self.fit.noise, self.residuals, columns, one, two)

    def log_prior(self, one: Array, two: Array, shear: float = 0.0) -> Array:
        fit, total = self.fit, np.zeros((len(one), len(two)))
        if fit.prior is None:
            return total
        offsets = fit.prior_weights.copy()
        offsets[fit.penalized] -= np.asarray(fit.prior.mean)
        centred, held = changed(fit.prior, mean=0.0), fit.penalized.copy()
        held[self.which] = False
        for j, change in zip(self.which, (one[:, None] + shear * two, two), strict=False):
            if fit.penalized[j]:
                total += centred.log_density(offsets[j] + change)
        return np.asarray(total + centred.log_density(offsets[held]).sum())

    @cached_property
    def shape(self) -> tuple[float, Array]:
        """From the curvature: the shear that uncorrelates the weights, and a rough SD along each.

        The SD is infinite in a direction where nothing changes.
        """
        fit, rows = self.fit, self.columns
        if isinstance(fit.noise, HeavyTailed):
            rows = rows * np.sqrt(fit.noise.weight(self.residuals))[:, None]
        if fit.prior:
            pulls = np.eye(len(self.which), 2)[fit.penalized[self.which]] / fit.prior.scale
            rows = np.concatenate((rows, pulls))
        first, second = rows.T
        shear = -float(first @ second / (first @ first)) if first @ first else 0.0
        sizes = np.array([np.linalg.norm(first), np.linalg.norm(second + shear * first)])
        if not fit.prior and sizes[1] <= 1e-13 * np.linalg.norm(second):
            sizes[1] = 0.0
        with np.errstate(divide="ignore"):
            return shear, 1 / sizes

    @property
    def is_proper(self) -> bool:
        return bool(np.isfinite(self.shape[1][: len(self.which)]).all())

    @cached_property
    def cells(self) -> _Cells:
        """Cells that are fine at the centre and widen like sinh, to reach heavy tails too."""
        if not self.is_proper:
            raise ValueError(
                "the data do not determine these weights, so the posterior needs a prior"
            )
        count = len(self.which)
        centre, unit = np.zeros(count), self.shape[1][:count].copy()
        for _ in range(60):
            cells = self._weigh(centre[:, None] + unit[:, None] * np.sinh(np.linspace(-4, 4, 26)))
            quartiles = np.array([_quantiles(cells, k, [0.25, 0.5, 0.75]) for k in range(count)])
            middle, spread = quartiles[:, 1], (quartiles[:, 2] - quartiles[:, 0]) / 1.35
            settled = (np.abs(middle - centre) < unit) & (np.abs(np.log(spread / unit)) < 0.7)
            centre, unit = middle, spread
            if settled.all():
                break
        for reach in (2.6, 4.0, 6.0, 9.0, 13.0):
            steps = np.sinh(np.linspace(-reach, reach, 62 + 6 * int(reach) if count == 2 else 802))
            cells = self._weigh(self._with_peaks(centre[:, None] + unit[:, None] * steps))
            if sum(cells.mass.take([0, -1], axis=k).sum() for k in range(count)) < 1e-5:
                break
        return cells

    def _with_peaks(self, edges: Array) -> Array:
        """More edges around each known maximum, where there are several."""
        shear, unit = self.shape
        for peak in self.peaks:
            change = (peak.prior_weights - self.fit.prior_weights)[self.which]
            change[0] -= shear * change[1:].sum()
            around = change[:, None] + unit[: len(change), None] * np.linspace(-5, 5, 20)
            edges = np.sort(np.concatenate((edges, around), axis=1))
        return edges

    def _weigh(self, edges: Array) -> _Cells:
        first, second = edges[0], edges[1] if len(edges) == 2 else np.array([-0.5, 0.5])
        nodes = (first[1:] + first[:-1]) / 2, (second[1:] + second[:-1]) / 2, self.shape[0]
        log_posterior = self.log_likelihood(*nodes) + self.log_prior(*nodes)
        mass = (
            np.exp(log_posterior - log_posterior.max()) * np.diff(first)[:, None] * np.diff(second)
        )
        return _Cells((first, second), mass / mass.sum(), log_posterior)

    def changes(self, uniform: Array) -> Array:
        """Changes to the weights, from three uniform numbers each: a cell, and a place in it."""
        cells = self.cells
        flat = np.searchsorted(cells.mass.cumsum()[:-1], uniform[:, 0])
        one, two = (
            edges[index] + np.diff(edges)[index] * place
            for edges, index, place in zip(
                cells.edges, np.unravel_index(flat, cells.mass.shape), uniform.T[1:], strict=True
            )
        )
        return np.column_stack((one + self.shape[0] * two, two))[:, : len(self.which)]

    @cached_property
    def even_changes(self) -> Array:
        """A sample that is spread evenly through the posterior, with nothing left to chance."""
        ranks = (np.arange(_BAND_CURVES) + 0.5) / _BAND_CURVES
        return self.changes(np.column_stack((ranks, scatter(_BAND_CURVES, 2))))

    def window(self) -> Array:
        """For each weight, the lowest and highest change worth drawing."""
        if self.is_proper:
            low, high = _central(self.even_changes, 0.01)
            return np.column_stack((low - (high - low) / 4, high + (high - low) / 4))
        sizes = np.linalg.norm(self.columns[:, : len(self.which)], axis=0)
        return np.outer(8 / np.where(sizes > 0, sizes, 1.0), [-1, 1])


def _quantiles(cells: _Cells, axis: int, probabilities: list[float]) -> Array:
    below = np.concatenate(([0.0], cells.mass.sum(axis=1 - axis).cumsum()))
    return np.asarray(np.interp(probabilities, below, cells.edges[axis]))


def _central(rows: Array, tail: float) -> tuple[Array, Array]:
    """In each column, the values that leave out `tail` of the rows, half on each side."""
    skipped = round(tail / 2 * len(rows) - 0.5)
    ordered = np.partition(rows, (skipped, -1 - skipped), axis=0)
    return ordered[skipped], ordered[-1 - skipped]


class GridPosterior:
    """Log densities with all their constants, where entry [i, j] is at (axes[0][i], axes[1][j]).

    The axes are `prior_weights`; the other weights, and σ, are held. Draws, bands and contour
    levels come from a grid of their own that follows the posterior, so `axes` can't crop them.
    """

    def __init__(self, plane: Plane, axes: tuple[Array, ...]) -> None:
        self._plane, self.axes, self.which = plane, axes, tuple(plane.which)
        changes = [a - plane.fit.prior_weights[j] for a, j in zip(axes, self.which, strict=True)]
        one, two = (*changes, np.zeros(1))[:2]
        shape = tuple(len(axis) for axis in axes)
        self.log_likelihood = plane.log_likelihood(one, two).reshape(shape)
        #: Zero for a flat prior.
        self.log_prior = plane.log_prior(one, two).reshape(shape)
        #: Their sum: the log posterior before it is divided by the evidence.
        self.log_posterior = self.log_likelihood + self.log_prior

    @property
    def is_proper(self) -> bool:
        """Whether the posterior has a finite area. If not, only the log densities exist."""
        return self._plane.is_proper

    @cached_property
    def density(self) -> Array:
        """The posterior density on the grid."""
        cells = self._plane.cells
        i, j = np.unravel_index(cells.mass.argmax(), cells.mass.shape)
        height = cells.mass[i, j] / (np.diff(cells.edges[0])[i] * np.diff(cells.edges[1])[j])
        return np.asarray(height * np.exp(self.log_posterior - cells.log_posterior[i, j]))

    def contour_level(self, level: float = 0.95) -> float:
        """The `log_posterior` whose contour encloses this much of the probability."""
        cells = self._plane.cells
        order = cells.log_posterior.argsort(axis=None)
        mass, heights = cells.mass.ravel()[order], cells.log_posterior.ravel()[order]
        return float(np.interp(tail_outside(level), mass.cumsum() - mass / 2, heights))

    def draw(self, count: int, seed: int = 0) -> Draws:
        rng, count = seeded(seed, count, len(self._plane.fit.weights))
        return self._curves(self._plane.changes(rng.random((count, 3))))

    def credible_band(self, x: ArrayLike, level: float = 0.95) -> Band:
        """Approximate, about the median curve. It leaves out the doubt in any held weight."""
        curves = self._curves(self._plane.even_changes).predict(x)
        lower, upper = _central(curves, tail_outside(level))
        return Band(lower, _central(curves, 1.0)[0], upper, "credible", level, exact=False)

    def _curves(self, changes: Array) -> Draws:
        fit, design = self._plane.fit, self._plane.fit.design
        steps = np.eye(len(fit.weights))[:, self.which]
        raw_steps = raw_weights(steps, design.standard)
        return Draws(
            fit.weights + changes @ raw_steps.T,
            fit.prior_weights + changes @ steps.T,
            partial(frame_at, fit),
            fit.frame_weights + changes @ (design.frame.from_raw() @ raw_steps).T,
        )


def grid_posterior(
    fit: Fit,
    which: int | Sequence[int] | None = None,
    axes: Sequence[ArrayLike] | None = None,
    *,
    points: int = 60,
    held: ArrayLike | None = None,
) -> GridPosterior:
    """The likelihood, prior and posterior of `fit`'s model as the weights `which` vary.

    By default they are the first two, on `points` values each around the posterior's mass, and
    the others are held at the fit's. `axes` has one list of values for each chosen weight, and
    `held` is a whole vector of `prior_weights`.
    """
    terms = len(fit.weights)
    chosen = chosen_weights(range(min(terms, 2)) if which is None else which, terms)
    if not np.all(fit.scale):
        raise ValueError("σ is estimated as 0, which leaves no posterior; fix σ at a known value")
    given = tuple(checks.finite("an axis", axis) for axis in (() if axes is None else axes))
    if axes is not None and [a.ndim if a.size else 0 for a in given] != [1] * len(chosen):
        raise ValueError(
            f"axes must be {len(chosen)} list(s) of values, one for each chosen weight"
        )
    points = checks.whole("points", points)
    lengths = [len(axis) for axis in given] or [points] * len(chosen)
    if not 0 < math.prod(lengths) <= MAX_NODES:
        raise ValueError(f"the grid must have from 1 to {MAX_NODES:,} nodes")
    most = MAX_WORK // max(math.prod(lengths), _MOST_CELLS)
    if not is_gaussian(fit.noise) and len(fit.y) > most:
        raise ValueError(f"under this noise, such a grid takes at most {most:,} data points")
    peaks = (fit, *fit.alternatives[:3]) if fit.alternatives and held is None else ()
    plane = Plane(fit if held is None else with_weights(fit, held), chosen, peaks)
    if axes is None:
        ends = plane.fit.prior_weights[chosen, None] + plane.window()
        given = tuple(np.linspace(low, high, points) for low, high in ends)
    return GridPosterior(plane, given)
