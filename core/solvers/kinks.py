"""An exact solver for ½vᵀHv − cᵀv + Σ|bᵢ − gᵢ·v|: least absolute deviations, lasso and their kin.

It is an active-set method, and the simplex method when there is no H. Some rows are held on their
kink, bᵢ = gᵢ·v. The rest is smooth, so a Newton step and an exact line search either reach its
minimum or stop on another kink. At that minimum, the row that most wants to leave is released.
"""

from typing import NamedTuple

import numpy as np

from core.checks import Array, Indices
from core.solvers.problem import NONE
from core.solvers.scatter import scatter

# A slope this small, beside the terms that it is the sum of, is zero.
FLAT = 1e-12
# Targets are moved this much while searching, so that no three points lie exactly on one line.
NUDGE = 1e-10
# Rows to hold must differ from each other by this angle.
DISTINCT = 3e-14
# A guess at the held rows that throws v this far is a bad one.
WILD = 1e6
STEPS_BETWEEN_REFRESHES = 60
NEAREST_KINKS = 256
_NUDGES = scatter(1, 2048)[0] - 0.5


class Quadratic(NamedTuple):
    hessian: Array
    linear: Array


class Vertex(NamedTuple):
    v: Array
    held: Indices
    converged: bool
    #: With no H: whether every direction rises, which proves the minimum unique.
    strict: bool


def minimize(
    rows: Array, targets: Array, smooth: Quadratic | None, start: Array, held: Indices = NONE
) -> Vertex:
    """Columns should have a size of about 1. `held` is a guess at the rows on their kinks."""
    search = _Search(rows, targets, smooth, start, held)
    count = len(targets)
    if len(held) and not np.abs(search.v).max() <= WILD * np.abs([*start, *targets[held], 1]).max():
        search = _Search(rows, targets, smooth, start, NONE)
    nudges = _NUDGES[:count] if count <= len(_NUDGES) else scatter(1, count)[0] - 0.5
    nudges = nudges * search.lengths
    size = NUDGE * float(np.abs(search.residuals).max(initial=0.0))
    converged = False
    for _ in range(40 + len(start)):
        search.residuals += size * nudges * (search.signs != 0)
        search.signs = np.where(search.signs == 0, 0.0, np.copysign(1.0, search.residuals))
        steps = search.descend(STEPS_BETWEEN_REFRESHES + len(start))
        if steps != 0:
            search.refresh()
        else:
            search.measure()
        if steps is None:
            continue
        # With the nudges taken back, every row must be on its side, and no step left to take.
        noise = 4e-16 * (np.abs(targets) + search.magnitudes @ np.abs(search.v))
        wrong = float((-search.signs * search.residuals - 8 * noise).max(initial=0.0))
        sided = wrong <= 0 or size <= noise.max()
        if converged := sided and (not steps or search.descend(1) == 0):
            break
        size = min(size, wrong or size) * 1e-3
    return Vertex(search.v, search.slots[search.slots >= 0], converged, search.strict)


