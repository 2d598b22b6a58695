"""Distributions over the weights: the prior, and the exact posterior of the Gaussian pair."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from core import checks, linear
from core.bases import Basis
from core.checks import Array
from core.conjugate import Normal
from core.design import raw_weights
from core.intervals import Band, symmetric_band
from core.joint import ellipse
from core.noise import GaussianNoise, Noise, PowerNoise
from core.priors import Prior
from core.result import Fit
from core.samples import known_scale, paired, seeded
from core.variants import common_scale, frame_at, is_gaussian, row_scales, scale_at

__all__ = ["Draws", "Posterior", "draw_prior", "posterior"]


@dataclass(frozen=True, eq=False)
class Draws:
    """Weights drawn at random, one row each, in the units of x and as the prior sees them."""

    weights: Array
    prior_weights: Array
    _columns: Callable[[ArrayLike], Array] = field(repr=False)
    _coefficients: Array = field(repr=False)
    #: The sentence to show where a flat prior had to be replaced.
    assumption: str | None = None

    def predict(self, x: ArrayLike) -> Array:
        """One row for each drawn curve."""
        columns = self._columns(x)
        checks.size(len(columns) * len(self.weights), 1)
        with np.errstate(all="ignore"):
            return np.asarray(self._coefficients @ columns.T)


@dataclass(frozen=True, eq=False)
class Posterior:
    """w | D ~ N(mean, covariance), with covariance = (AᵀA/σ² + I/γ²)⁻¹ and the MAP as its mean."""

    mean: Array
    scale: float | Array
    #: False where σ was estimated, and is then taken for known.
    exact: bool
    #: log p(y | x) with the weights integrated out; None without a prior.
    log_evidence: float | None
    #: The sentence to show beside the evidence, or without data beside everything, where the
    #: constant's flat prior had to be replaced.
    assumption: str | None
    #: The MAP; None without data.
    fit: Fit | None = field(repr=False)
    # Each root turns the same standard normal z into a deviation from the mean.
    _root: Array = field(repr=False)
    _prior_root: Array = field(repr=False)
    _curve_root: Array = field(repr=False)
    _columns: Callable[[ArrayLike], Array] = field(repr=False)

    @cached_property
    def covariance(self) -> Array:
        return np.asarray(self._root @ self._root.T)

    @cached_property
    def sd(self) -> Array:
        return np.asarray(np.hypot.reduce(self._root, axis=1, initial=0.0))

    def intervals(self, level: float = 0.95) -> Band:
        """A credible interval for each weight."""
        return symmetric_band(self.mean, self.sd, "credible", level)._replace(exact=self.exact)

    def curve(self, x: ArrayLike) -> tuple[Array, Array]:
        """The mean and the standard deviation of the curve's height at each x."""
        columns = self._columns(x)
        with np.errstate(all="ignore"):
            sd = np.hypot.reduce(columns @ self._curve_root, axis=1, initial=0.0)
            return columns @ (self.fit.frame_weights if self.fit else self.mean), sd

    def predictive(self, x: ArrayLike, scale: ArrayLike | None = None) -> tuple[Array, Array]:
        """The same for a new y. With one σ per point it needs the new points' `scale`."""
        mean, sd = self.curve(x)
        return mean, np.hypot(sd, scale_at(self.scale, scale, len(sd)))

    def credible_band(self, x: ArrayLike, level: float = 0.95) -> Band:
        return symmetric_band(*self.curve(x), "credible", level)._replace(exact=self.exact)

    def predictive_band(
        self, x: ArrayLike, level: float = 0.95, scale: ArrayLike | None = None
    ) -> Band:
        band = symmetric_band(*self.predictive(x, scale), "predictive", level)
        return band._replace(exact=self.exact)

    def ellipse(
        self, which: tuple[int, int] = (0, 1), level: float = 0.95, points: int = 100
    ) -> Array:
        """The credible contour of two `prior_weights`, with the others integrated out."""
        chosen = chosen_weights(which, len(self.mean))
        if len(chosen) != 2:
            raise ValueError("an ellipse needs two weights")
        root = np.linalg.qr(self._prior_root[chosen].T, mode="r").T
        centre = self.fit.prior_weights if self.fit else self.mean
        return ellipse(centre[chosen], root * np.sign(root.diagonal()), level, points)

    def draw(self, count: int, seed: int = 0) -> Draws:
        """With one seed, the drawn curves move smoothly as the points move."""
        rng, count = seeded(seed, count, len(self.mean))
        z, fit = rng.standard_normal((count, len(self.mean))), self.fit
        return Draws(
            self.mean + z @ self._root.T,
            (fit.prior_weights if fit else self.mean) + z @ self._prior_root.T,
            self._columns,
            (fit.frame_weights if fit else self.mean) + z @ self._curve_root.T,
            None if fit else self.assumption,
        )


