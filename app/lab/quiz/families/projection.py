"""The shortest error is at right angles to every column of A."""

from itertools import product
from random import Random

import numpy as np

import core
from app.lab.quiz.families.making import lab_state
from app.lab.quiz.families.writing import claim, listed, show
from app.lab.quiz.question import AllThatApply, Family, Question

VECTORS = np.array([each for each in product(range(-4, 5), repeat=3) if any(each)])


def possible_errors(draws: Random) -> Question:
    x = np.array(sorted(draws.sample(range(1, 6), 3)), float)
    model, degree, intercept, columns, rule = draws.choice((
        ("ŷ = w₀", 0, True, "a column of ones", "Σe = 0"),
        ("ŷ = w₁x", 1, False, "the column x", "Σxe = 0"),
        ("ŷ = w₀ + w₁x", 1, True, "a column of ones and the column x", "Σe = 0 and Σxe = 0"),
    ))  # fmt: skip
    design, both = core.Polynomial(degree, intercept).design(x), np.cross(np.ones(3), x)
    # Wrong ones are near misses: at right angles to a column that a line would have.
    near = VECTORS[(VECTORS.sum(axis=1) == 0) | (VECTORS @ x == 0)]
    fits = ~(near @ design).any(axis=1)
    count, statements = draws.randint(1, 2), []
    errors = draws.sample(list(near[fits]), count) + draws.sample(list(near[~fits]), 4 - count)
    for k, error in enumerate(errors):
        possible = k < count
        name = "A column that A lacks" if possible else "A column of A overlooked"
        why = f"Here Σe = {show(error.sum())} and Σxe = {show(x @ error)}; this model needs {rule}."
        statements.append(claim(f"e = ({listed(error)})", possible, name, why))
    return Question(
        f"The model {model} is fitted by least squares to three points with x = ({listed(x)}). "
        "Which of these could be the vector of errors e = y − ŷ?",
        AllThatApply(statements),
        f"ŷ is the nearest point to y in the column space of A, so Aᵀe = 0. Here A has {columns}, "
        f"which makes that {rule}. That holds for "
        f"{' and '.join(each.html for each in statements if each.true)}.",
        ["The shortest error is at right angles to every column of A.", f"A has {columns}."],
        lab=lab_state(
            x, 2 + x + both / 2, degree=degree, intercept=intercept, sigma=1, view="algebra"
        ),
    )


FAMILIES = (Family("possible-errors", "Projection", "projection", False, possible_errors),)
