"""Bayes' rule in closed form: a coin under a Beta prior, a Gaussian mean under a Gaussian prior."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core import checks, special
from core.checks import Array
from core.intervals import critical_value, tail_outside
from core.noise import GaussianNoise
from core.notes import Note
from core.samples import seeded

__all__ = ["Beta", "Coin", "GaussianMean", "Normal", "fit_coin", "fit_mean", "flip"]

# Beyond this many flips, real or imagined, lgamma's rounding would show in the density.
MAX_COUNT = 1e8


def _log_kernel(theta: ArrayLike, heads: float, tails: float) -> Array:
    """log θ^heads·(1 − θ)^tails, where 0⁰ is 1."""
    theta = checks.finite("θ", theta)
    if ((theta < 0) | (theta > 1)).any():
        raise ValueError("θ is a probability, so it must lie between 0 and 1")
    total = np.zeros(theta.shape)
    with np.errstate(divide="ignore"):
        if heads:
            total += heads * np.log(theta)
        if tails:
            total += tails * np.log1p(-theta)
    return total


def _log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


@dataclass(frozen=True)
class Beta:
    """p(θ) ∝ θ^(α−1)·(1 − θ)^(β−1), for the probability θ of heads."""

    alpha: float
    beta: float

    def __post_init__(self) -> None:
        if checks.positive("α", self.alpha) + checks.positive("β", self.beta) > MAX_COUNT:
            raise ValueError(f"α + β, with the flips added, must be at most {MAX_COUNT:,.0f}")

    @property
    def mean(self) -> float:
        return self.alpha / (self.alpha + self.beta)

    @property
    def sd(self) -> float:
        return math.sqrt(self.mean * (1 - self.mean) / (self.alpha + self.beta + 1))

    @property
    def mode(self) -> float | None:
        """Where the density is highest. None if it is flat, or unbounded at both ends."""
        a, b = self.alpha, self.beta
        if a > 1 and b > 1:
            return (a - 1) / (a + b - 2)
        if a == b == 1 or (a < 1 and b < 1):
            return None
        return 0.0 if a < b else 1.0

    def density(self, theta: ArrayLike) -> Array:
        """p(θ). It is infinite at θ = 0 if α < 1, and at θ = 1 if β < 1."""
        log_kernel = _log_kernel(theta, self.alpha - 1, self.beta - 1)
        return np.exp(log_kernel - _log_beta(self.alpha, self.beta))

    def log_odds_density(self, log_odds: ArrayLike) -> Array:
        """The same belief as a density of log(θ/(1 − θ)). The Jacobian θ(1 − θ) moves its peak."""
        u = checks.finite("the log-odds", log_odds)
        log_kernel = -self.alpha * np.logaddexp(0, -u) - self.beta * np.logaddexp(0, u)
        return np.asarray(np.exp(log_kernel - _log_beta(self.alpha, self.beta)))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The credible interval that leaves out equal tails."""
        tail = tail_outside(level) / 2
        high = _odds_exceeded(self.alpha, self.beta, tail)
        return 1 / (1 + _odds_exceeded(self.beta, self.alpha, tail)), 1 / (1 + 1 / high)


def _odds_exceeded(a: float, b: float, probability: float) -> float:
    """The odds θ/(1 − θ) that Beta(a, b) exceeds with this probability."""

    def log_density(odds: float) -> float:
        return (a - 1) * math.log(odds) - (a + b) * math.log1p(odds) - _log_beta(a, b)

    def tail(odds: float) -> float:
        front, rest = math.exp(log_density(odds) + math.log(odds)), 1 / (1 + odds)
        if rest < (b + 1) / (a + b + 2):
            return front * special._beta_fraction(b, a, rest)
        return 1 - front * special._beta_fraction(a, b, odds * rest)

    return special.invert_tail(tail, log_density, probability) or math.ulp(0)


