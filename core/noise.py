"""Noise models for y = wᵀφ(x) + σ·ε. Each one is a loss: −log p(ε), less its constant."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from core import checks, special
from core.checks import Array


class Noise(ABC):
    """A symmetric density. `scale` is None (estimated), a number, or one number per point."""

    scale: ArrayLike | None

    def __post_init__(self) -> None:
        if self.scale is None:
            return
        scale = checks.finite("the noise scale", self.scale)
        if scale.ndim > 1 or scale.size == 0:
            raise ValueError("the noise scale must be a number, or one number per point")
        smallest = checks.positive("the noise scale", float(scale.min()))
        # A tuple keeps the model immutable, hashable and comparable.
        object.__setattr__(self, "scale", tuple(scale.tolist()) if scale.ndim else smallest)

    @property
    @abstractmethod
    def log_peak(self) -> float:
        """The log density at zero, at unit scale."""

    @abstractmethod
    def loss(self, z: ArrayLike) -> Array:
        """What a residual of z = r/scale costs: log p(0) − log p(z)."""

    @abstractmethod
    def influence(self, z: ArrayLike) -> Array:
        """The derivative of the loss: how hard a point pulls on the curve."""

    @abstractmethod
    def weight(self, z: ArrayLike) -> Array:
        """A point's weight in reweighted least squares: influence/z, 1 at z = 0 where finite."""

    @abstractmethod
    def sample(self, rng: np.random.Generator, n: int) -> Array:
        """n draws at unit scale."""

    @abstractmethod
    def _tail(self, z: float) -> float:
        """P(ε > z), for z > 0."""

    def log_density(self, r: ArrayLike, scale: ArrayLike) -> Array:
        """log p(r) with all its constants. At scale 0 it is the limit: +inf at r = 0, else −inf."""
        r, scale = np.asarray(r, float), np.asarray(scale, float)
        if scale.ndim == 0 and scale == 0:
            return np.asarray(np.where(r == 0, np.inf, -np.inf))
        return np.asarray(self.log_peak - np.log(scale) - self.loss(r / scale))

    def quantile(self, p: ArrayLike) -> Array:
        """The z with P(ε ≤ z) = p, at unit scale."""
        p = checks.finite("a probability", p)
        if ((p < 0) | (p > 1)).any():
            raise ValueError("a probability must lie between 0 and 1")
        sizes = [
            special.invert_tail(self._tail, lambda z: self.log_peak - float(self.loss(z)), tail)
            for tail in np.minimum(p, 1 - p).ravel().tolist()
        ]
        return np.copysign(np.reshape(sizes, p.shape), p - 0.5)


class ExponentialPower(Noise):
    """p(z) ∝ exp(−|z|ᵖ/p): the family with convex losses, from Laplace to Gaussian."""

    power: float

    @property
    def log_peak(self) -> float:
        return -math.log(2) - math.log(self.power) / self.power - math.lgamma(1 + 1 / self.power)

    def loss(self, z: ArrayLike) -> Array:
        return np.asarray(np.abs(np.asarray(z, float)) ** self.power / self.power)

    def influence(self, z: ArrayLike) -> Array:
        z = np.asarray(z, float)
        return np.asarray(np.sign(z) * np.abs(z) ** (self.power - 1))

    def weight(self, z: ArrayLike) -> Array:
        with np.errstate(divide="ignore", over="ignore"):
            return np.asarray(np.abs(np.asarray(z, float)) ** (self.power - 2))

    def sample(self, rng: np.random.Generator, n: int) -> Array:
        size = (self.power * rng.gamma(1 + 1 / self.power, size=n)) ** (1 / self.power)
        return size * rng.uniform(-1, 1, n)

    def _tail(self, z: float) -> float:
        return special.gamma_tail(1 / self.power, z**self.power / self.power) / 2


@dataclass(frozen=True)
class GaussianNoise(ExponentialPower):
    """p(z) = exp(−z²/2)/√(2π). Its MLE is least squares."""

    scale: ArrayLike | None = None
    power: float = field(default=2.0, init=False, repr=False)

    def sample(self, rng: np.random.Generator, n: int) -> Array:
        return rng.standard_normal(n)


@dataclass(frozen=True)
class LaplaceNoise(ExponentialPower):
    """p(z) = exp(−|z|)/2. Its MLE is least absolute deviations."""

    scale: ArrayLike | None = None
    power: float = field(default=1.0, init=False, repr=False)

    def sample(self, rng: np.random.Generator, n: int) -> Array:
        return rng.laplace(size=n)


@dataclass(frozen=True)
class PowerNoise(ExponentialPower):
    """p(z) ∝ exp(−|z|ᵖ/p) for any power p from 1 to 2. Its MLE minimises ‖y − Aw‖ₚ."""

    power: float
    scale: ArrayLike | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "power", checks.exponent("the power p", self.power))


class HeavyTailed(Noise):
    """p(z) ∝ (1 + z²/ν)^(−(ν+1)/2). The loss is not convex: a far point's pull fades away."""

    df: float

    @property
    def log_peak(self) -> float:
        return special.log_gamma_half_step(self.df / 2) - math.log(self.df * math.pi) / 2

    def loss(self, z: ArrayLike) -> Array:
        return np.asarray((self.df + 1) / 2 * np.log1p(np.asarray(z, float) ** 2 / self.df))

    def influence(self, z: ArrayLike) -> Array:
        return (self.df + 1) / self.df * np.asarray(z, float) * self.weight(z)

    def weight(self, z: ArrayLike) -> Array:
        return np.asarray(self.df / (self.df + np.asarray(z, float) ** 2))

    def sample(self, rng: np.random.Generator, n: int) -> Array:
        return rng.standard_t(self.df, n)

    def _tail(self, z: float) -> float:
        return special.student_tail(z, self.df)


@dataclass(frozen=True)
class StudentNoise(HeavyTailed):
    """Student's t with ν = `df` degrees of freedom. Its scale is not its standard deviation."""

    df: float
    scale: ArrayLike | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "df", checks.positive("df", self.df))


@dataclass(frozen=True)
class CauchyNoise(HeavyTailed):
    """p(z) = 1/(π(1 + z²)): Student's t with ν = 1. It has no mean, so its curve is a median."""

    scale: ArrayLike | None = None
    df: float = field(default=1.0, init=False, repr=False)
