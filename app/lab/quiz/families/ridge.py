"""A Gaussian prior, in numbers: λ, the shrunken slope, and the eigenvalues that it lifts."""

import math
from random import Random

import numpy as np

import core
from app.lab.notation import MAP, MLE
from app.lab.picture import Dots
from app.lab.quiz.families.making import (
    ONE_WEIGHT,
    apart,
    between,
    curve,
    few_points,
    fitted,
    illustration,
    lab_state,
    misdrawn,
    noisy,
    plot,
    sign,
    sketch,
    slope_of,
    window,
)
from app.lab.quiz.families.writing import equation, matrix, numeric, over, show, slip, table
from app.lab.quiz.question import Family, Question

UPSIDE_DOWN = "λ upside down", "λ is σ²/γ², not γ²/σ²: a narrower prior must pull harder."
UNSQUARED = "λ from σ/γ", "The exponents of both Gaussians hold variances, so λ = σ²/γ²."
# Pairs (σ, γ) whose λ is a short decimal, and not 1.
SCALES = ((1, 0.5), (2, 1), (3, 1), (3, 2), (2, 0.5), (1.5, 0.5), (5, 2), (4, 2), (1, 0.25))


def ridge_lambda(sigma: float, gamma: float) -> float:
    return core.equivalent_lambda(core.GaussianNoise(), core.GaussianPrior(gamma), sigma) or 0.0


def worked_lambda(sigma: float, gamma: float) -> str:
    numbers = over(f"{show(sigma)}²", f"{show(gamma)}²")
    return equation("λ", over("σ²", "γ²"), numbers, show(ridge_lambda(sigma, gamma)))


def implied_prior(draws: Random) -> Question:
    gamma, ratio = draws.choice((0.2, 0.4, 0.5, 1.5, 2, 3)), draws.choice((0.5, 2, 3, 4, 5))
    sigma, n = round(gamma * ratio, 2), draws.choice((1, 1, 10, 25, 50))
    lam = ridge_lambda(sigma, gamma)
    loss = "Σ(y − ŷ)²" if n == 1 else f"(1/{n})·Σ(y − ŷ)²"
    first = f"Multiply by {n}, so that the loss is a plain sum. Then" if n > 1 else "Here"
    opening = (
        f"A library fits a regression by minimising {loss} + {show(lam / n)}·Σw². Read that as a "
        f"{MAP} with Gaussian noise N(0, σ²) and a prior N(0, γ²) on each weight."
    )
    averaged = "Mean for sum", f"λ = σ²/γ² goes with the sum of squares: multiply by {n} first."
    variance = "Variance for SD", "That is the variance. Take its square root."
    if draws.random() < 0.6:
        asked, value, given, step = "γ", gamma, f"σ = {show(sigma)}", "σ/√λ"
        wrong = sigma * ratio, sigma / lam, gamma * math.sqrt(n)
    else:
        asked, value, given, step = "σ", sigma, f"γ = {show(gamma)}", "γ·√λ"
        wrong = gamma / ratio, gamma * lam, sigma / math.sqrt(n)
    slips = [
        slip(wrong[0], *UPSIDE_DOWN),
        slip(wrong[1], *UNSQUARED),
        slip(wrong[2], *averaged),
        slip(value**2, *variance),
    ]
    return Question(
        f"{opening} If {given}, what is {asked}?",
        numeric(value, f"{asked} =", slips),
        f"{first} λ = {show(lam)}. Since {equation('λ', over('σ²', 'γ²'))}, {asked} = {step} = "
        f"{show(value)}. Every choice of λ is a claim about how large the weights are, measured "
        "against the noise.",
        ["The negative log posterior is Σ(y − ŷ)²/2σ² + Σw²/2γ².", "Multiply that by 2σ²."],
        lab=illustration(draws, sigma, prior="gaussian", gamma=gamma),
    )


def ridge_slope(draws: Random) -> Question:
    (x, y), (sigma, gamma) = few_points(draws), draws.choice(SCALES)
    state = lab_state(x, y, **ONE_WEIGHT, sigma=sigma, prior="gaussian", gamma=gamma)
    xy, xx, lam, slope = x @ y, x @ x, ridge_lambda(sigma, gamma), slope_of(state)
    slips = [
        slip(xy / xx, "MLE for MAP", f"That is the {MLE}. The prior adds λ to the denominator."),
        slip(xy / (xx + 1 / lam), *UPSIDE_DOWN),
        slip(xy / (xx + sigma / gamma), *UNSQUARED),
        slip(xy / (xx + 1 / gamma**2), "σ left out", "The prior is weighed against the noise σ²."),
    ]
    worked = over("Σxy", "Σx² + λ"), over(show(xy), f"{show(xx)} + {show(lam)}"), show(slope)
    return Question(
        f"Fit ŷ = wx, with Gaussian noise of σ = {show(sigma)} and a prior w ~ N(0, γ²) with "
        f"γ = {show(gamma)}. What is the {MAP} slope?{table({'x': x, 'y': y})}",
        numeric(slope, "w =", slips),
        f"{worked_lambda(sigma, gamma)}, so {equation('w', *worked)}. The {MLE} is "
        f"{show(xy / xx)}: the prior has pulled it towards 0.",
        [
            f"The {MAP} minimises Σ(y − wx)² + λw², with λ = σ²/γ².",
            "Its derivative is zero where w·(Σx² + λ) = Σxy.",
        ],
        lab=state,
    )


