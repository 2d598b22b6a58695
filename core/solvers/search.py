"""The maxima of a heavy-tailed posterior, and whether σ can collapse to 0."""

import math

import numpy as np

from core.checks import Array, Indices
from core.solvers.climb import climb
from core.solvers.problem import Outcome, Problem, Solution
from core.solvers.starts import SAMPLE, Explorer


def maxima(problem: Problem, df: float, scale: float | None, order: Indices) -> Outcome:
    """`order` sorts the points by value, so that the order of the rows does not matter."""
    points = len(problem.y)
    estimate = scale is None
    if estimate and problem.exact and not problem.rows.size:
        return Outcome([], points)
    explorer = Explorer(problem, df, scale, order)
    swarm = explorer.explore()
    found: list[Solution] = []
    limits: list[Solution] = []
    for v, sigma in zip(swarm.v, swarm.scales, strict=True):
        start = explorer.start(v, float(sigma))
        top = climb(problem, df, start, estimate)
        if top and not top.scale:
            limits.append(top)
        elif top and not any(_same(problem, top, other) for other in found):
            found.append(top)
    found.sort(key=problem.objective)
    found = found[:1] + [other for other in found[1:] if other.converged]
    if not estimate:
        return Outcome(found or [start._replace(converged=False)])
    suspects = [top.u for top in limits + found] + list(explorer.suspects * explorer.stretch)
    count, curve = most_on_one_curve(problem, df, suspects)
    excess = count * (df + 1) - points * df
    if excess > 0:
        # A climb can stall in rounding on its way to the limit. Its σ is then tiny beside
        # the miss at every point that the limit does not pass through.
        misses = np.abs(problem.residuals(curve))
        nearest = misses[misses > 4 * problem.rounding].min(initial=problem.size)
        found = [top for top in found if top.scale > 1e-7 * nearest]
    if excess >= 0 and not found:
        return Outcome([Solution(curve, 0.0)], count)
    if not found:
        return Outcome([start._replace(converged=False)])
    # On the border the limit is finite, and matters only if it is higher.
    rises = excess == 0 and _limit(problem, df, curve) < problem.objective(found[0]) - 1e-9
    return Outcome(found, count if excess > 0 or rises else 0)


def _limit(problem: Problem, df: float, u: Array) -> float:
    """What remains of the objective as σ → 0, besides its multiple of log σ."""
    sizes = np.abs(problem.residuals(u))
    off = sizes[sizes > 4 * problem.rounding]
    return (df + 1) * float(np.log(off / math.sqrt(df)).sum()) + problem.penalty(u)


def _same(problem: Problem, one: Solution, other: Solution) -> bool:
    gap = np.abs(problem.residuals(one.u) - problem.residuals(other.u)).max()
    near = gap <= 1e-2 * one.scale + 4 * problem.rounding
    return bool(near) and abs(math.log(one.scale / other.scale)) < 1e-2


def most_on_one_curve(problem: Problem, df: float, suspects: list[Array]) -> tuple[int, Array]:
    """Near each suspect, look for a curve through enough points to make σ collapse."""
    points, rank = problem.q.shape
    needed = min(max(math.floor(points * df / (df + 1)) + 1, rank), points)
    best = (-1, 0.0), suspects[0]
    for u in suspects:
        residuals = problem.residuals(u)
        sizes, counts = np.abs(residuals), [max(needed - 1, rank, 1), needed]
        ranking = sizes.argpartition([count - 1 for count in counts])
        if points > SAMPLE and sizes[ranking[counts[0] - 1]] > 1e-4 * sizes.mean() > 0:
            continue  # Among so many points, a collapsing σ would have come far closer.
        for count in counts:
            near, moved = ranking[:count], u.copy()
            for _ in range(2):
                misses = problem.residuals(moved)[near]
                moved[:rank] += np.linalg.lstsq(problem.q[near], misses)[0]
            on_curve = int((np.abs(problem.residuals(moved)) <= 4 * problem.rounding).sum())
            if (score := (on_curve, -_limit(problem, df, moved))) > best[0]:
                best = score, moved
    return best[0][0], best[1]
