"""With no closed form: one step of an optimiser, and where its steps end."""

from itertools import pairwise
from random import Random

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.picture import Dots, Line, Mark, Picture
from app.lab.quiz.families.making import between, lab_state, noisy, sign
from app.lab.quiz.families.writing import added, listed, numeric, show, slip, table
from app.lab.quiz.question import Family, Misconception, Pick, Question, Target

CONCEPT = "Fitting by iteration"
ROOT = "sqrt(w + x)"


def one_step(draws: Random) -> Question:
    start, way = draws.randint(2, 4), sign(draws)
    roots = np.array(sorted(draws.sample((2.0, 4.0, 5.0), 2)))
    misses = way * np.array(draws.sample((0.2, 0.4, 0.6, 0.8), 2))
    x, y, slopes = roots**2 - start, (roots + misses).round(1), 1 / (2 * roots)
    pull = float(slopes @ misses)
    if draws.random() < 0.6:
        rate, method = draws.choice((0.5, 1, 2)), "gradient-descent"
        fit = core.fit_formula(
            ROOT, x, y, {"w": start}, method="gradient-descent", rate=rate, max_steps=1
        )
        step = float(fit.path[1, 0]) - start
        rule = f"gradient descent, w ← w − η·dL/dw, with η = {show(rate)}"
        worked = f"So dL/dw = −2ΣJr = {show(-2 * pull)}, and the step is {show(step)}."
        slips = [
            slip(start + 2 * step, "Chain rule’s ½ dropped", "The derivative of √u is 1/(2√u)."),
            slip(
                start + 2 * rate * misses.sum(), "Chain rule left out", "Multiply each r by dŷ/dw."
            ),
            slip(start + step / 2, "The 2 dropped", "The derivative of r² is 2r·dr/dw."),
        ]
    else:
        damping, method = draws.choice((0.05, 0.1, 0.2)), "levenberg-marquardt"
        # A damped step is a ridge fit of the residuals on the slopes.
        line = core.Polynomial(1, intercept=False)
        step = float(core.fit_norms(slopes, misses, line, p=2, q=2, lam=damping).weights[0])
        rule = f"Levenberg–Marquardt, w ← w + ΣJr/(ΣJ² + μ), with J = dŷ/dw and μ = {show(damping)}"
        worked = f"With ΣJ² = {show(slopes @ slopes)}, the step is {show(step)}."
        slips = [
            slip(start + pull / (slopes @ slopes), "Damping left out", "Add μ to ΣJ²."),
            slip(
                start + 2 * pull / (4 * slopes @ slopes + damping),
                "Chain rule’s ½ dropped",
                "The derivative of √u is 1/(2√u).",
            ),
        ]
    slips += [
        slip(
            start - step,
            "Steps uphill",
            f"The points lie {'above' if way > 0 else 'below'} the curve, so w must "
            f"{'rise' if way > 0 else 'fall'}.",
        ),
        slip(step, "Step for result", f"That is the step. Add it to {start}."),
    ]
    return Question(
        f"Fit ŷ = √(w + x) by minimising L = Σr², where r = y − ŷ. From w = {start}, take one "
        f"step of {rule}. What is the new w?{table({'x': x, 'y': y})}",
        numeric(start + step, "w =", slips),
        f"At w = {start}, ŷ = ({listed(roots)}), r = ({listed(misses)}) and J = dŷ/dw = 1/(2ŷ) = "
        f"({listed(slopes)}). Then ΣJr = {added(slopes * misses)} = {show(pull)}. {worked} The "
        f"new w is {show(start + step)}.",
        ["Work out ŷ and r at each point.", "dŷ/dw = 1/(2√(w + x)), and dL/dw = −2·Σr·dŷ/dw."],
        lab=lab_state(
            x,
            y,
            basis="formula",
            formula=ROOT,
            start=f"w = {start}",
            method=method,
            view="optimiser",
        ),
    )


def where_it_ends(draws: Random) -> Question:
    x, grid = np.arange(1, 17) / 4, np.arange(25, 351) / 50
    while True:
        y = noisy(draws, np.sin(between(draws, 2, 5.5) * x), 0.15)
        errors = ((y - core.Formula("sin(w*x)").evaluate({"x": x, "w": grid[:, None]})) ** 2).sum(
            axis=1
        )
        falling = np.diff(errors) < 0
        turns = np.flatnonzero(falling[:-1] != falling[1:]) + 1
        valleys = [int(k) for k in turns if falling[k - 1]]
        # The start is on a slope that is plain to see, and that ends on the plot.
        slopes = [
            (int(one), int(other))
            for one, other in pairwise(turns)
            if abs(errors[one] - errors[other]) > 2.5 and other - one > 20
        ]
        if len(valleys) >= 3 and len(slopes) >= 3 and min(np.diff(valleys)) > 25:
            break
    one, other = draws.choice(slopes)
    start, end = (one + other) // 2, one if one in valleys else other
    best = min(valleys, key=lambda k: errors[k])

    def misconception(k: int) -> Misconception:
        if k == best:
            why = "That is the MLE, but descent feels only the slope beneath it."
            return Misconception("Myth: descent finds the best fit", why)
        why = (
            f"A hill stands between the start and w ≈ {show(grid[k])}, and small steps never climb."
        )
        return Misconception("Myth: descent crosses hills", why)

    offered = [
        Target(grid[[k]], errors[[k]], None if k == end else misconception(k)) for k in valleys
    ]
    verdict = (
        "That is also the lowest valley, so this start finds the MLE."
        if end == best
        else f"The MLE is at w ≈ {show(grid[best])}, with {show(errors[best])}: try several starts."
    )
    path = slice(min(start, end), max(start, end) + 1)
    marks: list[Mark] = [
        Line(grid, errors, "mle", dash=()),
        Dots(grid[[start]], errors[[start]], "hand", 24, shape="diamond"),
    ]
    return Question(
        "This is the squared error of ŷ = sin(wx) on some points. Gradient descent sets out from "
        f"the diamond, at w = {show(grid[start])}, in very small steps. Where does it end?",
        Pick(offered),
        f"The error falls to the {'left' if end < start else 'right'}, and descent stops at the "
        f"first valley: w ≈ {show(grid[end])}, with an error of {show(errors[end])}. {verdict}",
        ["Which way is downhill from the start?", "It stops wherever the slope is zero."],
        Picture(
            Axis(0.2, 7.3, "w"),
            Axis(-2, round(errors.max()) + 4, "squared error"),
            marks,
            "An error curve with several valleys.",
        ),
        marks=[Line(grid[path], errors[path], "hand", width=6, alpha=0.6)],
        lab=lab_state(
            x,
            y,
            basis="formula",
            formula="sin(w*x)",
            start=f"w = {show(grid[start])}",
            method="gradient-descent",
            view="optimiser",
        ),
    )


FAMILIES = (
    Family("one-step", CONCEPT, "nonlinear", False, one_step),
    Family("where-it-ends", CONCEPT, "nonlinear", False, where_it_ends),
)
