"""Covariance, and what it does and does not say about independence."""

from random import Random

import numpy as np

import core
from app.lab.picture import Picture
from app.lab.quiz.families.making import between, curve, fitted, lab_state, plot, sign, window
from app.lab.quiz.families.writing import claim, factor, numeric, show, slip, table
from app.lab.quiz.question import AllThatApply, Challenge, Family, Misconception, Question, Standing
from app.lab.state import State

CONVERSE = "Myth: uncorrelated means independent"
# As a correlation is printed.
NEARLY_ZERO = 0.03
CONCLUSIONS = {
    "independent": (
        "X and Y are independent",
        CONVERSE,
        "It needs zero covariance, which is enough for a joint Gaussian but not in general.",
    ),
    "zero": (
        "cov(X, Y) = 0",
        "Covariance and dependence confused",
        "Independence forces it; dependence may or may not have it.",
    ),
    "product": (
        "E[XY] = E[X]·E[Y]",
        "Covariance formula forgotten",
        "It says just that the covariance is 0.",
    ),
    "level": (
        "E[Y | x] is the same at every x",
        CONVERSE,
        "Independence gives it. Zero covariance alone allows a bowl.",
    ),
    "changes": (
        "p(y | x) changes with x",
        "Dependence misread",
        "It says just that X and Y are dependent.",
    ),
    "tilted": (
        "The best straight line for Y is not level",
        "Myth: dependent means correlated",
        "Its slope is cov(X, Y)/var(X).",
    ),
}


def covariance_by_hand(draws: Random) -> Question:
    x, y = sorted(draws.sample(range(7), 4)), [draws.randint(-2, 6) for _ in range(4)]
    y[0] += len(set(y)) == 1
    result = core.covariance(x, y)
    slips = [
        slip(
            result.value * 4 / 3, "Divides by n − 1", "Each pair has probability 1/4: divide by 4."
        ),
        slip(result.mean_xy, "Means left in", "That is E[XY]. Subtract E[X]·E[Y]."),
        slip(result.value * 4, "Sum for mean", "An expectation is an average: divide by 4."),
        slip(result.correlation or 0.0, "Correlation for covariance", "Don’t divide by the SDs."),
    ]
    return Question(
        "The pair (X, Y) takes each of these four values with probability 1/4. What is its "
        f"covariance?{table({'x': x, 'y': y})}",
        numeric(result.value, "cov(X, Y) =", slips),
        f"cov(X, Y) = E[XY] − E[X]·E[Y] = {show(result.mean_xy)} − {show(result.mean_x)}·"
        f"{factor(result.mean_y)} = {show(result.value)}.",
        ["cov(X, Y) = E[XY] − E[X]·E[Y].", "Average the four products xy, then x, then y."],
        lab=lab_state(x, y),
    )


def independence(draws: Random) -> Question:
    k, c = draws.randint(2, 6), sign(draws) * between(draws, 0.2, 0.9)
    bowl = f"If X is −{k}, 0 or {k} with equal chances and Y = X², then cov = 0, yet X fixes Y."
    product = "Independence gives E[XY] = E[X]·E[Y], so the covariance is 0."
    gaussian = "A joint Gaussian with covariance 0 factors into p(x)·p(y), so it is independent."
    free = {"zero", "product", "independent", "level"}
    fact, follows, why = draws.choice((
        ("X and Y are independent", free, f"{product} And p(y | x) is the same at every x."),
        ("cov(X, Y) = 0", {"zero", "product"},
         f"{bowl} Independent variables have cov = 0 too, so it cannot tell them apart."),
        ("X and Y are each Gaussian, and cov(X, Y) = 0", {"zero", "product"},
         "Each being Gaussian is not being jointly Gaussian. Let Y = X where |X| is large and −X "
         "elsewhere: one cut-off makes the covariance 0, yet X fixes Y."),
        ("X and Y are jointly Gaussian, and cov(X, Y) = 0", free, gaussian),
        (f"cov(X, Y) = {show(c)}", {"changes", "tilted"},
         f"{product} This one is not, so they are dependent."),
        ("X and Y are dependent", {"changes"},
         f"Dependent means that p(y | x) changes with x, in any way. {bowl} "
         "If Y = X, the covariance is not 0."),
    ))  # fmt: skip
    statements = [
        claim(
            html,
            name in follows,
            "Independence underrated" if name in follows and mistake == CONVERSE else mistake,
            f"That {'follows' if name in follows else 'does not follow'}. {reason}",
        )
        for name, (html, mistake, reason) in CONCLUSIONS.items()
        # What was given is not asked back.
        if not fact.endswith(html)
    ]
    return Question(
        f"X and Y have finite variances, and all you know is this: {fact}. What must be true?",
        AllThatApply(statements),
        f"{why} Independence implies zero covariance. The converse fails in general, and holds for "
        "a joint Gaussian.",
        [
            "Covariance measures only the straight-line part of a relation.",
            "Try Y = X², with X symmetric about 0.",
        ],
    )


def _with_line(state: State) -> Picture:
    return plot(
        state, curve(state, fitted(state), "mle", "best line", 0.5), "Points on a parabola."
    )


def hide_dependence(draws: Random) -> Question:
    way, lean = sign(draws), sign(draws) * between(draws, 0.25, 0.4, 2)
    x = np.arange(1.0, 8) + draws.randint(0, 3)
    y = np.array([round(way * (at - lean) ** 2, 1) for at in range(-3, 4)])
    state = lab_state(x, y, sigma=1, **window(x[0] - 1, x[-1] + 1, 8 * way - 11, 8 * way + 11))

    def check(now: State) -> Standing:
        result = core.covariance(now.x, now.y)
        r = round(result.correlation or 0.0, 2)
        why = Misconception(
            "Myth: dependent means correlated",
            "A bowl can have no correlation at all, once its two arms balance. Move an end point "
            "until the best line is level.",
        )
        html = f"Correlation {show(r)}; covariance {show(round(result.value, 2))}."
        return Standing(abs(r) <= NEARLY_ZERO, html, (), why)

    end, before = (6 if lean > 0 else 0), core.covariance(x, y).value
    level = y.copy()
    level[end] = round(y[end] - 7 * before / (x[end] - x.mean()) + 1e-6, 1)
    return Question(
        "Here y plainly depends on x. Move one point so that the correlation is within "
        f"{show(NEARLY_ZERO)} of zero.",
        Challenge(check, {"y": level}, movable=1, draw=_with_line),
        f"The covariance starts at {show(before)}. Moving the point at x = {show(x[end])} to "
        f"y = {show(level[end])} cancels it. Knowing x still tells you y: zero covariance says "
        "only that the best straight line is level.",
        ["The covariance is zero when the best line is level.", "The end points turn it most."],
        state,
    )


FAMILIES = (
    Family(
        "covariance-by-hand", "Covariance and independence", "covariance", False, covariance_by_hand
    ),
    Family("independence", "Covariance and independence", "covariance", False, independence),
    Family("hide-dependence", "Covariance and independence", "covariance", False, hide_dependence),
)
