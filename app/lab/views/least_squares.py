"""Least squares on the student's points and basis, whatever their noise model and prior."""

from dataclasses import replace
from functools import lru_cache

import core
from app.lab.model import Problem
from app.lab.state import State


# The slider of equal fits and the view both ask, about the same state.
@lru_cache(maxsize=1)
def least_squares(state: State) -> core.Fit:
    return Problem.of(replace(state, noise="gaussian", prior="none")).solve()


def is_singular(state: State) -> bool:
    try:
        fit = least_squares(state)
    except ValueError:
        return False
    return fit.design.rank < len(fit.weights)
