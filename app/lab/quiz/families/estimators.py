"""What the MLE and the MAP are: what each maximises, and which properties each has."""

import math
from random import Random

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.notation import MAP, MLE
from app.lab.picture import Label, Line, Mark, Picture
from app.lab.quiz.families.making import between
from app.lab.quiz.families.writing import claim, equation, options, show
from app.lab.quiz.question import AllThatApply, Family, OneChoice, Predict, Question

# The expression, the estimator that it defines, the misconception about it, and the reason.
POLLED = (
    ("argmax", "p(θ|D)", "map", "Likelihood and posterior swapped", "That is the posterior."),
    ("argmax", "p(D|θ)", "mle", "Likelihood and posterior swapped", "That is the likelihood."),
    (
        "argmax", "p(D|θ)p(θ)", "map", "Myth: p(D) moves the peak",
        "That is the posterior times p(D), which is the same for every θ.",
    ),
)  # fmt: skip
REWRITTEN = (
    ("argmax", "log p(D|θ)", "mle", "Myth: the log moves the peak",
     "A log keeps the likelihood’s peak."),
    ("argmin", "[−log p(D|θ)]", "mle", "Loss not recognised", "That is the likelihood’s loss."),
    (
        "argmax", "[log p(D|θ) + log p(θ)]", "map", "Myth: the log moves the peak",
        "That is the log of likelihood times prior.",
    ),
    (
        "argmin", "[−log p(D|θ) − log p(θ)]", "map", "Penalty not recognised",
        "That is a loss plus a penalty: minus the log of likelihood times prior.",
    ),
    ("argmax", "p(D, θ)", "map", "Myth: p(D) moves the peak",
     "The joint is likelihood times prior."),
    ("argmax", "p(θ)", "", "Prior alone", "That never looks at the data."),
    ("", "E[θ|D]", "", "Posterior mean for mode", "That is the posterior’s mean, not its peak."),
    ("argmax", "[−log p(D|θ) − log p(θ)]", "", "Sign lost", "Loss plus penalty is minimised."),
    ("argmin", "[log p(D|θ) + log p(θ)]", "", "Sign lost", "That finds the least probable θ."),
    ("argmin", "log p(D|θ)", "", "Sign lost", "That finds the θ that explains the data worst."),
)  # fmt: skip


def what_is_maximised(draws: Random) -> Question:
    asked, flat = draws.choice((("mle", False), ("map", False), ("map", False), ("map", True)))
    names, (a, b) = {"mle": MLE, "map": MAP}, draws.sample(range(2, 9), 2)
    coin = core.fit_coin(draws.randint(5, 9), 2, None if flat else core.Beta(a, b))
    statements = []
    for operator, body, gives, name, reason in (*POLLED, *draws.sample(REWRITTEN, 2)):
        if gives:
            reason += f" It gives the {names[gives]}"
            reason += ", and under a flat prior the two agree." if flat else "."
        if flat and gives == "mle":
            name = "Flat prior overlooked"
        true = gives == asked or (flat and bool(gives))
        statements.append(claim(f"{operator} {equation(body)}".strip(), true, name, reason))
    prior = "The prior is flat." if flat else "The prior may be anything."
    return Question(
        f"D is a run of coin flips and θ is the chance of heads. {prior} Which of these always "
        f"give the {names[asked]}?",
        AllThatApply(statements),
        f"The {MLE} maximises p(D | θ). The {MAP} maximises p(θ | D), and so also p(D | θ)·p(θ), "
        f"since p(D) does not depend on θ. With {coin.heads} heads, 2 tails and "
        f"{'a flat' if flat else f'a Beta({a}, {b})'} prior, the {MLE} is {show(coin.mle or 0)} "
        f"and the {MAP} is {show(coin.map or 0)}.",
        [
            "Bayes’ rule: p(θ | D) = p(D | θ)·p(θ)/p(D).",
            "Neither a log nor a factor that is free of θ moves a peak.",
        ],
    )


