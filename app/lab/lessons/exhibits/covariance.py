"""Covariance as the mean of signed rectangles, each from the centre to a point."""

import numpy as np

import core
from app.lab.data_plot import point_dots
from app.lab.lessons.exhibits import Exhibit
from app.lab.notation import number
from app.lab.picture import Area, Label, Line, Mark, Picture
from app.lab.points import drawn_points
from app.lab.scene import Scene

NAMES = ("cov", "corr", "mean_x", "mean_y", "mean_xy", "curve_r2")
MOST_RECTANGLES = 60


def show(scene: Scene, layers: frozenset[str]) -> Exhibit:
    state = scene.state
    marks: list[Mark] = []
    numbers: dict[str, float | None] = dict.fromkeys(NAMES)
    if len(state.x):
        found = core.covariance(state.x, state.y)
        curve = core.fit(state.x, state.y, core.Polynomial(2))
        a, b = found.mean_x, found.mean_y
        # A balanced cloud has a covariance of 0, not of rounding.
        value = found.value if abs(found.value) > 1e-12 * np.abs(found.rectangles).max() else 0.0
        correlation = found.correlation and (found.correlation if value else 0.0)
        numbers |= zip(
            NAMES, (value, correlation, a, b, found.mean_xy, curve.r_squared), strict=True
        )
        for row in drawn_points(len(state.x), MOST_RECTANGLES):
            x, y, area = state.x[row], state.y[row], found.rectangles[row]
            role, does = ("map", "add") if area > 0 else ("mle", "subtract")
            marks.append(Area([a, x, x, a], [b, b, y, y], role, 0.16, f"Rectangles that {does}"))
        top = scene.y_axis.value(0.88)
        cross = [a, a, np.nan, state.x_min, state.x_max], [state.y_min, top, np.nan, b, b]
        middle, reading = scene.x_axis.value(0.5), f"covariance {number(value)}"
        marks += [
            Line(*cross, "muted", 1, name="The two means"),
            Label(state.x_min, state.y_min, "adds", "map", "left", (8, 14), True),
            Label(state.x_max, state.y_min, "subtracts", "mle", "right", (-8, 14), True),
            Label(middle, state.y_max, reading, "data", offset=(0, -12), bold=True),
        ]
        if "curve" in layers:
            marks.append(Line(scene.grid, curve.predict(scene.grid), "truth", name="Fitted curve"))
    marks += point_dots(scene, state.x, state.y)
    about = f"Points with a covariance of {number(numbers['cov'])}"
    return Exhibit(Picture(scene.x_axis, scene.y_axis, marks, about), numbers)
