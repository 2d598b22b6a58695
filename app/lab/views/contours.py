"""Closed contour lines of values on a grid, by marching squares."""

from collections.abc import Sequence

import numpy as np

from app.lab.kinds import Array


def _exits() -> Array:
    """For each pattern of corners inside, the side by which a line leaves, given its way in.

    Corners and sides run anticlockwise, with side k from corner k to corner k + 1.
    """
    table = np.zeros((16, 4))
    for pattern in range(16):
        inside = [pattern >> (k % 4) & 1 for k in range(9)]
        for side in range(4):
            onward = (k % 4 for k in range(side + 1, side + 4) if inside[k] < inside[k + 1])
            table[pattern, side] = next(onward, 0)
    return table


EXITS = _exits().astype(np.intp)


def contours(x: Array, y: Array, depth: Array, levels: Sequence[float]) -> list[Array]:
    """For each level, the outlines of the regions where depth < level: rows x and y, NaN between.

    All three arrays have the grid's shape. Where a region meets the grid's edge, its outline
    follows that edge. Holes run the other way round, so a fill leaves them out.
    """
    rows, columns = depth.shape[0] + 2, depth.shape[1] + 2
    size, heights = rows * columns, np.array(levels)
    # A border of no width that is outside every level closes every outline.
    i, j = (np.arange(-1, n + 1).clip(0, n - 1) for n in depth.shape)
    places = (x + 1j * y)[i][:, j].ravel()
    padded = np.full((rows, columns), 1e300)
    padded[1:-1, 1:-1] = depth
    values = padded.ravel()
    inside = (values < heights[:, None]).ravel().view(np.uint8)
    corners = np.array([0, columns, columns + 1, 1, 0])
    count = len(inside) - columns - 1
    patterns = sum(inside[corners[k] :][:count] << k for k in range(4))
    cells = np.flatnonzero((patterns > 0) & (patterns < 15))
    flags = inside[cells[:, None] + corners]
    at, sides = np.nonzero(flags[:, :4] > flags[:, 1:])
    cells = cells[at]
    exits = EXITS[np.asarray(patterns)[cells], sides]
    beyond = cells + np.array([-1, columns, 1, -columns])[exits]
    following = np.searchsorted(4 * cells + sides, 4 * beyond + (exits + 2) % 4)
    level, cell = np.divmod(cells, size)
    near, far = cell + corners[sides], cell + corners[sides + 1]
    share = (heights[level] - values[near]) / (values[far] - values[near])
    crossings = np.append(places[near] + share * (places[far] - places[near]), np.nan + np.nan * 1j)
    paths = (crossings[order] for order in _loops(following.tolist(), level.tolist(), len(levels)))
    return [np.array([path.real, path.imag]) for path in paths]


def _loops(following: list[int], level: list[int], levels: int) -> list[list[int]]:
    """For each level, its crossings in order around each loop, with −1 after a loop."""
    orders: list[list[int]] = [[] for _ in range(levels)]
    for start, onward in enumerate(following):
        if onward < 0:
            continue
        order, at = orders[level[start]], start
        while (onward := following[at]) >= 0:
            order.append(at)
            following[at], at = -1, onward
        order += [start, -1]
    return orders
