"""More than a peak: the spread of the posterior, and what more data does to it."""

import math
from random import Random

import numpy as np

import core
from app.lab.notation import MAP, MLE
from app.lab.quiz.families.making import ONE_WEIGHT, few_points, illustration, lab_state, noisy
from app.lab.quiz.families.ridge import UNSQUARED, UPSIDE_DOWN, ridge_lambda, worked_lambda
from app.lab.quiz.families.writing import claim, equation, numeric, options, over, show, slip, table
from app.lab.quiz.question import AllThatApply, Family, OneChoice, Question

SPREAD = "Uncertainty about a fit"


def points_needed(draws: Random) -> Question:
    gamma, ratio, odds = (
        draws.choice((0.5, 1, 2)),
        draws.randint(2, 5),
        draws.choice((1, 3, 4, 9, 19)),
    )
    sigma, percent = gamma * ratio, 100 * odds // (odds + 1)
    lam = ridge_lambda(sigma, gamma)
    n = round(lam * odds)
    slips = [
        slip(ratio * odds, *UNSQUARED),
        slip(odds / lam, *UPSIDE_DOWN),
        slip(lam * (odds + 1), "The prior counted as data", "That is n + λ. Take λ away."),
        slip(
            lam / odds, "Shares swapped", "The data’s share is n/(n + λ); λ/(n + λ) is the prior’s."
        ),
    ]
    return Question(
        f"You estimate a mean from n readings with Gaussian noise of σ = {show(sigma)}, under a "
        f"Gaussian prior with SD γ = {show(gamma)}. At what n does the {MAP} lie {percent}% of "
        f"the way from the prior’s mean to the {MLE}?",
        numeric(n, "n =", slips, whole=True),
        f"The prior is worth {worked_lambda(sigma, gamma)} readings. The data’s share is "
        f"{equation(over('n', f'n + {show(lam)}'), show(percent / 100))} at n = "
        f"{n}. That share tends to 1, so the {MAP} and the {MLE} agree in the end.",
        [
            "The prior counts as σ²/γ² readings at its own mean.",
            "The data’s share is n/(n + σ²/γ²).",
        ],
        lab=lab_state(
            np.arange(n),
            noisy(draws, np.full(n, 2 * sigma), sigma),
            degree=0,
            sigma=sigma,
            prior="gaussian",
            gamma=gamma,
            prior_on_constant=True,
        ),
    )


def predictive_spread(draws: Random) -> Question:
    (x, y), at = few_points(draws), draws.randint(5, 9)
    sigma, gamma = draws.choice(((1, 0.5), (2, 1), (2, 0.5), (1, 1), (2, 2), (1.5, 0.5)))
    basis, noise = core.Polynomial(1, intercept=False), core.GaussianNoise(sigma)
    belief = core.posterior(x, y, basis, noise, core.GaussianPrior(gamma))
    of_curve, of_point = float(belief.curve([at])[1][0]), float(belief.predictive([at])[1][0])
    new = draws.random() < 0.6
    value, flat = of_point if new else of_curve, at * sigma / math.sqrt(x @ x)
    slips = [
        slip(of_curve, "Noise left out", "That is the doubt about the line. A new y adds noise."),
        slip(
            of_point,
            "Noise added to the line",
            "That is for a new y. The line itself has no noise.",
        ),
        slip(sigma, "The MAP taken as certain", "That is the noise alone, as if w were known."),
        slip(of_curve + sigma, "SDs added", "Independent variances add; SDs do not."),
        slip(value**2, "Variance for SD", "That is the variance. Take its square root."),
        slip(
            math.hypot(flat, sigma * new), "Prior ignored", "The prior adds 1/γ² to the precision."
        ),
    ]
    precision = 1 / belief.covariance[0, 0]
    return Question(
        f"Fit ŷ = wx, with Gaussian noise of σ = {show(sigma)} and a prior w ~ N(0, γ²) with "
        f"γ = {show(gamma)}. Given these points, what is the SD of "
        f"{'a new y' if new else 'the line’s height wx'} at x = {at}?{table({'x': x, 'y': y})}",
        numeric(value, "SD =", slips, within=0.03),
        f"The posterior precision of w is Σx²/σ² + 1/γ² = {show(precision)}. So the line’s height "
        f"has variance {equation(over(f'{at}²', show(precision)), show(of_curve**2))} and SD "
        f"{show(of_curve)}. A new y adds σ² = {show(sigma**2)} to the variance, for an SD of "
        f"{show(of_point)}. The {MAP} alone gives neither.",
        [
            "The posterior variance of w is 1/(Σx²/σ² + 1/γ²).",
            "The height wx has x² times that variance, and a new y has σ² more.",
        ],
        lab=lab_state(
            x, y, **ONE_WEIGHT, sigma=sigma, prior="gaussian", gamma=gamma, view="uncertainty"
        ),
    )


