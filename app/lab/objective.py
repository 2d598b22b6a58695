"""The objective in the student's numbers: this noise gives this loss, this prior this penalty."""

import re

import core
from app.lab.masks import HIDDEN, Masks
from app.lab.mathml import (
    bracketed,
    log,
    magnitude,
    math,
    num,
    op,
    over,
    raised,
    row,
    squared,
    sub,
    total,
    var,
    yours,
)
from app.lab.model import noise_of, prior_of
from app.lab.notation import MAP, MLE
from app.lab.scene import Scene
from app.lab.settings.model import NOISES, PRIORS
from app.lab.state import State

LOSS_NAMES = {
    "gaussian": "squared",
    "laplace": "absolute",
    "student": "Student-t",
    "cauchy": "Cauchy",
    "power": "power",
}
_RESIDUAL, _WEIGHT = sub(var("r"), var("i")), sub(var("w"), var("j"))
_SIGMA, _GAMMA, _TIMES = var("σ"), var("γ"), '<mo lspace="0.1em" rspace="0.1em">·</mo>'


def objective(scene: Scene, masks: Masks) -> str:
    state = scene.state
    loss = _loss(state, len(scene.training))
    parts = _part("mle", loss, f"{NOISES.labels[state.noise]} noise", state.noise, "loss")
    heading = f"{MLE} minimises the loss"
    key = math(_RESIDUAL, op("="), sub(var("y"), var("i")), op("−"), sub(var("ŷ"), var("i")))
    if state.prior != "none":
        heading += f"; {MAP} adds the penalty"
        cost = _cost(state.prior, "j", _from_mean(state), yours(state.gamma), state)
        cause = "This" if state.prior == "power" else PRIORS.labels[state.prior]
        parts += '<span class="plus">+</span>'
        parts += _part("prior", cost, f"{cause} prior", state.prior, "penalty")
        key += f"; {math(_WEIGHT)}: {'standardised ' * state.standardize}weights"
        if state.intercept:
            key += ", the constant too" if state.prior_on_constant else ", not the constant"
    if "scores" in masks:
        heading = "The loss and the penalty"
    size = "crowded" if len(re.sub("<.*?>", "", loss)) > 22 and state.prior != "none" else ""
    return (
        f'<h2>{heading}</h2><div class="parts {size}">{parts}</div><p class="key">{key}</p>'
        f'<p class="lambda">{_lambda_line(scene, masks)}</p>'
    )


def _from_mean(state: State) -> str:
    if not state.prior_mean:
        return _WEIGHT
    return row(_WEIGHT, op("−" if state.prior_mean > 0 else "+"), yours(abs(state.prior_mean)))


def _part(role: str, formula: str, cause: str, shape: str, effect: str) -> str:
    return (
        f'<figure class="part {role}-part">{math(formula, large=True)}<figcaption>{cause} → '
        f'<b class="{role}">{LOSS_NAMES[shape]}&nbsp;{effect}</b></figcaption></figure>'
    )


def _cost(shape: str, index: str, value: str, scale: str, state: State) -> str:
    """Minus the log-density of a zero-centred distribution, summed, less its constants."""
    if shape == "gaussian":
        return total(index, over(squared(value), row(num(2), _TIMES, squared(scale))))
    if shape == "laplace":
        return total(index, over(magnitude(value), scale))
    if shape == "power":
        power = yours(state.power)
        return total(
            index, over(raised(magnitude(value), power), row(power, _TIMES, raised(scale, power)))
        )
    spread, factor = squared(scale), ""
    if shape == "student":
        spread, factor = row(yours(state.df), _TIMES, spread), yours((state.df + 1) / 2, 4)
    return row(factor, total(index, log(bracketed(num(1), op("+"), over(squared(value), spread)))))


def _loss(state: State, count: int) -> str:
    if state.error_bars:
        return _cost(state.noise, "i", _RESIDUAL, sub(_SIGMA, var("i")), state)
    if state.sigma is not None:
        return _cost(state.noise, "i", _RESIDUAL, yours(state.sigma), state)
    cost = _cost(state.noise, "i", _RESIDUAL, _SIGMA, state)
    return row(cost, op("+"), yours(count, 6), log(_SIGMA))


def scale_in_use(scene: Scene) -> float | None:
    """σ as set, or as the leading fit estimates it."""
    if scene.state.error_bars:
        return None
    if scene.state.sigma is not None or not scene.estimates:
        return scene.state.sigma
    return float(scene.estimates[scene.leading].scale)


def lambda_of(scene: Scene) -> float | None:
    scale, prior = scale_in_use(scene), prior_of(scene.state)
    if scale is None or prior is None or lambda_formula(scene.state) is None:
        return None
    return core.equivalent_lambda(noise_of(scene.state), prior, scale)


def lambda_formula(state: State, sigma: str = _SIGMA, gamma: str = _GAMMA) -> str | None:
    """λ in terms of σ and γ, for the pairs that have one."""
    if state.error_bars:
        return None
    return {
        ("gaussian", "gaussian"): over(squared(sigma), squared(gamma)),
        ("gaussian", "laplace"): over(row(num(2), _TIMES, squared(sigma)), gamma),
        ("laplace", "laplace"): over(sigma, gamma),
    }.get((state.noise, state.prior))


def penalised_form(state: State) -> str:
    """The objective as it is usually written, loss + λ · penalty."""
    norm = {"gaussian": squared, "laplace": magnitude}
    return math(
        op("∑"),
        norm[state.noise](_RESIDUAL),
        op("+"),
        var("λ"),
        op("∑"),
        norm[state.prior](_from_mean(state)),
    )


def _lambda_line(scene: Scene, masks: Masks) -> str:
    state = scene.state
    if state.prior == "none":
        return f"With no prior there is no penalty, and no {MAP}."
    formula = lambda_formula(state)
    if formula is None and state.error_bars:
        return "With one σ per point there is no single λ."
    if formula is None and state.prior == "power":
        return "γ sets the strength of the penalty, and q its shape."
    if formula is None:
        return "This pair has no λ: γ sets the strength of the penalty."
    name = "Ridge" if state.prior == "gaussian" else "Lasso"
    if "lambda" in masks:
        return f"{name}: {penalised_form(state)} with {math(var('λ'), op('='))} {HIDDEN}"
    value = lambda_of(scene)
    worked = "" if value is None else op("=") + yours(value)
    return f"{name}: {penalised_form(state)} with {math(var('λ'), op('='), formula, worked)}"
