"""The keys on any picture's handles and surface: an arrow is a short drag of the one in hand."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from app.lab.desk import Cursor, Desk, Gesture
from app.lab.picture import Handle, Picture, Pointer, Pull
from app.lab.state import CONTROLS, State

# Halvings that find a place to within a pixel.
HALVINGS = 11
# What a sweep stands for. Others, such as the window, may follow it in no order.
SLIDERS = [name for name, each in CONTROLS.items() if each.widget in ("slider", "log-slider")]


class Stop(NamedTuple):
    """Something that the keys can reach. A surface has no place of its own."""

    name: str
    pull: Pull
    place: tuple[float, float] | None = None


def stops(picture: Picture) -> list[Stop]:
    found = [stop for handle in picture.handles for stop in _grips(picture, handle)]
    if picture.surface and all(stop.pull is not picture.surface for stop in found):
        found.append(Stop("The whole picture", picture.surface))
    return found


def _grips(picture: Picture, handle: Handle) -> list[Stop]:
    x, y = np.atleast_1d(handle.x), np.atleast_1d(handle.y)
    if callable(handle.name):
        order = np.argsort(x, kind="stable").tolist()
        return [Stop(handle.name(at), handle.pull, (x[at], y[at])) for at in order]
    # A path is held by its middle, or as near to that as is in view.
    hidden = ~(np.abs(picture.y.fraction(y) - 0.5) <= 0.5)
    at = np.argmin(np.abs(np.arange(len(x)) - len(x) // 2) + len(x) * hidden)
    return [Stop(handle.name, handle.pull, (x[at], y[at]))] if np.isfinite(y[at]) else []


def reach(desk: Desk, figure: str, picture: Picture, step: int) -> Desk:
    """The next or previous stop."""
    if not (count := len(stops(picture))):
        return desk
    last = desk.cursor
    at = last.stop + step if last and last.figure == figure else min(step, 0)
    return replace(desk, cursor=Cursor(figure, at % count), selected=None)


def steer(desk: Desk, figure: str, picture: Picture, du: float, dv: float) -> Desk:
    """Drags by one step, or by as many as it takes to change something, such as a degree."""
    cursor = desk.cursor if desk.cursor and desk.cursor.figure == figure else Cursor(figure)
    # Keys that outrun the worker come with the same picture, and go on with the same drag.
    if not (cursor.drag and (desk.gesture or cursor.drag.picture is picture)):
        if not (found := stops(picture)):
            return desk
        cursor = _gripped(desk.state, cursor, picture, found[cursor.stop % len(found)])
    drag, state = cursor.drag, desk.state
    assert drag
    assert drag.picture
    assert drag.pull
    seen, pull, (u, v) = drag.picture, drag.pull, cursor.at

    def place(steps: int) -> tuple[float, float]:
        return _within(u, steps * du), _within(v, steps * dv)

    def changes(steps: int) -> dict[str, object]:
        across, up = place(steps)
        return dict(pull(state, Pointer(seen.x.value(across), seen.y.value(up), *drag.start)))

    most, here = round(1 / max(abs(du), abs(dv), 1e-3)), state.changed(changes(0))
    # Most surfaces answer to one direction only; the far edge tells at once.
    for steps in range(1, most + 1) if here.differences(state.changed(changes(most))) else ():
        there = state.changed(wanted := changes(steps))
        if there.differences(here) and (moved := there.differences(state)):
            named = tuple(sorted(moved.intersection(SLIDERS) or moved))
            cursor = replace(cursor, at=place(steps), moved=named)
            return replace(desk.begun().changed(wanted), cursor=cursor, selected=None)
    return replace(desk, cursor=cursor, selected=None)


def _within(start: float, step: float) -> float:
    return min(max(start + step, min(start, 0)), max(start, 1))


def _gripped(state: State, cursor: Cursor, picture: Picture, stop: Stop) -> Cursor:
    if stop.place:
        u, v = float(picture.x.fraction(stop.place[0])), float(picture.y.fraction(stop.place[1]))
    else:
        u, v = _standing(state, picture, stop.pull), 0.5
    drag = Gesture(state, stop.pull, picture, (picture.x.value(u), picture.y.value(v)))
    return replace(cursor, drag=drag, at=(u, v))


def _standing(state: State, picture: Picture, surface: Pull) -> float:
    """How far across a press would leave the surface's setting as it is; else the middle."""

    def pressed(u: float) -> dict[str, object]:
        x, y = picture.x.value(u), picture.y.value(0.5)
        return state.values() | dict(surface(state, Pointer(x, y, x, y)))

    left, right = pressed(0), pressed(1)
    for name, now in state.values(SLIDERS).items():
        first, last = left[name], right[name]
        if isinstance(first, int | float) and isinstance(last, int | float) and first != last:
            low, high = 0.0, 1.0
            for _ in range(HALVINGS):
                middle = (low + high) / 2
                short = (pressed(middle)[name] - now) * (last - first) < 0
                low, high = (middle, high) if short else (low, middle)
            return high
    return 0.5