def conjugate_prior(draws: Random) -> Question:
    h, t, sigma = draws.randint(2, 9), draws.randint(2, 9), draws.randint(2, 5)
    after = core.fit_coin(h, t, core.Beta(2, 2)).posterior
    powers = (
        f"The likelihood is θ<sup>{h}</sup>(1 − θ)<sup>{t}</sup>. A Beta density has that same "
        f"shape, so the powers add: Beta(2, 2) becomes Beta({after.alpha}, {after.beta})."
    )
    spread = core.fit_mean([0] * h, sigma, core.Normal(0, 1)).posterior.sd
    square = "The log-likelihood is a parabola, like a Gaussian’s log. So is the sum of the two."
    key, setting, unknown, solution = draws.choice((
        ("beta", f"{h + t} Bernoulli flips give {h} heads.", "the chance θ of heads", powers),
        ("beta", f"Of {h + t} seeds sown, {h} sprout, each independently.",
         "the chance θ of sprouting", powers),
        ("gaussian", f"{h} readings are Gaussian, with a known σ = {sigma}.", "their mean μ",
         f"{square} A prior N(0, 1) becomes a Gaussian with SD {show(spread)}."),
        ("gaussian", f"Points follow y = wx plus Gaussian noise, with a known σ = {sigma}.",
         "the slope w", f"{square} The precisions add: 1/γ² + Σx²/{sigma**2}."),
        ("none", f"{h} readings are Gaussian, with a known mean of {t}.", "their variance σ²",
         "The Gaussian is conjugate for a Gaussian’s mean, not for its variance. In v = σ² the "
         f"likelihood is v<sup>−{h}/2</sup>·exp(−RSS/2v), the shape of an inverse gamma."),
    ))  # fmt: skip
    offered = {
        "bernoulli": (
            "Bernoulli", "Data’s distribution for prior",
            "A Bernoulli allows only 0 and 1. The prior is over a continuous parameter.",
        ),
        "beta": ("Beta", "Beta for everything", f"A Beta ends at 1, and {unknown} need not."),
        "gaussian": (
            "Gaussian", "Gaussian for everything",
            f"A Gaussian allows negative values, and {unknown} has none.",
        ),
        "none": ("None of these", "Shape not recognised", "One has the likelihood’s shape."),
    }  # fmt: skip
    return Question(
        f"{setting} Which family of priors is conjugate for {unknown}?",
        OneChoice(options(key, offered)),
        solution,
        [
            "Conjugate means that the posterior is in the same family as the prior.",
            "Write the likelihood as a function of the unknown. Which density looks like that?",
        ],
    )


def consistent(draws: Random) -> Question:
    case = draws.choice(("beta", "beta", "inside", "outside", "outside", "forgetful"))
    theta, a, b = between(draws, 0.6, 0.85, 2), draws.randint(2, 5), draws.choice((20, 50, 200))
    prior, used = f"Beta({a}, {b})", "all the flips so far"
    if case == "beta":
        heads = round(theta * 100_000)
        late = core.fit_coin(heads, 100_000 - heads, core.Beta(a, b)).map or 0
        key, why = "both", (
            f"The prior is badly wrong, but it is worth only {a + b - 2} flips and rules nothing "
            f"out. With {heads:,} heads in 100,000 flips, the {MAP} is already {show(late)}."
        )  # fmt: skip
    elif case == "forgetful":
        used = f"only the latest {b} flips"
        key, why = "neither", (
            f"Consistency needs ever more data. On {b} flips the {MLE} keeps an SD of "
            f"{show(math.sqrt(theta * (1 - theta) / b))} for ever, and the {MAP} wanders too."
        )  # fmt: skip
    else:
        edge = round(theta + (0.1 if case == "inside" else -0.1), 2)
        prior = f"uniform from {show(a / 20)} to {show(edge)}, and zero elsewhere"
        key, why = (
            ("both", f"The prior has mass all round {show(theta)}, so the data can lead it there.")
            if case == "inside"
            else ("mle", f"Zero times any likelihood is zero, so the {MAP} stops at {show(edge)}.")
        )
    offered = {
        "both": (
            "Both of them",
            "Myth: data always wins",
            "Only if all of it is used, and only where the prior leaves some mass.",
        ),
        "mle": (
            "Only the MLE",
            *(
                (
                    "Myth: the MLE is always consistent",
                    "It settles only if the flips it uses keep growing.",
                )
                if key == "neither"
                else (
                    "Myth: a prior biases for ever",
                    "The log prior is one term; each flip adds another.",
                )
            ),
        ),
        "map": (
            "Only the MAP",
            "Myth: the MLE needs a prior",
            f"Whenever the {MAP} reaches the truth, the flips took it there, and the {MLE} too.",
        ),
        "neither": (
            "Neither one",
            "Myth: consistent means exact",
            "The share of heads may be off at every n, and still close in on θ.",
        ),
    }
    return Question(
        f"A coin’s true chance of heads is θ = {show(theta)}. Your prior is {prior}. You flip for "
        f"ever, estimating θ from {used}. Which estimates converge to the truth?",
        OneChoice(options(key, offered)),
        f"{why} An estimator that converges to the truth as n grows is called consistent. The "
        f"{MLE} on all the flips is; so is the {MAP}, if the prior has mass around the truth.",
        ["Does the log-likelihood keep growing with n?", "Does the prior rule the truth out?"],
    )


