"""The keys of the lessons on features, from what each question prints and without `core`."""

import re

import numpy as np
from scipy import linalg
from sklearn.preprocessing import PolynomialFeatures

from tests.lab.families.reading import (
    assert_number,
    assert_ticked,
    key,
    points,
    read,
    route,
    says,
    table,
    word,
)

PYTHON = {
    "ŷ = ": "",
    "w₀": "a",
    "w₁": "b",
    "w₂": "c",
    "²": "**2",
    "³": "**3",
    "·": "*",
    "√": "sqrt",
}
FUNCTIONS = {name: getattr(np, name) for name in ("sin", "log", "exp", "sqrt")}


@route("linear-in-weights")
def _(question):
    def is_linear(text):
        for printed, typed in PYTHON.items():
            text = text.replace(printed, typed)
        code, x = re.sub(r"([\dbc])x", r"\1*x", text), np.linspace(0.5, 5, 9)
        # The bank's own formulas, and no user's text.
        low, middle, high = (
            eval(code, FUNCTIONS | {"x": x, "a": w, "b": w, "c": w}) for w in (1, 2, 3)
        )
        return np.allclose(low + high, 2 * middle)

    assert_ticked(question, is_linear)


@route("sketch-bumps")
def _(question):
    constant, weights = read(question, "w₀ = #"), read(question, "= (#, #, #, #)")
    bumps = [np.interp(question.answer.x, line.x, line.y) for line in question.figure.marks[:4]]
    assert np.allclose(constant + np.dot(weights, bumps), question.answer.y)
    assert question.answer.near(constant + np.array(weights), question.answer.y)


@route("count-terms")
def _(question):
    m, degree = int(read(question, "m = #")), int(read(question, "Q = #"))
    assert_number(question, PolynomialFeatures(degree).fit(np.ones((1, m))).n_output_features_)


@route("how-many-fits")
def _(question):
    x, y = points(question)
    design = np.vander(x, int(read(question, "degree #")) + 1)
    miss = np.abs(design @ linalg.pinv(design) @ y - y).max()
    assert miss < 1e-8 or miss > 0.3
    assert key(question).startswith("Many" if linalg.null_space(design).size else "One")
    assert ("every point" in key(question)) == (miss < 1e-8)


@route("shortest-weights")
def _(question):
    x, *y = read(question, "x = #, with y = #, #, #")
    assert_number(question, (linalg.pinv([[1, x]] * 3) @ y)[0 if says(question, "its w₀?") else 1])


@route("change-degree")
def _(question):
    training, test = question.figure.marks[-2:]
    degrees = int(read(question, "of degree #")), int(read(question, "degree to #"))
    curves = [np.polynomial.Polynomial.fit(training.x, training.y, each) for each in degrees]
    moves = []
    for dots in (training, test):
        before, after = (linalg.norm(curve(dots.x) - dots.y) for curve in curves)
        assert max(before, after) > 1.1 * min(before, after)
        moves.append("falls" if after < before else "rises")
    assert key(question) == "Training error {}; test error {}".format(*moves)


@route("bias-and-variance")
def _(question):
    """Both are exact for a linear smoother H: ‖Hf − f‖²/n and σ²‖H‖²/n."""

    def moments(degree, sigma, gamma, repeats):
        x = np.repeat(np.linspace(-1, 1, int(read(question, "at # fixed"))), int(repeats))
        design, truth = np.vander(x, int(degree) + 1, increasing=True), np.sin(4 * x + 1)
        penalty = np.diag([0] + [(sigma / gamma) ** 2] * int(degree))
        hat = design @ linalg.solve(design.T @ design + penalty, design.T)
        return np.array([((hat @ truth - truth) ** 2).sum(), sigma**2 * (hat**2).sum()]) / len(x)

    before = {
        "degree": read(question, "of degree #"),
        "sigma": read(question, "σ = #"),
        "gamma": 1 if says(question, "prior") else np.inf,
        "repeats": 1,
    }
    change = word(question, r"Now (.*?)\. Over")
    size = int(re.search(r"\d+", change)[0])
    changes = {
        "degree": {"degree": size},
        "multiply γ": {"gamma": size},
        "divide γ": {"gamma": 1 / size},
        "σ": {"sigma": before["sigma"] * size},
        "readings": {"repeats": size},
    }
    (after,) = (before | each for words, each in changes.items() if words in change)
    steps = np.sign((moments(**after) / moments(**before) - 1).round(7))
    moves = [("stays", "rises", "falls")[int(step)] for step in steps]
    assert key(question) == "Bias {}; variance {}".format(*moves)


@route("greedy-selection")
def _(question):
    rss = {frozenset(name.split(", ")): error for name, (error,) in table(question).items()}
    names, lab = ("x₁", "x₂", "x₃"), question.lab
    columns = dict(zip(names, (lab.x, *lab.other_inputs), strict=True))
    for kept, error in rss.items():
        design = np.column_stack([np.ones(len(lab.x)), *(columns[name] for name in kept)])
        assert abs(linalg.lstsq(design, lab.y)[1] - error) <= 0.5
    forward = says(question, "Forward")
    held = frozenset(() if forward else names)
    for _ in range(2):
        steps = sorted((held ^ {name} for name in names if (name in held) != forward), key=rss.get)
        assert rss[steps[0]] < rss[steps[1]]
        held = steps[0]
    assert set(key(question).split(" and ")) == held
