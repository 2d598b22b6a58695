"""The numbers that a lesson's text and tasks can name, and formulas and comparisons of them."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from functools import cache

import numpy as np

import core
from app.lab import objective, points
from app.lab.scene import Scene
from app.lab.state import CONTROLS

type Value = float | None

_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
_formula = cache(core.Formula)


def _shrunk(scene: Scene, fit: core.Fit) -> np.ndarray:
    return fit.prior_weights[
        scene.map.penalized if scene.map else slice(scene.state.intercept, None)
    ]


def _test_error(scene: Scene, fit: core.Fit) -> Value:
    held = scene.state.held_out != 0
    x, y = points.inputs(scene.state), scene.state.y
    return core.score(fit, x[held], y[held]).rmse if held.any() else None


# Each is named with its fit in front: mle_rss, map_rss. So are the weights: mle_w0, map_w1.
OF_A_FIT: dict[str, tuple[str, Callable[[Scene, core.Fit], Value]]] = {
    "rss": ("the sum of squared residuals", lambda _, fit: fit.residuals @ fit.residuals),
    "rmse": ("the root mean squared residual", lambda _, fit: core.score(fit).rmse),
    "test": ("the same on the held-out points", _test_error),
    "cv": ("the same by leave-one-out", lambda _, fit: core.leave_one_out(fit).score.rmse),
    "loglik": ("the log-likelihood", lambda _, fit: fit.log_likelihood),
    "sigma": ("σ, as set or estimated", lambda _, fit: float(np.mean(fit.scale))),
    "l1": ("Σ|w| of the penalised weights", lambda s, fit: np.abs(_shrunk(s, fit)).sum()),
    "l2": ("Σw² of the penalised weights", lambda s, fit: (_shrunk(s, fit) ** 2).sum()),
    "zeros": ("how many of those are exactly 0", lambda s, fit: (_shrunk(s, fit) == 0).sum()),
    "maxima": ("how many maxima were found", lambda _, fit: 1 + len(fit.alternatives)),
}


def _algebra(scene: Scene) -> core.Diagnosis:
    if scene.mle is None:
        raise ValueError("there is no fit")
    return core.Diagnosis(scene.mle)


def _gap(scene: Scene) -> Value:
    fits = scene.mle, scene.map
    return np.abs(fits[0].residuals - fits[1].residuals).max() if fits[0] and fits[1] else None


def _slope_error(scene: Scene) -> Value:
    return core.Uncertainty(scene.mle).standard_errors[-1] if scene.mle else None


def _slope_spread(scene: Scene) -> Value:
    if (fit := scene.map) is None:
        return None
    return math.sqrt(
        core.posterior(fit.x, fit.y, fit.basis, fit.noise, fit.prior).covariance[-1, -1]
    )


def _path(scene: Scene) -> core.FormulaFit:
    if scene.formula_fit is None:
        raise ValueError("there is no formula")
    return scene.formula_fit


OF_THE_SCENE: dict[str, tuple[str, Callable[[Scene], Value]]] = {
    "n": ("the number of fitted points", lambda s: len(s.training)),
    "d": ("the number of features", lambda s: _algebra(s).matrix.shape[1]),
    "lam": ("λ", objective.lambda_of),
    "gap": ("the widest gap between MLE and MAP at a point", _gap),
    "rank": ("the rank of A", lambda s: _algebra(s).rank),
    "least_eigenvalue": ("the least eigenvalue of AᵀA", lambda s: _algebra(s).eigenvalues[-1]),
    "sum_xy": ("Σxy", lambda s: s.state.x @ s.state.y),
    "sum_xx": ("Σx²", lambda s: s.state.x @ s.state.x),
    "sum_r": ("Σr of the MLE", lambda s: _algebra(s).error.sum()),
    "standard_error": ("of the MLE’s last weight", _slope_error),
    "posterior_sd": ("of the last weight, under Gaussian noise and prior", _slope_spread),
    "steps_taken": ("by the optimiser of a formula", lambda s: len(_path(s).path) - 1),
    "converged": ("1 if it has converged, else 0", lambda s: _path(s).converged),
}


class Quantities:
    """Looks names up in an exhibit's own numbers, then the settings, then the fits."""

    def __init__(self, scene: Scene, own: Mapping[str, Value]) -> None:
        self._scene, self._known = scene, dict(own)

    def value(self, text: str) -> Value:
        """The value of a formula. None where this state leaves a part of it undefined."""
        formula = _formula(text)
        values = {name: self._named(name) for name in formula.names}
        known = {name: value for name, value in values.items() if value is not None}
        if len(known) < len(values):
            return None
        value = float(formula.evaluate(known))
        return None if math.isnan(value) else value

    def holds(self, comparison: str) -> bool:
        parts = [part.strip() for part in re.split(f"({'|'.join(_COMPARISONS)})", comparison)]
        if len(parts) != 3:
            raise ValueError(f'"{comparison}" must compare two things, as in "gamma < 0.5"')
        left, compare, right = parts[0], _COMPARISONS[parts[1]], parts[2]
        if isinstance(choice := getattr(self._scene.state, left, None), str):
            return bool(
                compare(choice, self._scene.state.changed({left: right}).values([left])[left])
            )
        one, other = self.value(left), self.value(right)
        return one is not None and other is not None and bool(compare(one, other))

    def _named(self, name: str) -> Value:
        if name not in self._known:
            compute = self._recipe(name)
            try:
                value = compute()
            except (ValueError, IndexError):
                value = None
            self._known[name] = None if value is None else float(value)
        return self._known[name]

    def _recipe(self, name: str) -> Callable[[], Value]:
        scene, (role, _, what) = self._scene, name.partition("_")
        if name in CONTROLS and isinstance(getattr(scene.state, name), int | float | None):
            return lambda: getattr(scene.state, name)
        if name in OF_THE_SCENE:
            return lambda: OF_THE_SCENE[name][1](scene)
        if role in ("x", "y", "sigma") and what.isdecimal():
            column = points.errors(scene.state) if role == "sigma" else getattr(scene.state, role)
            return lambda: column[int(what)]
        if role in ("mle", "map", "hand"):
            fit = _by_hand(scene) if role == "hand" else scene.estimates.get(role)
            if re.fullmatch(r"w\d+", what):
                return lambda: fit.weights[int(what[1:])] if fit else None
            if re.fullmatch(r"gradient\d+", what):
                return lambda: _algebra(scene).gradient(fit.weights)[int(what[8:])] if fit else None
            if what in OF_A_FIT:
                linear = isinstance(fit, core.Fit) or what in ("rss", "loglik", "sigma")
                return lambda: OF_A_FIT[what][1](scene, fit) if fit and linear else None  # type: ignore[arg-type]
        raise ValueError(f'there is no number called "{name}"')


def _by_hand(scene: Scene) -> core.Fit | None:
    """The candidate of weight space, where it sets every weight."""
    fit, chosen = scene.mle, scene.state.candidate
    return core.with_weights(fit, chosen) if fit and len(chosen) == len(fit.weights) else None
