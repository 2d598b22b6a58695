"""Three dimensions on a flat picture, turned by dragging."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.picture import Mark, Picture, Pointer
from app.lab.state import Changes, State

DEGREES_PER_UNIT = 70


def project(state: State, a: ArrayLike, b: ArrayLike, up: ArrayLike) -> tuple[Array, Array]:
    """Where points of the cube from −1 to 1 appear, seen from the state's turn and tilt."""
    turn, tilt = math.radians(state.turn), math.radians(state.tilt)
    a, b, up = np.broadcast_arrays(a, b, up)
    depth = a * math.sin(turn) + b * math.cos(turn)
    return a * math.cos(turn) - b * math.sin(turn), up * math.cos(tilt) + depth * math.sin(tilt)


def turnable(state: State, marks: Sequence[Mark], description: str, reach: float = 1.7) -> Picture:
    """A picture of projected marks, with no axes of its own, that a drag turns."""

    def pull(_: State, pointer: Pointer) -> Changes:
        turn = state.turn + DEGREES_PER_UNIT * (pointer.x - pointer.start_x)
        tilt = state.tilt - DEGREES_PER_UNIT * (pointer.y - pointer.start_y)
        return {"turn": round((turn + 180) % 360 - 180), "tilt": round(min(max(tilt, -90), 90))}

    bare = Axis(-reach, reach, named=())
    return Picture(bare, bare, marks, description, surface=pull)
