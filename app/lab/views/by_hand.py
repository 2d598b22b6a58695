"""Fitting by hand: the candidate's curve on the data plot, and the ways to drag it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from app.lab.kinds import LARGEST, Array
from app.lab.notation import rounded
from app.lab.picture import (
    Dots,
    Handle,
    Line,
    Mark,
    Overlay,
    Pointer,
    Pull,
    Squares,
    segments,
)
from app.lab.points import drawn_points
from app.lab.scene import Scene
from app.lab.state import Changes, State
from app.lab.views.plane import Slice
from core.variants import is_gaussian

MOST_SQUARES = 300
# Of the plot's width: how far from its edges the knobs stay.
MARGIN = 0.12
CLEARANCE = 0.045


def placed(cut: Slice, place: Array) -> Changes:
    """The candidate at this place, which also settles the weights that it is about."""
    values = [rounded(value, 13) for value in place.clip(-LARGEST, LARGEST).tolist()]
    return {"candidate": values, "shown_weights": cut.which}


def overlay(scene: Scene, cut: Slice, candidate: Array | None) -> Overlay:
    """Before there is a candidate, the knobs sit on the fitted curve, ready to pull one off it."""
    if not scene.one_input:
        return Overlay()
    place = cut.origin if candidate is None else candidate
    fitted, features = scene.curves[scene.leading], np.zeros((len(scene.grid), len(place)))
    defined = np.isfinite(fitted)
    features[defined] = cut.features(scene.grid[defined])
    curve = fitted + features @ (place - cut.origin)
    knobs = scene.steady(
        "knobs", (cut.which, cut.fit.basis), lambda: _knobs(scene, features, curve)
    )
    # Each column of the inverse lifts the curve by 1 at one knob and leaves it at the other.
    sizes = np.abs(features).max(axis=0) + 1e-300
    lifts = np.linalg.pinv(features[knobs] / sizes).T / sizes
    x, y = scene.grid[knobs], curve[knobs]
    handles = [
        Handle(x[k], y[k], _lifting(cut, place, lift), name="Knob of your curve")
        for k, lift in enumerate(lifts)
    ]
    over: list[Mark] = [
        Dots(x, y, "hand", 17, shape="square", name="Knobs"),
        Dots(x, y, "paper", 5, shape="square"),
    ]
    if candidate is None:
        return Overlay(over=over, handles=handles)
    handles.append(
        Handle(
            scene.grid,
            curve,
            _sliding(scene, cut, place, features / sizes, sizes),
            name="Your curve",
        )
    )
    line = Line(scene.grid, curve, "hand", 3, name="Your curve")
    return Overlay(list(_errors(cut, place)), [line, *over], handles)


def _knobs(scene: Scene, features: Array, curve: Array) -> list[int]:
    """One place along the grid for each weight: in view, and where the weights have most say."""
    inner = np.abs(np.linspace(-0.5, 0.5, len(curve))) < 0.5 - MARGIN
    visible = inner & (np.abs(scene.y_axis.fraction(curve) - 0.5) < 0.47)
    rows = features / (np.abs(features).max(axis=0) + 1e-300)
    rows *= (visible * np.where(_covered(scene, curve), 0.1, 1.0))[:, None]
    knobs = []
    for _ in range(features.shape[1]):
        sizes = np.linalg.norm(rows, axis=1)
        if sizes[at := int(sizes.argmax())] < 1e-12:
            break
        knobs.append(at)
        rows = rows - np.outer(rows @ rows[at], rows[at]) / sizes[at] ** 2
    return knobs


def _covered(scene: Scene, curve: Array) -> NDArray[np.bool_]:
    """Where along the curve a point lies so near that a press would take it, not the knob."""
    state, rows = scene.state, drawn_points(len(scene.state.x), MOST_SQUARES)
    across = np.abs(scene.grid[:, None] - state.x[rows]) < CLEARANCE * scene.x_axis.span
    up = np.abs(curve[:, None] - state.y[rows]) < CLEARANCE * scene.y_axis.span
    return np.asarray((across & up).any(axis=1))


def _lifting(cut: Slice, place: Array, lift: Array) -> Pull:
    return lambda _, pointer: placed(cut, place + lift * (pointer.y - pointer.start_y))


def _sliding(scene: Scene, cut: Slice, place: Array, features: Array, sizes: Array) -> Pull:
    """The curve follows the pointer where it was grabbed, and elsewhere moves as little as it can.

    So a line slides when held in the middle, and swings when held near an end.
    """

    def pull(state: State, pointer: Pointer) -> Changes:
        at = int(np.abs(scene.grid - pointer.start_x).argmin())
        inverse = np.linalg.pinv(features)
        lift = inverse @ (features[at] @ inverse)
        rise = float(features[at] @ lift)
        return _lifting(cut, place, lift / sizes / rise)(state, pointer) if rise > 1e-12 else {}

    return pull


def _errors(cut: Slice, place: Array) -> Iterator[Mark]:
    """Squares only where the loss is their area."""
    fit, rows = cut.fit, drawn_points(len(cut.fit.y), MOST_SQUARES)
    x, y = fit.x[rows], fit.y[rows]
    on_curve = y - cut.residuals(place)[rows]
    if is_gaussian(fit.noise):
        yield Squares(
            x, y, on_curve, "hand", 0.16 if len(rows) <= 60 else 0.06, name="Your squared errors"
        )
    else:
        yield Line(*segments(x, y, x, on_curve), "hand", 2, 0.7, name="Your errors")
