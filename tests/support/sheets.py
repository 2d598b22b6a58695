"""A companion view as it stands once its sweeps are done, in the units of its axes."""

import numpy as np

from app.lab import generator
from app.lab.companion import sheet_of
from app.lab.picture import Dots, Line
from app.lab.scene import Scene
from app.lab.state import State


def state_with(**values):
    return State().changed(generator.following(State(), values))


def finished(state, focus=None, previous=None):
    """The sheet, and the scene that it came from."""
    while True:
        previous = Scene(state, focus, previous)
        sheet = sheet_of(previous, hidden=False)
        if not previous.unfinished:
            return sheet, previous


def sheet_for(**values):
    return finished(state_with(**values))[0]


def marks(panel, kind, role, **looks):
    return [
        mark
        for mark in panel.picture.marks
        if isinstance(mark, kind)
        and mark.role == role
        and all(getattr(mark, name) == value for name, value in looks.items())
    ]


def line(panel, role, at=0):
    mark = marks(panel, Line, role)[at]
    return np.asarray(mark.x, float), np.asarray(mark.y, float)


def dots(panel, role, at=0):
    mark = marks(panel, Dots, role)[at]
    return np.asarray(mark.x, float), np.asarray(mark.y, float)


def unbundled(x, y):
    """The shared x of a path of many curves, and a row for each."""
    width = int(np.isnan(x).argmax()) + 1
    return x[: width - 1], y.reshape(-1, width)[:, :-1]
