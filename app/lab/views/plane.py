"""A slice through weight space: the likelihood and posterior as one or two weights vary.

The other weights, and σ, are held at the leading fit's. A place is a row of values of the
varying `prior_weights`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.kinds import Array
from core.grid import Plane
from core.noise import HeavyTailed
from core.variants import changed, is_gaussian

MOST_POINTS = 20_000
MOST_PEAKS = 3
# A lesser peak whose log-density is this far down is not worth a place in the window.
DEEPEST_PEAK = 12.0
# How many SDs of a peak the window holds.
ROOM = 3.6


@dataclass(frozen=True, eq=False)
class Survey:
    """Where the peaks are and how wide: found at rest, and good enough for a whole drag."""

    # Changes from the fit's own weights, a row for each peak, best first.
    likelihood_peaks: Array
    posterior_peaks: Array
    # The first weight's change with the second along the likelihood's ridge.
    shear: float
    # Rough SDs across that ridge and along it.
    likelihood_widths: Array
    posterior_shear: float
    posterior_widths: Array


class Slice:
    def __init__(self, fit: core.Fit, which: tuple[int, ...]):
        if not is_gaussian(fit.noise) and len(fit.y) > MOST_POINTS:
            raise ValueError(f"under this noise, weight space takes at most {MOST_POINTS:,} points")
        self.fit, self.which = fit, which
        self.plane = Plane(fit, list(which), ())
        self.origin = fit.prior_weights[list(which)]
        self.whole = len(which) == len(fit.weights)
        self.penalized = fit.penalized[list(which)]

    def heights(self, one: Array, two: Array, shear: float = 0.0) -> tuple[Array, Array]:
        """The log-likelihood and log-prior, where the weights change by (one + shear·two, two)."""
        return self.plane.log_likelihood(one, two, shear), self.plane.log_prior(one, two, shear)

    def at(self, place: Array) -> tuple[float, float]:
        one, two = np.append(place - self.origin, 0)[:2, None]
        likelihood, prior = self.heights(one, two)
        return likelihood.item(), prior.item()

    def residuals(self, place: Array) -> Array:
        change = self.plane.columns[:, : len(self.which)] @ (place - self.origin)
        return np.asarray(self.fit.residuals - change * self.fit.scale)

    def features(self, x: Array) -> Array:
        return self.fit.features(x)[:, list(self.which)]


@lru_cache(maxsize=2)
def survey(fit: core.Fit, which: tuple[int, ...]) -> Survey:
    cut = Slice(fit, which)
    alone = Slice(replace(fit, prior=None), which)
    shear, widths = _shape(alone)
    posterior = _peaks(cut)
    likelihood = _peaks(alone, flat=not alone.plane.is_proper) if fit.prior else posterior
    return Survey(likelihood, posterior, shear, widths, *_shape(cut))


def followed(found: Survey, cut: Slice, mle: core.Fit | None) -> Survey:
    """Mid-drag: the survey with the likelihood's top where it is now, if that is quick to find."""
    if is_gaussian(cut.fit.noise):
        return replace(found, likelihood_peaks=_least_squares(cut))
    if mle and cut.whole:
        top = mle.prior_weights[list(cut.which)] - cut.origin
        return replace(found, likelihood_peaks=top[None])
    return found


def _least_squares(cut: Slice) -> Array:
    columns = cut.plane.columns[:, : len(cut.which)]
    sizes = np.abs(columns).max(axis=0) + 1e-300
    return np.array([np.linalg.lstsq(columns / sizes, cut.plane.residuals)[0] / sizes])


def _shape(cut: Slice) -> tuple[float, Array]:
    """A ridge of endless length is given a length that shows it as a ridge."""
    shear, widths = cut.plane.shape
    widths = widths[: len(cut.which)]
    along = 3 * widths[0] / abs(shear) if shear else 1.0
    spare = cut.fit.prior.scale if cut.fit.prior else along
    return shear, np.where(np.isfinite(widths), widths, spare)


def _peaks(cut: Slice, flat: bool | None = None) -> Array:
    """The slice is itself a small regression, which the solver can search for every maximum.

    `flat` is given for a likelihood whose peak is not the fit: whether that peak is a ridge.
    """
    fit, count = cut.fit, len(cut.which)
    own = np.zeros((1, count))
    if flat is None and not isinstance(fit.noise, HeavyTailed):
        return own
    columns = fit.own_features[:, list(cut.which)]
    if flat or is_gaussian(fit.noise):
        return _least_squares(cut)
    constant = np.array(cut.which) == (0 if fit.basis.intercept else -1)
    order = np.argsort(~constant, kind="stable")
    inputs = columns[:, ~constant] if not constant.all() else columns
    basis = core.Polynomial(int(not constant.all()), bool(constant.any()))
    y, noise = fit.residuals + columns @ cut.origin, changed(fit.noise, scale=fit.scale)
    best = core.fit(inputs, y, basis, noise, fit.prior)
    found = [best, *best.alternatives[: MOST_PEAKS - 1]]
    heights = [each.log_likelihood + each.log_prior for each in found]
    places = np.array([each.weights[order] for each in found])
    return np.asarray(places[heights[0] - np.array(heights) < DEEPEST_PEAK] - cut.origin)


