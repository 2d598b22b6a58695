"""Small things that the views of a single fit share."""

import math
from collections.abc import Iterator
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from app.lab.axes import Axis, round_step
from app.lab.equation import term_names
from app.lab.kinds import Array
from app.lab.notation import subscript
from app.lab.picture import Area, Dots
from app.lab.points import Indices
from app.lab.scene import Scene
from app.lab.settings.model import NOISES
from app.lab.sheet import Sheet
from app.lab.state import State

ZERO_SCALE = "σ is estimated as 0, so the likelihood is an endless spike; set σ by hand to see it."


def nothing_fitted(scene: Scene, invitation: str) -> Sheet:
    """What to say where the fit that uses every assumption does not exist."""
    refusal = scene.refusals.get("mle") or scene.refusals.get("map")
    return Sheet(f"There is no fit to show: {escape(refusal)}." if refusal else invitation)


def noise_name(state: State) -> str:
    return NOISES.labels[state.noise]


def weight_name(state: State, index: int) -> str:
    return f"w{subscript(index + (not state.intercept))}"


def weight_title(state: State, index: int) -> str:
    """Plain text: the weight, and the term that it multiplies."""
    term = term_names(state)[index]
    return f"{weight_name(state, index)} ({'constant' if term == '1' else term})"


def about_zero(reach: float, label: str = "", most_ticks: int = 5) -> Axis:
    """An axis from about −reach to reach."""
    step = round_step(reach / 10)
    edge = math.ceil(reach / step) * step
    return Axis(-edge, edge, label, most_ticks=most_ticks)


def between(
    x: ArrayLike, lower: ArrayLike, upper: ArrayLike, role: str, alpha: float, name: str = ""
) -> Area:
    x, lower, upper = np.broadcast_arrays(x, lower, upper)
    return Area(
        np.concatenate([x, x[::-1]]), np.concatenate([lower, upper[::-1]]), role, alpha, name
    )


def point_dots(
    x: Array, y: Array, index: Indices, window: tuple[Axis, Axis], name: str = "Points"
) -> Iterator[Dots]:
    """The student's points. One that has left the window waits at its edge, hollow."""
    across, up = (
        np.minimum(np.maximum(values, axis.low), axis.high)
        for values, axis in zip((x, y), window, strict=True)
    )
    size, alpha = (8, 1.0) if len(x) <= 60 else (6, 0.8 if len(x) <= 300 else 0.5)
    out = (across != x) | (up != y)
    if out.any():
        yield Dots(
            across[out],
            up[out],
            "data",
            size + 3,
            hollow=True,
            index=index[out],
            name=f"{name} beyond the edge",
        )
        x, y, index = x[~out], y[~out], index[~out]
    yield Dots(x, y, "data", size, alpha, index=index, name=name)