def chosen_weights(which: ArrayLike, terms: int) -> list[int]:
    chosen = [checks.whole("a weight's index", j) for j in np.ravel(which).tolist()]
    if len(chosen) not in (1, 2) or len(set(chosen)) < len(chosen) or max(chosen) >= terms:
        raise ValueError(f"choose one or two different weights from 0 to {terms - 1}, not {chosen}")
    return chosen


def posterior(
    x: ArrayLike,
    y: ArrayLike,
    basis: Basis = linear.LINE,
    noise: Noise = linear.GAUSSIAN,
    prior: Prior | None = None,
    standardize: bool = False,
    *,
    height: Normal | None = None,
) -> Posterior:
    """The exact posterior under Gaussian noise and a Gaussian prior, or under no prior.

    Without data it is the prior itself.

    The constant's flat prior serves the posterior, but the evidence needs a proper one. `height`
    is that prior, on the curve's mean height over the data (without data, on the constant itself).
    By default it has the mean and SD of y, so that it is the same for all the models compared.
    """
    if not is_gaussian(noise) or (prior is not None and prior.power != 2):
        raise ValueError(
            "the exact posterior needs Gaussian noise and a Gaussian prior; "
            "for other pairs use grid_posterior"
        )
    inputs, outputs = paired(x, y)
    if not len(outputs):
        return _without_data(inputs.shape[1], basis, noise, prior, height)
    return posterior_of(linear.fit(x, y, basis, noise, prior, standardize), height)


def posterior_of(fit: Fit, height: Normal | None = None) -> Posterior:
    """`posterior`, about the MAP of a Gaussian pair that is already at hand."""
    noise, prior = fit.noise, fit.prior
    design, terms, scale = fit.design, len(fit.weights), common_scale(fit)
    if not scale:
        raise ValueError("σ is estimated as 0, which leaves no posterior; fix σ at a known value")
    if prior is None and design.rank < terms:
        raise ValueError("the data do not determine every weight, so the posterior needs a prior")

    stacked, sizes = precision_root(fit)
    inverse = np.linalg.inv(np.linalg.qr(stacked, mode="r"))
    root = inverse * (scale / sizes)[:, None]
    log_evidence = assumption = None
    if prior is not None:
        # Bayes' rule at the MAP: p(y) = p(y | w)·p(w)/p(w | y).
        free = int(not fit.penalized[0])
        log_volume = (
            np.linalg.slogdet(design.to_prior[free:, free:])[1]
            + np.log(math.sqrt(2 * math.pi) * np.abs(root.diagonal()[free:])).sum()
        )
        log_evidence = fit.log_likelihood + fit.log_prior + float(log_volume)
        if free:
            height, assumption = _height_prior(fit.y, prior, height)
            log_evidence += _log_height_evidence(fit, height)

    # Of all the roots, the triangular one is unique, whatever pivots the design happened to take.
    signs = np.sign(design.frame.to_raw().diagonal())
    turn, upper = np.linalg.qr((signs[:, None] * design.to_frame @ root)[::-1].T)
    root = root @ (turn * np.where(upper.diagonal() < 0, -1.0, 1.0))[:, ::-1]
    return Posterior(
        mean=fit.weights,
        scale=fit.scale,
        exact=noise.scale is not None,
        log_evidence=log_evidence,
        assumption=assumption,
        fit=fit,
        _root=design.to_weights @ root,
        _prior_root=design.to_prior @ root,
        _curve_root=design.to_frame @ root,
        _columns=partial(frame_at, fit),
    )


