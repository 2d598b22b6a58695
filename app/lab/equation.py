"""The curve as an equation, with as many digits as it takes to reproduce what is drawn."""

import math
import re
from functools import lru_cache

import numpy as np

import core
from app.lab import model, points
from app.lab.kinds import Array
from app.lab.notation import MINUS, exact, number, rounded, subscript, superscript
from app.lab.scene import Scene
from app.lab.state import State

# The equation may stray from the curve by this much of the plot's height: under a pixel.
TOLERANCE = 1e-3
# With more digits than this, a shifted variable reads better.
READABLE_DIGITS = 7
MOST_DIGITS = 15


def term_names(state: State, variable: str = "x") -> list[str]:
    """The basis functions as plain text, in the order of the weights; "1" is the constant."""
    inputs = 1 + len(state.other_inputs)
    marks = [subscript(j + 1) for j in range(inputs)] if inputs > 1 else [""]
    if state.basis == "radial":
        names = [f"φ{subscript(j + 1)}" for j in range(state.bumps)]
    elif state.basis == "fourier":
        angles = [f"{k if k > 1 else ''}θ{j}" for j in marks for k in range(1, state.harmonics + 1)]
        names = [f"{wave} {angle}" for angle in angles for wave in ("sin", "cos")]
    elif state.basis == "terms":
        names = model.basis_of(state).names(inputs)[state.intercept :]
    else:
        names = _power_names(state.degree, variable, tuple(marks))
    return ["1"] * state.intercept + names


@lru_cache(maxsize=4)
def _power_names(degree: int, variable: str, marks: tuple[str, ...]) -> list[str]:
    return [
        "".join(
            variable + j + superscript(q) * (q > 1) for j, q in zip(marks, powers, strict=True) if q
        )
        for powers in core.Polynomial(degree, False).exponents(len(marks)).tolist()
    ]


def equation(scene: Scene, role: str) -> str:
    if scene.formula_fit:
        return _formula_equation(scene, scene.formula_fit)
    state, fit = scene.state, scene.fits[role]
    weights, names, where = fit.weights, term_names(state), _where(state)
    digits = _digits_needed(scene, "x", fit.basis, _checked_at(scene), weights)
    if (
        digits > READABLE_DIGITS
        and state.basis == "polynomial"
        and state.degree
        and scene.one_input
    ):
        center, scale, shifted = fit.shifted()
        u = (scene.grid - center) / scale
        fewer = _digits_needed(scene, "u", core.Polynomial(state.degree), u, shifted)
        if fewer < digits:
            weights, digits = shifted, fewer
            names = ["1", *term_names(state, "u")[state.intercept :]]
            where = f"u = (x {MINUS if center >= 0 else '+'} {exact(abs(center))}) / {exact(scale)}"
    if digits > MOST_DIGITS:
        return "Its weights are so large, and cancel so finely, that no printed equation holds it."
    if state.basis == "terms":
        names = [name if re.fullmatch(r"\w+(\([^()]*\))?", name) else f"({name})" for name in names]
    return f"ŷ = {_weighted_sum(weights, names, digits)}" + (f", where {where}" if where else "")


def _checked_at(scene: Scene) -> Array:
    """Where the equation must hold: across the plot, or at the points if it may be undefined."""
    if scene.one_input and scene.state.basis != "terms":
        return scene.grid
    return points.inputs(scene.state)[scene.training[points.drawn_points(len(scene.training))]]


def _formula_equation(scene: Scene, fit: core.FormulaFit) -> str:
    at, choices = _checked_at(scene), range(3, MOST_DIGITS + 1)
    candidates = [[rounded(weight, digits) for weight in fit.weights] for digits in choices]
    with np.errstate(all="ignore"):
        strays = np.nan_to_num(np.abs(fit.predict(at, candidates) - fit.predict(at))).max(axis=1)
    close = np.flatnonzero(strays < TOLERANCE * scene.y_axis.span)
    digits = choices[close[0] if len(close) else -1]
    values = (
        f"{n}\xa0=\xa0{number(w, digits)}" for n, w in zip(fit.names, fit.weights, strict=True)
    )
    return f"ŷ = {scene.state.formula.rpartition('=')[2].strip()}, where {', '.join(values)}"


def _digits_needed(scene: Scene, purpose: str, basis: core.Basis, at: Array, weights: Array) -> int:
    with np.errstate(over="ignore", invalid="ignore"):
        # A drag leaves the grid as it is, and both fits ask about it.
        sizes = scene.kept(
            f"sizes at {purpose}", (basis, at.tobytes()), lambda: np.abs(basis.design(at))
        )
        size = float((sizes @ np.abs(weights)).max()) / scene.y_axis.span
    if not size < 1e100:
        return MOST_DIGITS + 1
    # Rounding to k digits moves each term by at most 5·10⁻ᵏ of its size.
    return max(3, math.ceil(math.log10(max(5 * size / TOLERANCE, 1))))


def _weighted_sum(weights: Array, names: list[str], digits: int) -> str:
    terms = [
        f"{MINUS if weight < 0 else '+'}\xa0{number(abs(weight), digits)}"
        + ("" if name == "1" else f"\u202f{name}")
        for weight, name in zip(weights.tolist(), names, strict=True)
        if weight
    ]
    return " ".join(terms).removeprefix("+\xa0") or "0"


def _where(state: State) -> str:
    if state.basis == "fourier":
        return f"θ = 2πx / {exact(state.period)}"
    if state.basis != "radial":
        return ""
    centers = model.centers_of(state).tolist()
    if state.other_inputs:
        listed = ", ".join(f"({', '.join(map(exact, center))})" for center in centers)
        return f"φ = exp(−‖x − c‖² / (2·{exact(state.width)}²)) and c = {listed}"
    spread = f"c runs evenly from {exact(centers[0])} to {exact(centers[-1])}"
    return f"φ = exp(−(x − c)² / (2·{exact(state.width)}²)) and " + (
        spread if state.bumps > 1 else f"c = {exact(centers[0])}"
    )
