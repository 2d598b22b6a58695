"""A slice through points whose x comes in bins: the distribution of y in one column."""

import numpy as np

from app.lab.lessons.exhibits import Exhibit
from app.lab.lessons.exhibits.parts import slicing, stacked_dots, straight
from app.lab.notation import number
from app.lab.picture import Area, Dots, Label, Line, Mark, Picture, segments
from app.lab.scene import Scene


def show(scene: Scene, layers: frozenset[str]) -> Exhibit:
    state, span = scene.state, scene.x_axis.span
    x, y = state.x, state.y
    at = float(x[np.abs(x - state.slice_at).argmin()])
    inside = y[x == at]
    levels = np.array(sorted(set(inside.tolist())))
    shares = (inside[:, None] == levels).mean(axis=0)
    edges, ends = at + span * np.array([-0.02, 0.02]), [state.y_min, state.y_max]
    toward_middle = 1 if scene.x_axis.fraction(at) < 0.75 else -1
    bars = segments(at, levels, at + toward_middle * span * 0.16 * shares / shares.max(), levels)
    marks: list[Mark] = [
        Area(edges[[0, 1, 1, 0]], np.repeat(ends, 2), "map", 0.12),
        Line(*bars, "map", 11, 0.6),
        stacked_dots(x[x != at], y[x != at], "muted", 0.3),
    ]
    if "diagonal" in layers:
        marks += straight(scene, [0, 1], "truth", "y = x", 0.9)
    if "means" in layers and scene.mle:
        columns = sorted(set(x.tolist()))
        marks += straight(scene, scene.mle.weights[:2], "mle", "fitted line", 0.12)
        marks.append(Dots(columns, [y[x == column].mean() for column in columns], "map", 9))
    mean, align = float(inside.mean()), "right" if toward_middle > 0 else "left"
    marks += [
        Dots(at, mean, "map", 18, shape="diamond"),
        Label(at, mean, f"mean {number(mean)}", "map", align, (-14 * toward_middle, 0), True),  # type: ignore[arg-type]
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
