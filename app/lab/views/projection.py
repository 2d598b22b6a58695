"""Least squares as the projection of y onto the column space, in three dimensions.

The n-dimensional picture is cut along the first column of A, along Aw and along the error. That
slice holds y, Aw and e whole, so their lengths and angles are true.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

import core
from app.lab import space
from app.lab.equation import term_names
from app.lab.kinds import Array
from app.lab.notation import number, subscript, term
from app.lab.picture import Area, Dots, Label, Line, Mark
from app.lab.scene import Scene
from app.lab.sheet import Panel, Sheet
from app.lab.state import State
from app.lab.views import sweeping

ROUNDING = 1e-13
# The length of y in the picture, how far the plane reaches, and how far below the middle it lies.
LENGTH, PLANE, DROP = 1.1, 1.22, 0.1
ORIGIN = np.zeros(3)


def slice_of(algebra: core.Diagnosis) -> Array:
    """Three orthonormal rows: two in the column space, then along e. Zero where there is none."""
    q, rows = algebra.column_space, np.zeros((3, len(algebra.y)))
    columns = algebra.matrix.T @ q
    # A plane is spanned by the columns themselves, and so stays put while y moves.
    towards = [*columns[:1], *([algebra.y @ q] if algebra.rank > 2 else []), *columns[1:]]
    found: list[Array] = []
    for vector in towards:
        rest = vector
        for unit in found * 2:
            rest = rest - (rest @ unit) * unit
        if (length := math.hypot(*rest)) > ROUNDING * math.hypot(*vector):
            found.append(rest / length)
            rows[len(found) - 1] = q @ found[-1]
        if len(found) == min(2, algebra.rank):
            break
    if (length := np.linalg.norm(algebra.error)) > ROUNDING * np.linalg.norm(algebra.y):
        rows[2] = algebra.error / length
    return rows


@dataclass(frozen=True)
class _Pen:
    state: State

    def flat(self, places: ArrayLike) -> tuple[Array, Array]:
        a, b, up = np.asarray(places, float).reshape(-1, 3).T
        x, y = space.project(self.state, a, b, up)
        return x, y - DROP

    def spot(self, place: Array) -> tuple[float, float]:
        (x,), (y,) = self.flat(place)
        return x, y

    def label(self, at: Array, text: str, role: str) -> Label:
        """Just beyond the tip of a line from the origin."""
        x, y = self.spot(at)
        away = np.array([x, y + DROP]) / max(math.hypot(x, y + DROP), 1e-9)
        return Label(x, y, text, role, offset=(18 * away[0], 14 * away[1]))

    def arrow(self, start: Array, end: Array, role: str, width: float) -> Iterator[Mark]:
        x, y = self.flat([start, end])
        yield Line(x, y, role, width, dash=())
        if (length := math.hypot(dx := x[1] - x[0], dy := y[1] - y[0])) > 0.08:
            along, side = np.array([0, -1, -1]), np.array([0, 0.4, -0.4])
            size = (0.04 + 0.016 * width) / length
            head = x[1] + size * (along * dx - side * dy), y[1] + size * (along * dy + side * dx)
            yield Area(*head, role, 1.0)


def _column_space(pen: _Pen, rank: int) -> Iterator[Mark]:
    if rank == 1:
        yield Line(*pen.flat([[-PLANE, 0, 0], [PLANE, 0, 0]]), "mle", 8, 0.18, dash=())
    elif rank:
        turns = np.linspace(0, 2 * np.pi, 61)
        rim = PLANE * np.column_stack([np.cos(turns), np.sin(turns), 0 * turns])
        yield Area(*pen.flat(rim), "mle", 0.1)
        offsets = np.linspace(-1, 1, 9)
        half, gap = np.sqrt(PLANE**2 - offsets**2), np.nan * offsets
        chords = np.array([[offsets, -half, 0 * half], [offsets, half, 0 * half], [gap] * 3])
        path = chords.transpose(2, 0, 1).reshape(-1, 3)
        yield Line(*pen.flat([*path, *path[:, [1, 0, 2]], *rim]), "mle", 1, 0.2, dash=())


def _columns(pen: _Pen, scene: Scene, algebra: core.Diagnosis, rows: Array) -> Iterator[Mark]:
    """The directions of the columns that lie in the slice."""
    names = term_names(scene.state)
    for name, column in zip(names[: 3 if algebra.rank <= 2 else 1], algebra.matrix.T, strict=False):
        if length := math.hypot(*(vector := rows @ column)):
            tip = vector / length * PLANE
            yield from pen.arrow(ORIGIN, tip, "muted", 1.5)
            yield pen.label(tip, name[:12], "muted")


def _point_axes(pen: _Pen, scene: Scene, rows: Array) -> Iterator[Mark]:
    """Each point is one axis of the whole space. The slice shows that axis's shadow."""
    marked, count = sweeping.marked_row(scene), rows.shape[1]
    for row in range(count) if count <= 3 else [] if marked is None else [marked]:
        tip, role = rows[:, row] * PLANE, "hand" if row == marked else "muted"
        yield Line(*pen.flat([ORIGIN, tip]), role, 1.2, dash=(2, 3))
        yield Dots(*pen.flat(tip), role, 5, index=scene.training[[row]])
        if math.hypot(*tip) > 0.7:
            yield pen.label(tip, f"y{subscript(int(scene.training[row]) + 1)}", role)


