"""The optimiser's path, for a formula that is not linear in its weights."""

from html import escape

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.buttons import button
from app.lab.kinds import Array
from app.lab.notation import counted, number
from app.lab.picture import Area, Dots, Handle, Label, Line, Mark, Overlay, Picture, Pointer
from app.lab.scene import Scene
from app.lab.settings.model import METHODS
from app.lab.sheet import Panel, Sheet
from app.lab.state import Changes, State
from app.lab.views.contours import contours

EARLIER_CURVES = 6
# Along each side of the surface: at rest, and mid-drag.
NODES, QUICK_NODES = 31, 19
SHARES = np.array([0.01, 0.04, 0.1, 0.2, 0.35, 0.55, 0.8])
# Past this many, the surface would cost more than the fit; the path is drawn without it.
MOST_POINTS = 2000


def show(scene: Scene) -> Sheet:
    if scene.state.linear:
        return Sheet(
            "This curve is linear in its weights; choose a formula that is not, and an optimiser "
            "must walk downhill from a start.",
            html=button("Fit a formula", "set", values={"basis": "formula"}),
        )
    fit = scene.formula_fit
    if fit is None:
        return Sheet("There is no path until the formula can be fitted to some points.")
    ending = "reaches a minimum" if fit.converged else "has not reached a minimum"
    caption = (
        f"{METHODS.labels[scene.state.method]} {ending} in {counted(len(fit.path) - 1, 'step')}, "
        f"as the squared error goes from {number(fit.errors[0])} to {number(fit.errors[-1])}."
    )
    panels = [_path(scene, fit), Panel("Squared error after each step", _descent(scene, fit))]
    return Sheet(caption, panels, overlay=_earlier_curves(scene, fit))


def _earlier_curves(scene: Scene, fit: core.FormulaFit) -> Overlay:
    if not scene.one_input or len(fit.path) < 2:
        return Overlay()
    steps = sorted({round(k) - 1 for k in np.geomspace(1, len(fit.path) - 1, EARLIER_CURVES)})
    curves = fit.predict(scene.grid, fit.path[steps])
    return Overlay(
        under=[Line(scene.grid, curve, "hand", 1, 0.55, name="Earlier steps") for curve in curves]
    )


def _descent(scene: Scene, fit: core.FormulaFit) -> Picture:
    errors = np.maximum(fit.errors, max(fit.errors[0] * 1e-12, 1e-200))
    low, high = np.floor(np.log10(errors.min() / 1.1)), np.ceil(np.log10(errors.max() * 1.1))
    last = max(10, len(errors))
    across, up = scene.steady(
        "descent",
        None,
        lambda: (Axis(-0.03 * last, last, "step"), Axis(10**low, 10**high, log=True, most_ticks=4)),
    )
    steps = np.arange(len(errors))
    marks: list[Mark] = [Line(steps, errors, "hand", 1.5), Dots(steps, errors, "hand", 6)]
    return Picture(across, up, marks, "Squared error against the number of steps")


def _starting_from(fit: core.FormulaFit, *values: float) -> Changes:
    start = [*values, *fit.path[0][len(values) :].tolist()]
    return {"start": ", ".join(f"{n} = {w:.6g}" for n, w in zip(fit.names, start, strict=True))}


def _path(scene: Scene, fit: core.FormulaFit) -> Panel:
    """The error surface in the first weight or two. A press anywhere starts the search there."""
    two = len(fit.names) > 1
    xs, ys = fit.path[:, 0], fit.path[:, 1] if two else fit.errors
    across, up = scene.steady("path", fit.names, lambda: (_around(xs, fit.names[0]), _height(fit)))
    marks = _surface(scene, fit, across, up)
    marks += [
        Line(xs, ys, "hand", 2, name="Path"),
        Dots(xs, ys, "hand", 6),
        Dots(xs[0], ys[0], "hand", 14, hollow=True),
        Label(xs[0], ys[0], "start", "hand", offset=(0, 17), bold=True),
        Dots(xs[-1], ys[-1], "mle", 11),
    ]

    def pull(_: State, at: Pointer) -> Changes:
        return _starting_from(fit, *[at.x, at.y][: 1 + two])

    others = f", with {escape(', '.join(fit.names[2:]))} as they end" if len(fit.names) > 2 else ""
    start = Handle(xs[0], ys[0], pull, "The start")
    picture = Picture(across, up, marks, "The optimiser’s path on the squared error", [start], pull)
    title = "Darker is less squared error" if two else "Squared error"
    return Panel(f"{title}{others}; press to start there", picture)


def _around(values: Array, name: str) -> Axis:
    reach = max(float(np.ptp(values)), abs(float(values[-1]))) or 1.0
    return Axis.around([values.min() - reach / 2, values.max() + reach / 2], name, margin=0.02)


def _height(fit: core.FormulaFit) -> Axis:
    if len(fit.names) > 1:
        return _around(fit.path[:, 1], fit.names[1])
    return Axis(0, 1.6 * float(fit.errors.max()) or 1.0, most_ticks=4)


def _surface(scene: Scene, fit: core.FormulaFit, across: Axis, up: Axis) -> list[Mark]:
    if len(scene.training) > MOST_POINTS:
        return []
    if len(fit.names) == 1:
        grid = across.grid(120)
        return [Line(grid, fit.squared_error(grid[:, None]), "mle", 2, dash=())]
    nodes = QUICK_NODES if scene.focus.dragging else NODES
    xs, ys = across.grid(nodes), up.grid(nodes)
    weights = np.tile(fit.weights, (nodes, nodes, 1))
    weights[..., 0], weights[..., 1] = xs, ys[:, None]
    errors = np.nan_to_num(fit.squared_error(weights), nan=1e300, posinf=1e300)
    # Levels that share the window out, since the error itself may span many powers of ten.
    ranked = np.sort(errors, axis=None)[(SHARES * errors.size).astype(int)]
    outlines = contours(*np.meshgrid(xs, ys), errors, ranked.tolist())
    return [Area(x, y, "mle", 0.09) for x, y in outlines]
