"""When AᵀA has no inverse: how many fits there are, and which the pseudo-inverse picks."""

from random import Random

import numpy as np

import core
from app.lab.notation import counted, subscript
from app.lab.picture import Line
from app.lab.quiz.families.making import curve, fitted, lab_state, plot, window
from app.lab.quiz.families.writing import equation, listed, numeric, options, over, show, slip
from app.lab.quiz.question import Family, Predict, Question

CONCEPT = "Many equally good fits"


def how_many_fits(draws: Random) -> Question:
    n = draws.randint(4, 5)
    # Repeated values of x, and d − n: each outcome as often as the others, and d = n the most.
    repeats, excess = draws.choice(
        ((0, 0), (0, 0), (0, 1), (0, 2), (0, -1), (1, -1), (1, 0), (1, 0))
    )
    places = sorted(draws.sample((-2, -1, 0, 1, 2), n - repeats))
    x, d = np.array(places + draws.sample(places, repeats), float), n + excess
    while True:
        y = np.array(draws.sample(range(-3, 4), n), float)
        state = lab_state(x, y, degree=d - 1, sigma=1, view="algebra", **window(-2.4, 2.4, -8, 8))
        fit = fitted(state)
        exact = bool(np.abs(fit.residuals).max() < 1e-6)
        # A lucky fit with too few features could not be foreseen from the counts.
        if excess >= 0 or np.abs(fit.residuals).max() > 0.313:
            break
    rank = core.Diagnosis(fit).rank
    unique = rank == d
    count = (
        f"There are d = {d} features and {len(places)} distinct values of x, so A has rank {rank}: "
        + ("AᵀA has an inverse." if unique else f"AᵀA has {counted(d - rank, 'zero eigenvalue')}.")
    )
    reach = (
        f"With {n} distinct x, a polynomial with d ≥ {n} can pass through any y."
        if exact
        else "No curve passes through two heights at one x."
        if repeats
        else f"{d} weights are too few to meet these {n} points."
    )
    miscounted = (
        f"Ties need a zero eigenvalue, and all {d} columns of A are independent."
        if unique
        else f"A single best curve needs {d} independent columns, and A has {rank}."
    )
    misjudged = (
        "There are enough weights to bring the squared error to 0."
        if exact
        else "Two of the points share an x, where a curve has one height."
        if repeats
        else "Meeting every point takes as many weights as points."
    )
    offered = {}
    for one, hits in ((True, True), (True, False), (False, True), (False, False)):
        html = f"{'One best curve' if one else 'Many best curves'}, "
        html += "through every point" if hits else "missing some points"
        name = "Repeated x overlooked" if repeats else "d against n misread"
        reasons = [miscounted] * (one != unique) + [misjudged] * (hits != exact)
        offered[one, hits] = html, name if one == unique else "Rank miscounted", " ".join(reasons)
    marks = curve(state, fit, "mle", "", 0.5)[:1]
    if not unique:
        grid = np.linspace(state.x_min, state.x_max, 121)
        # Zero at every x of the data, so adding it changes no residual.
        free = np.prod(grid[:, None] - np.array(places), axis=1)
        free *= 2 / np.abs(free[np.abs(grid) < 2.01]).max()
        marks += [
            Line(grid, fit.predict(grid) + k * free, "mle", 1.5, 0.6, ()) for k in (-2, -1, 1, 2)
        ]
    return Question(
        f"Fit a polynomial of degree {d - 1}, so d = {d} features, to these n = {n} points by "
        "least squares. What do you get?",
        Predict(options((unique, exact), offered), plot(state, marks, "The best curves.")),
        f"{count} {reach}{'' if unique else ' Every curve drawn fits equally well.'}",
        ["Count the distinct values of x.", "The rank of A is that count or d, whichever is less."],
        plot(state, [], f"{n} points, at x = {listed(x)}."),
        lab=state,
    )


def shortest_weights(draws: Random) -> Question:
    place, mean, j = draws.choice((-3, -2, 2, 3, 0.5)), draws.randint(2, 9), draws.randrange(2)
    gap = draws.randint(1, 2)
    y = [mean - gap, mean - 1 + gap * 3, mean + 1 - 2 * gap]
    state = lab_state([place] * 3, y, sigma=1, view="algebra")
    weights, name = core.Diagnosis(fitted(state)).shortest_weights, f"w{subscript(j)}"
    longer = "fits just as well, but its w₀² + w₁² is larger."
    slips = [
        slip(weights[1 - j], "Weights swapped", "w₀ is the constant, and w₁ the slope."),
        slip((mean, 0.0)[j], "The level line", f"ŷ = {mean} {longer}"),
        slip(
            (0.0, mean / place)[j], "The line through the origin", f"The line with w₀ = 0 {longer}"
        ),
    ]
    size = equation("c", over(str(mean), show(1 + place**2)), show(weights[0]))
    return Question(
        f"Three points all have x = {show(place)}, with y = {listed(y)}. Many lines ŷ = w₀ + w₁x "
        "fit equally well. The pseudo-inverse picks the one with the least w₀² + w₁². What is "
        f"its {name}?",
        numeric(weights[j], f"{name} =", slips),
        f"Every best line passes through the mean, ({show(place)}, {mean}). The shortest w that "
        f"does points along A’s row: w = c·(1, {show(place)}), with {size}. So w = "
        f"({listed(weights)}).",
        [
            "Every best line passes through the mean of the three points.",
            "The shortest such w is a multiple of (1, x).",
        ],
        lab=state,
    )


FAMILIES = (
    Family("how-many-fits", CONCEPT, "singular", False, how_many_fits),
    Family("shortest-weights", CONCEPT, "singular", False, shortest_weights),
)
