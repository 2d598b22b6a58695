"""A slice through points whose x comes in bins: the distribution of y in one column."""

from dataclasses import replace

import numpy as np

import core
from app.lab.kinds import Array
from app.lab.lessons.exhibits import Exhibit
from app.lab.lessons.exhibits.parts import slicing, stacked_dots, straight
from app.lab.notation import number
from app.lab.picture import Area, Dots, Label, Line, Mark, Picture
from app.lab.scene import Scene

# The longest bar, as a share of the plot's width.
REACH = 0.16
# The slice stops this far up the plot, to leave room for its label.
TOP = 0.9


def show(scene: Scene, layers: frozenset[str]) -> Exhibit:
    state = scene.state
    x, y = state.x, state.y
    at = float(x[np.abs(x - state.slice_at).argmin()])
    inside = y[x == at]
    mean, across = float(inside.mean()), float(scene.x_axis.fraction(at))
    edges = at + scene.x_axis.span * np.array([-0.02, 0.02, 0.02, -0.02])
    others = stacked_dots(x[x != at], y[x != at], "muted", 0.35)
    marks: list[Mark] = [
        Area(edges, np.repeat([state.y_min, scene.y_axis.value(TOP)], 2), "map", 0.1, "The slice"),
        # Smaller, or a phone runs the rows together.
        replace(others, size=0.7 * np.asarray(others.size), name="Points outside the slice"),
        *_distribution(scene, at, inside, bell="means" in layers and state.show_densities),
    ]
    if "diagonal" in layers:
        marks += straight(scene, [0, 1], "truth", "y = x", 0.1, -1)
    if "means" in layers and scene.mle:
        columns = np.unique(x)
        marks += straight(scene, scene.mle.weights[:2], "mle", "fit", 0.92, -1)
        marks.append(
            Dots(columns, [y[x == column].mean() for column in columns], "map", 9, name="Means")
        )
    clear_of_the_edges = scene.x_axis.value(min(max(across, 0.14), 0.86))
    marks += [
        Dots(at, mean, "paper", 28, shape="diamond"),
        Dots(at, mean, "map", 20, shape="diamond", name="Mean of the slice"),
        Label(
            clear_of_the_edges,
            state.y_max,
            f"mean {number(mean)}",
            "map",
            offset=(0, -11),
            bold=True,
        ),
    ]
    numbers = {
        "slice_x": at,
        "slice_count": len(inside),
        "slice_mean": mean,
        "slice_low": inside.min(),
        "slice_high": inside.max(),
        "mean_x": x.mean(),
        "mean_y": y.mean(),
    }
    about = f"The {len(inside)} points at x = {number(at)}, whose mean is {number(mean)}"
    return Exhibit(
        Picture(scene.x_axis, scene.y_axis, marks, about, surface=slicing(scene)), numbers
    )


def _distribution(scene: Scene, at: float, inside: Array, bell: bool) -> list[Mark]:
    """A bar for the count at each y, and on the same scale the counts that the model expects."""
    levels, counts = np.unique(inside, return_counts=True)
    gaps = np.diff(np.unique(scene.state.y))
    bin_width = float(np.median(gaps)) if len(gaps) else scene.y_axis.span / 20
    direction = 1 if scene.x_axis.fraction(at) < 1 - REACH else -1
    per_point = direction * REACH * scene.x_axis.span / counts.max()
    bar_x = at + per_point * np.outer(counts, [0, 1, 1, 0, np.nan])
    bar_y = levels[:, None] + 0.22 * bin_width * np.array([-1, -1, 1, 1, np.nan])
    marks: list[Mark] = [Area(bar_x.ravel(), bar_y.ravel(), "map", 0.6, "Bars of the counts")]
    if bell and (fit := scene.mle) and (sigma := float(np.mean(fit.scale))):
        model = core.Normal(float(fit.predict(np.array([at]))[0]), sigma)
        ys = np.minimum(model.mean + sigma * np.linspace(-4, 4, 81), scene.y_axis.value(TOP))
        bulge = at + per_point * len(inside) * bin_width * model.density(ys)
        marks += [
            Area([*bulge, at, at], [*ys, ys[-1], ys[0]], "mle", 0.15),
            Line(bulge, ys, "mle", 2, dash=(), name="What the model expects"),
        ]
    return marks
