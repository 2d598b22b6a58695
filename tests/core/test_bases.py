import math

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import PolynomialFeatures

import core

X = np.random.default_rng(0).normal(size=(40, 3))


@pytest.mark.parametrize("inputs", [1, 2, 3])
@pytest.mark.parametrize("degree", [1, 2, 4])
@pytest.mark.parametrize("intercept", [True, False])
def test_polynomial_terms_match_scikit_learn(inputs, degree, intercept):
    basis, x = core.Polynomial(degree, intercept), X[:, :inputs]
    peer = PolynomialFeatures(degree, include_bias=intercept).fit(x)
    np.testing.assert_allclose(basis.design(x), peer.transform(x), rtol=1e-14)
    names = peer.get_feature_names_out(["x"] if inputs == 1 else ["x1", "x2", "x3"][:inputs])
    assert basis.names(inputs) == [name.replace(" ", "*") for name in names]
    assert basis.count(inputs) == len(names)


def test_terms_are_counted_by_stars_and_bars_without_being_built():
    assert core.Polynomial(50).count(50) == math.comb(100, 50)


def test_radial_bumps_match_scikit_learns_kernel():
    design = core.Radial(X[:5], 0.7, intercept=False).design(X)
    np.testing.assert_allclose(design, rbf_kernel(X, X[:5], gamma=1 / (2 * 0.7**2)), rtol=1e-12)


def test_fourier_terms_are_orthogonal_over_one_period():
    design = core.Fourier(3, 5.0).design(np.arange(20) / 4)
    np.testing.assert_allclose(design.T @ design, np.diag([20] + [10] * 6), atol=1e-13)


def test_fourier_phase_is_exact_for_unix_times():
    basis, hours = core.Fourier(4, 86400.0), 3600.0 * np.arange(24)
    np.testing.assert_array_equal(basis.design(hours + 86400 * 20_000), basis.design(hours))


@pytest.mark.parametrize("basis", [core.Polynomial(3), core.Fourier(2, 3.5)])
def test_names_are_formulas_for_the_same_terms(basis):
    typed = core.Terms(basis.names(3)[1:])
    np.testing.assert_allclose(typed.design(X), basis.design(X), atol=1e-13)


@pytest.mark.parametrize(
    "basis",
    [
        core.Polynomial(2),
        core.Polynomial(2, intercept=False),
        core.Radial(X[:4], 1.5),
        core.Fourier(1, 7.0, intercept=False),
        core.Terms(["x1*x2", "exp(x3)"]),
    ],
)
def test_fit_with_several_inputs_equals_least_squares_on_the_design(basis):
    x, y = X + 1, np.sin(X).sum(axis=1)
    fit, design = core.fit(x, y, basis), basis.design(x)
    np.testing.assert_allclose(fit.weights, np.linalg.lstsq(design, y)[0], rtol=1e-9)
    np.testing.assert_allclose(fit.predict(X), basis.design(X) @ fit.weights, atol=1e-11)
    assert len(basis.names(3)) == len(fit.weights)


def test_equal_bases_compare_and_hash_alike():
    assert len({core.Radial([0, 1], 2), core.Radial(np.array([0.0, 1.0]), 2.0)}) == 1
    assert core.Terms(["x"]) == core.Terms(("x",))
