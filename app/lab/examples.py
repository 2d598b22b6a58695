"""A few made-up sets of points, each with the assumptions that make its point."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

import numpy as np

from app.lab import framing
from app.lab.state import UNDOABLE, Changes, State


@dataclass(frozen=True)
class Example:
    title: str
    point: str
    curve: Callable[[float], float]
    count: int
    scatter: float
    seed: int
    settings: Changes
    strays: tuple[tuple[float, float], ...] = ()

    def changes(self) -> Changes:
        draws = Random(self.seed)
        slots = np.linspace(-0.95, 0.95, self.count).tolist()
        xs = [slot + draws.uniform(-0.5, 0.5) / self.count for slot in slots]
        points = [(x, self.curve(x) + draws.gauss(0, self.scatter)) for x in xs]
        x, y = np.array([*points, *self.strays]).round(2).T
        blank = State()
        return {**blank.values(UNDOABLE), **framing.loaded(blank, x, y), **self.settings}


EXAMPLES = {
    "wave": Example(
        "A noisy wave",
        "Few points and a flexible curve: the prior calms it.",
        lambda x: math.sin(math.pi * x),
        count=12,
        scatter=0.3,
        seed=19,
        settings={
            "degree": 9,
            "prior": "gaussian",
            "sigma": 0.3,
            "gamma": 2,
            "y_min": -2,
            "y_max": 2,
        },
    ),
    "outliers": Example(
        "A line with outliers",
        "Three stray points tilt least squares. Try Cauchy noise.",
        lambda x: 0.3 + x,
        count=18,
        scatter=0.12,
        seed=1,
        settings={"sigma": 0.15},
        strays=((0.7, -1.3), (0.8, -1.6), (0.92, -1.2)),
    ),
    "sparse": Example(
        "Only two terms matter",
        "A Laplace prior sets most of the weights to exactly zero.",
        lambda x: 1.6 * x**2 - 0.7 * x,
        count=20,
        scatter=0.2,
        seed=2,
        settings={"degree": 8, "prior": "laplace", "sigma": 0.2, "gamma": 0.2},
    ),
    "few": Example(
        "Three noisy points",
        "With so little data, the prior has the louder voice.",
        lambda x: 1.2 * x,
        count=3,
        scatter=0.4,
        seed=5,
        settings={"prior": "gaussian", "sigma": 0.6, "gamma": 0.5},
    ),
    "bump": Example(
        "A sharp bump",
        "Radial functions follow what a polynomial cannot.",
        lambda x: 1.5 * math.exp(-40 * (x - 0.2) ** 2),
        count=40,
        scatter=0.1,
        seed=4,
        settings={"basis": "radial", "bumps": 20, "width": 0.1, "prior": "laplace", "gamma": 0.1},
    ),
}


def opening_state() -> State:
    return State().changed(EXAMPLES["wave"].changes())
