"""Other priors and noise models give other objectives, and some give exact zeros."""

from random import Random

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.notation import MAP, MLE, subscript
from app.lab.picture import Dots, Label, Line, Mark, Picture, segments
from app.lab.quiz.families.making import (
    ONE_WEIGHT,
    few_points,
    fitted,
    illustration,
    lab_state,
    noisy,
    sign,
    slope_of,
)
from app.lab.quiz.families.writing import equation, numeric, over, show, slip, table
from app.lab.quiz.question import (
    Challenge,
    Dial,
    Family,
    Misconception,
    OneChoice,
    Option,
    Question,
    Standing,
)
from app.lab.state import State

GAMMAS = (0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0)


def which_objective(draws: Random) -> Question:
    sigma, gamma = draws.choice(((2, 0.5), (3, 0.5), (0.5, 0.1), (3, 2), (1.5, 0.25), (4, 0.4)))
    noise, prior = draws.choice((
        (core.GaussianNoise(), core.GaussianPrior(gamma)),
        (core.GaussianNoise(), core.LaplacePrior(gamma)),
        (core.LaplaceNoise(), core.LaplacePrior(gamma)),
        (core.LaplaceNoise(), core.GaussianPrior(gamma)),
    ))  # fmt: skip
    p, q = round(noise.power), round(prior.power)
    lam = core.equivalent_lambda(core.PowerNoise(p), prior, sigma) or 0.0
    kinds, losses, penalties = (
        {1: "Laplace", 2: "Gaussian"}, {1: "Σ|r|", 2: "Σr²"}, {1: "Σ|w|", 2: "Σw²"}
    )  # fmt: skip
    of_noise = f"{kinds[p]} noise gives the loss {losses[p]}."
    of_prior = f"A {kinds[q]} prior gives the penalty {penalties[q]}."
    other_noise = f"{losses[3 - p]} would come from {kinds[3 - p]} noise."
    other_prior = f"{penalties[3 - q]} would come from a {kinds[3 - q]} prior."
    offered = []
    for loss in (1, 2):
        for penalty in (1, 2):
            wrong = {
                (True, True): None,
                (False, True): Misconception("Another noise’s loss", other_noise),
                (True, False): Misconception("Another prior’s penalty", other_prior),
                (False, False): Misconception(
                    "Squares and distances swapped", f"{other_noise} {other_prior}"
                ),
            }[loss == p, penalty == q]
            offered.append(Option(f"{losses[loss]} + λ·{penalties[penalty]}", wrong))
    below = {1: show(sigma), 2: show(2 * sigma**2)}[p], {1: show(gamma), 2: show(2 * gamma**2)}[q]
    return Question(
        f"The noise is {kinds[p]} with scale σ = {show(sigma)}. Each weight has a {kinds[q]} prior "
        f"about 0, with scale γ = {show(gamma)}. With residuals r = y − ŷ and a suitable λ, what "
        f"does the {MAP} minimise?",
        OneChoice(offered),
        f"{of_noise} {of_prior} Up to a constant, minus the log posterior is "
        f"{losses[p]}/{below[0]} + {penalties[q]}/{below[1]}. Multiply by {below[0]}, and λ = "
        f"{show(lam)}. The {MLE} minimises the loss alone.",
        [
            "The noise decides the loss, and the prior decides the penalty.",
            "A Gaussian has a square in its exponent; a Laplace has an absolute value.",
        ],
        lab=illustration(
            draws,
            sigma,
            degree=3,
            noise=kinds[p].lower(),
            prior=kinds[q].lower(),
            gamma=gamma,
            view="loss",
        ),
    )


