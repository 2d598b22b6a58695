"""One state with its fits, each computed when first needed."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import core
from app.lab import model
from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.state import State

CURVE_SAMPLES = 241


@dataclass(frozen=True)
class Focus:
    """What the student is doing, which no link records."""

    dragging: bool = False
    selected: int | None = None
    hovered: int | None = None


@dataclass(frozen=True)
class _Solved:
    problem: Hashable
    fit: core.Fit
    quick: bool


class Scene:
    """Fits carry over from the previous scene: whole if nothing changed, else as warm starts."""

    def __init__(self, state: State, focus: Focus | None = None, previous: "Scene | None" = None):
        self.state = state
        self.focus = focus or Focus()
        self._solved: dict[str, _Solved] = dict(previous._solved) if previous else {}
        self.refusals: dict[str, str] = {}

    def fit(self, purpose: str, **changes: Any) -> core.Fit | None:
        """The fit of this state with `changes`, or None where there is nothing to fit."""
        state = replace(self.state, **changes) if changes else self.state
        if not len(state.x):
            return None
        last = self._solved.get(purpose)
        try:
            basis, noise, prior = (
                model.basis_of(state),
                model.noise_of(state),
                model.prior_of(state),
            )
            problem = (state.x.tobytes(), state.y.tobytes(), basis, noise, prior, state.standardize)
            if last and last.problem == problem and (self.focus.dragging or not last.quick):
                return last.fit
            warm = last.fit if last and self.focus.dragging and last.fit.basis == basis else None
            fit = core.fit(
                state.x,
                state.y,
                basis,
                noise,
                prior,
                standardize=state.standardize,
                warm_start=warm,
            )
        except ValueError as refusal:
            self.refusals[purpose] = str(refusal)
            return None
        self._solved[purpose] = _Solved(problem, fit, quick=warm is not None)
        return fit

    @cached_property
    def mle(self) -> core.Fit | None:
        return self.fit("mle", prior="none")

    @cached_property
    def map(self) -> core.Fit | None:
        return None if self.state.prior == "none" else self.fit("map")

    @cached_property
    def fits(self) -> dict[str, core.Fit]:
        """The fits that exist, by the role that they are drawn in."""
        return {role: fit for role, fit in (("mle", self.mle), ("map", self.map)) if fit}

    @property
    def leading(self) -> str:
        """The role of the fit that uses every assumption made."""
        return "map" if self.map else "mle"

    @cached_property
    def estimated_scale(self) -> float | None:
        """The MLE's σ̂, whether or not the student has set σ."""
        fit = self.mle if self.state.sigma is None else self.fit("σ", prior="none", sigma=None)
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
        return {role: fit.predict(self.grid) for role, fit in self.fits.items()}
