"""Features: the model is linear in its weights, whatever it does with its inputs."""

import math
from random import Random

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.model import MOST_TERMS
from app.lab.picture import Label, Line, Mark, Picture
from app.lab.quiz.families.making import (
    lab_state,
    misdrawn,
    named,
    noisy,
    sketch,
    spread_out,
    window,
)
from app.lab.quiz.families.writing import claim, listed, numeric, show, slip
from app.lab.quiz.question import AllThatApply, Family, Question

# Each curve, and its features. A # stands for a known number.
LINEAR = (
    ("w₀ + w₁x + w₂x²", "1, x and x²"),
    ("w₀ + w₁·sin(#x)", "1 and sin(#x)"),
    ("w₀ + w₁·log(x + #)", "1 and log(x + #)"),
    ("w₁·exp(−(x − #)²)", "one fixed bump"),
    ("w₁x + w₂/(x + #)", "x and 1/(x + #)"),
    ("w₁·√(x + #)", "just √(x + #)"),
    ("w₁·exp(x) + w₂x³", "exp(x) and x³"),
)
# Each curve, and where its weight is trapped.
NOT_LINEAR = (
    ("w₀ + w₂x + #·sin(w₁x)", "inside the sine"),
    ("w₀ + exp(w₁x)", "in the exponent"),
    ("#·√(w₁ + x)", "under the root"),
    ("w₀ + w₂/(x + w₁)", "in the denominator"),
    ("w₂·exp(−(x − w₁)²)", "inside the bump, as its centre"),
    ("w₀ + log(x + w₁)", "inside the log"),
)


def linear_in_weights(draws: Random) -> Question:
    count, known = draws.randint(1, 4), str(draws.randint(2, 5))
    statements = [
        claim(f"ŷ = {form}".replace("#", known), true, name, reason.replace("#", known))
        for form, true, name, reason in (
            *(
                (
                    form,
                    True,
                    "Myth: linear means straight",
                    f"It is a weighted sum of features: {features}.",
                )
                for form, features in draws.sample(LINEAR, count)
            ),
            *(
                (
                    form,
                    False,
                    "Myth: any formula is a basis",
                    f"w₁ is {place}, not multiplying a feature.",
                )
                for form, place in draws.sample(NOT_LINEAR, 5 - count)
            ),
        )
    ]
    x = 2 + 2 * spread_out(draws, 30)
    y = noisy(draws, 1 + np.sin(int(known) * x), 0.2)
    return Question(
        "The w’s are unknown. Which of these curves can linear regression fit, given the right "
        "features of x?",
        AllThatApply(statements),
        "Linear means linear in w: each weight multiplies a fixed function of x, and the results "
        f"are added. That is so for {'; '.join(each.html for each in statements if each.true)}. "
        "The rest need an optimiser that iterates.",
        ["The curve need not be straight.", "Can you compute each feature before knowing any w?"],
        lab=lab_state(x, y, basis="terms", terms=f"sin({known}*x)", view="basis"),
    )


def sketch_bumps(draws: Random) -> Question:
    centres, grid = np.array([2.0, 4.0, 6.0, 8.0]), np.linspace(0, 10, 161)
    constant, weights = draws.choice((-2, -1, 1, 2)), draws.sample((-2, -1, 0, 1, 2), 4)
    basis, every = core.Radial(centres, 0.6), np.array([constant, *weights], float)
    heights, bumps = basis.design(centres) @ every, basis.design(grid)[:, 1:]
    marks: list[Mark] = [Line(grid, bump, "muted", width=1.5) for bump in bumps.T]
    marks += [Label(at, 1, f"φ{'₁₂₃₄'[k]}", offset=(0, 12)) for k, at in enumerate(centres)]
    slips = [
        misdrawn(heights - constant, "Constant left out", "w₀ raises or lowers the whole curve."),
        misdrawn(
            constant + np.abs(weights),
            "Myth: bumps only rise",
            "A negative weight turns a bump over.",
        ),
    ]
    x = np.linspace(0, 10, 21)
    state = lab_state(
        x, (basis.design(x) @ every).round(3), basis="radial", bumps=4, width=0.6, first_center=2,
        last_center=8, view="basis", **window(0, 10, -5, 5),
    )  # fmt: skip
    return Question(
        f"The grey bumps are radial features φ₁ to φ₄. The curve is ŷ = w₀ + Σwⱼφⱼ(x), with "
        f"w₀ = {show(constant)} and w₁ to w₄ = ({listed(weights)}). Set its height at each bump’s "
        "centre.",
        sketch(centres, heights, 0.45, slips),
        "At its own centre a bump is 1, and its neighbours are almost 0. So the heights are about "
        f"w₀ + wⱼ: {listed(constant + each for each in weights)}. The curve is far from straight, "
        "yet linear in w.",
        ["Each weight scales its own bump.", "Then w₀ is added everywhere."],
        Picture(
            Axis(0, 10, "x"), Axis(-5, 5, "y", most_ticks=10), marks, "Four bumps of height 1."
        ),
        marks=named(grid, basis.design(grid) @ every, "mle", "ŷ", 0.96),
        lab=state,
    )


def count_terms(draws: Random) -> Question:
    m, degree = draws.randint(2, 6), draws.randint(2, 4)
    total, lower = (core.Polynomial(q).count(m) for q in (degree, degree - 1))
    stars = f"C({degree} + {m}, {degree}) = {total}"
    slips = [
        slip(1.0 + m * degree, "Cross terms left out", "Products such as x₁x₂ are terms too."),
        slip(total - 1.0, "Constant left out", "The constant is the term of degree 0."),
        slip(total - lower, "Top degree only", "Terms of every lower degree count too."),
        slip((degree + 1) ** m, "Each power up to Q", "The powers must add up to Q or less."),
        slip(
            float(sum(m**q for q in range(degree + 1))),
            "Order counted",
            "x₁x₂ and x₂x₁ are one term.",
        ),
    ]
    x, *others = (noisy(draws, np.zeros(40), 0.5) for _ in range(m))
    lab = lab_state(
        x,
        noisy(draws, x * others[0], 0.1),
        other_inputs=tuple(others),
        degree=degree,
        prior="gaussian",
    )
    by_degree = " + ".join(str(math.comb(q + m - 1, q)) for q in range(degree + 1))
    return Question(
        f"A polynomial has m = {m} inputs and degree Q = {degree}. Counting the constant and every "
        "cross term, how many features does it have?",
        numeric(total, "d =", slips, whole=True),
        f"A term shares {degree} stars among the {m} inputs and a spare 1, split by {m} bars. "
        f"Choose the stars’ places: {stars}. Degree by degree, that is {by_degree}.",
        [
            "Pad each term with factors of 1 until it has exactly Q factors.",
            "Count the ways to put Q stars and m bars in a row.",
        ],
        lab=lab if total <= MOST_TERMS else None,
    )


FAMILIES = (
    Family("linear-in-weights", "Linear in the weights", "basis", False, linear_in_weights),
    Family("sketch-bumps", "Linear in the weights", "basis", False, sketch_bumps),
    Family("count-terms", "Counting features", "many-inputs", False, count_terms),
)
