"""The data plot for several inputs: a surface for two, predicted against actual for more."""

from collections.abc import Iterator

import numpy as np

from app.lab import points
from app.lab.axes import Axis
from app.lab.data_plot import MOST_RESIDUALS, describe, point_dots
from app.lab.kinds import Array
from app.lab.masks import Masks
from app.lab.picture import Dots, Label, Line, Mark, Picture, segments
from app.lab.scene import Scene
from app.lab.space import project, turnable

WIRES, WIRE_SAMPLES = 11, 31


def many_inputs_plot(scene: Scene, masks: Masks, fading: Array | None) -> Picture:
    shown = {} if "curves" in masks else scene.estimates
    draw = _surface if len(scene.state.other_inputs) == 1 else _predicted_against_actual
    return draw(scene, list(shown), fading)


def _surface(scene: Scene, roles: list[str], fading: Array | None) -> Picture:
    state, names = scene.state, points.input_labels(scene.state)
    axes = (
        Axis.around(state.x, names[0], margin=0.02),
        Axis.around(state.other_inputs[0], names[1], margin=0.02),
        Axis.around(state.y, state.y_label, margin=0.15),
    )

    def seen(*values: Array) -> tuple[Array, Array]:
        a, b, up = (2 * axis.fraction(each) - 1 for axis, each in zip(axes, values, strict=True))
        return project(state, a, b, up)

    marks = [*_box(scene, axes)]
    wires, along = np.meshgrid(
        np.linspace(0, 1, WIRES), np.linspace(0, 1, WIRE_SAMPLES), indexing="ij"
    )
    a = axes[0].low + axes[0].span * np.vstack([wires, along])
    b = axes[1].low + axes[1].span * np.vstack([along, wires])
    for place, role in enumerate(reversed(roles)):
        fit = scene.estimates[role]
        height = fit.predict(np.column_stack([a.ravel(), b.ravel()])).reshape(a.shape)
        height[(height < axes[2].low) | (height > axes[2].high)] = np.nan
        across, up = (
            np.pad(p, ((0, 0), (0, 1)), constant_values=np.nan) for p in seen(a, b, height)
        )
        marks.append(Line(across, up, role, width=1.3, alpha=0.8))
        marks.append(Label(1.3, 1.25, scene.name_of(role), role, "left", (0, -18 * place), True))
    if roles and state.show_residuals:
        residuals = scene.estimates[scene.leading].residuals
        at = points.drawn_points(len(residuals), MOST_RESIDUALS)
        x1, x2, y = (c[scene.training[at]] for c in (state.x, state.other_inputs[0], state.y))
        strokes = segments(*seen(x1, x2, y), *seen(x1, x2, y - residuals[at]))
        marks.append(Line(*strokes, "muted", width=1, alpha=0.7))
    marks += point_dots(scene, *seen(state.x, state.other_inputs[0], state.y), fading)
    return turnable(state, marks, f"{describe(scene)}, over {names[0]} and {names[1]}")


def _box(scene: Scene, axes: tuple[Axis, Axis, Axis]) -> Iterator[Mark]:
    """The floor, and three edges with ticks: two nearest the eye, and the upright at the left."""
    state = scene.state
    a, b = np.array([-1, 1, 1, -1, -1]), np.array([-1, -1, 1, 1, -1])
    across, up = project(state, a, b, -1)
    yield Line(across, up, "muted", width=1, alpha=0.6)
    near, left = int(up.argmin()), int(across.argmin())
    yield Line(*project(state, a[left], b[left], np.array([-1, 1])), "muted", width=1, alpha=0.6)
    for along, text in _ticks(axes[2]):
        x, y = project(state, a[left], b[left], along)
        yield Label(float(x), float(y), text, align="right", offset=(-6, 0))
    x, y = project(state, a[left], b[left], 1)
    yield Label(float(x), float(y), axes[2].label, align="left", offset=(-10, 12), bold=True)
    for axis, outward in zip(axes, np.array([[0, b[near]], [a[near], 0]]), strict=False):
        for along, text, out in [*((*tick, 1.14) for tick in _ticks(axis)), (0, axis.label, 1.45)]:
            first, second = (out * side or along for side in outward)
            x, y = project(state, first, second, -1)
            yield Label(float(x), float(y), text, bold=out > 1.2)


def _ticks(axis: Axis) -> list[tuple[float, str]]:
    ticks = Axis(axis.low, axis.high, most_ticks=4).ticks()
    return [(2 * float(axis.fraction(at)) - 1, text) for at, text in ticks]


def _predicted_against_actual(scene: Scene, roles: list[str], fading: Array | None) -> Picture:
    state = scene.state
    up = Axis.around(state.y, f"actual {state.y_label}", margin=0.15)
    ends, index = [up.low, up.high], points.drawn_points(len(state.y))
    predicted = {role: scene.estimates[role].predict(points.inputs(state)) for role in roles}
    marks: list[Mark] = [
        Line(ends, ends, "muted", width=1.2),
        Label(up.value(0.93), up.value(0.93), "a perfect fit", align="right", offset=(-16, 4)),
    ]
    if len(roles) == 2:
        mle, y = predicted["mle"][index], state.y[index]
        marks.append(Line(*segments(mle, y, predicted["map"][index], y), "mle", 1, 0.5, dash=()))
        marks.append(Dots(mle, y, "mle", 5, hollow=True))
        marks.append(Label(up.value(0.02), up.value(0.95), "○ as the MLE predicts", "mle", "left"))
    if roles:
        marks += point_dots(scene, predicted[scene.leading], state.y, fading)
    across = Axis(
        up.low, up.high, f"{state.y_label} as the {scene.name_of(scene.leading)} predicts"
    )
    # Nothing here can be drawn on or moved.
    return Picture(
        across, up, marks, f"{describe(scene)}: predicted against actual", surface=lambda *_: {}
    )
