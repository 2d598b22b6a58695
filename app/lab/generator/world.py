"""The process that generated points come from: a true curve, and noise around it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import core
from app.lab.kinds import Array
from app.lab.state import State

FORMULAS = {
    "line": "0.3 + x",
    "parabola": "2*x^2 - 0.5*x - 0.8",
    "wave": "sin(pi*x)",
    "bump": "1.8*exp(-12*(x - 0.2)^2) - 0.6",
    "step": "2*arctan(40*x)/pi",
}
# Each noise model, and its variance at a scale of 1.
NOISES: dict[str, tuple[core.Noise, float]] = {
    "gaussian": (core.GaussianNoise(), 1.0),
    "laplace": (core.LaplaceNoise(), 2.0),
    "student": (core.StudentNoise(3), 3.0),
    "cauchy": (core.CauchyNoise(), math.inf),
}
# An outlier is thrown up or down by a distance drawn evenly from this range.
NEAREST, FARTHEST = 1.0, 3.0
LARGEST = 1e9


@dataclass(frozen=True)
class World:
    """Each `stream` is an independent sample. A longer one begins with the shorter."""

    formula: str
    noise: str
    sigma: float
    growth: float
    outlier_share: float
    shift: float
    seed: int

    @classmethod
    def of(cls, state: State) -> "World":
        formula = FORMULAS.get(state.truth, state.true_formula)
        noise = state.true_noise, state.true_sigma, state.noise_growth, state.outlier_share
        return cls(formula, *noise, state.test_shift, state.seed)

    @cached_property
    def _parsed(self) -> core.Formula:
        parsed = core.Formula(self.formula)
        if unknown := sorted(set(parsed.names) - {"x"}):
            raise ValueError(f"the true curve uses {unknown[0]}, but its only input is x")
        return parsed

    def curve(self, x: Array) -> Array:
        """NaN where it is undefined."""
        with np.errstate(all="ignore"):
            return np.full(len(x), self._parsed.evaluate({"x": x}), float)

    def heights(self, x: Array) -> Array:
        """The curve where it must be defined."""
        heights = self.curve(x)
        if (bad := ~(np.abs(heights) < LARGEST)).any():
            raise ValueError(f"the true curve is undefined or too large at x = {x[bad][0]:g}")
        return heights

    def scales(self, x: Array) -> Array:
        """σ at each x. Beyond the fitted range it grows no further."""
        return np.asarray(self.sigma * self.growth ** (np.clip(x, -1, 1) / 2))

    def noise_variances(self, x: Array) -> Array:
        thrown = (NEAREST**2 + NEAREST * FARTHEST + FARTHEST**2) / 3
        return np.asarray(NOISES[self.noise][1] * self.scales(x) ** 2 + self.outlier_share * thrown)

    def noise_variance(self, x: Array) -> float:
        return float(self.noise_variances(x).mean())

    def inputs(self, stream: int, count: int) -> Array:
        return self._draws(stream, 0).uniform(-1, 1, count)

    def scatter(self, stream: int, x: Array) -> Array:
        """y less the curve. It is symmetric about 0."""
        errors = self.scales(x) * NOISES[self.noise][0].sample(self._draws(stream, 1), len(x))
        if not self.outlier_share:
            return errors
        chance, side, reach = self._draws(stream, 2).random((len(x), 3)).T
        throws = np.copysign(NEAREST + (FARTHEST - NEAREST) * reach, side - 0.5)
        return np.asarray(errors + throws * (chance < self.outlier_share))

    def _draws(self, stream: int, purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, stream, purpose])
