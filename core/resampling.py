"""Bias and variance: what a method does on sample after sample from a known truth."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.bayes import precision_root
from core.checks import Array
from core.noise import ExponentialPower, HeavyTailed, Noise
from core.result import Fit
from core.samples import known_scale, seeded
from core.sweeps import Sweep
from core.validation import is_linear_in_y
from core.variants import changed, frame_at, refit, row_scales

__all__ = ["BiasVariance", "bias_variance", "exact_variance"]

type Truth = Callable[[Array], ArrayLike]


@dataclass(frozen=True, eq=False)
class BiasVariance:
    """At each x, the mean of (curve − truth)² over the samples is exactly bias² + variance."""

    truth: Array
    #: One row for each sample: its fitted curve, its weights, and its mean squared residual.
    curves: Array
    weights: Array
    training_errors: Array
    #: Infinite for Cauchy noise, and for ν ≤ 2. With one σ per point, their mean.
    noise_variance: float

    @cached_property
    def mean_curve(self) -> Array:
        return np.asarray(self.curves.mean(axis=0))

    @property
    def bias(self) -> Array:
        return self.mean_curve - self.truth

    @cached_property
    def variance(self) -> Array:
        return np.asarray(self.curves.var(axis=0))

    @property
    def mean_squared_bias(self) -> float:
        """Over the x values. Finitely many samples add about variance/count to it."""
        return float((self.bias**2).mean())

    @property
    def mean_variance(self) -> float:
        return float(self.variance.mean())

    @property
    def expected_error(self) -> float:
        """The squared error on a new point: bias² + variance + noise."""
        return self.mean_squared_bias + self.mean_variance + self.noise_variance


def _unit_variance(noise: Noise) -> float:
    if isinstance(noise, HeavyTailed):
        return noise.df / (noise.df - 2) if noise.df > 2 else math.inf
    assert isinstance(noise, ExponentialPower)
    p = noise.power
    return float(p ** (2 / p) * math.gamma(3 / p) / math.gamma(1 / p))


def _heights(truth: Truth, x: Array) -> Array:
    heights = checks.finite("the true curve", truth(x))
    if heights.shape not in ((), (len(x),)):
        raise ValueError(f"the true curve must give one number per point, not {heights.shape}")
    return np.full(len(x), heights)


def exact_variance(fit: Fit, noise_variances: ArrayLike, at: ArrayLike) -> Array | None:
    """The variance of the curve `at` each x, over all samples at the fit's x with this noise.

    None unless the fit is least squares or ridge. Those see y only through its parts along the
    design's columns, so one refit for each column is enough.
    """
    if not is_linear_in_y(fit):
        return None
    variances = checks.finite("the noise variances", noise_variances)
    if variances.shape not in ((), fit.y.shape) or (variances < 0).any():
        raise ValueError("give one noise variance, or one per point, and none below 0")
    spread = np.sqrt(variances) * np.ones(len(fit.y))
    directions = np.linalg.qr(fit.design.q * (spread / row_scales(fit))[:, None])[0]
    still = refit(fit, y=0 * spread).predict(at)
    moves = (refit(fit, y=spread * each).predict(at) - still for each in directions.T)
    return sum((move**2 for move in moves), np.zeros(len(still)))


def bias_variance(
    fit: Fit,
    truth: Truth,
    at: ArrayLike,
    *,
    noise: Noise | None = None,
    count: int = 30,
    seed: int = 0,
    x_range: tuple[ArrayLike, ArrayLike] | None = None,
) -> Sweep[BiasVariance]:
    """Fit `fit`'s model to `count` samples of truth(x) + noise, and compare the curves `at` some x.

    Each result covers the samples so far, so `.last()` is the answer. `noise` is the true noise,
    by default the fit's own. Samples keep the fit's x, or draw it uniformly from `x_range`.
    With no known truth, `truth=fit.predict` is the parametric bootstrap.
    """
    points, columns = len(fit.y), frame_at(fit, at)
    if noise is None and not np.all(fit.scale):
        raise ValueError("σ is estimated as 0, so give the true noise, as in GaussianNoise(0.3)")
    source = noise or changed(fit.noise, scale=fit.scale)
    scale = known_scale(source, points)
    rng, count = seeded(seed, count, fit.x.size + len(columns) + len(fit.weights))
    if count < 1 or not len(columns):
        raise ValueError("bias and variance need at least one sample, and one x to compare at")
    target = _heights(truth, fit._points(at).reshape(-1, *fit.x.shape[1:]))
    errors = scale * source.sample(rng, count * points).reshape(count, points)
    inputs = np.broadcast_to(fit.x, (count, *fit.x.shape))
    if x_range is not None:
        low, high = (checks.finite("x_range", end) for end in x_range)
        inputs = low + (high - low) * rng.random(inputs.shape)
    variance = _unit_variance(source) * float((scale**2).mean())
    curves, weights = np.zeros((count, len(columns))), np.zeros((count, len(fit.weights)))
    training = np.zeros(count)

    def so_far(k: int) -> BiasVariance:
        return BiasVariance(target, curves[:k], weights[:k], training[:k], variance)

    def one_by_one() -> Iterator[BiasVariance]:
        for k, x in enumerate(inputs):
            again = refit(fit, x=x, y=_heights(truth, x) + errors[k])
            curves[k], weights[k] = again.predict(at), again.weights
            training[k] = (again.residuals**2).mean()
            yield so_far(k + 1)

    def all_at_once() -> Iterator[BiasVariance]:
        # The fit is linear in y, so each sample's is the noiseless fit plus the noise's own.
        clean = refit(fit, y=_heights(truth, fit.x))
        design, rows, (stacked, sizes) = clean.design, row_scales(clean), precision_root(clean)
        gain = (
            np.linalg.inv(stacked.T @ stacked)[: design.rank] / sizes[: design.rank, None] / sizes
        )
        moves = (errors / rows) @ design.q @ gain
        curves[:] = (clean.frame_weights + moves @ design.to_frame[:, : len(sizes)].T) @ columns.T
        weights[:] = clean.weights + moves @ design.to_weights[:, : len(sizes)].T
        residuals = clean.residuals + errors - moves[:, : design.rank] @ design.q.T * rows
        training[:] = (residuals**2).mean(axis=1)
        yield so_far(count)

    unique = fit.prior is not None or fit.design.rank == len(fit.weights)
    if x_range is None and is_linear_in_y(fit) and unique:
        return Sweep(all_at_once(), 1)
    return Sweep(one_by_one(), count)
