"""What the views that fit one model many times have in common."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

import core
from app.lab import points
from app.lab.buttons import button
from app.lab.kinds import Array
from app.lab.scene import Scene
from app.lab.sheet import Sheet
from app.lab.sweep import Sweep
from app.lab.views import common

# How strongly a sweep is drawn once the drag under way has left it behind.
STALE = 0.3
CATCHING_UP = "The faint curves are from before this drag, and will follow when you let go."


def nothing_fitted(scene: Scene) -> Sheet:
    why = "Every point is held out, so there is nothing to fit."
    return common.nothing_fitted(scene, why if len(scene.state.x) else "Draw a few points to fit.")


def offer(caption: str, label: str, **values: Any) -> Sheet:
    """Why a picture does not apply, with a button that makes it."""
    press = button(label, "set", "primary", values=values)
    return Sheet(caption, html=f'<div class="actions">{press}</div>')


def needs_prior(caption: str) -> Sheet:
    return offer(caption, "Add a Gaussian prior", prior="gaussian")


def points_key(fit: core.Fit) -> Hashable:
    return fit.x.tobytes(), fit.y.tobytes(), fit.noise, fit.standardize


def progress(sweep: Sweep[Any], total: int) -> float | None:
    return None if sweep.done or sweep.stale else len(sweep.found) / total


def marked_point(scene: Scene) -> int | None:
    focus = scene.focus
    index = focus.selected if focus.hovered is None else focus.hovered
    return index if index is not None and 0 <= index < len(scene.state.x) else None


def marked_row(scene: Scene) -> int | None:
    """Where the marked point stands among the fitted ones, if it does."""
    rows = np.flatnonzero(scene.training == marked_point(scene))
    return int(rows[0]) if len(rows) else None


def some_points(scene: Scene, most: int) -> points.Indices:
    """At most about `most` of the fitted points to draw, and the marked point among them."""
    index = scene.training[points.drawn_points(len(scene.training), most)]
    marked = marked_point(scene)
    return index if marked is None or marked in index else np.append(index, marked)


def bundle(x: Array, curves: Array | Sequence[Array]) -> tuple[Array, Array]:
    """Many curves over the same x, as one path."""
    path = np.full((2, len(curves), len(x) + 1), np.nan)
    path[0, :, :-1], path[1, :, :-1] = x, curves
    return path[0].ravel(), path[1].ravel()