@dataclass(frozen=True)
class Coin:
    """Three estimates of θ from the same flips. One that is not unique is None, with a note."""

    heads: int
    tails: int
    prior: Beta
    posterior: Beta

    @property
    def mle(self) -> float | None:
        return self.heads / (self.heads + self.tails) if self.heads + self.tails else None

    @property
    def map(self) -> float | None:
        return self.posterior.mode

    @property
    def map_in_log_odds(self) -> float:
        """The θ at the posterior's peak over the log-odds. It happens to be the posterior mean."""
        return self.posterior.mean

    @property
    def likelihood_area(self) -> float:
        """∫ p(D | θ) dθ. It is not 1: a likelihood is no distribution over θ."""
        return math.exp(_log_beta(self.heads + 1, self.tails + 1))

    @property
    def log_evidence(self) -> float:
        """log p(D), for the flips in the order they came."""
        before, after = self.prior, self.posterior
        return _log_beta(after.alpha, after.beta) - _log_beta(before.alpha, before.beta)

    def log_likelihood(self, theta: ArrayLike) -> Array:
        """log p(D | θ), for the flips in the order they came."""
        return _log_kernel(theta, self.heads, self.tails)

    @property
    def notes(self) -> tuple[Note, ...]:
        a, b = self.posterior.alpha, self.posterior.beta
        notes = []
        if self.mle is None:
            notes.append(Note("With no flips every θ is an MLE: flip the coin.", "not_unique"))
        if a == b == 1:
            notes.append(Note("The posterior is flat, so every θ is a MAP.", "not_unique"))
        if ends := [end for end, count in (("θ = 0", a), ("θ = 1", b)) if count < 1]:
            text = (
                f"The posterior density grows without limit towards {' and '.join(ends)}; "
                "use the posterior mean, or a prior with α and β of at least 1."
            )
            notes.append(Note(text, "unbounded"))
        return tuple(notes)


def fit_coin(heads: int, tails: int, prior: Beta | None = None) -> Coin:
    """Beta(α, β) becomes Beta(α + heads, β + tails). The default prior is flat."""
    heads, tails = checks.whole("heads", heads), checks.whole("tails", tails)
    if heads + tails > MAX_COUNT:
        raise ValueError(f"the limit is {MAX_COUNT:,.0f} flips")
    prior = prior or Beta(1, 1)
    return Coin(heads, tails, prior, Beta(prior.alpha + heads, prior.beta + tails))


def flip(theta: float, count: int, seed: int = 0) -> Array:
    """1 for heads and 0 for tails. A longer run with the same seed extends a shorter one."""
    if not isinstance(theta, Real) or not 0 <= theta <= 1:
        raise ValueError(f"θ must lie between 0 and 1, not {theta!r}")
    rng, count = seeded(seed, count)
    return (rng.random(count) < theta).astype(float)


@dataclass(frozen=True)
class Normal:
    """N(mean, sd²). With sd = 0 all its mass is at the mean."""

    mean: float
    sd: float

    def __post_init__(self) -> None:
        if checks.finite("the mean and sd", [self.mean, self.sd])[1] < 0:
            raise ValueError(f"the sd must not be negative, but is {self.sd!r}")

    def density(self, value: ArrayLike) -> Array:
        distance = checks.finite("the value", value) - self.mean
        with np.errstate(over="ignore"):
            return np.exp(GaussianNoise().log_density(distance, self.sd))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        reach = critical_value(level) * self.sd
        return self.mean - reach, self.mean + reach

    def draw(self, count: int, seed: int = 0) -> Array:
        rng, count = seeded(seed, count)
        return self.mean + self.sd * rng.standard_normal(count)


class GaussianMean(NamedTuple):
    """The MAP is `posterior.mean`, which is `data_share` of the way from the prior's to the MLE."""

    mle: float | None
    posterior: Normal
    #: The likelihood of μ, rescaled to an area of 1. None without data.
    likelihood: Normal | None
    #: The distribution of the next observation.
    predictive: Normal
    data_share: float


def fit_mean(y: ArrayLike, scale: float, prior: Normal) -> GaussianMean:
    """The mean μ of y ~ N(μ, scale²) with `scale` known. Precisions add: 1/γ² + n/σ²."""
    values, scale = checks.finite("y", y), checks.positive("the noise scale", scale)
    if values.ndim != 1:
        raise ValueError(f"y must be a list of numbers, not of shape {values.shape}")
    if not values.size:
        return GaussianMean(None, prior, None, Normal(prior.mean, math.hypot(prior.sd, scale)), 0.0)
    data = Normal(float(values.mean()), scale / math.sqrt(values.size))
    both = math.hypot(prior.sd, data.sd)
    share = (prior.sd / both) ** 2
    mean = share * data.mean + (data.sd / both) ** 2 * prior.mean
    sd = prior.sd / both * data.sd
    return GaussianMean(
        data.mean, Normal(mean, sd), data, Normal(mean, math.hypot(sd, scale)), share
    )