def lasso_slope(draws: Random) -> Question:
    x, y = few_points(draws)
    xy, xx, zeroed = x @ y, x @ x, draws.random() < 0.25
    scales = [(s, g) for s in (1, 2, 3, 4, 5) for g in (0.1, 0.2, 0.25, 0.5, 2)]
    # A tie between the two pulls would leave the zero to rounding.
    margins = {pair: pair[0] ** 2 / pair[1] - abs(xy) for pair in scales}
    sigma, gamma = draws.choice([p for p, m in margins.items() if (m if zeroed else -m) > 0.7])
    state = lab_state(x, y, **ONE_WEIGHT, sigma=sigma, prior="laplace", gamma=gamma)
    slope, pull, way = slope_of(state), sigma**2 / gamma, np.sign(xy)
    slips = [
        slip(xy / xx, "MLE for MAP", f"That is the {MLE}, before the prior’s pull."),
        slip((xy - way * pull) / xx, "Shrunk past zero", "The prior pulls to 0, never through it."),
        slip(
            slope_of(state, prior="gaussian"),
            "Ridge for lasso",
            "That is a Gaussian prior’s answer.",
        ),
        slip(
            way * max(abs(xy) - 2 * pull, 0) / xx, "A stray 2", "The pull on Σxy is σ²/γ, or λ/2."
        ),
        slip((xy + way * pull) / xx, "Pulled away from zero", "The prior makes |w| smaller."),
    ]
    ending = (
        f"That outweighs |Σxy|, so the minimum is at the corner: w is exactly 0, where the {MLE} is"
        if zeroed
        else "So "
        f"{equation('|w|', over(f'{show(abs(xy))} − {show(pull)}', show(xx)), show(abs(slope)))} "
        f"and w = {show(slope)}, where the {MLE} is"
    )
    return Question(
        f"Fit ŷ = wx, with Gaussian noise of σ = {sigma} and a Laplace prior p(w) ∝ exp(−|w|/γ) "
        f"with γ = {show(gamma)}. What is the {MAP} slope?{table({'x': x, 'y': y})}",
        numeric(slope, "w =", slips),
        f"Σxy = {show(xy)} and Σx² = {show(xx)}. The prior takes a fixed σ²/γ = {show(pull)} off "
        f"the size of Σxy. {ending} {show(xy / xx)}.",
        [
            "Minimise Σ(y − wx)²/2σ² + |w|/γ. The answer has the sign of Σxy, or is 0.",
            "|w| = (|Σxy| − σ²/γ)/Σx², unless that is negative.",
        ],
        lab=state,
    )


def _draw_weights(state: State) -> Picture:
    at, mle, weights = (
        np.arange(1, 7),
        fitted(state, prior="none").weights[1:],
        fitted(state).weights[1:],
    )
    marks: list[Mark] = [
        Line([0.4, 6.6], [0, 0], "muted", width=1),
        Line(*segments(at, 0, at, weights), "map", width=6),
        Dots(at, mle, "mle", 13, hollow=True),
        Dots(at, weights, "map", 11, shape="diamond"),
        Label(0.5, 2.7, "MLE: rings", "mle", "left", bold=True),
        Label(6.5, 2.7, "MAP: bars", "map", "right", bold=True),
        *(Label(k, -2.7, "zero", "map") for k in at[weights == 0].tolist()),
    ]
    across = Axis(0.4, 6.6, named=tuple((float(k), f"w{subscript(k)}") for k in at.tolist()))
    return Picture(across, Axis(-3, 3, "weight"), marks, "Six weights, by MLE and by MAP.")


def keep_a_few(draws: Random) -> Question:
    keep, x = draws.randint(1, 5), np.arange(-8, 8) / 8
    sizes = draws.sample((0.14, 0.32, 0.58, 0.95, 1.45, 2.2), 6)
    truth = np.array([0, *(sign(draws) * size for size in sizes)])
    state = lab_state(
        x, noisy(draws, core.Fourier(3, 2).design(x) @ truth, 0.03), basis="fourier", harmonics=3,
        period=2, sigma=0.5, prior="gaussian", gamma=1,
    )  # fmt: skip
    # The features are orthogonal, each with Σφ² = 8, so a weight survives if |MLE| > σ²/8γ.
    mle = np.abs(fitted(state, prior="none").weights[1:])
    gamma = max(
        GAMMAS, key=lambda g: ((mle > 0.25 / 8 / g).sum() == keep, np.abs(mle - 0.25 / 8 / g).min())
    )

    def check(now: State) -> Standing:
        left = int(np.count_nonzero(fitted(now).weights[1:]))
        if now.prior == "gaussian":
            why = Misconception(
                "Myth: ridge makes zeros", "A Gaussian prior makes weights small, not zero."
            )
        elif left > keep:
            why = Misconception("Prior too wide", "A smaller γ sets more weights to zero.")
        else:
            why = Misconception("Prior too narrow", "A larger γ lets more weights survive.")
        return Standing(left == keep, f"Weights that are exactly zero: {6 - left} of 6.", (), why)

    return Question(
        f"A curve has six penalised weights, and the {MLE} uses them all. Choose a prior and its "
        f"γ so that the {MAP} sets exactly {6 - keep} of them to zero.",
        Challenge(
            check,
            {"prior": "laplace", "gamma": gamma},
            [Dial("prior", ("gaussian", "laplace")), Dial("gamma", GAMMAS)],
            draw=_draw_weights,
        ),
        f"A Laplace prior with γ = {show(gamma)} does it. These features are orthogonal, so it "
        f"takes the same {show(0.25 / 8 / gamma)} off the size of every weight, and any smaller "
        "weight stops at zero. A Gaussian prior scales them all by one factor, which never "
        "reaches zero.",
        ["Which penalty still pulls when a weight is nearly zero?", "Then narrow it step by step."],
        state,
    )


FAMILIES = (
    Family("which-objective", "The prior is the penalty", "lasso", True, which_objective),
    Family("lasso-slope", "Exact zeros", "lasso", True, lasso_slope),
    Family("keep-a-few", "Exact zeros", "lasso", True, keep_a_few),
)
