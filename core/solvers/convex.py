"""The one optimum of a convex loss and a convex penalty, at a known σ."""

import numpy as np

from core.checks import Array, Indices
from core.solvers import kinks
from core.solvers.kinks import Quadratic
from core.solvers.problem import NONE, Problem, Solution

# Columns whose sizes are within this factor lose few digits in the quick lasso.
SIMILAR = 300.0
# ε falls through the powers of ten from 10⁻¹ to this one.
SHARPEST = 14
# A warm start tries the sharpest ε at once, for this many steps, unless a residual feels 10⁻⁶.
WARM_STEPS, WARM_STAGE = 8, 6
# Residuals this many times ε no longer feel it, so the stages in between are skipped.
CLEAR = 30.0


def solve(problem: Problem, power: float, scale: float, start: Solution | None = None) -> Solution:
    """`power` is that of the loss, |z|^power/power."""
    if not problem.rows.size and (power == 2 or problem.exact or not problem.q.size):
        return Solution(problem.least_squares[0], scale)
    if power == 2 and problem.power == 1 and (quick := _easy_lasso(problem, scale, start)):
        return quick
    # A prior mean can hold the curve much farther from the points than the size of y.
    unit = max(problem.size, scale) if problem.centre.any() else problem.size or scale
    if power == 2:
        problem = problem.compressed
    data, y, rows, centre, stretch = problem.balance(scale, unit, power)
    if power == problem.power == 2:
        return Solution(_ridge(data, y, rows, centre) * stretch, scale)
    points = len(y)
    if start is not None:
        v, held = start.u / stretch, np.concatenate((start.touching, points + start.pinned))
    elif problem.power == 1 and len(stretch) > 2 * problem.q.shape[1]:
        # Most weights will end at the prior's mean, so all of them begin there.
        v, held = np.zeros(len(stretch)), points + np.arange(len(rows))
    else:
        v, held = _ridge(data, y, rows, centre), NONE
    stacked, targets = np.concatenate((data, rows)), np.concatenate((y, centre))
    blocks = (slice(0, points), power), (slice(points, len(targets)), problem.power)
    sharp = slice(0 if power == 1 else points, len(targets) if problem.power == 1 else points)
    curved = [(stacked[at], targets[at], p) for at, p in blocks if p > 1 and len(targets[at])]
    held = held[(held >= sharp.start) & (held < sharp.stop)] - sharp.start
    if all(p == 2 for *_, p in curved):
        smooth = next((Quadratic(a.T @ a, b @ a) for a, b, _ in curved), None)
        found = kinks.minimize(stacked[sharp], targets[sharp], smooth, v, held)
    else:
        found = _smoothed_newton(curved, stacked[sharp], targets[sharp], v, held, start is not None)
    held = found.held + sharp.start
    touching, pinned = held[held < points], held[held >= points] - points
    return Solution(found.v * stretch, scale, touching, pinned, found.converged)


def _easy_lasso(problem: Problem, scale: float, start: Solution | None) -> Solution | None:
    """Guess which weights are zero, solve, and correct the whole guess at once, until it stands.

    The answer is least squares less rowsᵀ·pulls, where each pull is ±σ²/γ, or whatever smaller
    amount holds its weight at zero. This needs similar columns, and may cycle: then it gives None.
    """
    rows, (u, _) = problem.rows, problem.least_squares
    reach = problem.reach[-len(rows) :].tolist()
    if len(u) < rows.shape[1] or max(reach) > SIMILAR * min(reach):
        return None
    limit, coupling = scale * scale / problem.gamma, rows.dot(rows.T)
    unpulled, own = rows.dot(u) - problem.centre, coupling.diagonal()
    wanted = unpulled / own
    if start is not None:
        wanted = np.copysign(limit, rows.dot(start.u) - problem.centre)
        wanted[start.pinned] = 0.0
    guess = b""
    for _ in range(12):
        loose = np.abs(wanted) >= limit
        sides = np.sign(wanted) * loose + 0.0
        if guess == (guess := sides.tobytes()):
            break
        pinned, pulls = (~loose).nonzero()[0], sides * limit
        if len(pinned):
            part = coupling[pinned]
            pulls[pinned] = np.linalg.solve(part[:, pinned], unpulled[pinned] - part.dot(pulls))
        wanted = pulls + loose * (unpulled - coupling.dot(pulls)) / own
        # A weight that crossed zero stops there first.
        wanted[wanted * sides < 0] = 0.0
    else:
        return None
    return Solution(u - pulls.dot(rows), scale, pinned=pinned)


