"""Questions about the fit on screen. Every key is found by fitting, never assumed."""

import math
from typing import Any

import numpy as np

import core
from app.lab.data_plot import anonymous_order
from app.lab.examples import EXAMPLES
from app.lab.kinds import Array
from app.lab.labelling import curve_labels
from app.lab.mathml import math as formula
from app.lab.mathml import op, var, yours
from app.lab.notation import MAP, MLE, counted, number
from app.lab.objective import lambda_formula, lambda_of, penalised_form
from app.lab.picture import Area, Line, Mark, segments
from app.lab.quiz.asked import Family, NotNowError, Question
from app.lab.readout import log_posterior
from app.lab.scene import Scene

# Fractions of the plot's height: a gap that anyone can see, and one that is only rounding.
VISIBLE, NONE = 0.02, 1e-6


def _start_over(reason: str) -> NotNowError:
    return NotNowError(reason, "Load an example", EXAMPLES["wave"].changes())


def _gap(scene: Scene, one: Array, other: Array) -> float:
    """The widest gap between two curves, as far as the plot shows them."""
    first, second = (np.clip(scene.y_axis.fraction(curve), 0, 1) for curve in (one, other))
    return float(np.abs(first - second).max())


def _both(scene: Scene) -> tuple[core.Fit, core.Fit]:
    """MLE and MAP, where there are both and they differ visibly."""
    if scene.mle is None or len(scene.state.x) < 2:
        raise _start_over("A question needs a curve through at least two points.")
    if scene.map is None:
        raise NotNowError(
            f"Without a prior there is no {MAP} to ask about.", "Add a prior", {"prior": "gaussian"}
        )
    if not scene.map.penalized.any():
        raise _start_over("This basis has no weight for the prior to act on.")
    if not math.isfinite(scene.mle.log_likelihood + scene.map.log_likelihood):
        raise _fix_sigma(scene, "With σ estimated, the likelihood here has no upper bound.")
    if _gap(scene, scene.curves["mle"], scene.curves["map"]) < VISIBLE:
        reason = f"{MLE} and {MAP} all but coincide here."
        if _size(scene.map) < 1e-6 * scene.state.gamma or scene.state.gamma < 1e-50:
            raise _start_over(reason)
        raise NotNowError(reason, "Tighten the prior", {"gamma": scene.state.gamma / 10})
    return scene.mle, scene.map


def _fix_sigma(scene: Scene, reason: str) -> NotNowError:
    return NotNowError(reason, "Set σ", {"sigma": scene.state.sigma_unit})


def _known_sigma(scene: Scene) -> float:
    if scene.state.sigma is None:
        raise _fix_sigma(scene, "This question needs a σ that you set.")
    return scene.state.sigma


def _what_if(scene: Scene, purpose: str, **changes: Any) -> core.Fit:
    fit = scene.fit(purpose, **changes)
    if fit is None:
        raise _start_over("The change that this question asks about cannot be fitted here.")
    return fit


def _size(fit: core.Fit, norm: float = 2) -> float:
    return float(np.linalg.norm(fit.prior_weights[fit.penalized], norm))


def _norm(scene: Scene) -> tuple[int, str]:
    """The prior's own measure of the penalised weights."""
    return (2, "√Σw²") if scene.state.prior == "gaussian" else (1, "Σ|w|")


def _ghost(scene: Scene, fit: core.Fit, text: str) -> list[Mark]:
    """A curve that would be, with the ground that the MAP would cover to get there."""
    curve, grid = fit.predict(scene.grid), scene.grid
    labels = curve_labels(scene, {text: ("hand", curve), "": ("map", scene.curves["map"])})
    return [
        Area(np.append(grid, grid[::-1]), np.append(curve, scene.curves["map"][::-1]), "hand"),
        Line(grid, curve, "hand"),
        *(label for label in labels if label.text),
    ]


def _misses(scene: Scene, role: str) -> list[Mark]:
    x, y = scene.state.x[:300], scene.state.y[:300]
    strokes = segments(x, y, x, y - scene.fits[role].residuals[:300])
    return [Line(*strokes, role, width=5, alpha=0.6, dash=())]


def _spotlight(scene: Scene, role: str) -> list[Mark]:
    return [Line(scene.grid, scene.curves[role], role, width=14, alpha=0.2, dash=())]


def _weight_sizes(scene: Scene) -> str:
    mle, posterior = _both(scene)
    norm, name = _norm(scene)
    loose = float(np.linalg.norm(mle.prior_weights[posterior.penalized], norm))
    return f"{name} is {number(_size(posterior, norm))} against the {MLE}’s {number(loose)}"