class _Search:
    """Column j of `directions` moves the row held in slot j, and no other held row.

    A slot of −1 holds no row: its direction is free. Each row has a sign, 0 while it is held.
    """

    def __init__(
        self, rows: Array, targets: Array, smooth: Quadratic | None, start: Array, held: Indices
    ):
        self.rows, self.targets, self.smooth = rows, targets, smooth
        self.magnitudes = np.abs(rows)
        self.lengths = self.magnitudes.max(axis=1, initial=0.0)
        self.v = start.copy()
        self.slots = held[self.lengths[held] > 1e-150][: len(start)]
        self.signs = np.ones(len(targets))
        self.strict = False
        self._factored: tuple[bytes, Array] | None = None
        self.terms = float(self.magnitudes.sum(axis=0).max(initial=0.0))
        self.refresh()

    def refresh(self) -> None:
        """Rebuild the directions from the held rows, and move exactly onto their kinks."""
        size = len(self.v)
        held = self.slots[self.slots >= 0]
        self.directions = np.eye(size)
        self.signs[held] = 1.0
        while len(held):
            lengths = self.lengths[held]
            count = len(held)
            if self._factored is None or self._factored[0] != held.tobytes():
                basis, upper = np.linalg.qr(self.rows[held].T / lengths, mode="complete")
                distinct = np.abs(upper.diagonal()) > DISTINCT
                if not distinct.all():
                    held = held[distinct]
                    continue
                basis[:, :count] = basis[:, :count] @ np.linalg.inv(upper[:count]).T
                self._factored = held.tobytes(), basis
            basis = self._factored[1]
            for _ in range(2):
                misses = self.targets[held] - self.rows[held] @ self.v
                self.v += basis[:, :count] @ (misses / lengths)
            self.directions = basis / np.sqrt((basis * basis).sum(axis=0))
            break
        self.slots = np.concatenate((held, np.full(size - len(held), -1)))
        self.signs[held] = 0.0
        self.measure()

    def measure(self) -> None:
        self.residuals = (self.targets - self.rows @ self.v) * (self.signs != 0)

    def descend(self, most: int) -> int | None:
        """The number of steps until nothing more is gained, or None if `most` were not enough."""
        rows, signs, slots, smooth = self.rows, self.signs, self.slots, self.smooth
        if not len(slots):
            self.strict = True
            return 0
        terms = self.terms + (float(np.abs(smooth.linear).max()) if smooth else 0.0)
        for steps in range(most):
            directions = self.directions
            gradient, flat = -(signs @ rows), FLAT * terms
            if smooth:
                flat += FLAT / 100 * float((np.abs(smooth.hessian) @ np.abs(self.v)).max())
                gradient += smooth.hessian @ self.v - smooth.linear
            slopes = gradient @ directions
            free = (slots < 0).nonzero()[0]
            if not len(free) or np.abs(slopes[free]).max() <= flat:
                own = np.einsum("ij,ji->i", rows[slots], directions)
                gains = np.abs(slopes) - np.abs(own)
                gains[free] = -np.inf
                slot = gains.argmax()
                if gains[slot] <= flat:
                    self.strict = not len(free) and bool(gains[slot] < -1e3 * flat)
                    return steps
                sign = 1.0 if own[slot] * slopes[slot] > 0 else -1.0
                signs[slots[slot]], slots[slot] = sign, -1
                slopes[slot] -= sign * own[slot]
                slopes[free] = 0.0
                free = np.concatenate((free, (slot,)))
            span, slopes = directions[:, free], slopes[free]
            amounts = slopes
            if smooth and len(free) > 1:
                curvatures = span.T @ smooth.hessian @ span
                # Where nothing curves, this turns the step downhill until it meets a kink.
                curvatures.flat[:: len(free) + 1] += 1e-14 * (1 + curvatures.trace())
                amounts = np.linalg.solve(curvatures, slopes)
            step = -(span @ amounts)
            length = float(np.sqrt(step @ step))
            if not self._advance(step / length, float(slopes @ amounts) / length, free, flat):
                return steps
        return None

    def _advance(self, step: Array, fall: float, free: Indices, flat: float) -> bool:
        """Go to the lowest point along `step`, where the objective first falls at rate `fall`."""
        curvature = max(float(step @ self.smooth.hessian @ step), 0.0) if self.smooth else 0.0
        rates = self.rows @ step
        closing = rates * self.signs
        ahead = (closing > flat / 100).nonzero()[0]
        distances = np.maximum(self.residuals[ahead] / rates[ahead], 0.0)
        nearest = NEAREST_KINKS
        while True:
            if len(ahead) > 2 * nearest:
                order = distances.argpartition(nearest)[:nearest]
                order = order[distances[order].argsort()]
            else:
                order = distances.argsort()
            crossed, times = ahead[order], distances[order]
            rises = 2 * closing[crossed].cumsum()
            stop = int((rises + curvature * times).searchsorted(fall - flat / 2))
            if stop < len(order) or len(order) == len(ahead):
                break
            nearest *= 8
        remaining = fall - (float(rises[stop - 1]) if stop else 0.0)
        on_kink = stop < len(order) and curvature * times[stop] <= remaining
        if not on_kink and not (curvature > 0 and remaining > 0):
            return False
        distance = float(times[stop]) if on_kink else remaining / curvature
        self.v += distance * step
        self.residuals -= distance * rates
        self.signs[crossed[:stop]] *= -1
        if on_kink:
            self._hold(int(crossed[stop]), free)
        return True

    def _hold(self, row: int, free: Indices) -> None:
        directions = self.directions
        effects = self.rows[row] @ directions
        slot = free[np.abs(effects[free]).argmax()]
        ratios = effects / effects[slot]
        ratios[slot] = 0.0
        directions -= directions[:, slot, None] * ratios
        directions /= np.sqrt((directions * directions).sum(axis=0))
        self.slots[slot], self.signs[row], self.residuals[row] = row, 0.0, 0.0


def settle_tie(rows: Array, targets: Array, best: Vertex) -> tuple[Vertex, list[Array]]:
    """For a minimum of Σ|bᵢ − gᵢ·v|: the tied one with the least Σ(bᵢ − gᵢ·v)², and some others.

    A slight tilt moves a tied minimum to a corner of its flat floor and leaves a unique one put.
    """
    if best.strict:
        return best, []
    size, tilt = len(best.v), 1e-7
    residuals = targets - rows @ best.v
    sizes = np.abs(residuals)
    spread, rounding = float(sizes.max()), 1e-15 * float(np.abs(targets).sum())

    def tilted(smooth: Quadratic) -> Vertex | None:
        found = minimize(rows, residuals, smooth, np.zeros(size), best.held)
        moves = rows @ found.v
        moved = float(np.abs(moves).sum())
        rise = float((np.abs(residuals - moves) - sizes).sum())
        if moved > 1e-9 * spread + 100 * rounding and rise <= 1e-11 * moved:
            return found._replace(v=best.v + found.v)
        return None

    leans = (scatter(3, size, stream=1) - 0.5) * tilt
    found = [tilted(Quadratic(np.zeros((size, size)), s * lean)) for lean in leans for s in (1, -1)]
    corners = [corner.v for corner in found if corner]
    if not corners:
        return best, []
    weight = tilt / spread
    middle = tilted(Quadratic(weight * (rows.T @ rows), weight * (residuals @ rows)))
    chosen = middle or best
    distances = [float(np.abs(rows @ (v - chosen.v)).sum()) for v in (*corners, best.v)]
    apart = zip((*corners, best.v), distances, strict=True)
    return chosen, [v for v, distance in apart if distance > 1e-5 * max(distances)]
