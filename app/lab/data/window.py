"""Pan, zoom and fit-to-data: the window on the points, which no fit depends on."""

from app.lab import framing
from app.lab.axes import round_step, snap
from app.lab.desk import Desk
from app.lab.state import State

_EDGES = ("x_min", "x_max", "y_min", "y_max")


def _part(low: float, high: float, start: float, end: float) -> tuple[float, float]:
    span = high - low
    # Less than a pixel, and round, so that links stay short.
    step = round_step(span * (end - start) / 5000)
    return snap(low + start * span, step), snap(low + end * span, step)


def applies(state: State) -> bool:
    """A plot of several inputs frames itself."""
    return not state.other_inputs


def show(desk: Desk, u: list[float], v: list[float], held: bool = False) -> Desk:
    """Looks at the part from u[0] to u[1] across, and v[0] to v[1] up, of the window.

    While `held`, that is the window as the gesture found it.
    """
    if not applies(desk.state):
        return desk
    desk = desk.begun() if held else desk.released()
    was = desk.gesture.origin if desk.gesture else desk.state
    try:
        edges = *_part(was.x_min, was.x_max, *u), *_part(was.y_min, was.y_max, *v)
        return desk.changed(dict(zip(_EDGES, edges, strict=True)))
    except (ValueError, OverflowError):
        # Zooming stops where double precision does.
        return desk


def fit_to_data(desk: Desk) -> Desk:
    state = desk.state
    edges = framing.window(state.x, state.y) if len(state.x) else State().values(_EDGES)
    return desk.released().changed(edges)