def which_curve(scene: Scene) -> Question:
    _both(scene)
    key = "AB"[anonymous_order(scene).index("map")]
    return Question(
        f"One curve is the {MLE} and the other is the {MAP}. Which is the {MAP}?",
        {"A": "Curve A", "B": "Curve B"},
        key,
        f"The {MAP} was curve {key}. It gives up some fit to the points to keep its penalised "
        f"weights small: {_weight_sizes(scene)}.",
        frozenset({"curves", "weights", "scores"}),
        _spotlight(scene, "map"),
    )


def _higher(scene: Scene, of_mle: float, of_map: float) -> tuple[str, dict[str, str]]:
    if number(of_mle, 4) == number(of_map, 4) or abs(of_mle - of_map) < 1e-6:
        raise _start_over("The two fits tie on this score.")
    options = {"mle": f"The {MLE}", "map": f"The {MAP}", "same": "They are equal"}
    return "mle" if of_mle > of_map else "map", options


def higher_likelihood(scene: Scene) -> Question:
    mle, posterior = _both(scene)
    key, options = _higher(scene, mle.log_likelihood, posterior.log_likelihood)
    if key != "mle":
        raise _fix_sigma(scene, "The likelihood has several maxima here, which blurs the question.")
    return Question(
        f"Under which fit are your {len(scene.state.x):,} points more likely?",
        options,
        key,
        f"The {MLE} is the curve that makes the points most likely: its log-likelihood is "
        f"{number(mle.log_likelihood, 4)}, and the {MAP}’s is {number(posterior.log_likelihood, 4)}"
        ". The thick bars are what each curve misses by.",
        frozenset({"scores"}),
        [*_misses(scene, "map"), *_misses(scene, "mle")],
    )


def higher_posterior(scene: Scene) -> Question:
    of_mle, of_map = (log_posterior(scene, fit) for fit in _both(scene))
    key, options = _higher(scene, of_mle, of_map)
    if key != "map":
        raise _fix_sigma(scene, "The posterior has several maxima here, which blurs the question.")
    return Question(
        f"Multiply the likelihood by the prior, with γ = {number(scene.state.gamma, trim=True)}. "
        "Which fit scores higher now?",
        options,
        key,
        f"That product is the posterior, up to a constant, and the {MAP} is its peak. In logs it "
        f"scores {number(of_map, 4)}, and the {MLE} {number(of_mle, 4)}.",
        frozenset({"scores"}),
        _spotlight(scene, "map"),
    )


def halve_gamma(scene: Scene) -> Question:
    _, posterior = _both(scene)
    gamma, (norm, name) = scene.state.gamma, _norm(scene)
    tighter = _what_if(scene, "what if", gamma=gamma / 2)
    before, after = _size(posterior, norm), _size(tighter, norm)
    if before == 0:
        raise NotNowError(
            "The prior has already set every weight to zero.", "Widen it", {"gamma": gamma * 10}
        )
    if not after < 0.99 * before:
        raise NotNowError("Halving γ barely matters here.", "Tighten it", {"gamma": gamma / 4})
    return Question(
        f"Halve γ, from {number(gamma, trim=True)} to {number(gamma / 2, 4, trim=True)}. What "
        f"happens to {name}, the size of the {MAP}’s penalised weights?",
        {"shrinks": "It shrinks", "grows": "It grows", "same": "It stays the same"},
        "shrinks",
        f"A narrower prior charges more for every weight, so {name} falls from {number(before)} "
        f"to {number(after)}. A single weight may still grow.",
        marks=_ghost(scene, tighter, "γ halved"),
    )


def double_sigma(scene: Scene) -> Question:
    _both(scene)
    sigma = _known_sigma(scene)
    after = {
        "mle": _what_if(scene, "what if, no prior", sigma=2 * sigma, prior="none"),
        "map": _what_if(scene, "what if", sigma=2 * sigma),
    }
    gaps = {r: _gap(scene, fit.predict(scene.grid), scene.curves[r]) for r, fit in after.items()}
    if any(NONE < gap < VISIBLE / 4 for gap in gaps.values()) or gaps["map"] <= NONE:
        raise _start_over("Doubling σ would move a curve too little to see.")
    key = "both" if gaps["mle"] > NONE else "map"
    mle_story = (
        f"Under heavy tails σ also decides which points count as outliers, so the {MLE} moves too."
        if key == "both"
        else f"For the {MLE} it only rescales the loss, whose minimum stays put."
    )
    return Question(
        f"Double σ, from {number(sigma, trim=True)} to {number(2 * sigma, 4, trim=True)}. "
        "Which curves move?",
        {"mle": f"Only the {MLE}", "map": f"Only the {MAP}", "both": "Both", "neither": "Neither"},
        key,
        f"A larger σ weakens the data against the prior, so the {MAP} moves. {mle_story}",
        marks=_ghost(scene, after["map"], "MAP, σ doubled"),
    )