def sketch_map(draws: Random) -> Question:
    first = draws.randint(0, 2)
    x, ends = np.arange(first, first + 7.0), np.array([first, first + 6.0])
    sigma, gamma = draws.choice(((1, 0.2), (1.5, 0.25), (1, 0.125), (1.2, 0.2), (1.4, 0.2)))
    while True:
        level, tilt = draws.randint(5, 8), sign(draws) * between(draws, 1.4, 2)
        y = noisy(draws, level + tilt * (x - x.mean()), 0.6)
        frame = window(first - 0.5, first + 6.5, level - 8, level + 8)
        state = lab_state(x, y, sigma=sigma, prior="gaussian", gamma=gamma, **frame)
        mle, posterior = fitted(state, prior="none"), fitted(state)
        heights = posterior.predict(ends)
        if apart([heights, mle.predict(ends)], 1.6) and apart([heights, [level, level]], 1.2):
            break
    lam, loose, tight = ridge_lambda(sigma, gamma), mle.weights[1], posterior.weights[1]
    pivot = "The constant is free, so the line still passes through the mean of the points."
    slips = [
        misdrawn(mle.predict(ends), "MLE for MAP", f"That is the {MLE}. The prior flattens it."),
        misdrawn(
            mle.weights[0] + tight * ends,
            "Pivoted at x = 0",
            "The constant is refitted too: it does not keep the MLE’s value.",
        ),
        misdrawn(
            mle.predict(ends) * tight / loose,
            "Constant shrunk too",
            "Only the slope has a prior, so the line is not pulled to y = 0.",
        ),
        misdrawn(np.full(2, y.mean()), "Prior alone", "The data still counts: some slope remains."),
    ]
    share = over("28", f"28 + {show(lam)}")
    return Question(
        f"The dashed line is the {MLE}, with slope {show(loose)}. Now give the slope a prior "
        f"N(0, γ²) with γ = {show(gamma)}, and leave the constant free. The noise has "
        f"σ = {show(sigma)}, and Σ(x − x̄)² = 28. Sketch the {MAP} line.",
        sketch(ends, heights, 0.75, slips),
        f"{worked_lambda(sigma, gamma)}, so the slope keeps {equation(share, show(tight / loose))} "
        f"of its size and becomes {show(tight)}. {pivot} That is ({show(x.mean())}, "
        f"{show(y.mean())}).",
        [pivot, "The slope is multiplied by Σ(x − x̄)²/(Σ(x − x̄)² + λ), with λ = σ²/γ²."],
        plot(state, curve(state, mle, "mle", "MLE", 0.8, tilt > 0), "Points and their MLE line."),
        marks=[
            *curve(state, posterior, "map", "MAP", 0.8, tilt < 0),
            Dots([x.mean()], [y.mean()], "map", 14, shape="diamond"),
        ],
        lab=state,
    )


def lifted_eigenvalue(draws: Random) -> Question:
    n, place = draws.randint(2, 5), draws.choice((-3, -2, 1, 2, 3))
    sigma, gamma = draws.choice(SCALES)
    state = lab_state(
        [place] * n, range(1, n + 1), sigma=sigma, gamma=gamma, prior="gaussian",
        prior_on_constant=True, view="algebra",
    )  # fmt: skip
    algebra, lam = core.Diagnosis(fitted(state, prior="none")), ridge_lambda(sigma, gamma)
    top = float(algebra.eigenvalues[0])
    end, before = draws.choice((("smallest", 0.0), ("smallest", 0.0), ("largest", top)))
    slips = [
        slip(before, "Prior ignored", "That belongs to AᵀA. Adding λI raises every eigenvalue."),
        slip(before + 1 / lam, *UPSIDE_DOWN),
        slip(before + sigma / gamma, *UNSQUARED),
        slip(
            (max if before else min)(algebra.gram.diagonal()) + lam,
            "Diagonal for eigenvalues",
            "The diagonal holds the eigenvalues only if the other entries are 0.",
        ),
    ]
    return Question(
        f"A line is fitted to {n} points that all have x = {show(place)}, so "
        f"{equation('AᵀA', matrix(algebra.gram))} and the {MLE} is not unique. Give both weights a "
        f"prior N(0, γ²) with γ = {show(gamma)}; the noise is Gaussian with σ = {show(sigma)}. "
        f"The {MAP} inverts AᵀA + λI. What is that matrix’s {end} eigenvalue?",
        numeric(before + lam, "eigenvalue =", slips),
        f"AᵀA has determinant 0 and trace {show(top)}, so its eigenvalues are 0 and {show(top)}. "
        f"Adding {worked_lambda(sigma, gamma)} makes them {show(lam)} and {show(top + lam)}. "
        f"Neither is zero now, so there is just one {MAP}.",
        [
            "One eigenvalue of a singular matrix is 0, and together they add up to its trace.",
            "If AᵀAv = cv, then (AᵀA + λI)v = (c + λ)v.",
        ],
        lab=state,
    )


FAMILIES = (
    Family("implied-prior", "From σ and γ to λ", "ridge", True, implied_prior),
    Family("ridge-slope", "From σ and γ to λ", "ridge", True, ridge_slope),
    Family("sketch-map", "Shrinkage", "ridge", True, sketch_map),
    Family("lifted-eigenvalue", "From σ and γ to λ", "ridge", True, lifted_eigenvalue),
)
