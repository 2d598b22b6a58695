import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

import core

X = np.linspace(0, 5, 12)
Y = np.sqrt(2 + X) + 0.1 * np.random.default_rng(0).standard_normal(12)
METHODS = ["levenberg-marquardt", "gradient-descent"]


def kinds(fit):
    return [note.kind for note in fit.notes]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [None, 0.3, 0.05 + X / 10])
def test_the_fit_and_its_errors_equal_scipys(method, scale):
    noise = core.GaussianNoise(scale)
    fit = core.fit_formula("a*exp(b*x)", X, Y, {"b": 0, "a": 1}, noise=noise, method=method)
    weights, covariance = optimize.curve_fit(
        lambda x, b, a: a * np.exp(b * x),
        X,
        Y,
        [0, 1],
        sigma=None if scale is None else np.full(12, scale),
        absolute_sigma=scale is not None,
        ftol=1e-14,
    )
    assert (fit.names, fit.notes, fit.converged) == (("b", "a"), (), True)
    assert_allclose(fit.weights, weights, rtol=1e-6)
    assert_allclose(fit.standard_errors, np.sqrt(covariance.diagonal()), rtol=1e-5)
    assert fit.log_likelihood == pytest.approx(
        stats.norm(fit.predict(X), fit.scale).logpdf(Y).sum()
    )
    assert fit.path[0].tolist() == [0, 1]
    assert_allclose(fit.squared_error(fit.path), fit.errors)
    assert (np.diff(fit.errors) <= 1e-12 * fit.errors[1:]).all()


def test_a_linear_formula_gives_the_linear_fit():
    x = np.column_stack((X + 2000, np.cos(X)))
    fit, plain = core.fit_formula("a + b*x1 + c*x2", x, Y, dict.fromkeys("abc", 0)), core.fit(x, Y)
    assert_allclose([*fit.weights, fit.scale], [*plain.weights, plain.scale], rtol=1e-9)


def test_a_start_outside_the_domain_names_it():
    with pytest.raises(ValueError, match=r"domain: sqrt needs .* w \+ x is -1 at w = -1, x = 0"):
        core.fit_formula("sqrt(w + x)", X, Y, start={"w": -1})


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("start", [0, 1e-12, 500, 1e8])
def test_steps_that_leave_the_domain_are_shortened(method, start):
    fit = core.fit_formula("sqrt(w + x)", X, Y, {"w": start}, method=method)
    best = optimize.brentq(lambda w: (Y / np.sqrt(w + X) - 1).sum(), 0.1, 10)
    assert fit.path.min() >= 0
    assert (fit.weights[0], fit.notes) == (pytest.approx(best), ())


def test_a_fixed_rate_takes_the_textbook_step():
    fit = core.fit_formula("w*x", X, Y, {"w": 0}, method=METHODS[1], rate=1e-3, max_steps=1)
    assert fit.weights[0] == pytest.approx(2e-3 * X @ Y)


@pytest.mark.parametrize(
    ("text", "y", "start", "options", "reason"),
    [
        ("w*x", Y, 0, {"method": METHODS[1], "rate": 1}, "lower the rate"),
        ("sqrt(w + x)", Y, 500, {"max_steps": 2}, "in 2 steps"),
        ("sqrt(w + x)", Y - 3, 1, {}, "edge of the domain"),
        ("w^2*x", Y, 0, {}, "does not respond to w"),
        ("exp(-w*(x + 1))", -Y, 1, {}, "another start"),
        ("exp(-w*(x + 1))", Y, 1e4, {}, "does not respond to w"),
        ("cos(w + 2*pi*x*11/60)", -np.cos(2 * np.pi * X * 11 / 60), 0, {}, "peak or saddle"),
    ],
)
def test_failure_is_never_passed_off_as_success(text, y, start, options, reason):
    fit = core.fit_formula(text, X, y, {"w": start}, **options)
    assert (fit.converged, kinds(fit), fit.standard_errors) == (False, ["not_converged"], None)
    assert reason in fit.notes[0]


def test_weights_that_trade_off_are_named():
    fit = core.fit_formula("a*b*x + c", X, Y, {"a": 1, "b": 1, "c": 0})
    assert kinds(fit) == ["not_unique"]
    assert "of a, b give" in fit.notes[0]
    assert_allclose(fit.fitted, core.fit(X, Y).predict(X))


@pytest.mark.parametrize("method", METHODS)
def test_points_on_the_curve_make_the_likelihood_unbounded(method):
    fit = core.fit_formula("sqrt(w + x)", X, np.sqrt(2 + X), {"w": 9}, method=method)
    assert (fit.scale, fit.log_likelihood, kinds(fit)) == (0, np.inf, ["unbounded"])


def test_starts_matter():
    near, far = (core.fit_formula("sin(w*x)", X, np.sin(3 * X) + Y / 9, {"w": w}) for w in (2.8, 1))
    assert near.converged and far.converged
    assert near.log_likelihood > far.log_likelihood + 10


@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_the_units_of_y_do_not_matter(unit):
    one, two = (core.fit_formula("a*sqrt(w+x)", X, k * Y, {"a": k, "w": 9}) for k in (1, unit))
    assert_allclose(two.weights, one.weights * [unit, 1], rtol=1e-9)
    assert not two.notes


@pytest.mark.parametrize(
    ("text", "start", "options", "message"),
    [
        ("wx", {"w": 1}, {}, "write w*x"),
        ("w*e^x", {"w": 1}, {}, "write exp"),
        ("w*x2", {"w": 1}, {}, "the inputs are x"),
        ("x^2", {}, {}, "no weight"),
        ("w*x", {"w": 1, "v": 1}, {}, "start gives v"),
        ("w*x", {"w": np.nan}, {}, "NaN"),
        ("w*x", [1], {}, "name each weight"),
        ("exp(w*x)", {"w": 100}, {}, "not a finite number"),
        ("w*x", {"w": 1}, {"noise": core.LaplaceNoise()}, "GaussianNoise only"),
        ("w*x", {"w": 1}, {"noise": core.GaussianNoise([1, 2])}, "2 noise scales"),
        ("w*x", {"w": 1}, {"method": "newton"}, "the method is"),
        ("w*x", {"w": 1}, {"rate": 0.1}, "only gradient descent"),
    ],
)
def test_bad_input_is_named(text, start, options, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        core.fit_formula(text, X, Y, start, **options)
