"""What a path does, worked out as it is drawn: in shares of the plot, from 0 to 1."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.picture import Picture
from app.lab.scales import Scale

# Of the plot's height: a smaller wiggle is not a turn.
WIGGLE = 0.01
MOST_TURNS = 8


def unplaced(axis: Axis, share: float) -> float:
    """The reverse of `Axis.fraction`, unrounded."""
    if axis.log:
        return float(axis.low * (axis.high / axis.low) ** min(max(share, -1), 2))
    return float(axis.low + share * axis.span)


def runs_one_way(piece: Array) -> bool:
    steps = np.diff(piece[0])
    return bool(((steps >= 0).all() or (steps <= 0).all()) and steps.any())


def side_by_side(pieces: Sequence[Array]) -> bool:
    spans = sorted((piece[0].min(), piece[0].max()) for piece in pieces)
    return all(one[1] <= other[0] for one, other in pairwise(spans))


def crossings(picture: Picture, pieces: Sequence[Array], x: float) -> list[float]:
    """Every height at which the paths pass over x."""
    at, found = picture.x.fraction(x), []
    for piece in pieces:
        u, v = picture.x.fraction(piece[0]) - at, picture.y.fraction(piece[1])
        u = np.where(np.abs(u) < 1e-9, 0, u)
        i = np.flatnonzero(u[:-1] * u[1:] < 0)
        found += [*v[u == 0], *(v[i] + (v[i + 1] - v[i]) * u[i] / (u[i] - u[i + 1]))]
    return [unplaced(picture.y, share) for share in found]


def course(picture: Picture, pieces: Sequence[Array]) -> str:
    """A curve from left to right: where it starts, turns and ends."""
    across, up = Scale(picture.x, "across"), Scale(picture.y, "up")
    edges = [(x, y) for x in (picture.x.low, picture.x.high) for y in crossings(picture, pieces, x)]
    path = np.hstack([*pieces, np.reshape(edges, (-1, 2)).T])
    path = path[:, (path[0] >= picture.x.low) & (path[0] <= picture.x.high)]
    x, y = path[:, np.argsort(path[0], kind="stable")]
    v = picture.y.fraction(y)
    if not len(v) or (v > 1).all() or (v < 0).all():
        return "out of view"
    turns = _turns(np.clip(v, -2 * WIGGLE, 1 + 2 * WIGGLE).tolist())
    if len(turns) == 1:
        return f"about level at {up.text(y.mean())}"

    def reached(at: int, word: str) -> str:
        if 0 <= v[at] <= 1:
            return f"{word} {up.text(y[at])} at {across.named(x[at])}"
        return f"{'from ' * (word == 'from')}{up.text(y[at])}"

    moves = [
        f"{'rises' if v[to] > v[start] else 'falls'} {reached(to, 'to')}"
        for start, to in pairwise(turns)
    ]
    if len(moves) > MOST_TURNS:
        moves[3:-1] = [f"turns {len(moves) - 3} times"]
    return f"{reached(0, 'from')}, {', '.join(moves)}"


def _turns(v: list[float]) -> list[int]:
    """The first place, then the end of each rise or fall."""
    turns, way = [0], 0
    for at, height in enumerate(v):
        gain = height - v[turns[-1]]
        if gain * way > 0:
            turns[-1] = at
        elif abs(gain) > WIGGLE:
            turns.append(at)
            way = 1 if gain > 0 else -1
    return turns