def _ridge(data: Array, y: Array, rows: Array, centre: Array) -> Array:
    """(AᵀA + λI)w = Aᵀy, in coordinates where those equations are safe; refined once."""
    matrix, goals = np.concatenate((data, rows)), np.concatenate((y, centre))
    inverse = np.linalg.inv(matrix.T.dot(matrix))
    v = inverse.dot(goals.dot(matrix))
    return np.asarray(v + inverse.dot((goals - matrix.dot(v)).dot(matrix)))


def _smoothed_newton(
    curved: list[tuple[Array, Array, float]],
    rows: Array,
    targets: Array,
    v: Array,
    held: Indices,
    warm: bool,
) -> kinks.Vertex:
    """For powers between 1 and 2: Newton's method on (r² + ε²)^(p/2)/p, as ε falls to rounding.

    `rows` and `targets` are the terms with power 1, whose kinks are kept exact.
    """
    matrix = np.concatenate([a for a, _, _ in curved])
    goals = np.concatenate([b for _, b, _ in curved])
    powers = np.concatenate([np.full(len(b), p) for _, b, p in curved])
    lengths = np.maximum(np.abs(matrix).max(axis=1), 1e-100)

    def value(v: Array, blur: Array) -> float:
        r = goals - matrix @ v
        return float(((r * r + blur) ** (powers / 2) / powers).sum() + sharp(v))

    def sharp(v: Array) -> float:
        return float(np.abs(targets - rows @ v).sum())

    def is_clear(stage: int) -> bool:
        blurred = np.abs(goals - matrix @ v) < CLEAR * 10.0**-stage * lengths
        return not blurred[powers < 2].any()

    def settles(stage: int, steps: int = 60) -> bool:
        nonlocal v, held
        blur = (10.0**-stage * lengths) ** 2
        current = value(v, blur)
        for _ in range(steps):
            r = goals - matrix @ v
            squares = r * r + blur
            weights = squares ** (powers / 2 - 1)
            downhill = (weights * r) @ matrix
            hessian = (matrix.T * (weights * ((powers - 1) * r * r + blur) / squares)) @ matrix
            sizes = np.sqrt(np.maximum(hessian.diagonal(), 1.0))
            hessian = hessian / sizes / sizes[:, None] + 1e-14 * np.eye(len(v))
            if len(targets):
                # In units of the step's likely size, so that the solver's tolerances shrink too.
                model = Quadratic(hessian, downhill / sizes)
                found = kinks.minimize(rows / sizes, targets - rows @ v, model, 0 * v, held)
                step, held = found.v / sizes, found.held
            else:
                step = np.linalg.solve(hessian, downhill / sizes) / sizes
            promised = float(downhill @ step) + sharp(v) - sharp(v + step)
            if promised <= 1e-13 * current:
                v = v + step if value(v + step, blur) <= current * (1 + 1e-13) else v
                return True
            fraction = 1.0
            while (trial := value(v + fraction * step, blur)) > current - fraction * promised / 4:
                fraction /= 2
                if fraction < 1e-12:
                    break
            if trial >= current:
                return True
            v, current = v + fraction * step, trial
        return False

    if warm and is_clear(WARM_STAGE) and settles(SHARPEST, WARM_STEPS) and is_clear(WARM_STAGE):
        return kinks.Vertex(v, held, True, False)
    stage, settled = 0, False
    while stage < SHARPEST:
        stage = SHARPEST if settled and is_clear(stage) else stage + 1
        settled = settles(stage)
    return kinks.Vertex(v, held, settled, False)
