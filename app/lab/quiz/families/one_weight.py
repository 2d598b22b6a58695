"""From a product of Gaussians to least squares."""

from random import Random

import numpy as np

import core
from app.lab.notation import MLE
from app.lab.quiz.families.making import (
    ONE_WEIGHT,
    apart,
    curve,
    few_points,
    fitted,
    lab_state,
    misdrawn,
    plot,
    sign,
    sketch,
    slope_of,
    window,
)
from app.lab.quiz.families.writing import added, equation, listed, numeric, over, show, slip, table
from app.lab.quiz.question import Family, Question

CONCEPT = "Least squares is an MLE"


def slope_by_hand(draws: Random) -> Question:
    (x, y), sigma = few_points(draws), draws.choice((0.5, 2, 3))
    state = lab_state(x, y, **ONE_WEIGHT, sigma=sigma)
    slope = slope_of(state)
    slips = [
        slip(slope_of(state, intercept=True), "Constant added", "This line has no constant term."),
        slip(np.mean(y / x), "Mean of the ratios", "Points far from x = 0 say more about w."),
        slip(x @ y / (y @ y), "x and y swapped", "The denominator is Σx², not Σy²."),
        slip(x @ y / (x @ x + sigma**2), "σ in the MLE", "Without a prior, σ does not affect w."),
    ]
    if x.sum():
        slips.append(slip(y.sum() / x.sum(), "Ratio of sums", "Weight each point by its own x."))
    worked = equation("w", over("Σxy", "Σx²"), over(added(x * y), added(x * x)), show(slope))
    return Question(
        f"These points follow y = wx plus independent Gaussian noise with σ = {show(sigma)}. What "
        f"is the {MLE} of w?{table({'x': x, 'y': y})}",
        numeric(slope, "w =", slips),
        "Independence makes the likelihood a product, and its log is a constant minus "
        f"Σ(y − wx)²/2σ². So the {MLE} is least squares, whatever σ is: {worked}.",
        ["Maximising this likelihood is minimising Σ(y − wx)².", "Set the derivative to zero."],
        lab=state,
    )


def likelihood_gap(draws: Random) -> Question:
    sigma = draws.choice((0.5, 2, 2.5, 5))
    misses = [
        [draws.randint(-2, 2) for _ in range(3)],
        [sign(draws) * k for k in (3, 2, draws.randint(0, 3))],
    ]
    first, second = draws.sample(misses, 2)
    gap = float(np.subtract(*core.GaussianNoise().log_density([first, second], sigma).sum(axis=1)))
    one, other = (sum(r * r for r in each) for each in (first, second))
    slips = [
        slip(-gap, "Sign lost", "The smaller squared error has the higher likelihood."),
        slip(2 * gap, "The 2 dropped", "The Gaussian’s exponent is −r²/2σ²."),
        slip(gap * sigma, "σ for σ²", "The exponent divides by the variance, σ²."),
        slip(other - one, "σ left out", "Squared errors count in units of 2σ²."),
    ]
    worked = equation(over(f"{other} − {one}", f"2·{show(sigma)}²"), show(gap))
    return Question(
        f"Two slopes, a and b, leave these residuals on the same three points. The noise is "
        f"independent and Gaussian, with σ = {show(sigma)}. What is log p(D | a) − log p(D | b), "
        f"in natural logs?{table({'under a': first, 'under b': second})}",
        numeric(gap, "difference =", slips),
        f"Each log-likelihood is the same constant minus RSS/2σ². The RSS is {one} under a and "
        f"{other} under b, so the difference is {worked}. "
        f"The data is more likely under {'a' if gap > 0 else 'b'}, which has the smaller RSS.",
        [
            "The log turns the product over points into a sum.",
            "Each point adds −r²/2σ² and a constant.",
        ],
    )


def sketch_stacks(draws: Random) -> Question:
    places = np.array(draws.choice(((2.0, 8.0), (1.0, 5.0, 9.0))))
    while True:
        means = np.array([draws.randint(4, 8) for _ in places], float)
        skews = np.array([sign(draws) for _ in places])
        if apart([means, np.full(len(places), 6.0)], 1.5):
            break
    y = (means[:, None] + skews[:, None] * np.array([-2, -1.5, -1, 4.5])).ravel()
    state = lab_state(
        np.repeat(places, 4), y, degree=len(places) - 1, sigma=2, **window(0, 10, -1, 13)
    )
    fit, shape = fitted(state), "line" if len(places) == 2 else "parabola"
    readings = {f"x = {show(at)}": np.sort(y[4 * k : 4 * k + 4]) for k, at in enumerate(places)}
    slips = [
        misdrawn(
            means - 1.25 * skews,
            "Median for mean",
            "A squared loss lets the stray point pull hard.",
        ),
        misdrawn(means + 1.25 * skews, "Midrange", "Every point counts, not just the outer two."),
    ]
    return Question(
        f"Four readings were taken at each of {len(places)} values of x. Sketch the {shape} that "
        f"is the {MLE} under Gaussian noise."
        f"{table(readings)}",
        sketch(places, fit.predict(places), 0.6, slips),
        f"A {shape} can take any {len(places)} heights, so each stack is fitted on its own. The "
        f"height with the least squared error is the stack’s mean: {listed(means)}. The one stray "
        "reading pulls it clear of the other three.",
        [
            f"A {shape} is free to take any height at each stack.",
            "Which height minimises Σ(y − ŷ)²?",
        ],
        plot(state, [], "Stacks of four points, each with one stray."),
        marks=curve(state, fit, "mle", "MLE", 0.35),
        lab=state,
    )


FAMILIES = (
    Family("slope-by-hand", CONCEPT, "one-weight", False, slope_by_hand),
    Family("likelihood-gap", CONCEPT, "one-weight", False, likelihood_gap),
    Family("sketch-stacks", CONCEPT, "one-weight", False, sketch_stacks),
)
