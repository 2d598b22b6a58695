"""The student's points, with every column that belongs to them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from app.lab.kinds import Array
from app.lab.state import Changes, State

type Indices = NDArray[np.intp]

MOST_DOTS = 2000
GOLDEN = 0.6180339887498949


def inputs(state: State) -> Array:
    """Shape (n,) with one input, else (n, m)."""
    return np.column_stack([state.x, *state.other_inputs]) if state.other_inputs else state.x


def input_labels(state: State) -> list[str]:
    first = "" if state.other_inputs and state.x_label == "x" else state.x_label
    named = [first, *state.other_labels, *[""] * len(state.other_inputs)]
    return [named[j] or f"x{j + 1}" for j in range(1 + len(state.other_inputs))]


def training(state: State) -> Indices:
    """Which points are fitted."""
    return np.flatnonzero(state.held_out == 0) if len(state.held_out) else np.arange(len(state.x))


def errors(state: State) -> Array:
    """The σ of each point, as its error bar shows it."""
    if len(state.errors):
        return state.errors
    return np.full(len(state.x), state.sigma or state.sigma_unit)


def taken(state: State, rows: ArrayLike) -> Changes:
    """Just these points, in this order; a row may repeat."""
    at = np.asarray(rows, np.intp)
    columns = state.values(("x", "y", "errors", "held_out"))
    return {
        **{name: column[at] if len(column) else column for name, column in columns.items()},
        "other_inputs": tuple(column[at] for column in state.other_inputs),
    }


def without(state: State, index: int) -> Changes:
    return taken(state, np.delete(np.arange(len(state.x)), index))


def appended(state: State, x: float, y: float) -> Changes:
    if state.other_inputs:
        raise ValueError("a point with several inputs cannot be drawn; add it in the table")
    typical = np.sort(state.errors)[len(state.errors) // 2 :][:1]
    return {
        "x": np.append(state.x, x),
        "y": np.append(state.y, y),
        "errors": np.append(state.errors, typical),
        "held_out": np.append(state.held_out, [0] if len(state.held_out) else []),
    }


def drawn_points(count: int, most: int = MOST_DOTS) -> Indices:
    """Which of `count` points to draw. All of them are fitted."""
    if count <= most:
        return np.arange(count)
    # Steps of the golden ratio fall in step with no pattern in the order of the rows.
    return np.flatnonzero(np.bincount((np.arange(most) * GOLDEN % 1 * count).astype(np.intp)))
