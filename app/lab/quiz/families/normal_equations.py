"""The algebra of least squares: gradients, AᵀA, and the MLE of the noise."""

from random import Random

import numpy as np

import core
from app.lab.notation import MLE, subscript
from app.lab.quiz.families.making import fitted, lab_state, sign
from app.lab.quiz.families.writing import (
    added,
    equation,
    listed,
    matrix,
    numeric,
    over,
    show,
    slip,
    table,
)
from app.lab.quiz.question import Family, Question

CONCEPT = "The normal equations"


def gradient_rules(draws: Random) -> Question:
    above, below = draws.sample((-2, -1, 1, 2, 3), 2)
    square = np.array([[draws.randint(1, 4), above], [below, draws.randint(1, 4)]])
    a, w = (np.array([sign(draws) * draws.randint(1, 3) for _ in range(2)]) for _ in range(2))
    j, both = draws.randrange(2), square + square.T
    value = int((both @ w + a)[j])
    slips = [
        slip((2 * square @ w + a)[j], "Σ taken as symmetric", "2Σw needs Σ = Σᵀ. Use (Σ + Σᵀ)w."),
        slip(
            (square @ w + a)[j], "w counted once", "w stands on both sides of Σ, giving two terms."
        ),
        slip(value - a[j], "Linear term dropped", "The gradient of aᵀw is a."),
    ]
    name = f"∂f/∂w{subscript(j + 1)}"
    return Question(
        f"Let {equation('f(w)', 'wᵀΣw + aᵀw')}, with {equation('Σ', matrix(square))} and "
        f"a = ({listed(a)}). What is {name} at w = ({listed(w)})?",
        numeric(value, f"{name} =", slips, whole=True),
        f"The gradient is (Σ + Σᵀ)w + a, and {equation('Σ + Σᵀ', matrix(both))}. Its row {j + 1} "
        f"gives {added([*(both[j] * w), int(a[j])])} = {show(value)}. In least squares Σ is AᵀA, "
        "which is symmetric, and a is −2Aᵀy.",
        ["The gradient of aᵀw is a.", "The gradient of wᵀΣw is (Σ + Σᵀ)w."],
    )


def normal_equations(draws: Random) -> Question:
    x, y = sorted(draws.sample(range(5), 3)), draws.sample(range(1, 8), 3)
    state = lab_state(x, y, sigma=1, view="algebra")
    fit, j = fitted(state), draws.randrange(2)
    algebra, name = core.Diagnosis(fit), f"w{subscript(j)}"
    gram, moments = algebra.gram, algebra.moments
    slips = [
        slip(moments[j] / gram[j, j], "Off-diagonal ignored", "Both equations hold both weights."),
        slip(fit.weights[1 - j], "Weights swapped", "The column of ones comes first, for w₀."),
        slip((gram @ moments)[j], "Inverse left out", "Solve AᵀAw = Aᵀy; don’t multiply by AᵀA."),
    ]
    return Question(
        f"For ŷ = w₀ + w₁x, each row of A is (1, x). These points give "
        f"{equation('AᵀA', matrix(gram))}. Form Aᵀy and solve the normal equations. What is "
        f"{name}?{table({'x': x, 'y': y})}",
        numeric(fit.weights[j], f"{name} =", slips),
        f"Aᵀy = (Σy, Σxy) = ({listed(moments)}). So 3w₀ + {sum(x)}w₁ = {show(moments[0])} and "
        f"{sum(x)}w₀ + {show(gram[1, 1])}w₁ = {show(moments[1])}, which give "
        f"w₀ = {show(fit.weights[0])} and w₁ = {show(fit.weights[1])}.",
        ["The gradient −2Aᵀy + 2AᵀAw is zero where AᵀAw = Aᵀy.", "Aᵀy is (Σy, Σxy)."],
        lab=state,
    )


