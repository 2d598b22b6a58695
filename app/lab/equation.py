"""The curve as an equation, with as many digits as it takes to reproduce what is drawn."""

import math

import numpy as np

import core
from app.lab import model
from app.lab.kinds import Array
from app.lab.notation import MINUS, exact, number, subscript, superscript
from app.lab.scene import Scene
from app.lab.state import State

# The equation may stray from the curve by this much of the plot's height: under a pixel.
TOLERANCE = 1e-3
# With more digits than this, a shifted variable reads better.
READABLE_DIGITS = 7
MOST_DIGITS = 15


def term_names(state: State, variable: str = "x") -> list[str]:
    """The basis functions as plain text, in the order of the weights; "1" is the constant."""
    if state.basis == "radial":
        names = [f"φ{subscript(j + 1)}" for j in range(state.bumps)]
    elif state.basis == "fourier":
        angles = [f"{k if k > 1 else ''}θ" for k in range(1, state.harmonics + 1)]
        names = [f"{wave} {angle}" for angle in angles for wave in ("sin", "cos")]
    else:
        names = [variable + superscript(q) * (q > 1) for q in range(1, state.degree + 1)]
    return ["1"] * state.intercept + names


def equation(scene: Scene, role: str) -> str:
    state, fit = scene.state, scene.fits[role]
    weights, names, where = fit.weights, term_names(state), _where(state)
    digits = _digits_needed(scene, fit.basis, scene.grid, weights)
    if digits > READABLE_DIGITS and state.basis == "polynomial" and state.degree:
        center, scale, shifted = fit.shifted()
        u = (scene.grid - center) / scale
        fewer = _digits_needed(scene, core.Polynomial(state.degree), u, shifted)
        if fewer < digits:
            weights, digits = shifted, fewer
            names = ["1", *term_names(state, "u")[state.intercept :]]
            where = f"u = (x {MINUS if center >= 0 else '+'} {exact(abs(center))}) / {exact(scale)}"
    if digits > MOST_DIGITS:
        return "Its weights are so large, and cancel so finely, that no printed equation holds it."
    return f"ŷ = {_weighted_sum(weights, names, digits)}" + (f", where {where}" if where else "")


def _digits_needed(scene: Scene, basis: core.Basis, at: Array, weights: Array) -> int:
    with np.errstate(over="ignore", invalid="ignore"):
        size = float((np.abs(basis.design(at)) @ np.abs(weights)).max()) / scene.y_axis.span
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
    spread = f"c runs evenly from {exact(centers[0])} to {exact(centers[-1])}"
    return f"φ = exp(−(x − c)² / (2·{exact(state.width)}²)) and " + (
        spread if state.bumps > 1 else f"c = {exact(centers[0])}"
    )
