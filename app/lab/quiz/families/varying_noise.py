"""Known error bars: weighted least squares."""

from random import Random

import numpy as np

from app.lab.notation import MLE
from app.lab.picture import Label, Line, Picture, segments
from app.lab.quiz.families.making import (
    ONE_WEIGHT,
    apart,
    between,
    curve,
    few_points,
    fitted,
    lab_state,
    noisy,
    plot,
    sign,
    slope_of,
    window,
)
from app.lab.quiz.families.writing import (
    added,
    equation,
    listed,
    numeric,
    options,
    over,
    show,
    slip,
    table,
)
from app.lab.quiz.question import Family, Predict, Question
from app.lab.state import State

CONCEPT = "Weighted least squares"


def weighted_slope(draws: Random) -> Question:
    while True:
        (x, y), errors = few_points(draws), np.array(draws.sample((0.5, 1, 2), 3))
        y += 2 * sign(draws) * (errors == 2)
        state = lab_state(x, y, **ONE_WEIGHT, error_bars=True, errors=errors)
        slope, weights = slope_of(state), errors**-2
        if apart([slope, x @ y / (x @ x)], 0.1):
            break

    def weighted(by: float) -> float:
        return float(errors**by @ (x * y) / (errors**by @ (x * x)))

    slips = [
        slip(weighted(0), "Error bars ignored", "That is ordinary least squares."),
        slip(weighted(-1), "Weights 1/σ", "The exponent divides by the variance: use 1/σ²."),
        slip(weighted(2), "Weights upside down", "A noisy point should count for less, not more."),
    ]
    numbers = over(added(weights * x * y), added(weights * x * x))
    return Question(
        "These points follow y = wx plus Gaussian noise, each with its own known σ. What is the "
        f"{MLE} of w?{table({'x': x, 'y': y, 'σ': errors})}",
        numeric(slope, "w =", slips),
        f"Each point counts 1/σ²: {listed(weights)}. So "
        f"{equation('w', over('Σxy/σ²', 'Σx²/σ²'), numbers, show(slope))}.",
        [
            "Minimise Σ(y − wx)²/σ², with each point’s own σ.",
            "It is Σxy/Σx², with every term over its σ².",
        ],
        lab=state,
    )


def stretch_bar(draws: Random) -> Question:
    key, x = draws.choice(("up", "down", "still")), np.arange(1.0, 7)
    k, side = draws.choice((0, 1, 4, 5)), sign(draws)
    y = noisy(draws, 6 + sign(draws) * between(draws, 0.2, 0.5) * (x - 3.5), 0.15)
    y[k] = round(y[k] + 3.5 * side, 2)
    stretched = draws.random() < 0.5 if key == "still" else (key == "up") == (side < 0)
    times = 3 if stretched else 0.25
    errors = np.full(6, 0.6)
    before = lab_state(x, y, error_bars=True, errors=errors, **window(0, 7, -1, 13))
    changed = np.where((np.arange(6) == k) | (key == "still"), round(0.6 * times, 2), errors)
    after = before.changed({"errors": changed})
    was, now = fitted(before), fitted(after)

    def drawn(state: State) -> Picture:
        bars = Line(*segments(x, y - state.errors, x, y + state.errors), "data", width=2)
        line = curve(state, fitted(state), "mle", "MLE", 0.5, side < 0)
        mark = Label(x[k], y[k], "P", "data", offset=(16, 0), bold=True)
        return plot(
            state,
            [bars, *line, mark],
            f"Six points with error bars. P is {'above' if side > 0 else 'below'} the line.",
        )

    why = (
        "Every weight changes by the same factor, which leaves the minimum where it was."
        if key == "still"
        else f"P’s weight 1/σ² is multiplied by {show(times**-2)}, so the line moves "
        f"{'away from' if stretched else 'towards'} it."
    )
    wrong = "Myth: absolute weights matter" if key == "still" else "Weights upside down"
    offered = {
        "up": (
            "It moves up",
            wrong,
            "That needs P, against the others, to gain weight above the line or lose it below.",
        ),
        "down": (
            "It moves down",
            wrong,
            "That needs P, against the others, to gain weight below the line or lose it above.",
        ),
        "still": (
            "It stays put",
            "Error bars ignored",
            "That needs every σ to change by the same factor.",
        ),
    }
    heights = [show(fit.predict([x[k]])[0]) for fit in (was, now)]
    return Question(
        "Each bar is a point’s known σ. Multiply "
        f"{'every point’s σ' if key == 'still' else 'the σ of P alone'} by {show(times)}. What "
        f"happens to the {MLE} line at P’s x?",
        Predict(options(key, offered), drawn(after)),
        f"{why} Its height there was {heights[0]} and is now {heights[1]}.",
        ["Each point counts 1/σ².", "Does P now count for more or less, against the others?"],
        drawn(before),
        lab=before,
    )


FAMILIES = (
    Family("weighted-slope", CONCEPT, "varying-noise", False, weighted_slope),
    Family("stretch-bar", CONCEPT, "varying-noise", False, stretch_bar),
)
