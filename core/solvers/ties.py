"""Choosing among equally good fits, and finding some of the others."""

from dataclasses import replace

import numpy as np

from core.checks import Array
from core.noise import PowerNoise
from core.solvers import convex, kinks
from core.solvers.problem import NONE, Problem, Solution

# A pull on the weights that decides a tie, and is too slight to do more.
NOTICEABLE = 1e-6


def smallest_null(rows: Array, centre: Array, rank: int) -> tuple[Array, Array]:
    """`base` and `slope`: the null coordinates base + slope·u minimise ‖rows·u − centre‖."""
    null = rows[:, rank:]
    solved = np.linalg.solve(null.T @ null, null.T @ np.column_stack((centre, -rows[:, :rank])))
    return solved[:, 0], solved[:, 1:]


def settle_null(problem: Problem, solution: Solution, check: bool) -> tuple[Solution, list[Array]]:
    """Give the coordinates that the data cannot see the least penalty; `check` for ties there.

    Solved apart from the data, this holds however wide the prior is.
    """
    rank = problem.q.shape[1]
    shrunk = np.abs(solution.u[:rank][problem.reach[:rank] > 0]).max(initial=0.0)
    if problem.power == 1 and shrunk <= problem.rounding / 8 and not problem.centre.any():
        # What is left of the weights is rounding, among which any tie would be spurious.
        u = np.where(problem.reach > 0, 0.0, solution.u)
        return solution._replace(u=u, pinned=np.arange(len(problem.rows))), []
    null = problem.rows[:, rank:]
    targets = problem.centre - problem.rows[:, :rank] @ solution.u[:rank]
    unit = float(np.abs(targets).max()) or 1.0
    corners: list[Array] = []
    if problem.power == 1:
        targets = targets / unit
        found = kinks.minimize(null, targets, None, solution.u[rank:] / unit, solution.pinned)
        if check:
            found, corners = kinks.settle_tie(null, targets, found)
        moves = np.abs(null[solution.pinned] @ (found.v - solution.u[rank:] / unit))
        unmoved = solution.pinned[moves <= 1e-13 * np.abs(targets[solution.pinned])]
        v, pinned = found.v * unit, np.array(sorted({*found.held, *unmoved}), np.intp)
    else:
        q, upper = np.linalg.qr(null)
        alone = Problem(q, targets, PowerNoise(problem.power), null[:0], targets[:0])
        v, pinned = np.linalg.solve(upper, convex.solve(alone, problem.power, 1.0).u), NONE
    seen = solution.u[:rank]
    settled = solution._replace(u=np.concatenate((seen, v)), pinned=pinned)
    return settled, [np.concatenate((seen, corner * unit)) for corner in corners]


def _amplified(problem: Problem, solution: Solution) -> tuple[Problem, Solution]:
    """A prior too faint to register still decides a tie in an L1 loss, as a stronger one would."""
    _, _, rows, centre, stretch = problem.balance(solution.scale, problem.size, 1.0)
    pulls = np.abs(rows @ (solution.u / stretch) - centre) ** (problem.power - 1)
    strength = float((pulls @ np.abs(rows[:, : problem.q.shape[1]])).max(initial=0.0))
    if not 0 < strength < NOTICEABLE / 100:
        return problem, solution
    gamma = problem.gamma * (strength / NOTICEABLE) ** (1 / problem.power)
    stronger = replace(problem, gamma=gamma)
    found = convex.solve(stronger, 1.0, solution.scale, solution)
    before, after = (np.abs(problem.residuals(s.u)).sum() for s in (solution, found))
    tied = found.converged and after <= before * (1 + 1e-14) + problem.rounding
    return (stronger, found) if tied else (problem, solution)


def settle_absolute_loss(problem: Problem, solution: Solution) -> tuple[Solution, list[Array]]:
    """Under an L1 loss: the tied fit nearest to least squares, and others that move the curve."""
    points, unit = len(problem.y), problem.size
    if not unit or not solution.scale:
        return solution, []
    if len(problem.rows):
        problem, solution = _amplified(problem, solution)
    data, y, rows, centre, stretch = problem.balance(solution.scale, unit, 1.0)
    v, held, loose = solution.u / stretch, solution.touching, np.arange(len(stretch))
    if problem.power == 1:
        data, y = np.concatenate((data, rows)), np.concatenate((y, centre))
        held = np.concatenate((held, points + solution.pinned))
    elif len(rows):
        # A curved penalty holds every coordinate that it acts on beyond rounding.
        reach = np.abs(rows)
        felt = ((np.abs(rows @ v - centre)[:, None] + reach) ** (problem.power - 1) * reach).sum(0)
        loose = (felt < 10 * kinks.FLAT).nonzero()[0]
    if not len(loose):
        return solution, []
    targets, data = y - data @ v + data[:, loose] @ v[loose], data[:, loose]
    best = kinks.minimize(data, targets, None, v[loose], held)
    best, corners = kinks.settle_tie(data, targets, best)

    def moved(part: Array) -> Array:
        u = solution.u.copy()
        u[loose] = part * stretch[loose]
        return u

    residuals = problem.residuals(moved(best.v))
    least = 1e-9 * np.abs(residuals).max() + problem.rounding
    others = [moved(corner) for corner in corners]
    others = [u for u in others if np.abs(problem.residuals(u) - residuals).max() > least]
    if not others:
        return solution, []
    touching, pinned = best.held[best.held < points], best.held[best.held >= points] - points
    return solution._replace(u=moved(best.v), touching=touching, pinned=pinned), others
