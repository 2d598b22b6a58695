"""The error of a fit on its own points, on folds left out in turn, and on the held-out points."""

import math
from collections.abc import Callable, Generator, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

import core
from app.lab import points
from app.lab.kinds import Array
from app.lab.scene import Scene
from app.lab.sweep import outcome

FOLDS = 5
# A residual this small beside y is rounding.
ROUNDING = 1e-12

type TestPoints = tuple[Array, Array] | tuple[Array, Array, Array]


class Errors(NamedTuple):
    """NaN where there is none."""

    role: str
    at: float
    train: float = math.nan
    validation: float = math.nan
    test: float = math.nan


@dataclass(frozen=True)
class Judge:
    """Scores fits by the noise model's own loss."""

    scene: Scene

    @cached_property
    def power(self) -> int | None:
        """Of the residuals that are averaged; None for log-loss."""
        state = self.scene.state
        return None if state.error_bars else {"gaussian": 2, "laplace": 1}.get(state.noise)

    @property
    def name(self) -> str:
        return {2: "mean squared error", 1: "mean absolute error", None: "log-loss"}[self.power]

    @cached_property
    def folds(self) -> int | None:
        count = len(self.scene.training)
        return min(FOLDS, count) if count > 1 else None

    @cached_property
    def test(self) -> TestPoints | None:
        held = np.flatnonzero(self.scene.state.held_out)
        return self._points(held) if len(held) else None

    @property
    def key(self) -> Hashable:
        return tuple(column.tobytes() for column in self.test or ())

    def _points(self, rows: points.Indices) -> TestPoints:
        state = self.scene.state
        x, y = points.inputs(state)[rows], state.y[rows]
        return (x, y, points.errors(state)[rows]) if state.error_bars else (x, y)

    @cached_property
    def _rounding(self) -> float:
        return ROUNDING * float(np.abs(self.scene.state.y).max())

    def of(self, score: core.Score | None) -> float:
        if score is None:
            return math.nan
        if self.power is None:
            error = math.nan if score.log_loss is None else score.log_loss
        else:
            error = score.squared_error if self.power == 2 else score.absolute_error
            error *= error > self._rounding**self.power
        return error if math.isfinite(error) else math.nan

    def on(self, fit: core.Fit, some: TestPoints | None) -> float:
        try:
            return self.of(core.score(fit, *some)) if some else math.nan
        except ValueError:
            # A typed term may be undefined at a point that it was not fitted to.
            return math.nan

    def on_point(self, fit: core.Fit, index: int) -> float:
        return self.on(fit, self._points(np.array([index])))

    def trial(
        self, role: str, at: float, work: Callable[[], core.Sweep[core.Trial]]
    ) -> Generator[None, None, Errors]:
        """Only the numbers are kept: a fit to many points is large."""
        try:
            trial = yield from outcome(work())
        except ValueError:
            # One model that cannot be fitted leaves a gap, and the others still count.
            return Errors(role, at)
        validation = self.of(trial.validation.score if trial.validation else None)
        return Errors(role, at, self.of(trial.train), validation, self.on(trial.fit, self.test))