def repeat_data(scene: Scene) -> Question:
    mle, posterior = _both(scene)
    state, times = scene.state, 4
    if len(state.x) > 2000:
        raise _start_over("There are too many points here to repeat.")
    more = _what_if(scene, "what if", x=np.tile(state.x, times), y=np.tile(state.y, times))
    before, after = posterior.log_likelihood, more.log_likelihood / times
    if not before + 0.01 < after <= mle.log_likelihood:
        raise _start_over("Repeating these points would change too little to see.")
    return Question(
        f"Suppose each of your {len(state.x):,} points were observed {times} times over, with the "
        f"same prior. How well would the {MAP} then fit them?",
        {"better": "Better than now", "worse": "Worse than now", "same": "Just as now"},
        "better",
        f"The loss counts {times} times and the penalty once, so the data gains on the prior. On "
        f"your points its log-likelihood rises from {number(before, 4)} to {number(after, 4)}, "
        f"towards the {MLE}’s {number(mle.log_likelihood, 4)}.",
        marks=_ghost(scene, more, f"MAP, {times}× the data"),
    )


def find_lambda(scene: Scene) -> Question:
    _both(scene)
    state, sigma, value = scene.state, _known_sigma(scene), lambda_of(scene)
    symbols = lambda_formula(state)
    if value is None or symbols is None:
        pair = {"noise": "gaussian"}
        raise NotNowError("This noise and prior have no λ.", "Use Gaussian noise", pair)
    gamma = state.gamma
    slips = [1 / value, sigma / gamma, (sigma / gamma) ** 2, 2 * sigma**2 / gamma, value * 2]
    values = [value]
    for slip in slips:
        if len(values) < 4 and all(not 0.8 < slip / other < 1.25 for other in values):
            values.append(slip)
    worked = lambda_formula(state, yours(sigma), yours(gamma)) or ""
    return Question(
        f"With σ = {number(sigma, trim=True)} and γ = {number(gamma, trim=True)}, the {MAP} "
        f"minimises {penalised_form(state)}. What is λ?",
        {number(each): number(each) for each in sorted(values)},
        number(value),
        "Scale the objective until the loss stands alone: "
        f"{formula(var('λ'), op('='), symbols, op('='), worked, op('='), yours(value))}. "
        "More noise or a narrower prior both raise it.",
        frozenset({"lambda"}),
        _spotlight(scene, "map"),
    )


def exact_zeros(scene: Scene) -> Question:
    _, posterior = _both(scene)
    fits = {p: _what_if(scene, f"what if {p}", prior=p) for p in ("gaussian", "laplace")}
    zeros = {p: int((fit.prior_weights[fit.penalized] == 0).sum()) for p, fit in fits.items()}
    if zeros["gaussian"] or not zeros["laplace"]:
        raise _start_over("Here the two priors do not differ in their zeros.")
    other = "laplace" if scene.state.prior == "gaussian" else "gaussian"
    return Question(
        f"With γ = {number(scene.state.gamma, trim=True)}, which prior sets some of the "
        f"{counted(int(posterior.penalized.sum()), 'penalised weight')} to exactly zero?",
        {"gaussian": "Gaussian", "laplace": "Laplace", "both": "Both", "neither": "Neither"},
        "laplace",
        f"The Laplace prior zeroes {zeros['laplace']} here: its penalty |w| pulls just as hard "
        "near zero as far away. The pull of the Gaussian’s w² fades to nothing, so it zeroes none.",
        frozenset({"weights"}),
        _ghost(scene, fits[other], f"MAP, {other.title()} prior"),
    )


FAMILIES: dict[str, Family] = {
    "which-curve": which_curve,
    "halve-gamma": halve_gamma,
    "higher-likelihood": higher_likelihood,
    "find-lambda": find_lambda,
    "double-sigma": double_sigma,
    "higher-posterior": higher_posterior,
    "exact-zeros": exact_zeros,
    "repeat-data": repeat_data,
}
