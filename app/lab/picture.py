"""What a plot shows, in the units of its axes. Every plot in the product is one of these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.state import Changes, State

# Each idea has one colour, set in theme.css, and one dash.
DASHES: dict[str, tuple[int, ...]] = {
    "data": (),
    "mle": (7, 4),
    "map": (),
    "prior": (2, 3),
    "truth": (10, 3, 2, 3),
    "hand": (),
    "test": (),
    "muted": (),
    "paper": (),
}


@dataclass(frozen=True)
class Line:
    """A path; NaN lifts the pen."""

    x: ArrayLike
    y: ArrayLike
    role: str
    width: float = 2.5
    alpha: float = 1.0
    dash: tuple[int, ...] | None = None
    # What it is called in the plot's text and table, where no label or title says so.
    name: str = ""


@dataclass(frozen=True)
class Area:
    """A filled outline; NaN starts another."""

    x: ArrayLike
    y: ArrayLike
    role: str
    alpha: float = 0.15
    name: str = ""


@dataclass(frozen=True)
class Squares:
    """True squares on screen, each with one side from (x, y) to (x, to), lying towards the middle.

    Only the painter knows the plot's shape, so it works out how wide they are.
    """

    x: ArrayLike
    y: ArrayLike
    to: ArrayLike
    role: str
    alpha: float = 0.15
    name: str = ""


@dataclass(frozen=True)
class Dots:
    x: ArrayLike
    y: ArrayLike
    role: str
    size: ArrayLike = 9.0
    alpha: ArrayLike = 1.0
    shape: Literal["circle", "square", "diamond"] = "circle"
    hollow: bool = False
    # Which of the student's points each dot stands for, so that hovering marks it everywhere.
    index: NDArray[np.intp] | None = None
    name: str = ""


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    text: str
    role: str = "muted"
    align: Literal["left", "center", "right"] = "center"
    # Pixels to the right and up.
    offset: tuple[float, float] = (0, 0)
    bold: bool = False


type Mark = Line | Area | Squares | Dots | Label


class Pointer(NamedTuple):
    """Where a drag is and where it began, in the units of the picture at its start."""

    x: float
    y: float
    start_x: float
    start_y: float


type Pull = Callable[[State, Pointer], Changes]


@dataclass(frozen=True)
class Handle:
    """Something to drag: a point, or every point of a path. It draws nothing itself."""

    x: ArrayLike
    y: ArrayLike
    pull: Pull
    # What is spoken when the keys reach it. A function names each point, as a grip of its own.
    name: str | Callable[[int], str] = "Handle"


@dataclass(frozen=True)
class Picture:
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    description: str = ""
    handles: Sequence[Handle] = ()
    # What a press or drag anywhere else does. On the data plot it takes the place of drawing.
    surface: Pull | None = None
    # What the student has selected, in words.
    in_hand: str = ""


@dataclass(frozen=True)
class Overlay:
    """What a view or a question adds to the data plot."""

    under: Sequence[Mark] = ()
    over: Sequence[Mark] = ()
    handles: Sequence[Handle] = ()
    surface: Pull | None = None
    # How much each fitted point counts, from 0 to 1; it is drawn that much fainter.
    fading: Array | None = None

    def __or__(self, other: "Overlay") -> "Overlay":
        return Overlay(
            [*self.under, *other.under],
            [*self.over, *other.over],
            [*self.handles, *other.handles],
            other.surface or self.surface,
            self.fading if other.fading is None else other.fading,
        )


NO_OVERLAY = Overlay()


def with_rings(picture: Picture, marked: set[int]) -> Picture:
    """The picture with a ring around each dot that stands for one of the marked points."""
    rings = [
        Dots(np.asarray(dots.x)[at], np.asarray(dots.y)[at], "hand", 21, hollow=True, name="Marked")
        for dots in picture.marks
        if isinstance(dots, Dots) and dots.index is not None
        for point in sorted(marked)
        if (at := dots.index == point).any()
    ]
    return replace(picture, marks=[*picture.marks, *rings]) if rings else picture


def ring(x: float, y: float, size: float = 26) -> Dots:
    """Marks what the keys will move."""
    return Dots([x], [y], "hand", size, hollow=True, name="Selected")


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> tuple[Array, Array]:
    """The x and y of many separate strokes, as one path."""
    ends = np.broadcast_arrays(np.atleast_1d(x0), x1, y0, y1)
    path = np.full((2, len(ends[0]), 3), np.nan)
    path[0, :, 0], path[0, :, 1], path[1, :, 0], path[1, :, 1] = ends
    return path[0].ravel(), path[1].ravel()
