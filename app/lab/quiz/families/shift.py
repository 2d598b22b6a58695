"""What held-out error does not promise: another distribution, or a cause."""

from random import Random

import core
from app.lab.quiz.families.making import sign
from app.lab.quiz.families.writing import claim, equation, factor, numeric, over, show, slip
from app.lab.quiz.question import AllThatApply, Family, Question

SAME = (
    (
        "Other sales drawn at random from the same pool",
        "They are one more sample like the held-out one.",
    ),
    ("A second random split of that pool, never used", "It has the held-out sales’ distribution."),
    (
        "A far larger random sample from the same pool",
        "A larger sample has the same expected error.",
    ),
)
SHIFTED = (
    (
        "Sales in the same city after a price boom",
        "Myth: time changes nothing",
        "p(y | x) has changed.",
    ),
    (
        "Sales in another city with the same features",
        "Myth: features carry over",
        "Prices there follow another p(y | x).",
    ),
    (
        "Only the very largest houses in the same pool",
        "Myth: an average holds for every part",
        "The error was an average over all sizes.",
    ),
    (
        "Only houses whose owners accept the model’s offer",
        "Myth: acting changes nothing",
        "Owners accept more often when the model has priced too high.",
    ),
)


def future_data(draws: Random) -> Question:
    millions, weights, error = draws.randint(2, 9), draws.choice((20, 50, 100)), draws.randint(2, 9)
    count, trusted = draws.randint(1, 2), draws.random() < 0.6
    statements = [
        claim(html, trusted, "Myth: held-out error says nothing", why)
        for html, why in draws.sample(SAME, count)
    ]
    statements += [
        claim(html, not trusted, name, why) for html, name, why in draws.sample(SHIFTED, 4 - count)
    ]
    statements.append(
        claim("Whatever data may come in future", not trusted, "Myth: big data covers everything",
              "More data pins down one distribution, and says nothing of another.")
    )  # fmt: skip
    return Question(
        f"A model with {weights} weights is fitted to {millions} million house sales from one "
        f"city and year. On sales held out at random from that pool, its RMSE is ${error},000. "
        f"For which of these {'does that justify' if trusted else 'does that <b>not</b> justify'} "
        "expecting about the same error?",
        AllThatApply(statements),
        f"With {millions} million points for {weights} weights, overfitting is no worry. But "
        f"${error},000 estimates the error on one distribution: the pool that was sampled. Change "
        "the time, the place or how houses are chosen, and it promises nothing.",
        [
            "Which distribution were the held-out sales drawn from?",
            "Is each of these drawn from it too?",
        ],
    )


def intervene(draws: Random) -> Question:
    effect, on_y = draws.choice((0, 0, -1, -0.5, 0.5, 1, 2)), sign(draws) * draws.choice((2, 3, 4))
    on_x, x_noise, change = draws.choice((1, 2)), draws.choice((1, 2)), draws.randint(2, 5)
    world = core.CommonCause(effect, on_x, on_y, x_noise, 1)
    seen, caused = (each.regression().weights[1] for each in (world.observed(), world.intervened()))
    acting = draws.random() < 0.5
    slips = [
        slip(
            seen * change,
            "Correlation for cause",
            "That is what watching shows. Setting x leaves z alone.",
        ),
        slip(
            caused * change,
            "Cause for correlation",
            "That is x’s own effect. A higher x also signals a higher z.",
        ),
        slip(
            (effect + on_y / on_x) * change,
            "x taken to reveal z",
            "x has noise of its own, and setting it never moves z.",
        ),
    ]
    asked = (
        f"You step in and raise x by {change}, leaving z alone. By how much does y change, on "
        "average?"
        if acting
        else "You only watch, and regress y on x. By how much does the prediction change when x "
        f"is higher by {change}?"
    )
    spread = on_x**2 + x_noise**2
    leak = equation(over("cov(x, z)", "var(x)"), over(str(on_x), str(spread)))
    return Question(
        f"A hidden z ~ N(0, 1) drives both x and y: x = {on_x}·z + noise of SD {x_noise}, and "
        f"y = {show(effect)}·x + {factor(on_y)}·z + noise. The noises are independent. {asked}",
        numeric((caused if acting else seen) * change, "change =", slips),
        f"Setting x acts only through its own coefficient: {change}·{factor(effect)} = "
        f"{show(caused * change)}. When you watch, each unit of x also signals {leak} of z, so the "
        f"regression’s slope is {show(effect)} + {factor(on_y)}·{on_x}/{spread} = {show(seen)}, "
        f"and its prediction changes by {show(seen * change)}.",
        [
            "Setting x tells you nothing about z. Seeing x does.",
            "A regression’s slope is cov(x, y)/var(x); an intervention’s is x’s own coefficient.",
        ],
    )


FAMILIES = (
    Family("future-data", "Where a fit stops holding", "shift", False, future_data),
    Family("intervene", "Where a fit stops holding", "shift", False, intervene),
)
