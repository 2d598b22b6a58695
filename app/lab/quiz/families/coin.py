"""Bayes' rule by hand: a coin, and the mean of a Gaussian."""

from random import Random

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.notation import MAP, MLE, counted
from app.lab.picture import Label, Picture
from app.lab.quiz.families.making import apart, lab_state, sign, targets
from app.lab.quiz.families.ridge import UNSQUARED, UPSIDE_DOWN, worked_lambda
from app.lab.quiz.families.writing import added, equation, factor, listed, numeric, over, show, slip
from app.lab.quiz.question import Family, Pick, Question


def _flips(heads: int, tails: int) -> str:
    return f"{counted(heads, 'head')} and {counted(tails, 'tail')}"


def _estimates(coin: core.Coin) -> dict[str, float]:
    return {"mle": coin.mle or 0.0, "map": coin.map or 0.0, "mean": coin.posterior.mean}


def coin_estimate(draws: Random) -> Question:
    asked = draws.choice(("map", "map", "map", "mean", "mle"))
    while True:
        h, t, a, b = (draws.randint(*ends) for ends in ((0, 7), (0, 7), (2, 5), (2, 5)))
        coin = core.fit_coin(h, t, core.Beta(a, b))
        value = _estimates(coin)
        if h + t > 2 and apart(list(value.values()), 0.025):
            break
    slips = [
        slip(value["mle"], "Prior ignored", f"That is the {MLE}, which uses the flips alone."),
        slip(
            value["mean"],
            "Posterior mean for mode" if asked == "map" else "Prior in the MLE",
            "That is the posterior’s mean, (h + α)/(n + α + β).",
        ),
        slip(
            value["map"],
            "Posterior mode for mean" if asked == "mean" else "Prior in the MLE",
            f"That is the posterior’s peak, the {MAP}.",
        ),
        slip(1 - value[asked], "Heads and tails swapped", "That is the chance of tails."),
    ]
    name = {"mle": MLE, "map": MAP, "mean": "posterior mean"}[asked]
    top, both = h + a, h + t + a + b
    return Question(
        f"A coin shows {_flips(h, t)}. Your prior on its chance of heads θ is Beta({a}, {b}). "
        f"What is the {name} of θ?",
        numeric(value[asked], "θ =", slips),
        f"The {MLE} ignores the prior: {equation(over(str(h), str(h + t)), show(value['mle']))}. "
        f"The posterior is Beta({top}, {t + b}). Its peak, the {MAP}, is "
        f"{equation(over(f'{top} − 1', f'{both} − 2'), show(value['map']))}, and its mean is "
        f"{equation(over(str(top), str(both)), show(value['mean']))}.",
        [
            "The likelihood peaks at the share of heads. The posterior is Beta(α + h, β + t).",
            "Beta(a, b) has its peak at (a − 1)/(a + b − 2), and its mean at a/(a + b).",
        ],
    )


def two_coins(draws: Random) -> Question:
    bent, share = draws.choice((0.7, 0.8, 0.9)), draws.choice((0.1, 0.2, 0.25, 0.3))
    h, t = draws.choice(((2, 0), (3, 0), (4, 0), (5, 0), (3, 1), (4, 1), (2, 1)))
    likely = np.exp(core.fit_coin(h, t).log_likelihood([bent, 0.5]))
    joint = likely * [share, 1 - share]
    posterior = float(joint[0] / joint.sum())
    slips = [
        slip(
            likely[0],
            "Likelihood for posterior",
            "That is p(D | bent). A likelihood is no distribution over the coins: these two do not "
            "even add up to 1.",
        ),
        slip(
            likely[0] / likely.sum(), "Prior ignored", "That takes both kinds for equally common."
        ),
        slip(joint[0], "Evidence left out", "That is likelihood times prior. Divide by p(D)."),
        slip(share, "Prior alone", "That was the chance before the flips."),
    ]
    mle, best = ("bent" if pair[0] > pair[1] else "fair" for pair in (likely, joint))
    run = " ".join("H" * h + "T" * t)
    return Question(
        f"In a bag, a share {show(share)} of the coins are bent, with θ = {show(bent)} for heads. "
        f"The rest are fair. You take one at random and flip {run}. What is the probability that "
        "it is bent?",
        numeric(posterior, "p(bent | D) =", slips),
        f"The likelihoods are {show(likely[0])} for bent and {show(likely[1])} for fair. Times the "
        f"prior, they are {show(joint[0])} and {show(joint[1])}. So p(bent | D) = "
        f"{equation(over(show(joint[0]), added(joint)), show(posterior))}. The {MLE} says {mle}, "
        + (f"and so does the {MAP}." if mle == best else f"but the {MAP} says {best}."),
        [
            "For each kind of coin, multiply its prior by the chance of these flips.",
            "Divide the bent coin’s product by the sum of both.",
        ],
    )