def hessian(draws: Random) -> Question:
    x = sorted(draws.sample(range(-1, 6), 4))
    y = [draws.randint(0, 6) for _ in x]
    state = lab_state(x, y, sigma=1, view="algebra")
    curvature = core.Diagnosis(fitted(state)).hessian
    i, j, name = draws.choice(
        ((0, 0, "∂²E/∂w₀²"), (0, 1, "∂²E/∂w₀∂w₁"), (1, 1, "∂²E/∂w₁²"), (1, 1, "∂²E/∂w₁²"))
    )
    value = round(curvature[i, j])
    slips = [
        slip(value / 2, "The 2 dropped", "That is the entry of AᵀA. The Hessian is 2AᵀA."),
        slip(2.0 * np.dot(x, y), "y in the Hessian", "y drops out on differentiating twice."),
        slip(-float(value), "Sign lost", "E is a bowl: its Hessian is +2AᵀA."),
    ]
    return Question(
        "The squared error of a line on these points is E = Σ(y − w₀ − w₁x)². What is its "
        f"Hessian’s entry {name}?{table({'x': x, 'y': y})}",
        numeric(value, f"{name} =", slips, whole=True),
        f"AᵀA holds n, Σx and Σx², so the Hessian is {equation('2AᵀA', matrix(curvature))}, at "
        f"every w and for any y. The entry is {value}. The columns of A are linearly independent, "
        "so the Hessian is positive definite, and the one flat point is the minimum.",
        ["The gradient is −2Aᵀy + 2AᵀAw. Differentiate again.", "AᵀA holds n, Σx and Σx²."],
        lab=state,
    )


def noise_variance(draws: Random) -> Question:
    n, degree = draws.choice((5, 6, 8, 10)), draws.randint(1, 3)
    d, opening = (
        degree + 1,
        f"A polynomial of degree {degree}, with a constant, is fitted to {n} points",
    )
    hints = [
        "Maximise −(n/2)·log σ² − RSS/2σ² over σ².",
        "The fit absorbs d of the n dimensions of noise.",
    ]
    if draws.random() < 0.35:
        truth = draws.choice((2, 3, 4, 5, 9))
        value = truth * (n - d) / n
        slips = [
            slip(
                truth, "Myth: the MLE is unbiased", "The fit bends towards the noise, hiding some."
            ),
            slip(truth * (n - 1) / n, "Only one weight counted", f"This fit has d = {d} weights."),
            slip(truth * (n - degree) / n, "Degree for features", f"The constant counts: d = {d}."),
            slip(truth * n / (n - d), "Bias upside down", "Fitting makes residuals smaller."),
        ]
        return Question(
            f"{opening} with distinct x. The model is right, and the Gaussian noise has σ² = "
            f"{truth}. Over many samples, what is the average of the {MLE} of σ²?",
            numeric(value, "average =", slips),
            f"The {MLE} is RSS/n. Fitting d = {d} weights leaves an RSS that averages (n − d)σ², "
            f"so it averages {equation(over(f'{n - d}·{truth}', str(n)), show(value))}: biased "
            "low.",
            hints,
        )
    rss, x = draws.randint(6, 40), np.arange(n, dtype=float)
    zigzag = core.fit(x, (-1) ** x, core.Polynomial(degree)).residuals
    y = x + zigzag * np.sqrt(rss / (zigzag @ zigzag))
    state = lab_state(x, y.round(8), degree=degree, sigma=None)
    value = float(fitted(state).scale) ** 2
    slips = [
        slip(rss / (n - 1), "Divides by n − 1", "Maximising the likelihood gives the divisor n."),
        slip(rss / (n - d), "Divides by n − d", f"That is unbiased, but it is not the {MLE}."),
        slip(value**0.5, "SD for variance", "That is σ. Square it."),
    ]
    return Question(
        f"{opening}. The squared residuals add up to RSS = {rss}. Under Gaussian noise, what is "
        f"the {MLE} of σ²?",
        numeric(round(value, 6), "σ² =", slips),
        f"The {MLE} is the mean squared residual: "
        f"{equation(over('RSS', 'n'), over(str(rss), str(n)), show(round(value, 6)))}. It is "
        "biased low, since the curve was chosen to be near these very points. Dividing by n − d "
        f"= {n - d} would remove the bias.",
        [hints[0], "The answer is an average over the points."],
        lab=state,
    )


FAMILIES = (
    Family("gradient-rules", CONCEPT, "normal-equations", False, gradient_rules),
    Family("normal-equations", CONCEPT, "normal-equations", False, normal_equations),
    Family("hessian", CONCEPT, "normal-equations", False, hessian),
    Family("noise-variance", CONCEPT, "normal-equations", False, noise_variance),
)
