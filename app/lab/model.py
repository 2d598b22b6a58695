"""The state's assumptions, as objects of `core`."""

import re
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

import core
from app.lab import points
from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.state import State
from app.lab.typed_number import read_number

type Estimate = core.Fit | core.FormulaFit

# Past this, a fit on every frame is out of reach and the table of weights is unreadable.
MOST_TERMS = 120


def basis_of(state: State) -> core.Basis:
    """Raises ValueError, naming the cause, for a basis that cannot be used."""
    basis = _basis(state)
    if (terms := basis.count(1 + len(state.other_inputs))) > MOST_TERMS:
        raise ValueError(f"this basis has {terms:,} terms, and the page takes {MOST_TERMS}")
    return basis


def _basis(state: State) -> core.Basis:
    if state.basis == "radial":
        return core.Radial(centers_of(state), state.width, state.intercept)
    if state.basis == "fourier":
        return core.Fourier(state.harmonics, state.period, state.intercept)
    if state.basis == "terms":
        return core.Terms(
            [each for each in state.terms.split(",") if each.strip()], state.intercept
        )
    if state.basis == "formula":
        raise ValueError("a formula is not a weighted sum of basis functions")
    return core.Polynomial(state.degree, state.intercept)


def centers_of(state: State) -> Array:
    """Evenly spaced in x; with more inputs, spread over their ranges without lining up."""
    ends = state.first_center, state.last_center
    first = np.linspace(*ends, state.bumps) if state.bumps > 1 else np.array([sum(ends) / 2])
    others = []
    for column, prime in zip(
        state.other_inputs, (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31), strict=False
    ):
        axis = Axis.around(column, margin=0.01)
        others.append([axis.value((0.5 + j * prime**0.5) % 1) for j in range(state.bumps)])
    return np.column_stack([first, *others]) if others else first


def noise_of(state: State) -> core.Noise:
    """With error bars its scale is one σ for each fitted point."""
    scale = points.errors(state)[points.training(state)] if state.error_bars else state.sigma
    if state.noise == "student":
        return core.StudentNoise(state.df, scale)
    if state.noise == "cauchy":
        return core.CauchyNoise(scale)
    if state.noise == "laplace":
        return core.LaplaceNoise(scale)
    return core.GaussianNoise(scale)


def prior_of(state: State) -> core.Prior | None:
    details = state.gamma, state.prior_mean, state.prior_on_constant
    if state.prior == "gaussian":
        return core.GaussianPrior(*details)
    if state.prior == "laplace":
        return core.LaplacePrior(*details)
    return core.PowerPrior(state.power, *details) if state.prior == "power" else None


def start_of(state: State) -> dict[str, float]:
    """Each weight of the formula with its starting value, in order of appearance."""
    start = dict.fromkeys(core.formula_weights(state.formula, 1 + len(state.other_inputs)), 1.0)
    for part in filter(str.strip, re.split(r"[,;](?=\s*[^\W\d])", state.start)):
        name, equals, value = (each.strip() for each in part.partition("="))
        if not equals:
            raise ValueError(f"write each start as name = number, not as “{part.strip()}”")
        if name not in start:
            raise ValueError(f"the start gives {name}, which is not a weight of the formula")
        start[name] = read_number(value.rstrip(",;"))
    return start


def fit_formula(state: State) -> core.FormulaFit:
    rows, noise = points.training(state), noise_of(state)
    assert isinstance(noise, core.GaussianNoise)
    return core.fit_formula(
        state.formula,
        points.inputs(state)[rows],
        state.y[rows],
        start_of(state),
        noise=noise,
        method="gradient-descent" if state.method == "gradient-descent" else "levenberg-marquardt",
        max_steps=state.steps,
    )


@dataclass(frozen=True, eq=False)
class Problem:
    """The arguments of `core.fit`, for the points that are not held out."""

    x: Array
    y: Array
    basis: core.Basis
    noise: core.Noise
    prior: core.Prior | None
    standardize: bool

    @classmethod
    def of(cls, state: State) -> "Problem":
        rows = points.training(state)
        x, y = points.inputs(state)[rows], state.y[rows]
        return cls(x, y, basis_of(state), noise_of(state), prior_of(state), state.standardize)

    def key(self) -> Hashable:
        """Equal for equal problems."""
        model = self.basis, self.noise, self.prior, self.standardize
        return self.x.tobytes(), self.y.tobytes(), model

    def solve(self, warm_start: core.Fit | None = None, reuse: core.Fit | None = None) -> core.Fit:
        model = self.basis, self.noise, self.prior, self.standardize
        return core.fit(self.x, self.y, *model, warm_start=warm_start, reuse=reuse)
