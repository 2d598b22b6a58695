"""Which method serves which noise and prior."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.checks import Array, Indices
from core.noise import ExponentialPower, HeavyTailed
from core.solvers import convex, joint, search, ties
from core.solvers.climb import climb
from core.solvers.problem import Hint, Outcome, Problem, Solution


class Answer(NamedTuple):
    maxima: list[Solution]
    collapse: int
    #: Other coordinates exactly as good as the best, through a tie in an L1 loss or penalty.
    tied: list[Array]


def solve(
    problem: Problem, scale: float | None, hint: Hint | None, order: Callable[[], Indices]
) -> Answer:
    """`scale` is σ, or None to estimate it. With a `hint`, only the nearest maximum is sought."""
    noise, rank = problem.noise, problem.q.shape[1]
    at_limit = hint is not None and scale is None and not hint.scale
    if (at_limit or not problem.rows.size) and problem.exact:
        outcome = Outcome([], len(problem.y) if scale is None else 0)
    elif isinstance(noise, HeavyTailed):
        outcome = _heavy_tailed(problem, noise.df, scale, hint, order)
    elif isinstance(noise, ExponentialPower):
        outcome = _convex(problem, noise.power, scale, hint)
    else:
        raise ValueError(f"no solver knows the noise model {noise!r}")
    maxima = outcome.maxima
    tied: list[Array] = []
    if not maxima:
        u = np.zeros(problem.rows.shape[1])
        u[:rank] = problem.least_squares[0]
        maxima = [Solution(u, scale or 0.0, touching=np.arange(len(problem.y)))]
    elif hint is None and isinstance(noise, ExponentialPower) and noise.power == 1:
        maxima[0], tied = ties.settle_absolute_loss(problem, maxima[0])
    if problem.rows.shape[1] > rank:
        settled = [ties.settle_null(problem, top, hint is None) for top in maxima]
        maxima, tied = [top for top, _ in settled], tied + settled[0][1]
    return Answer(maxima, outcome.collapse, tied)


def _convex(problem: Problem, power: float, scale: float | None, hint: Hint | None) -> Outcome:
    start = None
    iterative = power < 2 or (problem.rows.size and (scale is None or problem.power < 2))
    if hint and iterative and (scale or hint.scale):
        start = hint.solution(problem, scale or hint.scale, power)
    if scale is not None:
        return Outcome([convex.solve(problem, power, scale, start)])
    if not problem.rows.size and power == 2:
        u, residuals = problem.least_squares
        return Outcome([Solution(u, joint.best_scale(residuals, power))])
    if not problem.rows.size:
        best = convex.solve(problem, power, 1.0, start)
        return Outcome([best._replace(scale=joint.best_scale(problem.residuals(best.u), power))])
    if start and (mode := joint.nearest_mode(problem, power, start)):
        return Outcome([mode], len(problem.y) if problem.exact else 0)
    return joint.modes(problem, power)


def _heavy_tailed(
    problem: Problem,
    df: float,
    scale: float | None,
    hint: Hint | None,
    order: Callable[[], Indices],
) -> Outcome:
    if not problem.rows.shape[1]:
        # Every term is 0 at every point. A term that nothing sees leaves σ alone to be found.
        blind = replace(problem, rows=np.ones((1, 1)), centre=np.zeros(1), power=2.0, gamma=1.0)
        outcome = _heavy_tailed(blind, df, scale, None, order)
        return outcome._replace(maxima=[top._replace(u=np.zeros(0)) for top in outcome.maxima])
    if hint and not (scale or hint.scale):
        count, curve = search.most_on_one_curve(problem, df, [hint.nearest(problem)])
        if count * (df + 1) >= len(problem.y) * df:
            return Outcome([Solution(curve, 0.0)], count)
    elif hint:
        start = hint.solution(problem, scale or hint.scale, 2.0)
        top = climb(problem, df, start, scale is None, tolerance=1e-7)
        if top and top.scale and top.converged:
            points, rank = problem.q.shape
            least = points if problem.exact else rank
            return Outcome([top], least if scale is None and least * (df + 1) > points * df else 0)
    return search.maxima(problem, df, scale, order())
