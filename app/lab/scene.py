"""One state with its fits, each computed when first needed."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import core
from app.lab import points
from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.model import Estimate, Problem, fit_formula
from app.lab.state import State
from app.lab.sweep import Steps, Sweep, end_of_slice
from core.noise import ExponentialPower
from core.solvers.joint import best_scale

CURVE_SAMPLES = 241


@dataclass(frozen=True)
class Focus:
    """What the student is doing, which no link records."""

    dragging: bool = False
    selected: int | None = None
    hovered: int | None = None
    # Whether only the pictures of this frame will be shown.
    hurried: bool = False


@dataclass(frozen=True)
class _Solved:
    problem: Hashable
    fit: core.Fit
    quick: bool


class Scene:
    """Fits carry over from the previous scene: whole if nothing changed, else as warm starts."""

    def __init__(self, state: State, focus: Focus | None = None, previous: "Scene | None" = None):
        # A formula is fitted by least squares, whatever noise and prior wait behind it.
        self.state = state if state.linear else state.but(noise="gaussian", prior="none")
        self.focus = focus or Focus()
        self._solved: dict[str, _Solved] = dict(previous._solved) if previous else {}
        # Whose factorisations the next fit borrows, if it has the same x and basis.
        self._newest: core.Fit | None = previous._newest if previous else None
        self._sweeps: dict[str, Sweep[Any]] = dict(previous._sweeps) if previous else {}
        self._steady: dict[str, tuple[Hashable, object]] = (
            dict(previous._steady) if previous else {}
        )
        self._on_show: set[str] = set()
        self._shown_before: set[str] = previous._on_show if previous else set()
        self._deadline = end_of_slice()
        # Whether a sweep wants another slice.
        self.unfinished = False
        self.refusals: dict[str, str] = {}

    def fit(self, purpose: str, **changes: Any) -> core.Fit | None:
        """The fit of this state with `changes`, or None where there is nothing to fit."""
        state = self.state.but(**changes)
        if not len(points.training(state)):
            return None
        last = self._solved.get(purpose)
        try:
            problem = Problem.of(state)
            key = problem.key()
            if last and last.problem == key and (self.focus.dragging or not last.quick):
                return last.fit
            terms = problem.basis.count(1 + len(state.other_inputs))
            alike = last and self.focus.dragging and len(last.fit.weights) == terms
            warm = last.fit if last and alike else None
            fit = problem.solve(warm, reuse=self._newest)
        except ValueError as refusal:
            self.refusals[purpose] = str(refusal)
            return None
        self._solved[purpose], self._newest = _Solved(key, fit, quick=warm is not None), fit
        return fit

    def sweep[T](self, purpose: str, key: Hashable, steps: Callable[[], Steps[T]]) -> Sweep[T]:
        """Slow work, a slice at a time. `key` is all that it depends on; a new one restarts it.

        Mid-drag nothing is computed, and what was found before comes back marked as stale.
        """
        last = self._sweeps.get(purpose)
        self._on_show.add(purpose)
        under_way = last is not None and last.key == key
        if last is None or not under_way:
            if self.focus.dragging:
                return Sweep(key, iter(()), last.found if last else [], stale=True)
            last = self._sweeps[purpose] = Sweep(key, steps())
        if not self.focus.dragging:
            # A new view, or a slow fit, is shown before its sweep begins.
            deadline = self._deadline if purpose in self._shown_before else 0.0
            last.advance(deadline, at_least_once=under_way)
            self.unfinished |= not last.done
        return last

    def kept[T](self, purpose: str, subject: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, or its value in an earlier scene if that was about the same subject."""
        if purpose not in self._steady or self._steady[purpose][0] != subject:
            self._steady[purpose] = subject, compute()
        return cast("T", self._steady[purpose][1])

    def steady[T](self, purpose: str, subject: Hashable, compute: Callable[[], T]) -> T:
        """`compute()` at rest. Mid-drag, its value from before, if about the same subject."""
        if not self.focus.dragging:
            self._steady.pop(purpose, None)
        return self.kept(purpose, subject, compute)

    @cached_property
    def training(self) -> points.Indices:
        """Which points are fitted: a fit's residuals are theirs, in this order."""
        return points.training(self.state)

    @property
    def one_input(self) -> bool:
        return not self.state.other_inputs

    @cached_property
    def mle(self) -> core.Fit | None:
        return self.fit("mle", prior="none") if self.state.linear else None

    @cached_property
    def map(self) -> core.Fit | None:
        return None if self.state.prior == "none" else self.fit("map")

    @cached_property
    def fits(self) -> dict[str, core.Fit]:
        """The fits that exist, by the role that they are drawn in."""
        return {role: fit for role, fit in (("mle", self.mle), ("map", self.map)) if fit}

    @cached_property
    def formula_fit(self) -> core.FormulaFit | None:
        if self.state.linear or not len(self.training):
            return None
        try:
            return fit_formula(self.state)
        except ValueError as refusal:
            self.refusals["mle"] = str(refusal)
            return None

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """`fits`, or else the fit of a formula."""
        return {"mle": self.formula_fit} if self.formula_fit else dict(self.fits)

    def name_of(self, role: str) -> str:
        """Where an optimiser stopped short, its curve is not the MLE."""
        return "Last step" if self.formula_fit and not self.formula_fit.converged else role.upper()

    @property
    def leading(self) -> str:
        """The role of the fit that uses every assumption made."""
        return "map" if self.map else "mle"

    @cached_property
    def estimated_scale(self) -> float | None:
        """The MLE's σ̂, whether or not the student has set σ."""
        if self.state.error_bars:
            return None
        if self.formula_fit:
            return best_scale(self.formula_fit.residuals, 2)
        fit = self.mle
        if fit and self.state.sigma is not None:
            # Under these the curve is the same for every σ.
            if isinstance(fit.noise, ExponentialPower):
                return best_scale(fit.residuals, fit.noise.power)
            fit = self.fit("σ", prior="none", sigma=None)
        return float(fit.scale) if fit else None

    @cached_property
    def x_axis(self) -> Axis:
        return Axis(self.state.x_min, self.state.x_max, self.state.x_label, most_ticks=8)

    @cached_property
    def y_axis(self) -> Axis:
        return Axis(self.state.y_min, self.state.y_max, self.state.y_label)

    @cached_property
    def grid(self) -> Array:
        return self.x_axis.grid(CURVE_SAMPLES)

    @cached_property
    def curves(self) -> dict[str, Array]:
        """Each fit along `grid`. With several inputs there are none."""
        estimates = self.estimates if self.one_input else {}
        return {role: fit.predict(self.grid) for role, fit in estimates.items()}
