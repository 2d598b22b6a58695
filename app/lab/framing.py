"""Settings that follow from the scale of a set of points."""

from collections.abc import Sequence

import numpy as np

from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.notation import rounded
from app.lab.state import Changes, State


def window(x: Array, y: Array) -> Changes:
    across, up = Axis.around(x, margin=0.06), Axis.around(y, margin=0.2)
    return {"x_min": across.low, "x_max": across.high, "y_min": up.low, "y_max": up.high}


def basis_span(x: Array) -> Changes:
    span = Axis.around(x, margin=0.004)
    return {
        "first_center": span.low,
        "last_center": span.high,
        "width": rounded(span.span / 7),
        "period": rounded(span.span * 1.25),
    }


def loaded(state: State, x: Array, y: Array) -> Changes:
    """New points, with the axes, σ, γ and the sliders' ranges set from their scale."""
    spread = float(y.std()) or float(np.abs(y).max()) or 1.0
    # Neighbours in x differ mostly by noise; the median step is 0.95 of a Gaussian σ.
    steps = np.sort(np.abs(np.diff(y[np.argsort(x, kind="stable")])))
    sigma = rounded((len(steps) > 2 and float(steps[len(steps) // 2]) / 0.95) or spread / 2)
    slope_like = state.basis == "polynomial" and not state.standardize
    gamma = rounded(spread / (float(x.std()) or 1.0) if slope_like else spread)
    return {
        "x": x,
        "y": y,
        "other_inputs": (),
        "errors": (),
        "held_out": (),
        "source": "none",
        "truth": "none",
        **window(x, y),
        **basis_span(x),
        "sigma": None if state.sigma is None else sigma,
        "sigma_unit": sigma,
        "gamma": gamma,
        "gamma_unit": gamma,
    }


def labelled(state: State, labels: Sequence[str], columns: Sequence[Array]) -> Changes:
    """`loaded`, for named columns: one for each input, then y."""
    x, *others, y = columns
    return {
        **loaded(state, x, y),
        "other_inputs": others,
        "x_label": labels[0],
        "other_labels": labels[1:-1],
        "y_label": labels[-1],
    }


def keeping_points_in_view(state: State) -> Changes:
    """What must change, if anything, for points set by a program to be seen."""
    x, y = state.x, state.y
    if not len(x):
        return {}
    across, up = _seen(x, state.x_min, state.x_max), _seen(y, state.y_min, state.y_max)
    return {**({} if across and up else window(x, y)), **({} if across else basis_span(x))}


def _seen(values: Array, low: float, high: float) -> bool:
    least, most = float(values.min()), float(values.max())
    return low <= least and most <= high and not 0 < most - least < (high - low) / 10
