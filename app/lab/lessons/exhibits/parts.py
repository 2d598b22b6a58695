"""Marks that several exhibits draw."""

from collections import Counter

import numpy as np
from numpy.typing import ArrayLike

from app.lab.kinds import Array
from app.lab.picture import Dots, Label, Line, Mark, Pull
from app.lab.scene import Scene


def stacked_dots(x: Array, y: Array, role: str = "data", alpha: float = 0.45) -> Dots:
    """One dot for each place, with an area that counts the points stacked there."""
    counts = Counter(zip(x.tolist(), y.tolist(), strict=True))
    places = np.array(list(counts)).reshape(-1, 2)
    return Dots(places[:, 0], places[:, 1], role, 3 + 3 * np.sqrt(list(counts.values())), alpha)


def straight(
    scene: Scene, weights: ArrayLike, role: str, text: str, along: float, side: int = 1
) -> list[Mark]:
    """The line y = w₀ + w₁x, named `along` the way across: above it, or for side −1 below."""
    ends, at = np.array([scene.state.x_min, scene.state.x_max]), scene.x_axis.value(along)
    constant, slope = np.asarray(weights)
    offset = (-8 * side, 12 * side)
    return [
        Line(ends, constant + slope * ends, role),
        Label(at, constant + slope * at, text, role, "right" if side > 0 else "left", offset, True),
    ]


def slicing(scene: Scene) -> Pull:
    low, high = scene.state.first_center, scene.state.last_center
    return lambda _, at: {"slice_at": min(max(at.x, low), high)}
