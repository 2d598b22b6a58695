"""What the questions about the fit on screen need to know of it, and what they draw on it."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

import core
from app.lab.examples import EXAMPLES
from app.lab.kinds import Array
from app.lab.labelling import curve_labels
from app.lab.notation import MAP, MLE, counted, exact, number
from app.lab.picture import Area, Line, Mark, segments
from app.lab.scene import Scene
from app.lab.state import Changes

# Fractions of the plot's height: a gap that anyone can see, and one that is only rounding.
VISIBLE, NONE = 0.02, 1e-6
MOST_BARS = 300
# The card counts up one seed a question, so each round of its eight brings the next variants.
SEEDS_A_VARIANT = 8


class NotNowError(Exception):
    """The question would be a tie, or mean nothing. `changes` would make it worth asking."""

    def __init__(self, reason: str, offer: str, changes: Changes) -> None:
        super().__init__(reason)
        self.offer, self.changes = offer, changes


def start_over(reason: str) -> NotNowError:
    return NotNowError(reason, "Load an example", EXAMPLES["wave"].changes())


def variant[T](scene: Scene, variants: Sequence[T]) -> T:
    return variants[scene.state.question_seed // SEEDS_A_VARIANT % len(variants)]


def gap(scene: Scene, one: core.Fit, other: core.Fit) -> float:
    """The widest gap between two fits, as far as the plot shows them."""
    if not scene.one_input:
        return gap_at_points(scene, one, other)
    first, second = (np.clip(scene.y_axis.fraction(curve(scene, f)), 0, 1) for f in (one, other))
    return float(np.nan_to_num(np.abs(first - second)).max())


def gap_at_points(scene: Scene, one: core.Fit, other: core.Fit) -> float:
    count = len(scene.training)
    return float(np.abs(one.residuals[:count] - other.residuals[:count]).max() / scene.y_axis.span)


def curve(scene: Scene, fit: core.Fit) -> Array:
    drawn = [scene.curves[role] for role, each in scene.fits.items() if each is fit]
    return drawn[0] if drawn else fit.predict(scene.grid)


def both(scene: Scene) -> tuple[core.Fit, core.Fit]:
    """MLE and MAP, where there are both and they differ visibly."""
    state = scene.state
    if state.basis == "formula":
        reason = f"A formula is fitted with no prior, so it has no {MAP} to ask about."
        raise NotNowError(reason, "Use a polynomial", {"basis": "polynomial"})
    if scene.mle is None or len(scene.training) < 2:
        raise start_over("A question needs a curve fitted to at least two points.")
    if state.prior == "none":
        reason = f"Without a prior there is no {MAP} to ask about."
        raise NotNowError(reason, "Add a prior", {"prior": "gaussian"})
    if scene.map is None or not scene.map.penalized.any():
        raise start_over("The prior has no weight to act on here.")
    if not math.isfinite(scene.mle.log_likelihood + scene.map.log_likelihood):
        raise fix_sigma(scene, "With σ estimated, the likelihood here has no upper bound.")
    if gap(scene, scene.mle, scene.map) < VISIBLE:
        reason = f"{MLE} and {MAP} all but coincide here."
        if np.abs(offsets(scene, scene.map)).max() < 1e-6 * state.gamma or state.gamma < 1e-50:
            raise start_over(reason)
        raise NotNowError(reason, "Tighten the prior", {"gamma": state.gamma / 10})
    return scene.mle, scene.map


def fix_sigma(scene: Scene, reason: str) -> NotNowError:
    if scene.state.sigma is not None and not scene.state.error_bars:
        return start_over(reason)
    return NotNowError(reason, "Set one σ", {"sigma": scene.state.sigma_unit, "error_bars": False})


def known_sigma(scene: Scene) -> float:
    if scene.state.sigma is None or scene.state.error_bars:
        raise fix_sigma(scene, "This question needs a single σ that you set.")
    return scene.state.sigma


def what_if(scene: Scene, purpose: str, **changes: Any) -> core.Fit:
    fit = scene.fit(purpose, **changes)
    if fit is None or not math.isfinite(fit.log_likelihood):
        raise start_over("The change that this question asks about cannot be fitted here.")
    return fit


def offsets(scene: Scene, fit: core.Fit) -> Array:
    """How far each weight that the scene's prior acts on is from the prior's mean."""
    assert scene.map is not None
    return fit.prior_weights[scene.map.penalized] - scene.state.prior_mean


def power(scene: Scene) -> float:
    return {"gaussian": 2, "laplace": 1}.get(scene.state.prior, scene.state.power)


def size(scene: Scene, fit: core.Fit, q: float | None = None) -> float:
    """The prior's own measure of the penalised weights."""
    with np.errstate(over="ignore"):
        total = float((np.abs(offsets(scene, fit)) ** (q or power(scene))).sum())
    if not math.isfinite(total):
        raise start_over("The weights here are too large to compare.")
    return total


def size_name(scene: Scene, q: float | None = None) -> str:
    q, mean = q or power(scene), scene.state.prior_mean
    w = f"w {'−' if mean > 0 else '+'} {exact(abs(mean))}" if mean else "w"
    if q == 2:
        return f"Σ({w})²" if mean else "Σw²"
    return f"Σ|{w}|" + (f"<sup>{exact(q)}</sup>" if q != 1 else "")


def centre(scene: Scene) -> str:
    mean = scene.state.prior_mean
    return f"μ = {exact(mean)}" if mean else "zero"


def the_points(scene: Scene) -> str:
    count = len(scene.training)
    return f"the {counted(count, 'point' if count == len(scene.state.x) else 'fitted point')}"


def differ(one: float, other: float) -> bool:
    """Whether two scores differ by more than rounding, and in the digits that are shown."""
    return abs(one - other) > 1e-6 and number(one, 4) != number(other, 4)


def ghost(scene: Scene, fit: core.Fit, text: str) -> list[Mark]:
    """A curve that would be, with the ground that the MAP would cover to get there."""
    if not scene.one_input:
        return []
    would, now, grid = curve(scene, fit), scene.curves["map"], scene.grid
    # Its name keeps clear of the two that the plot has already.
    free = would.copy()
    for name in curve_labels(scene, {r.upper(): (r, c) for r, c in scene.curves.items()}):
        beside = np.abs(grid - name.x) < 0.16 * scene.x_axis.span
        free[beside & (np.abs(would - name.y) < 0.15 * scene.y_axis.span)] = np.nan
    labels = islice(curve_labels(scene, {text: ("hand", free), "": ("map", now)}), 1)
    return [
        Area(np.append(grid, grid[::-1]), np.append(would, now[::-1]), "hand"),
        Line(grid, would, "hand"),
        *(label for label in labels if label.text),
    ]


def misses(scene: Scene, fit: core.Fit, role: str) -> list[Mark]:
    if not scene.one_input:
        return []
    x, y = fit.x[:MOST_BARS], fit.y[:MOST_BARS]
    strokes = segments(x, y, x, y - fit.residuals[:MOST_BARS])
    return [Line(*strokes, role, width=5, alpha=0.6, dash=())]


def spotlight(scene: Scene, role: str) -> list[Mark]:
    if not scene.one_input:
        return []
    return [Line(scene.grid, scene.curves[role], role, width=14, alpha=0.2, dash=())]
