"""Pointer and key events on the points. Places are u across and v up the plot, from 0 to 1."""

from dataclasses import replace

import numpy as np

from app.lab import points, steering
from app.lab.desk import Desk, Gesture
from app.lab.kinds import Array
from app.lab.picture import Picture, Pointer
from app.lab.scene import Scene
from app.lab.state import Changes, State

# A point stops this far inside the edge, so that all of it stays in view.
EDGE = 0.012
# The page names a point by where it drew it; this much covers rounding on the way.
SAME_PLACE = 0.002


def _under(state: State, u: float, v: float) -> tuple[float, float]:
    scene = Scene(state)
    u, v = (min(max(fraction, EDGE), 1 - EDGE) for fraction in (u, v))
    return scene.x_axis.value(u), scene.y_axis.value(v)


def _places(state: State) -> tuple[Array, Array]:
    scene = Scene(state)
    return scene.x_axis.fraction(state.x), scene.y_axis.fraction(state.y)


def _point_at(state: State, u: float, v: float) -> int | None:
    if state.other_inputs:
        return None
    us, vs = _places(state)
    distances = np.hypot(us - u, vs - v)
    return int(distances.argmin()) if (distances < SAME_PLACE).any() else None


def _moved(state: State, index: int, x: float, y: float) -> Changes:
    xs, ys = state.x.copy(), state.y.copy()
    xs[index], ys[index] = x, y
    return {"x": xs, "y": ys}


def spray(desk: Desk, u: float, v: float) -> Desk:
    x, y = _under(desk.state, u, v)
    return desk.begun().changed(points.appended(desk.state, x, y))


def add(desk: Desk, u: float, v: float) -> Desk:
    """A new point, held so that the same press can go on to drag it."""
    desk = spray(desk, u, v)
    return replace(desk, selected=len(desk.state.x) - 1, cursor=None)


def grab(desk: Desk, u: float, v: float) -> Desk:
    return replace(desk.begun(), selected=_point_at(desk.state, u, v), cursor=None)


def move(desk: Desk, u: float, v: float) -> Desk:
    gesture = desk.gesture
    if gesture and gesture.pull and gesture.picture:
        x, y = gesture.picture.x.value(u), gesture.picture.y.value(v)
        return desk.changed(gesture.pull(desk.state, Pointer(x, y, *gesture.start)))
    if desk.selected is None:
        return desk
    return desk.changed(_moved(desk.state, desk.selected, *_under(desk.state, u, v)))


def pull(desk: Desk, picture: Picture, handle: int | None, u: float, v: float) -> Desk:
    """A press on one of a picture's handles, or with None on its surface."""
    pulls = {at: each.pull for at, each in enumerate(picture.handles)}
    desk = desk.released()
    start = picture.x.value(u), picture.y.value(v)
    gesture = Gesture(
        desk.state, picture.surface if handle is None else pulls.get(handle), picture, start
    )
    return move(replace(desk, gesture=gesture, selected=None, cursor=None), u, v)


def erase(desk: Desk, u: float, v: float) -> Desk:
    index = _point_at(desk.state, u, v)
    return desk if index is None else desk.begun().changed(points.without(desk.state, index))


def delete(desk: Desk) -> Desk:
    if desk.selected is None:
        return desk
    return desk.changed(points.without(desk.state, desk.selected))


def clear(desk: Desk) -> Desk:
    return desk.changed({"x": [], "y": [], "truth": "none"})


def select(desk: Desk, step: int, picture: Picture | None = None, figure: str = "") -> Desk:
    """The next or previous point from left to right, or handle of a picture; 0 selects none."""
    if picture:
        return steering.reach(desk, figure, picture, step)
    desk = replace(desk, cursor=None)
    order = np.argsort(desk.state.x, kind="stable").tolist()
    if not order or not step:
        return replace(desk, selected=None)
    at = min(step, 0) if desk.selected is None else order.index(desk.selected) + step
    return replace(desk, selected=order[at % len(order)])


def nudge(
    desk: Desk,
    du: float,
    dv: float,
    picture: Picture | None = None,
    figure: str = "",
    drawable: bool = True,
) -> Desk:
    """An arrow key. `picture` is given if it has handles or a surface."""
    state, index = desk.state, desk.selected
    on_handle = index is None and desk.cursor and desk.cursor.figure == figure
    if picture and (on_handle or picture.surface or not drawable):
        return steering.steer(desk, figure, picture, du, dv)
    if index is None or state.other_inputs:
        return select(desk, 1 if du + dv > 0 else -1)
    us, vs = _places(state)
    x, y = _under(state, us[index] + du, vs[index] + dv)
    moved = _moved(state, index, x if du else state.x[index], y if dv else state.y[index])
    return desk.begun().changed(moved)


def insert(desk: Desk) -> Desk:
    """A new point by keyboard: beside the selected one, or in the middle."""
    u, v = 0.5, 0.5
    if desk.selected is not None:
        us, vs = _places(desk.state)
        u, v = (us[desk.selected] + 0.05) % 1, vs[desk.selected]
    return add(desk, u, v).released()
