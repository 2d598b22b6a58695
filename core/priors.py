"""Priors on the weights. Each one is a penalty: −log p(w), less its constant."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from core import checks
from core.checks import Array
from core.noise import ExponentialPower, Noise, PowerNoise


class Prior:
    """Independent weights with p(w) ∝ exp(−|z|^q/q), where z = (w − mean)/scale.

    `mean` is a number, or one number per penalised weight. The constant term has a flat prior
    unless `include_constant` is set.
    """

    power: float
    scale: float
    mean: ArrayLike
    include_constant: bool

    def __post_init__(self) -> None:
        mean = checks.finite("the prior mean", self.mean)
        if mean.ndim > 1:
            raise ValueError("the prior mean must be a number, or one per penalised weight")
        object.__setattr__(self, "mean", tuple(mean.tolist()) if mean.ndim else float(mean))
        object.__setattr__(self, "scale", checks.positive("the prior scale", self.scale))
        object.__setattr__(self, "power", checks.exponent("the power q", self.power))

    def penalty(self, w: ArrayLike) -> Array:
        """What each weight costs: log p(mean) − log p(w)."""
        z = (np.asarray(w, float) - np.asarray(self.mean, float)) / self.scale
        with np.errstate(over="ignore"):
            return np.asarray(np.abs(z) ** self.power / self.power)

    def log_density(self, w: ArrayLike) -> Array:
        """log p(w) of each weight, with all its constants."""
        return PowerNoise(self.power).log_peak - math.log(self.scale) - self.penalty(w)


@dataclass(frozen=True)
class GaussianPrior(Prior):
    """w ~ N(mean, γ²), with γ = `scale`. Under Gaussian noise its MAP is ridge."""

    scale: float
    mean: ArrayLike = 0.0
    include_constant: bool = False
    power: float = field(default=2.0, init=False, repr=False)


@dataclass(frozen=True)
class LaplacePrior(Prior):
    """p(w) = exp(−|w − mean|/γ)/2γ, with γ = `scale`. Under Gaussian noise its MAP is lasso."""

    scale: float
    mean: ArrayLike = 0.0
    include_constant: bool = False
    power: float = field(default=1.0, init=False, repr=False)


@dataclass(frozen=True)
class PowerPrior(Prior):
    """Any power q from 1 (Laplace) to 2 (Gaussian)."""

    power: float
    scale: float
    mean: ArrayLike = 0.0
    include_constant: bool = False


def equivalent_lambda(noise: Noise, prior: Prior | None, scale: ArrayLike) -> float | None:
    """The λ for which the MAP minimises ‖y − Aw‖ₚᵖ + λ‖w‖_q^q, that is (p/q)·σᵖ/γ^q.

    Ridge has σ²/γ², lasso 2σ²/γ, and Laplace noise with a Laplace prior σ/γ. It is None without a
    prior, with one σ per point, for heavy tails, and for Laplace noise with a Gaussian prior,
    which is not known by a λ.
    """
    if prior is None or not isinstance(noise, ExponentialPower) or np.ndim(scale):
        return None
    p, q = noise.power, prior.power
    if (p, q) == (1, 2) and not isinstance(noise, PowerNoise):
        return None
    return float(p / q * np.asarray(scale, float) ** p / prior.scale**q)