def _peak(at: float, height: float, role: str, text: str, lift: float) -> list[Mark]:
    stem = Line([at, at], [0, height], role, width=1.5, dash=(3, 3))
    return [stem, Label(at, height, text, role, offset=(0, lift), bold=True)]


def reparametrise(draws: Random) -> Question:
    key = draws.choice(("same", "higher", "lower"))
    rare, common = 1, draws.randint(4, 7)
    swapped = key == "lower" or (key == "same" and draws.random() < 0.5)
    h, t = (common, rare) if swapped else (rare, common)
    if key == "same":
        coin, role, name, what = core.fit_coin(h, t), "mle", MLE, "likelihood"
        setting = f"{h + t} flips give heads {h}, tails {t}. This is the likelihood of θ."
        old = new = coin.mle or 0.0
        why = "A likelihood is not a density over θ. Relabelling its axis changes no height."
    else:
        coin = core.fit_coin(h - 1, t - 1, core.Beta(2, 2))
        role, name, what = "map", MAP, "posterior density"
        setting = f"That is a posterior density over θ, Beta({h + 1}, {t + 1})."
        old, new = coin.map or 0.0, coin.map_in_log_odds
        why = (
            "A density must keep its area, so the change of axis multiplies it by θ(1 − θ), which "
            "moves its peak towards ½."
        )
    theta, u = np.linspace(0, 1, 161), np.linspace(-5, 5, 161)

    def over_log_odds(at: Array) -> Array:
        if key == "same":
            return np.exp(coin.log_likelihood(1 / (1 + np.exp(-at))))
        return coin.posterior.log_odds_density(at)

    first = np.exp(coin.log_likelihood(theta)) if key == "same" else coin.posterior.density(theta)
    second, (was, now) = over_log_odds(u), (math.log(p / (1 - p)) for p in (old, new))
    peaks = _peak(now, second.max(), role, f"peak: θ = {show(new)}", 14)
    if key != "same":
        peaks += _peak(was, 1.15 * second.max(), "muted", f"was θ = {show(old)}", 10)
    outcome = Picture(
        Axis(-5, 5, "log-odds u"), Axis(0, 1.3 * second.max(), what),
        [Line(u, second, role), *peaks], f"The {what} over the log-odds.",
    )  # fmt: skip
    figure = Picture(
        Axis(0, 1, "θ"), Axis(0, 1.3 * first.max(), what),
        [Line(theta, first, role), *_peak(old, first.max(), role, f"θ = {show(old)}", 14)],
        f"The {what} over θ.",
    )  # fmt: skip
    moved = "Myth: a likelihood is a density" if key == "same" else "Stretch taken backwards"
    offered = {
        "same": (
            "At the same θ",
            "Myth: the MAP is invariant",
            f"That is true of the {MLE}, but a density changes shape.",
        ),
        "higher": (
            "At a higher θ",
            moved,
            "Only a density moves up, and only if it peaks below ½.",
        ),
        "lower": (
            "At a lower θ",
            moved,
            "Only a density moves down, and only if it peaks above ½.",
        ),
    }
    return Question(
        f"{setting} Its peak, the {name}, is at θ = {show(old)}. Now work with the log-odds "
        f"u = log(θ/(1 − θ)): find the peak of the {what} of u, and convert it back. Where is it?",
        Predict(options(key, offered), outcome),
        f"{why} The peak is at u = {show(now)}, which is θ = {show(new)}. The {MLE} survives a "
        f"change of parameter; the {MAP} in general does not.",
        [
            "Must the area under this curve be 1?",
            "A density changes by the factor dθ/du = θ(1 − θ).",
        ],
        figure,
    )


FAMILIES = (
    Family("what-is-maximised", "What MAP maximises", "coin", True, what_is_maximised),
    Family("conjugate-prior", "Bayes’ rule", "coin", False, conjugate_prior),
    Family("consistent", "Consistency", "posterior", True, consistent),
    Family("reparametrise", "MLE, MAP and posterior mean", "coin", True, reparametrise),
)
