"""Variations on a fit: other points, another basis or prior, or weights chosen by hand."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core import checks, linear
from core.checks import Array, Indices
from core.design import raw_weights
from core.noise import ExponentialPower, Noise
from core.result import Fit
from core.samples import checked_scale

__all__ = ["refit", "with_weights"]


def changed[T](model: T, **changes: Any) -> T:
    """A copy of a noise model or prior, all of which are dataclasses."""
    return replace(model, **changes)  # type: ignore[type-var]


def refit(fit: Fit, rows: Indices | None = None, **changes: Any) -> Fit:
    """`core.fit` again, on the chosen `rows` only, or with some of its arguments changed."""
    names = ("x", "y", "basis", "noise", "prior", "standardize")
    arguments = {name: getattr(fit, name) for name in names}
    if rows is not None:
        arguments |= {"x": fit.x[rows], "y": fit.y[rows]}
        if np.ndim(fit.scale):
            arguments["noise"] = changed(fit.noise, scale=row_scales(fit)[rows])
    return linear.fit(**arguments | changes, reuse=fit)


def with_weights(fit: Fit, weights: ArrayLike) -> Fit:
    """The same data, model and σ at other `prior_weights`: their curve and likelihood."""
    chosen = checked_weights(fit, weights).copy()
    design, change = fit.design, chosen - fit.prior_weights
    frame_change = design.frame.from_raw() @ raw_weights(change, design.standard)
    return replace(
        fit,
        weights=raw_weights(chosen, design.standard),
        prior_weights=chosen,
        residuals=fit.residuals - design.frame.columns @ frame_change,
        frame_weights=fit.frame_weights + frame_change,
        coordinates=fit.coordinates + np.linalg.solve(design.to_frame, frame_change),
        notes=(),
        alternatives=(),
        tie_steps=(),
    )


def checked_weights(fit: Fit, weights: ArrayLike) -> Array:
    chosen = checks.finite("the weights", weights)
    if chosen.shape != fit.weights.shape:
        raise ValueError(f"the basis needs {len(fit.weights)} weights, not shape {chosen.shape}")
    return chosen


def is_gaussian(noise: Noise) -> bool:
    return isinstance(noise, ExponentialPower) and noise.power == 2


def row_scales(fit: Fit) -> Array:
    """What each row of `fit.design` was divided by: σᵢ where given per point, else 1."""
    return np.asarray(fit.scale) if np.ndim(fit.scale) else np.ones(len(fit.y))


def common_scale(fit: Fit) -> float:
    """The σ that is left once the rows have been divided by `row_scales`."""
    return 1.0 if np.ndim(fit.scale) else float(fit.scale)


def scale_at(scale: float | Array, given: ArrayLike | None, points: int) -> Array:
    """σ at new points: as `given`, or else the fit's own."""
    if given is None and np.ndim(scale):
        raise ValueError("the fit has one σ per point, so give the scale of the new points too")
    return np.asarray(scale) if given is None else checked_scale(given, points)


def frame_at(fit: Fit, x: ArrayLike) -> Array:
    """The well-conditioned columns at x, on which `fit.frame_weights` give the curve."""
    with np.errstate(all="ignore"):
        return fit.design.frame.at(fit._points(x))
