"""The joint mode of the weights and σ, for a convex loss and a prior.

Let g(σ) be the σ̂ of the residuals that the MAP at σ leaves. The modes are where g crosses the
diagonal from above. There can be several: "it is all noise" competes with "the curve is real".
g never falls, so a mode in [a, b] also lies in [g(a), g(b)], and bisection finds them all.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.checks import Array
from core.solvers import convex
from core.solvers.problem import Outcome, Problem, Solution

# Modes whose σ differ by less than this fraction are taken for one.
RESOLUTION = 0.02


class _Probe(NamedTuple):
    at: float  # log σ
    to: float  # log g(σ)
    solution: Solution


def best_scale(residuals: Array, power: float) -> float:
    """The σ that maximises the likelihood of these residuals."""
    total = residuals.dot(residuals) if power == 2 else (np.abs(residuals) ** power).sum()
    return float((total / len(residuals)) ** (1 / power))


def _prober(problem: Problem, power: float) -> Callable[[float, Solution | None], _Probe]:
    floor = problem.smallest_scale * problem.exact

    def probe(at: float, start: Solution | None) -> _Probe:
        solution = convex.solve(problem, power, math.exp(at), start)
        scale = best_scale(problem.residuals(solution.u), power)
        to = math.log(scale) if scale > floor else -math.inf
        return _Probe(at, to, solution._replace(scale=scale))

    return probe


def modes(problem: Problem, power: float) -> Outcome:
    points, probe = len(problem.y), _prober(problem, power)
    collapse = points if problem.exact else 0
    highest = best_scale(problem.residuals(prior_mode(problem)), power)
    lowest = problem.smallest_scale
    if collapse and highest <= lowest:
        return Outcome([], points)
    if not collapse:
        lowest = best_scale(problem.least_squares[1], 2) * points ** (1 / 2 - 1 / power)
    top = probe(math.log(highest) + 1e-6, None)
    pending, found = [(probe(math.log(lowest) - 1e-6, top.solution), top)], []
    while pending:
        low, high = pending.pop()
        left, right = max(low.at, low.to), min(high.at, high.to)
        if right - left > RESOLUTION:
            middle = probe((left + right) / 2, high.solution)
            pending += [(low, middle), (middle, high)]
        elif low.to >= low.at and high.to < high.at:
            found.append(_close_in(probe, low, high, 1e-12))
    found = [mode for mode in found if mode.scale > lowest or not collapse]
    if not found and not collapse:
        found = [top.solution]
    return Outcome(sorted(found, key=problem.objective), collapse)


def prior_mode(problem: Problem) -> Array:
    """Coordinates with the least penalty."""
    if not problem.centre.any():
        return np.zeros(problem.rows.shape[1])
    sizes = np.abs(problem.rows).max(axis=0)
    sizes[sizes == 0] = 1.0
    return np.asarray(np.linalg.lstsq(problem.rows / sizes, problem.centre)[0] / sizes)


def _close_in(
    probe: Callable[[float, Solution | None], _Probe], low: _Probe, high: _Probe, tolerance: float
) -> Solution:
    """The secant method for g(σ) = σ, kept inside the bracket."""
    before, last = low, high
    for _ in range(60):
        left, right = max(low.at, low.to), high.to
        guess = _secant(before, last)
        if not left <= guess <= right:
            guess = (left + right) / 2
        before, last = last, probe(guess, last.solution)
        if abs(last.to - last.at) <= tolerance or right - left <= tolerance:
            break
        low, high = (last, high) if last.to > last.at else (low, last)
    return last.solution


def _secant(before: _Probe, last: _Probe) -> float:
    slope = (last.to - before.to) / (last.at - before.at) if last.at != before.at else 0.0
    return last.at + (last.to - last.at) / (1 - slope) if 0 <= slope < 0.95 else last.to


def nearest_mode(problem: Problem, power: float, start: Solution) -> Solution | None:
    """The mode that `start` leads to, or None if it leads to none quickly."""
    probe = _prober(problem, power)
    scale = best_scale(problem.residuals(start.u), power)
    if scale <= problem.rounding:
        return None
    before = last = probe(math.log(scale), start)
    for _ in range(20):
        if last.to == -math.inf:
            break
        if abs(last.to - last.at) <= 1e-6:
            return last.solution
        before, last = last, probe(_secant(before, last), last.solution)
    return None
