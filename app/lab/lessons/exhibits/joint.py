"""A joint Gaussian fitted to the points, a slice through it, and the lines that it implies."""

from dataclasses import replace

import numpy as np

import core
from app.lab.data_plot import point_dots
from app.lab.kinds import Array
from app.lab.lessons.exhibits import Exhibit
from app.lab.lessons.exhibits.parts import slicing
from app.lab.picture import Area, Dots, Label, Line, Mark, Picture
from app.lab.scene import Scene


def show(scene: Scene, layers: frozenset[str]) -> Exhibit:
    state = scene.state
    dots = list(point_dots(scene, state.x, state.y))
    try:
        marks, numbers = _fitted(scene, layers)
    except ValueError:
        marks, numbers = [], {}
    names = "mean_x mean_y var_x cov corr slope back_slope slice_mean slice_sd"
    about = "Points with the contours of a joint Gaussian"
    surface = slicing(scene) if "slice" in layers else None
    picture = Picture(scene.x_axis, scene.y_axis, [*marks, *dots], about, surface=surface)
    return Exhibit(picture, dict.fromkeys(names.split()) | numbers)


def _fitted(scene: Scene, layers: frozenset[str]) -> tuple[list[Mark], dict[str, float | None]]:
    state = scene.state
    joint = core.fit_joint(state.x, state.y)
    forth, back = joint.regression().weights, joint.regression(0).weights
    given = joint.conditional(state.slice_at)
    marks: list[Mark] = []
    for level in (0.95, 0.7, 0.35):
        x, y = joint.ellipse(level).T
        marks += [Area(x, y, "prior", 0.08), Line(x, y, "prior", 1, 0.5, (), "Contours")]
    if "slice" in layers and given.sd > 0:
        ys, at = given.mean + given.sd * np.linspace(-4, 4, 61), state.slice_at
        bulge = at + 0.13 * scene.x_axis.span * given.density(ys) / given.density(given.mean)
        inward = 1 if scene.x_axis.fraction(at) < 0.6 else -1
        marks += [
            Line([at, at], [state.y_min, state.y_max], "map", 1, name="The slice"),
            Area(bulge, ys, "map", 0.35, "p(y | x)"),
            Dots(at, given.mean, "map", 16, shape="diamond", name="Mean of the slice"),
            Label(at, ys[15], "p(y | x)", "map", offset=(42 * inward, 0), bold=True),
        ]
    return marks + _lines(scene, layers, forth, back), {
        "mean_x": joint.mean[0],
        "mean_y": joint.mean[1],
        "var_x": joint.covariance[0, 0],
        "cov": joint.covariance[0, 1],
        "corr": joint.correlation,
        "slope": forth[1],
        "back_slope": back[1],
        "slice_mean": given.mean,
        "slice_sd": given.sd,
    }


def _lines(scene: Scene, layers: frozenset[str], forth: Array, back: Array) -> list[Mark]:
    """They are named in a corner, since they can coincide or point any way."""
    state, lines = scene.state, {}
    xs, ys = np.array([state.x_min, state.x_max]), np.array([state.y_min, state.y_max])
    if "line" in layers:
        # Broad and pale where the direct fit must show on top of it.
        width, alpha = (9, 0.4) if "direct" in layers else (2.5, 1)
        lines["mean of y given x"] = Line(xs, forth[0] + forth[1] * xs, "map", width, alpha)
    if "direct" in layers and scene.mle:
        lines["direct fit"] = Line(xs, scene.mle.predict(xs), "mle")
    if "reverse" in layers:
        lines["mean of x given y"] = Line(back[0] + back[1] * ys, ys, "truth")
    key = [
        Label(xs[1], ys[0], text, line.role, "right", (-8, 14 + 18 * row), True)
        for row, (text, line) in enumerate(reversed(lines.items()))
    ]
    return [*(replace(line, name=text) for text, line in lines.items()), *key]