def show(scene: Scene, algebra: core.Diagnosis) -> Sheet:
    pen, rows = _Pen(scene.state), slice_of(algebra)
    whole = rows @ algebra.y
    unit = scene.steady("projection unit", None, lambda: math.hypot(*whole) / LENGTH or 1.0)
    y = whole / unit
    foot = y * [1, 1, 0]
    marks = [
        *_column_space(pen, algebra.rank),
        *_point_axes(pen, scene, rows),
        *_columns(pen, scene, algebra, rows),
    ]
    if y[2] and (length := math.hypot(*foot)):
        size = min(0.11, y[2] / 2, length / 2)
        back, up = -foot / length * size, np.array([0, 0, size])
        marks.append(Line(*pen.flat([foot + back, foot + back + up, foot + up]), "muted", 1.2))
    marks += [*pen.arrow(ORIGIN, foot, "mle", 3), *pen.arrow(ORIGIN, y, "data", 3)]
    if y[2]:
        x, height = pen.spot((foot + y) / 2)
        marks += [
            *pen.arrow(foot, y, "test", 2),
            Label(x, height, "e", "test", offset=(math.copysign(13, x), 0), bold=True),
            Label(*pen.spot(foot), "Aw", "mle", offset=(0, -15), bold=True),
        ]
    marks.append(Label(*pen.spot(y), "y" if y[2] else "y = Aw", "data", offset=(0, 15), bold=True))
    count = len(algebra.y)
    cut = f"a slice of {count:,} dimensions" if count > 3 else "one axis for each point"
    picture = space.turnable(scene.state, marks, "y and its projection Aw", reach=1.42)
    return Sheet(_caption(whole), [Panel(f"Drag to turn: {cut}", picture)])


def key(rank: int) -> str:
    whole = {0: "is the origin", 1: "is the pale line", 2: "is the disc’s plane"}
    return f"The column space {whole.get(rank, 'holds the disc')}; grey arrows are along columns."


def _caption(y: Array) -> str:
    if not y[2]:
        return f"Here {term('data', 'y')} lies in the column space of A, so Aw = y with no error."
    return (
        f"{term('mle', 'Aw')} is the point of A’s column space nearest to {term('data', 'y')}, so "
        f"the error {term('test', 'e')}, of length {number(float(y[2]))}, meets every column "
        "at a right angle: Aᵀe\xa0=\xa00."
    )