@dataclass(frozen=True)
class Window:
    """The axes. Across is the first weight plus `lean` times the second."""

    across: Axis
    up: Axis
    lean: float = 0.0

    def shown(self, first: Array, second: Array) -> tuple[Array, Array]:
        return first + self.lean * second, second

    def place(self, across: float, up: float) -> Array:
        return np.array([across - self.lean * up, up])


def lean_of(cut: Slice) -> float:
    """Far from x = 0 a constant and a slope form a needle; this round number squares it up."""
    if len(cut.which) < 2 or cut.which[0] or not cut.fit.basis.intercept:
        return 0.0
    column = cut.fit.own_features[:, cut.which[1]]
    mean, spread = float(column.mean()), float(column.std())
    if not 1e-12 * abs(mean) < spread < abs(mean) / 1.5:
        return 0.0
    return round(mean, -int(np.floor(np.log10(spread / 2))))


def _outskirts(cut: Slice, found: Survey) -> Array:
    """Places out to the posterior's last ring: under other noise, curvature understates that."""
    steps = np.sinh(np.linspace(-4, 4, 41))
    one, *rest = (width * steps for width in found.posterior_widths.tolist())
    two = rest[0] if rest else np.zeros(1)
    heights = np.add(*cut.heights(one, two, found.posterior_shear))
    i, j = np.nonzero(heights.max() - heights <= ROOM**2 / 2)
    changes = np.column_stack([one[i] + found.posterior_shear * two[j], two[j]])
    return np.asarray(cut.origin + 1.1 * changes[:, : len(cut.which)])


def extents(cut: Slice, found: Survey, lean: float, also: Sequence[tuple[Array, float]]) -> Array:
    """The low and high end of each axis: the posterior, then whatever else fits without harm.

    `also` has more places, each with the factor by which it may widen the window.
    """
    count = len(cut.which)
    to_screen = np.array([[1, lean], [0, 1]])[:count, :count]

    def box(peaks: Array, shear: float, widths: Array, room: float) -> Array:
        root = np.array([[1, shear + lean], [0, 1]])[:count, :count] * widths
        middles, reach = (cut.origin + peaks) @ to_screen.T, room * np.hypot.reduce(root, axis=1)
        return np.array([middles.min(axis=0) - reach, middles.max(axis=0) + reach])

    ends = box(found.posterior_peaks, found.posterior_shear, found.posterior_widths, ROOM)
    if not is_gaussian(cut.fit.noise) and cut.plane.is_proper:
        both = np.concatenate([ends, _outskirts(cut, found) @ to_screen.T])
        ends = np.array([both.min(axis=0), both.max(axis=0)])
    span = ends[1] - ends[0]
    likelihood = found.likelihood_peaks, found.shear, found.likelihood_widths
    wanted = [(box(*likelihood, 0.5), 12.0), (box(*likelihood, 0.7 * ROOM), 5.0)]
    for places, most in wanted + [(each @ to_screen.T, most) for each, most in also]:
        both = np.concatenate([ends, places])
        wider = np.array([both.min(axis=0), both.max(axis=0)])
        if (wider[1] - wider[0] < most * span).all():
            ends = wider
    if cut.penalized.all():
        # Like scales keep a circle round and a diamond's corner sharp.
        spans = ends[1] - ends[0]
        ends = ends + np.outer([-0.5, 0.5], (0.75 * spans.max()).clip(spans, 4 * spans) - spans)
    if (span < 1e-11 * np.abs(ends).max(axis=0)).any() or np.abs(ends).max() > 1e60:
        raise ValueError(
            "the data pin these weights more finely than an axis can resolve; "
            "choose others, or use fewer terms"
        )
    return ends


def nodes(low: float, high: float, peaks: Array, widths: Array, count: int) -> Array:
    """Values from low to high: some evenly spread, more around each peak, and the peaks too."""
    even = np.linspace(low, high, 33)
    around = peaks[:, None] + widths[:, None] * np.sinh(np.linspace(-4, 4, 25))
    probes = np.sort(np.concatenate([even, around.ravel()]).clip(low, high))
    near = np.arctan((probes - peaks[:, None]) / (2.5 * widths[:, None])).mean(axis=0)
    share = near / np.pi + 0.7 * (probes - low) / (high - low)
    chosen = np.interp(np.linspace(share[0], share[-1], count), share, probes)
    return np.sort(np.concatenate([chosen, peaks.clip(low, high)]))
