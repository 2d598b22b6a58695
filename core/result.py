"""The result of a linear fit."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core import checks
from core.bases import Basis
from core.checks import Array
from core.design import Design, raw_weights, standardization
from core.frames import NewtonFrame
from core.noise import HeavyTailed, Noise
from core.notes import Note
from core.priors import Prior
from core.solvers.scatter import scatter


@dataclass(frozen=True, eq=False)
class Fit:
    """The MLE, or with a prior the MAP.

    `design` and `coordinates` are the fit in well-conditioned form, for computing standard
    errors, leverage or a posterior accurately: weights = design.to_weights·coordinates, and
    `design.q` is the orthonormal design matrix. `Design` says more.
    """

    #: Constant first, then in the basis's order, in the units of x.
    weights: Array
    #: σ: as given (an array if per point), or estimated. It is 0 at an unbounded limit.
    scale: float | Array
    notes: tuple[Note, ...]
    basis: Basis
    noise: Noise
    prior: Prior | None
    standardize: bool
    x: Array = field(repr=False)
    y: Array = field(repr=False)
    residuals: Array = field(repr=False)
    #: The weights that the prior acts on: standardised if `standardize`, else `weights`.
    prior_weights: Array = field(repr=False)
    #: Which weights the prior acts on. Without a prior, none.
    penalized: NDArray[np.bool_] = field(repr=False)
    design: Design = field(repr=False)
    coordinates: Array = field(repr=False)
    #: The curve's weights on `design.frame`.
    frame_weights: Array = field(repr=False)
    #: Other local maxima, best first.
    alternatives: tuple["Fit", ...] = field(default=(), repr=False)
    #: Steps in `coordinates` to fits that tie with this one under an L1 loss or penalty.
    tie_steps: tuple[Array, ...] = field(default=(), repr=False)

    def predict(self, x_new: ArrayLike) -> Array:
        """The curve at x_new, of shape (k,) or (k, m). NaN where a typed term is undefined."""
        with np.errstate(all="ignore"):
            return np.asarray(self.design.frame.at(self._points(x_new)) @ self.frame_weights)

    def features(self, x_new: ArrayLike) -> Array:
        """The design at x_new in the coordinates of `prior_weights`."""
        return self._standardized(self.basis.design(self._points(x_new)))

    @property
    def own_features(self) -> Array:
        """`features` at the fitted points. They must not be changed."""
        return self._standardized(self.design.frame.kept("raw", lambda: self.basis.design(self.x)))

    def _standardized(self, design: Array) -> Array:
        if self.design.standard is None:
            return design
        means, deviations = self.design.standard
        return (design - means) / deviations

    @cached_property
    def standardized_weights(self) -> Array:
        """The weights on columns scaled to SD 1 (and centred, where there is a constant)."""
        if self.standardize:
            return self.prior_weights
        weights = self.weights * standardization(self.design.frame, self.basis.intercept)[1]
        if self.basis.intercept:
            weights[0] = (self.y - self.residuals).mean()
        return weights

    @cached_property
    def log_likelihood(self) -> float:
        """With all its constants; +inf at an unbounded limit."""
        if np.ndim(self.scale) or self.scale:
            return float(self.noise.log_density(self.residuals, self.scale).sum())
        off = np.abs(self.residuals[self.residuals != 0])
        if isinstance(self.noise, HeavyTailed) and len(off) * self.noise.df >= len(self.y) - len(
            off
        ):
            # On the border ν = k/(n − k), the powers of σ cancel and leave a finite limit.
            tails = (self.noise.df + 1) * np.log(off / math.sqrt(self.noise.df)).sum()
            return len(self.y) * self.noise.log_peak - float(tails)
        return math.inf

    @cached_property
    def log_prior(self) -> float:
        if self.prior is None:
            return 0.0
        return float(self.prior.log_density(self.prior_weights[self.penalized]).sum())

    @cached_property
    def r_squared(self) -> float | None:
        """1 − RSS/TSS, about the mean of y. It is negative for a fit worse than that mean."""
        spread = self.y - self.y[0]
        spread -= spread.mean()
        total = float(spread @ spread)
        return 1 - float(self.residuals @ self.residuals) / total if total else None

    def tied(self, count: int = 4) -> tuple["Fit", ...]:
        """Up to `count` other fits exactly as good as this one; none where it is unique."""
        count = checks.whole("count", count)
        steps = self._null_steps(count) if self.prior is None else []
        corners: list[Array] = []
        for step in self.tie_steps:
            if not any(np.allclose(step, other, 1e-6, 1e-9 * abs(step).max()) for other in corners):
                corners.append(step)
        # The tied fits form a convex set, so part of the way to a corner ties too.
        for i in range(count - len(steps) if corners else 0):
            steps.append(corners[i % len(corners)] / (1 + i // len(corners)))
        return tuple(self._moved(step) for step in steps)

    def shifted(self) -> tuple[float, float, Array]:
        """Round c and s, and the curve's weights on the powers 0 … degree of (x − c)/s.

        Far from the origin these hold a curve that `weights`, once rounded, cannot.
        """
        frame = self.design.frame
        if not isinstance(frame, NewtonFrame):
            raise ValueError("only a polynomial in one input can be shifted")
        low, high = float(self.x.min()), float(self.x.max())
        half = (high - low) / 2 or abs(low) or 1.0
        power = math.floor(math.log10(half))
        width = min((float(f"{m}e{power}") for m in (1, 2, 5, 10)), key=lambda s: abs(s - half))
        centre = round((low + high) / 2, -power)
        if abs(centre - (low + high) / 2) > half / 5:
            centre = round((low + high) / 2, 1 - power)
        centre += 0.0  # Not −0.
        return centre, width, frame.to_powers(centre, width) @ self.frame_weights

    def _points(self, x_new: ArrayLike) -> Array:
        points, inputs = checks.finite("x_new", x_new), checks.table(self.x).shape[1]
        points = checks.table(points[None] if inputs > 1 and points.ndim == 1 else points)
        if points.shape[1] != inputs:
            raise ValueError(f"x_new has {points.shape[1]} inputs, but the fit has {inputs}")
        checks.size(len(points), len(self.weights))
        return points

    def _null_steps(self, count: int) -> list[Array]:
        """Steps that no data point sees, sized to move the curve by about the spread of y."""
        x, rank, terms = checks.table(self.x), self.design.rank, len(self.weights)
        if rank == terms:
            return []
        low, high = x.min(axis=0), x.max(axis=0)
        margin = np.where(high > low, (high - low) / 20, np.maximum(np.abs(low) / 2, 1.0))
        probes = low - margin + (high - low + 2 * margin) * scatter(200, x.shape[1])
        with np.errstate(all="ignore"):
            columns = np.nan_to_num(self.design.frame.at(probes), posinf=0.0, neginf=0.0)
        null = self.design.to_frame[:, rank:]
        sizes = np.abs(null).max(axis=0)
        # Null curves that rounding alone tells from zero get no more than their share.
        _, strengths, mixes = np.linalg.svd(columns @ (null / sizes), full_matrices=False)
        visible = max(int((strengths > 1e-6 * max(strengths[0], 1.0)).sum()), 1)
        spread = float(np.ptp(self.y)) or abs(float(self.y[0])) or 1.0
        steps = []
        for i in range(count):
            mix = mixes[i // 2 % visible]
            mix = mix * np.sign(mix[np.abs(mix).argmax()]) / sizes
            height = float(np.abs(columns @ (null @ mix)).max())
            amount = (-1) ** i * spread / 2 * (1 + i // (2 * visible))
            step = np.zeros(terms)
            step[rank:] = mix * amount / (height if height > 1e-9 else 1.0)
            steps.append(step)
        return steps

    def _moved(self, step: Array) -> "Fit":
        design = self.design
        change = design.to_prior @ step
        prior_weights = self.prior_weights + change
        prior_weights[np.abs(prior_weights) < 1e-9 * np.abs(change)] = 0.0
        per_point = self.scale if np.ndim(self.scale) else 1.0
        raw_change = design.to_weights @ step
        return replace(
            self,
            weights=self.weights + raw_change
            if self.prior is None
            else raw_weights(prior_weights, design.standard),
            prior_weights=prior_weights,
            residuals=self.residuals - per_point * (design.q @ step[: design.rank]),
            coordinates=self.coordinates + step,
            frame_weights=self.frame_weights + design.to_frame @ step,
            alternatives=(),
            tie_steps=(-step,) if self.tie_steps else (),
        )
