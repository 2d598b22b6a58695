"""How far least squares would move on another sample: standard errors, intervals and bands."""

import math
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from core.checks import Array
from core.intervals import Band, symmetric_band, tail_outside
from core.result import Fit
from core.variants import common_scale, frame_at, is_gaussian, row_scales, scale_at

__all__ = ["Uncertainty", "noise_band"]

# A quantity is determined if no more than this share of it lies in the null space.
_DETERMINED = 1e-9


class Uncertainty:
    """The sampling distribution of a least-squares fit: ŵ ~ N(w, σ²(AᵀA)⁻¹).

    An estimated σ² is RSS/(n − rank) here, not the MLE's RSS/n, and the intervals are Student's.
    With a known σ they are normal; `estimate_scale` then trusts only the ratios of the σᵢ.
    Whatever the data do not determine has an infinite standard error.
    """

    def __init__(self, fit: Fit, estimate_scale: bool = False) -> None:
        if not is_gaussian(fit.noise) or fit.prior is not None:
            raise ValueError(
                "standard errors need least squares: Gaussian noise and no prior; "
                "for other models use a posterior"
            )
        self.fit = fit
        scaled = fit.residuals / row_scales(fit)
        #: Σr², or χ² = Σ(r/σᵢ)² with one σ per point.
        self.squared_error = float(scaled @ scaled)
        #: Of the t distribution: n − rank, or infinite where σ is known.
        self.dof: float = math.inf
        #: The σ in use, or with one σ per point the factor on them.
        self.scale = common_scale(fit)
        if estimate_scale or fit.noise.scale is None:
            self.dof = len(fit.y) - fit.design.rank
            self.scale = math.sqrt(self.squared_error / self.dof) if self.dof else math.inf

    @cached_property
    def standard_errors(self) -> Array:
        design = self.fit.design
        return self._sd(design.frame.to_raw(), design.to_weights[:, : design.rank])

    @property
    def covariance(self) -> Array | None:
        """σ²(AᵀA)⁻¹, or None where that does not exist."""
        if np.isinf(self.standard_errors).any():
            return None
        root = self.scale * self.fit.design.to_weights
        return np.asarray(root @ root.T)

    def intervals(self, level: float = 0.95) -> Band:
        """A confidence interval for each weight."""
        return self._band(self.fit.weights, self.standard_errors, "confidence", level)

    def confidence_band(self, x: ArrayLike, level: float = 0.95) -> Band:
        """For the true curve's height at each x."""
        return self._band(*self._curve(x), "confidence", level)

    def prediction_band(
        self, x: ArrayLike, level: float = 0.95, scale: ArrayLike | None = None
    ) -> Band:
        """For a new y at each x. A fit with one σ per point needs the new points' `scale`."""
        curve, sd = self._curve(x)
        if np.ndim(self.fit.scale):
            noise = self.scale * scale_at(self.fit.scale, scale, len(sd))
        else:
            noise = scale_at(self.scale, scale, len(sd))
        return self._band(curve, np.hypot(sd, noise), "prediction", level)

    def _band(
        self, centre: Array, sd: Array, kind: Literal["confidence", "prediction"], level: float
    ) -> Band:
        return symmetric_band(centre, sd, kind, level, self.dof or math.inf)

    def _curve(self, x: ArrayLike) -> tuple[Array, Array]:
        design, rows = self.fit.design, frame_at(self.fit, x)
        with np.errstate(invalid="ignore"):
            sd = self._sd(rows, rows @ design.to_frame[:, : design.rank])
            return rows @ self.fit.frame_weights, sd

    def _sd(self, in_frame: Array, in_coordinates: Array) -> Array:
        """Of linear functions of the curve, each given as a row in both systems."""
        if not self.dof:
            return np.full(len(in_frame), np.inf)
        sd = np.asarray(self.scale * np.hypot.reduce(in_coordinates, axis=1, initial=0.0))
        if self.fit.design.rank < in_frame.shape[1]:
            unseen = np.abs(in_frame @ self._null_space).max(axis=1)
            sd[unseen > _DETERMINED * np.abs(in_frame).max(axis=1)] = np.inf
        return sd

    @cached_property
    def _null_space(self) -> Array:
        upper = np.linalg.qr(self.fit.design.frame.columns, mode="r")
        return np.asarray(np.linalg.svd(upper)[2][self.fit.design.rank :].T)


def noise_band(fit: Fit, x: ArrayLike, level: float = 0.95, scale: ArrayLike | None = None) -> Band:
    """Where the fitted model itself puts y, under any noise. It takes the fit for the truth."""
    curve = fit.predict(x)
    reach = -fit.noise.quantile(tail_outside(level) / 2) * scale_at(fit.scale, scale, len(curve))
    return Band(curve - reach, curve, curve + reach, "noise", level)