def coin_curves(draws: Random) -> Question:
    asked = draws.choice(("posterior", "posterior", "likelihood"))
    while True:
        a, b, h, t = (draws.randint(2, 12) for _ in range(4))
        coin = core.fit_coin(h, t, core.Beta(a, b))
        peaks = coin.prior.mode or 0.0, coin.mle or 0.0, coin.map or 0.0
        if apart(peaks, 0.14):
            break
    theta = np.linspace(0, 1, 121)
    prior, posterior = coin.prior.density(theta), coin.posterior.density(theta)
    likelihood = np.exp(coin.log_likelihood(theta)) / coin.likelihood_area
    swapped = "Likelihood and posterior swapped"
    offered = {
        "prior": (prior, "Prior alone", f"That is the prior: it peaks at {show(peaks[0])}."),
        "likelihood": (likelihood, swapped, f"That is the likelihood: its peak is the {MLE}."),
        "posterior": (posterior, swapped, f"That is the posterior: its peak is the {MAP}."),
    }
    top = max(float(each.max()) for each, _, _ in offered.values())
    names = zip(offered.items(), peaks, ("prior", "mle", "map"), strict=True)
    return Question(
        f"A coin with a Beta({a}, {b}) prior shows {_flips(h, t)}. Here are the prior, the "
        f"likelihood (scaled to an area of 1) and the posterior. Which is the {asked}?",
        Pick(targets(asked, {k: (theta, y, name, why) for k, (y, name, why) in offered.items()})),
        f"The prior peaks at {show(peaks[0])}. The likelihood peaks at the {MLE}, {h}/{h + t} = "
        f"{show(peaks[1])}. The posterior, Beta({a + h}, {b + t}), is their product rescaled: it "
        f"peaks between them, at the {MAP} of {show(peaks[2])}.",
        ["The likelihood peaks at the share of heads.", "The posterior is a compromise."],
        Picture(
            Axis(0, 1, "chance of heads θ"),
            Axis(0, round(1.2 * top, 1), "density"),
            [],
            "Three curves over θ.",
        ),
        marks=[
            Label(at, float(y.max()), name, role, offset=(0, 26), bold=True)
            for (name, (y, _, _)), at, role in names
        ],
    )


def gaussian_mean(draws: Random) -> Question:
    n, centre = draws.randint(2, 5), draws.choice((5, 10, 20))
    sigma, gamma = draws.choice(((2, 1), (3, 1), (3, 2), (1, 2), (4, 2), (1, 0.5), (2, 4)))
    mean = centre + sign(draws) * draws.randint(2, 4)
    y = [mean + step for step in draws.sample(range(-2, 3), n - 1)]
    y.append(n * mean - sum(y))
    result, lam = core.fit_mean(y, sigma, core.Normal(centre, gamma)), (sigma / gamma) ** 2

    def blend(points: float, pull: float, towards: float = centre) -> float:
        return (points * mean + pull * towards) / (points + pull)

    slips = [
        slip(mean, "MLE for MAP", f"That is the sample mean, the {MLE}."),
        slip(blend(1, lam), "n left out", f"The data counts {n} times, once for each reading."),
        slip(blend(n, 1 / lam), *UPSIDE_DOWN),
        slip(blend(n, sigma / gamma), *UNSQUARED),
        slip(
            blend(n, lam, 0),
            "Shrunk towards zero",
            f"A prior pulls to its own mean, here {centre}.",
        ),
        slip(blend(1, 1), "Plain average", "Each side is weighted by its precision."),
    ]
    worked = over(f"{n}·{mean} + {show(lam)}·{factor(centre)}", f"{n} + {show(lam)}")
    return Question(
        f"The readings {listed(y)} are Gaussian about an unknown μ, with σ = {show(sigma)}. Your "
        f"prior on μ is Gaussian, with mean {centre} and SD γ = {show(gamma)}. What is the {MAP} "
        "of μ?",
        numeric(result.posterior.mean, "μ =", slips),
        f"The {MLE} is the sample mean, {mean}. The prior is worth {worked_lambda(sigma, gamma)} "
        f"readings at {centre}. So {equation('μ', worked, show(result.posterior.mean))}.",
        [
            f"The {MAP} is a weighted average of the sample mean and the prior’s mean.",
            "The weights are the precisions, n/σ² and 1/γ².",
        ],
        lab=lab_state(
            range(1, n + 1), y, degree=0, sigma=sigma, prior="gaussian", gamma=gamma,
            prior_mean=centre, prior_on_constant=True,
            y_min=min(*y, centre) - 2, y_max=max(*y, centre) + 2,
        ),
    )  # fmt: skip


FAMILIES = (
    Family("coin-estimate", "MLE, MAP and posterior mean", "coin", True, coin_estimate),
    Family("two-coins", "Bayes’ rule", "coin", True, two_coins),
    Family("coin-curves", "Bayes’ rule", "coin", True, coin_curves),
    Family("gaussian-mean", "MLE, MAP and posterior mean", "coin", True, gaussian_mean),
)
