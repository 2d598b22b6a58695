"""The MLE of a typed formula under Gaussian noise: least squares with no closed form."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from core import checks, descent
from core.bases import input_names
from core.checks import Array
from core.descent import Point
from core.formula import Formula
from core.noise import GaussianNoise
from core.notes import Note
from core.samples import paired

__all__ = ["FormulaFit", "fit_formula", "formula_weights"]

type Method = Literal["levenberg-marquardt", "gradient-descent"]

MAX_STEPS = 1_000_000


def _inputs(x: Array) -> dict[str, Array]:
    return {"x1": x[:, 0], **dict(zip(input_names(x.shape[1]), x.T, strict=True))}


def formula_weights(formula: str | Formula, inputs: int = 1) -> tuple[str, ...]:
    """The names in a formula that are not inputs, in order of appearance. Each needs a start."""
    formula = formula if isinstance(formula, Formula) else Formula(formula)
    known = input_names(inputs)
    names = tuple(name for name in formula.names if name not in (*known, "x1"))
    for name in names:
        if name in ("x", "y") or (name[0] == "x" and name[1:].isdigit() and int(name[1:])):
            raise ValueError(f"the formula uses {name}, but the inputs are {', '.join(known)}")
    return names


class _Model:
    """The formula on the data, with each row divided by its σᵢ where those differ."""

    def __init__(self, formula: Formula, start: dict[str, float], x: Array, y: Array, rows: Array):
        self.formula, self.names, self.x, self.y, self.rows = formula, tuple(start), x, y, rows
        self._sizes = np.array([abs(value) or 1.0 for value in start.values()])
        self._inputs, self._scaled_y = _inputs(x), y / rows

    def values(self, weights: Array) -> dict[str, Array]:
        return self._inputs | dict(zip(self.names, weights, strict=True))

    def __call__(self, weights: Array) -> Point:
        fitted, jacobian = self.formula.differentiate(self.values(weights), self.names)
        if not np.isfinite(jacobian).all() and np.isfinite(fitted).all():
            # On the domain's edge, as for √(w + x) at w + x = 0, take the slope just inside it.
            for nudged in self.neighbours(weights):
                nearby = self.formula.differentiate(self.values(nudged), self.names)[1]
                jacobian = np.where(np.isfinite(jacobian), jacobian, nearby)
        return Point(weights, self._scaled_y, fitted / self.rows, jacobian / self.rows[:, None])

    def neighbours(self, weights: Array) -> Array:
        nudges = np.diag(1e-8 * np.maximum(np.abs(weights), self._sizes))
        return np.concatenate((weights + nudges, weights - nudges))


@dataclass(frozen=True, eq=False)
class FormulaFit:
    """Where the optimiser ended. Unless `converged`, that is not an MLE, and `notes` says why."""

    formula: Formula
    noise: GaussianNoise
    #: The weights' names, in the order of `start`.
    names: tuple[str, ...]
    weights: Array
    scale: float | Array
    log_likelihood: float
    residuals: Array
    notes: tuple[Note, ...]
    converged: bool
    #: One row of weights for the start and for each step, and the squared error at each.
    path: Array
    errors: Array
    _model: _Model = field(repr=False)

    @property
    def fitted(self) -> Array:
        return self.predict(self._model.x)

    @property
    def standard_errors(self) -> Array | None:
        """Approximate: those of the model's tangent plane. None unless the fit is ordinary."""
        if self.notes:
            return None
        with np.errstate(all="ignore"):
            point = self._model(self.weights)
        scale = 1.0 if np.ndim(self.scale) else self.scale
        if self.noise.scale is None:
            dof = len(self.residuals) - len(self.weights)
            scale = math.sqrt(point.error / dof) if dof else math.inf
        return np.asarray(scale * np.linalg.norm(point.tangent[1], axis=1))

    def predict(self, x: ArrayLike, weights: ArrayLike | None = None) -> Array:
        """The curve at x, NaN outside the domain. Rows of `weights` give one curve each."""
        points, inputs = checks.table(checks.finite("x", x)), self._model.x.shape[1]
        if points.shape[1] != inputs:
            raise ValueError(f"x must have shape (n, {inputs}), not {points.shape}")
        chosen = self.weights if weights is None else checks.numbers("the weights", weights)
        if chosen.shape[-1:] != self.weights.shape:
            raise ValueError(f"give one weight for each of {', '.join(self.names)}")
        checks.size(len(points) * (chosen.size // len(self.names)), 1)
        named = {name: chosen[..., j, None] for j, name in enumerate(self.names)}
        curve = self.formula.evaluate(_inputs(points) | named)
        return np.where(np.isfinite(curve), curve, np.nan)

    def squared_error(self, weights: ArrayLike) -> Array:
        """The surface that the optimiser descends: Σr², or Σ(r/σᵢ)² with one σ per point."""
        model = self._model
        with np.errstate(over="ignore"):
            scaled = (model.y - self.predict(model.x, weights)) / model.rows
            return np.asarray((scaled * scaled).sum(axis=-1))


def fit_formula(
    formula: str | Formula,
    x: ArrayLike,
    y: ArrayLike,
    start: Mapping[str, float],
    *,
    noise: GaussianNoise | None = None,
    method: Method = "levenberg-marquardt",
    rate: float | None = None,
    max_steps: int = 5_000,
) -> FormulaFit:
    """Descend from `start` to a minimum of the squared error. Another start may find another.

    `rate` fixes gradient descent's η in w ← w − η·∇(squared error). By default each step finds one.
    """
    formula = formula if isinstance(formula, Formula) else Formula(formula)
    noise = GaussianNoise() if noise is None else noise
    _check_options(noise, method, rate, max_steps)
    inputs, outputs = paired(x, y)
    start = _check_start(formula, start, inputs.shape[1])
    names, weights = tuple(start), np.array(list(start.values()))
    checks.size(len(outputs), len(names))
    if not len(outputs):
        raise ValueError("fitting a formula needs at least one point")
    known = None if noise.scale is None else np.asarray(noise.scale, float)
    rows = known if known is not None and known.ndim else np.ones(len(outputs))
    if len(rows) != len(outputs):
        raise ValueError(f"there are {len(outputs)} points, but {len(rows)} noise scales")
    model = _Model(formula, start, inputs.copy(), outputs.copy(), rows)
    if problem := formula.domain_problem(model.values(weights)):
        raise ValueError(f"the start is outside the formula's domain: {problem}")

    with np.errstate(all="ignore"):
        point = model(weights)
        if not point.is_finite:
            raise ValueError("at this start the squared error or its slope is not a finite number")
        path, errors = [point.weights], [point.error]
        if method == "gradient-descent":
            steps = descent.gradient_descent(model, point, rate)
        else:
            steps = descent.levenberg_marquardt(model, point)
        for point in islice(steps, int(max_steps)):
            path.append(point.weights)
            errors.append(point.error)
        failure = _failure(model, point, errors, max_steps)
        notes = [Note(failure, "not_converged")] if failure else _ties(point, names)

    residuals = outputs - formula.evaluate(model.values(point.weights))
    scale: float | Array
    if known is not None:
        scale = known if known.ndim else float(known)
    elif not failure and math.sqrt(point.error) <= 4 * point.rounding:
        scale, residuals = 0.0, np.zeros(len(outputs))
        text = "The curve meets every point, so the likelihood is unbounded as σ → 0: fix σ."
        notes.append(Note(text, "unbounded"))
    else:
        scale = math.sqrt(point.error / len(outputs))
    with np.errstate(over="ignore"):
        log_likelihood = float(noise.log_density(residuals, scale).sum())
    return FormulaFit(
        formula=formula,
        noise=noise,
        names=names,
        weights=point.weights,
        scale=scale,
        log_likelihood=log_likelihood,
        residuals=residuals,
        notes=tuple(notes),
        converged=not failure,
        path=np.array(path),
        errors=np.array(errors),
        _model=model,
    )


def _check_options(noise: object, method: str, rate: float | None, max_steps: int) -> None:
    if not isinstance(noise, GaussianNoise):
        raise ValueError(f"a formula is fitted under GaussianNoise only, not {noise!r}")
    if method not in ("levenberg-marquardt", "gradient-descent"):
        raise ValueError(f"the method is levenberg-marquardt or gradient-descent, not {method!r}")
    if rate is not None and checks.positive("the rate", rate) and method != "gradient-descent":
        raise ValueError("only gradient descent has a rate")
    if checks.whole("max_steps", max_steps) > MAX_STEPS:
        raise ValueError(f"max_steps must be at most {MAX_STEPS:,}")


def _check_start(formula: Formula, start: Mapping[str, float], inputs: int) -> dict[str, float]:
    needed = formula_weights(formula, inputs)
    if not needed:
        raise ValueError("the formula has no weight to fit; add one, as in w*x")
    if not isinstance(start, Mapping):
        raise ValueError(f"start must name each weight, as in {dict.fromkeys(needed, 1.0)}")
    for name in needed:
        if name not in start:
            hint = f"; to multiply, write {name[:-1]}*x" if name.endswith("x") else ""
            hint = "; for Euler's number write exp(…)" if name == "e" else hint
            raise ValueError(f"the weight {name} has no start{hint}")
    for name in start:
        if name not in needed:
            raise ValueError(f"start gives {name}, which is not a weight of the formula")
        if checks.finite(f"the start of {name}", start[name]).ndim:
            raise ValueError(f"the start of {name} must be one number")
    return {name: float(value) for name, value in start.items()}


def _failure(model: _Model, point: Point, errors: list[float], max_steps: int) -> str | None:
    """Why the last point is not a minimum, if it is not."""
    if point.is_stationary:
        if descent.is_saddle(model, point):
            return "The slope is zero here, but this is a peak or saddle: try another start."
        if point.is_on_plateau:
            flat = ", ".join(np.array(model.names)[point.is_ignored])
            return f"The curve does not respond to {flat} here: try another start."
        return None
    if point.error > errors[0]:
        return "The steps overshoot and the error grows: lower the rate."
    if len(errors) > max_steps:
        return f"No minimum was reached in {max_steps:,} steps: allow more, or try another start."
    for nudged in model.neighbours(point.weights):
        if problem := model.formula.domain_problem(model.values(nudged)):
            return f"The search stopped at the edge of the domain ({problem}): try another start."
    return "The search stalled before the slope was zero: try another start."


def _ties(point: Point, names: tuple[str, ...]) -> list[Note]:
    null_space = point.tangent[2]
    if not null_space.size:
        return []
    tied = ", ".join(np.array(names)[np.abs(null_space).max(axis=1) > 1e-6])
    text = f"Other values of {tied} give the same curve here: drop a weight, or add points."
    return [Note(text, "not_unique")]
