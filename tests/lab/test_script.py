"""“Copy as Python”: each script is run, and compared with what the page shows."""

import itertools
import random
import warnings

import numpy as np
import pytest

from app.content.data import SETS
from app.lab.data import sets
from app.lab.data.export import points_csv
from app.lab.data.script import script
from app.lab.scene import Scene
from app.lab.settings.model import BASES, NOISES, PRIORS
from app.lab.state import State
from tests.support.desk import Page

RNG = np.random.default_rng(3)
X, X2 = RNG.uniform(-1, 1, (2, 41)).round(3)
Y = (2 + np.sin(3 * X) + 0.15 * RNG.standard_t(3, 41)).round(3)
BASE = State().changed({"x": X, "y": Y, "degree": 3, "bumps": 4, "width": 0.5, "gamma": 0.3})
OPTIONS = {
    "σ estimated": {"sigma": None},
    "error bars": {"error_bars": True, "errors": RNG.uniform(0.1, 0.4, 41).round(2)},
    "standardised": {"standardize": True},
    "no constant": {"intercept": False},
    "prior mean": {"prior_mean": 0.4},
    "prior on the constant": {"prior_on_constant": True},
    "held out": {"held_out": (np.arange(41) % 4 == 1) * 1.0},
    "two inputs": {"other_inputs": [X2], "degree": 2, "terms": "x1, sin(3*x1), -x2^2/2"},
}
# The lab itself fits no prior between the two under heavy tails.
PAIRS = [
    (noise, prior)
    for noise, prior in itertools.product(NOISES.labels, PRIORS.labels)
    if prior != "power" or noise in ("gaussian", "laplace")
]
LINEAR = [basis for basis in BASES.labels if basis != "formula"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(state):
        (tmp_path / "points.csv").write_text(points_csv(state), encoding="utf-8", newline="")
        names = {}
        with warnings.catch_warnings(action="error"):
            exec(script(state), names)
        return names

    return run


def assert_reproduces(run, state, weights=True):
    scene = Scene(state)
    fit, found = scene.estimates[scene.leading], run(state)
    y = state.y[scene.training]
    assert found["fitted"] == pytest.approx(y - fit.residuals, abs=5e-4 * y.std())
    assert found["sigma"] == pytest.approx(fit.scale, rel=1e-3, abs=1e-6 * y.std())
    if weights:
        assert found["w"] == pytest.approx(fit.weights, abs=2e-3 * np.abs(fit.weights).max())


@pytest.mark.parametrize(("noise", "prior"), PAIRS)
def test_every_noise_and_prior_with_every_basis_and_option(run, full, noise, prior):
    draws = random.Random(noise + prior)
    for basis in LINEAR * (8 if full else 1):
        # One option and its complement, so that each is both on and off.
        chosen = draws.sample(list(OPTIONS), len(OPTIONS) // 2)
        for names in (chosen, [name for name in OPTIONS if name not in chosen]):
            options = {key: value for name in names for key, value in OPTIONS[name].items()}
            print(basis, names)
            model = {"basis": basis, "noise": noise, "prior": prior}
            assert_reproduces(run, BASE.changed(model | options))


@pytest.mark.parametrize("name", SETS)
def test_every_real_set(run, name):
    assert_reproduces(run, State().changed(sets.changes(name)))


def test_the_stars_reach_the_best_maximum_not_the_nearest(run):
    state = State().changed({**sets.changes("stars"), "noise": "cauchy"})
    assert run(state)["w"][1] == pytest.approx(2.33, abs=0.005)


@pytest.mark.parametrize(
    "changes",
    [
        {"x": [2, 2, 2], "y": [1, 2, 6], "degree": 1},
        {"x": [0, 1, 3], "y": [1, 2, 0], "degree": 6, "standardize": True},
        {"x": [0, 1, 3], "y": [1, 2, 0], "degree": 6, "intercept": False},
        {"x": [0, 1, 3], "y": [1, 2, 0], "degree": 2, "sigma": None, "noise": "cauchy"},
        {"x": [0, 1, 3], "y": [1, 2, 0], "degree": 0, "prior": "laplace"},
        {"x": X * 25_000 + 25_000, "degree": 5},
        {"x": X * 35 + 1985, "degree": 3, "standardize": True, "prior": "gaussian"},
        {"basis": "terms", "terms": "2^-x, (-x)², 1/(x - 2)/3, 1 - (x - π)^3, √(abs(x))"},
    ],
)
def test_awkward_problems(run, changes):
    assert_reproduces(run, BASE.changed(changes))


def test_years_at_a_high_degree_give_the_same_curve(run):
    assert_reproduces(run, BASE.changed({"x": X * 35 + 1985, "degree": 8}), weights=False)


@pytest.mark.parametrize("option", ["σ estimated", "error bars", "held out", "standardised"])
def test_a_formula_whose_names_are_pythons_own(run, option):
    formula = {"formula": "lambda + np*sin(print*x)", "start": "print = 2.5", "noise": "cauchy"}
    assert_reproduces(run, BASE.changed({"basis": "formula", **formula, **OPTIONS[option]}))


def test_many_points_are_read_from_the_exported_file(run):
    columns = {"x": np.tile(X, 9), "y": np.tile(Y, 9), "other_inputs": [np.tile(X2, 9)]}
    more = {"held_out": (np.arange(369) % 5 == 0) * 1.0, "error_bars": True, "x_label": "a,\nb"}
    state = BASE.changed(columns | more)
    assert "points.csv" in script(state)
    assert_reproduces(run, state)


def test_a_label_cannot_become_code(run):
    assert "leak" not in run(BASE.changed({"x_label": "a\nleak = 1", "y_label": "'\rleak = 1 #"}))


def test_with_nothing_to_fit_it_says_so():
    page = Page(x=[], y=[])
    page.send("script")
    assert "no points to fit" in page.shown["message"]["text"]
