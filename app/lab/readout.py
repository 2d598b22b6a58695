"""The fit in numbers and words: the table beside the plot, and the notes under it."""

import math
from html import escape
from typing import Any

import core
from app.lab.equation import equation, term_names
from app.lab.masks import HIDDEN, Mask, Masks
from app.lab.model import Estimate
from app.lab.notation import number, subscript, term
from app.lab.scene import Scene


def _row(heading: str, cells: list[str], mask: Mask, masks: Masks) -> str:
    shown = "".join(f"<td>{HIDDEN if mask in masks else cell}</td>" for cell in cells)
    return f'<tr><th scope="row">{heading}</th>{shown}</tr>'


def _table(scene: Scene, corner: str, rows: list[str]) -> str:
    heads = "".join(
        f'<th scope="col">{term(role, scene.name_of(role))}</th>' for role in scene.estimates
    )
    return (
        f'<table><thead><tr><th scope="col">{corner}</th>{heads}</tr></thead>'
        f"<tbody>{''.join(rows)}</tbody></table>"
    )


def log_posterior(scene: Scene, fit: core.Fit) -> float:
    """Log-likelihood plus log-prior of any fit of the scene's basis, under the scene's prior."""
    assert scene.map is not None
    assert scene.map.prior is not None
    if math.isinf(fit.log_likelihood):
        # The prior of huge weights may overflow the other way, and the sum would be nan.
        return float(fit.log_likelihood)
    penalised = fit.prior_weights[scene.map.penalized]
    return float(fit.log_likelihood + scene.map.prior.log_density(penalised).sum())


def scores(scene: Scene, masks: Masks) -> str:
    fits = list(scene.estimates.values())
    if not fits:
        return "<p>Scores and weights appear here once there is a fit.</p>"
    rows = {"log-likelihood": [number(fit.log_likelihood, 4) for fit in fits]}
    if scene.map:
        rows["+ log-prior"] = [number(log_posterior(scene, fit), 4) for fit in scene.fits.values()]
    if scene.state.error_bars:
        rows["σ̂"] = ["σ is set"] * len(fits)
    elif scene.state.sigma is None:
        rows["σ̂"] = [number(float(fit.scale)) for fit in fits]
    else:
        rows["σ̂"] = [number(scene.estimated_scale), "σ is set"][: len(fits)]
    if scene.fits:
        rows["R²"] = [number(fit.r_squared) for fit in scene.fits.values()]
    return _table(scene, "Score", [_row(k, cells, "scores", masks) for k, cells in rows.items()])


def weights(scene: Scene, masks: Masks) -> str:
    if fit := scene.formula_fit:
        named = zip(map(escape, fit.names), fit.weights.tolist(), strict=True)
        return _table(scene, "Weight", [_row(n, [number(w)], "weights", masks) for n, w in named])
    if not scene.fits:
        return ""
    state = scene.state
    columns = [fit.prior_weights for fit in scene.fits.values()]
    rows = [
        _row(
            f"w{subscript(j + (not state.intercept))} <small>{escape(name)}</small>",
            [number(float(column[j])) for column in columns],
            "weights",
            masks,
        )
        for j, name in enumerate(term_names(state))
    ]
    return _table(scene, "Standardised weight" if state.standardize else "Weight", rows)


def notes(scene: Scene) -> list[str]:
    """What a teacher would point out, as plain text."""
    found = {role: list(fit.notes) for role, fit in scene.estimates.items()}
    refusals = {scene.refusals[role] for role in ("mle", "map") if role in scene.refusals}
    if len(scene.state.x) and not len(scene.training):
        refusals.add("every point is held out")
    missing = f"No {'MAP' if 'mle' in found else 'fit'}"
    return [f"{missing}: {why.rstrip('.')}." for why in sorted(refusals)] + [
        f"{scene.name_of(role)}: {note}" for role, told in found.items() for note in told
    ]


def remarks(scene: Scene, masks: Masks) -> str:
    """The notes, then the equations."""
    if "curves" in masks or "weights" in masks:
        return f"<p>{HIDDEN} The equations are hidden until you answer.</p>"
    if not len(scene.state.x):
        return f"<p>{_no_points(scene)}</p>"
    told = [] if "scores" in masks else notes(scene)
    return "".join(f'<p class="note">{escape(note)}</p>' for note in told) + "".join(
        f'<p class="equation" data-role="{role}">{term(role, scene.name_of(role))} '
        f"<span>{escape(equation(scene, role))}</span></p>"
        for role in reversed(scene.estimates)
    )


def _no_points(scene: Scene) -> str:
    if scene.state.prior == "none":
        return "There is nothing to fit yet."
    if scene.state.standardize:
        return "Standardising needs points. Switch it off to see what the prior expects."
    constant = " To draw them, the constant is given that prior too." * (
        scene.state.intercept and not scene.state.prior_on_constant
    )
    return f"With no points, these are curves that the {term('prior', 'prior')} expects.{constant}"


def result(scene: Scene) -> dict[str, Any]:
    """What `lab.getResult()` returns."""
    fits = {role: _summary(fit) for role, fit in scene.estimates.items()}
    return {"mle": None, "map": None, **fits, "notes": notes(scene)}


def _summary(fit: Estimate) -> dict[str, Any]:
    shared = {
        "weights": fit.weights,
        "scale": fit.scale,
        "log_likelihood": fit.log_likelihood if math.isfinite(fit.log_likelihood) else None,
    }
    if isinstance(fit, core.FormulaFit):
        return shared | {"names": fit.names, "converged": fit.converged}
    return shared | {"standardized_weights": fit.standardized_weights, "r_squared": fit.r_squared}