def endless_data(draws: Random) -> Question:
    sigma, gamma, vanish = (
        draws.choice((0.5, 2, 3)),
        draws.choice((0.1, 0.2, 1)),
        draws.random() < 0.6,
    )
    lam, noise = show(ridge_lambda(sigma, gamma)), "Myth: data removes noise"
    fading = (
        (f"The gap between the {MLE} and the {MAP}", "Myth: a prior biases for ever",
         f"Σx² grows without limit, while λ stays at {lam}."),
        (f"The {MAP}’s error in w", "Myth: a prior biases for ever",
         "This prior rules nothing out, so the MAP is consistent."),
        (f"The {MLE}’s error in w", "Myth: noise never averages out", "The MLE is consistent."),
        ("The posterior SD of w", "Myth: doubt never ends",
         "The precision Σx²/σ² + 1/γ² keeps growing."),
        ("The width of the credible band", "Credible for predictive",
         "That band holds the line itself, which becomes known."),
        ("The width of the confidence band", "Confidence for predictive",
         "That band is about the line itself, and narrows like 1/√n."),
    )  # fmt: skip
    lasting = (
        ("The width of the predictive band", noise, f"A new y keeps its noise of {show(sigma)}."),
        (
            f"The {MAP}’s RMSE on new points",
            noise,
            f"Even the true line misses by σ = {show(sigma)}.",
        ),
        (f"The {MLE}’s RMSE on its own points", noise, f"It settles at σ = {show(sigma)}."),
        (
            "The λ of the equivalent ridge",
            "Myth: data changes the prior",
            f"λ = σ²/γ² = {lam} at every n.",
        ),
        ("The SD of the prior", "Myth: data changes the prior", f"It stays at γ = {show(gamma)}."),
    )
    count = draws.randint(1, 4)
    statements = [claim(html, vanish, *why) for html, *why in draws.sample(fading, count)]
    statements += [claim(html, not vanish, *why) for html, *why in draws.sample(lasting, 5 - count)]
    return Question(
        f"Points keep arriving from y = wx plus Gaussian noise with σ = {show(sigma)}, at x "
        f"spread over −1 to 1. The prior on w is N(0, γ²) with γ = {show(gamma)}. As n grows "
        "without limit, which of these "
        f"{'tend to zero' if vanish else 'stay above zero, even in the limit'}?",
        AllThatApply(statements),
        f"Doubt about w vanishes, and the {MLE} and the {MAP} both reach the truth. The noise "
        f"(σ = {show(sigma)}) and the prior (λ = {lam}) stay as they were: the prior is outvoted, "
        "not changed.",
        [
            "Sort them: about w, about a new y, or about the prior.",
            "Only doubt about w can vanish.",
        ],
        lab=illustration(
            draws, sigma, 200, **ONE_WEIGHT, prior="gaussian", gamma=gamma, view="uncertainty"
        ),
    )


def which_interval(draws: Random) -> Question:
    level, at = draws.choice((80, 90, 95)), draws.randint(5, 8)
    x, y = few_points(draws)
    noise = core.GaussianNoise(1)
    belief, mle = (
        core.posterior(x, y, noise=noise, prior=core.GaussianPrior(1)),
        core.fit(x, y, noise=noise),
    )
    where = np.array([at], float), level / 100
    bands = {
        "confidence": core.Uncertainty(mle).confidence_band(*where),
        "credible": belief.credible_band(*where),
        "predictive": belief.predictive_band(*where),
        "noise": core.noise_band(mle, *where),
    }
    meanings = {
        "confidence": (
            f"Over repeated samples, {level}% of intervals built this way hold the true line’s "
            "height, whatever it is."
        ),
        "credible": (
            "Given the prior and these points, the line’s height is in it with probability "
            f"{level}%."
        ),
        "predictive": (
            f"Given the prior and these points, a new y falls in it with probability {level}%."
        ),
        "noise": (
            f"If the fitted line were exactly the true one, {level}% of new y would fall in it."
        ),
    }
    names = {
        "confidence": ("A confidence interval", "Confidence misread"),
        "credible": ("A credible interval", "Credible misread"),
        "predictive": ("A posterior predictive interval", "Predictive misread"),
        "noise": ("A noise band around the MLE", "The fit taken as certain"),
    }
    key = draws.choice(list(bands))
    offered = {
        k: (html, name, f"Its promise is “{meanings[k]}”") for k, (html, name) in names.items()
    }
    widths = {k: show(float(band.upper[0] - band.center[0])) for k, band in bands.items()}
    return Question(
        f"A line is fitted to three points. Which interval at x = {at} makes this promise? "
        f"“{meanings[key]}”",
        OneChoice(options(key, offered)),
        f"{names[key][0]}. Confidence is a promise about the {MLE}’s procedure, and needs no "
        "prior; credible and predictive intervals come from the posterior. For the points in the "
        f"lab, they reach ±{widths['confidence']} (confidence), ±{widths['credible']} (credible), "
        f"±{widths['predictive']} (predictive) and ±{widths['noise']} (noise).",
        ["Is it about the line, or about a new y?", "Does it use a prior?"],
        lab=lab_state(x, y, sigma=1, prior="gaussian", gamma=1, view="uncertainty", x_max=at + 1),
    )


FAMILIES = (
    Family("points-needed", "Data against the prior", "posterior", True, points_needed),
    Family("predictive-spread", SPREAD, "posterior", True, predictive_spread),
    Family("endless-data", "Consistency", "posterior", True, endless_data),
    Family("which-interval", SPREAD, "posterior", False, which_interval),
)
