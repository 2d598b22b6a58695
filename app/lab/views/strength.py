"""The strength of the prior as an axis: λ where the pair has one and σ is known, else γ."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.kinds import POSITIVE, Array
from app.lab.notation import number, rounded
from app.lab.picture import Line, Pointer
from app.lab.scene import Scene
from app.lab.state import CONTROLS, Changes, State
from app.lab.views.sweeping import points_key
from core.variants import changed


@dataclass(frozen=True)
class Strength:
    scene: Scene
    fit: core.Fit

    @property
    def symbol(self) -> str:
        return "γ" if self._lambda(1.0) is None else "λ"

    def _lambda(self, gamma: float) -> float | None:
        # With σ estimated, λ is an outcome of each fit, and cannot be set by a click.
        noise, prior = self.fit.noise, self.fit.prior
        if noise.scale is None or prior is None:
            return None
        return core.equivalent_lambda(noise, changed(prior, scale=gamma), self.fit.scale)

    def at(self, gamma: float) -> float:
        lam = self._lambda(gamma)
        return gamma if lam is None else min(max(lam, 1e-140), 1e140)

    @property
    def now(self) -> float:
        return self.at(self.scene.state.gamma)

    def told(self, at: float) -> str:
        return f"{self.symbol}\xa0=\xa0{number(at, 2, trim=True)}"

    @property
    def ends(self) -> tuple[float, float]:
        """Of γ: those of its slider, and whole decades more if γ lies beyond them."""
        state, travel = self.scene.state, CONTROLS["gamma"].travel
        assert travel is not None
        low, high = travel(state)
        low /= 10 ** max(0, math.ceil(math.log10(low / state.gamma) - 1e-9))
        high *= 10 ** max(0, math.ceil(math.log10(state.gamma / high) - 1e-9))
        return max(low, POSITIVE.low), min(high, POSITIVE.high)

    def gammas(self, count: int) -> Array:
        """From the strongest prior to the weakest."""
        return np.geomspace(*self.ends, count)

    @property
    def key(self) -> Hashable:
        """All that a sweep of γ depends on."""
        prior = changed(self.fit.prior, scale=1.0)
        return points_key(self.fit), self.fit.basis, prior, self.ends

    def axis(self) -> Axis:
        def compute() -> Axis:
            low, high = sorted(map(self.at, self.ends))
            way = "stronger prior →" if self.symbol == "λ" else "weaker prior →"
            room = max((high / low) ** 0.015, 1.1)
            return Axis(low / room, high * room, f"{self.symbol}, {way}", log=True)

        return self.scene.steady("strength axis", self.symbol, compute)

    def marker(self, up: Axis) -> Line:
        return Line([self.now] * 2, [up.low, up.high], "prior", width=1.6, name="Your prior")

    def pull(self, _: State, pointer: Pointer) -> Changes:
        low, high = self.ends
        # λ is a power of γ, so on logarithmic axes one is a straight line in the other.
        start, end = math.log(self.at(low)), math.log(self.at(high))
        along = (math.log(pointer.x) - start) / (end - start) if end != start else 0.5
        return {"gamma": min(max(rounded(low * (high / low) ** along, 3), low), high)}