def precision_root(fit: Fit) -> tuple[Array, Array]:
    """M and s, where (M·diag(s))ᵀ(M·diag(s)) is AᵀA + λI in `fit.coordinates`, for a Gaussian pair.

    M's first rows are the data's, and its columns have size 1. Without a prior, the coordinates of
    the null space are left out.
    """
    rank = fit.design.rank
    if fit.prior is None:
        return np.eye(rank), np.ones(rank)
    rows = fit.design.to_prior[fit.penalized] * (common_scale(fit) / fit.prior.scale)
    stacked = np.concatenate((np.eye(rank, len(fit.weights)), rows))
    sizes = np.abs(stacked).max(axis=0)
    return stacked / sizes, sizes


def _height_prior(y: Array, prior: Prior, given: Normal | None) -> tuple[Normal, str]:
    height = given or Normal(0.0, prior.scale)
    if given is None and len(y):
        height = Normal(float(y.mean()), float((y - y[0]).std()) or abs(float(y[0])) or 1.0)
    subject = "the curve's mean height over the data" if len(y) else "the constant"
    return height, (
        f"A flat prior on the constant gives no evidence and no draws, so here {subject} has a "
        f"Gaussian prior with mean {height.mean + 0:.4g} and SD {height.sd:.4g}."
    )


def _log_height_evidence(fit: Fit, height: Normal) -> float:
    """The mean height is independent of the other weights, so it adds one factor."""
    precisions = row_scales(fit) ** -2
    sd = common_scale(fit) / math.sqrt(precisions.sum())
    gap = precisions @ (fit.y - height.mean) / precisions.sum()
    log_density = GaussianNoise().log_density(gap, math.hypot(sd, height.sd))
    return math.log(math.sqrt(2 * math.pi) * sd) + float(log_density)


def _proper_prior(
    inputs: int, y: Array, basis: Basis, prior: Prior | None, height: Normal | None
) -> tuple[Array, Array, str | None]:
    """Each weight's mean and scale. With an assumption, the first pair is that of the height."""
    if prior is None:
        raise ValueError("with no prior there is nothing to draw from, nor to show without data")
    terms, free = basis.count(inputs), int(basis.intercept and not prior.include_constant)
    checks.size(0, terms)
    if np.shape(prior.mean) not in ((), (terms - free,)):
        raise ValueError(f"the prior mean must be one number, or {terms - free} numbers")
    means, scales, assumption = np.zeros(terms), np.full(terms, prior.scale), None
    means[free:] = prior.mean
    if free:
        height, assumption = _height_prior(y, prior, height)
        means[0], scales[0] = height.mean, height.sd
    return means, scales, assumption


def _without_data(
    inputs: int, basis: Basis, noise: Noise, prior: Prior | None, height: Normal | None
) -> Posterior:
    means, scales, assumption = _proper_prior(inputs, np.zeros(0), basis, prior, height)
    root, scale = np.diag(scales), float(known_scale(noise, 0))
    return Posterior(means, scale, True, 0.0, assumption, None, root, root, root, basis.design)


def draw_prior(
    x: ArrayLike,
    y: ArrayLike,
    basis: Basis,
    prior: Prior,
    standardize: bool = False,
    *,
    count: int,
    seed: int = 0,
    height: Normal | None = None,
) -> Draws:
    """Curves that any prior believes in. x and y, which may be empty, only set the standardising
    and the default `height`, as in `posterior`."""
    inputs, outputs = paired(x, y)
    means, scales, assumption = _proper_prior(inputs.shape[1], outputs, basis, prior, height)
    rng, count = seeded(seed, count, len(means))
    z = PowerNoise(prior.power).sample(rng, count * len(means)).reshape(count, len(means))
    if assumption:
        z[:, 0] = rng.standard_normal(count)
    drawn = means + scales * z
    if not len(outputs):
        return Draws(drawn, drawn, basis.design, drawn, assumption)
    fit = linear.fit(x, y, basis, standardize=standardize)
    if assumption:
        drawn[:, 0] -= drawn[:, 1:] @ fit.features(inputs)[:, 1:].mean(axis=0)
    # Independent weights don't cancel one another, so the plain features are accurate for them.
    weights = raw_weights(drawn.T, fit.design.standard).T
    return Draws(weights, drawn, fit.features, drawn, assumption)
