import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import core
from tests.core.exact_inference import SPANS, between, floats, mp, powers, vector, wavy


@pytest.mark.parametrize("span", SPANS)
@pytest.mark.parametrize(("n", "degree"), [(15, 2), (15, 9), (5, 8)])
@pytest.mark.parametrize("standardize", [False, True])
def test_even_the_smallest_eigenvalue_is_accurate(span, n, degree, standardize):
    x, y = wavy(span, n)
    found = core.Diagnosis(core.fit(x, y, core.Polynomial(degree), standardize=standardize))
    a = powers(x, degree, x if standardize else None)
    expected = floats(mp.eigsy(a.T * a, eigvals_only=True))[::-1]
    expected[n:] = 0
    assert found.rank == min(n, degree + 1)
    assert_allclose(found.eigenvalues, expected, rtol=1e-7)


@pytest.mark.parametrize("span", SPANS)
def test_the_pseudo_inverse_picks_the_shortest_weights(span):
    x, y = wavy(span, 4)
    found, a = core.Diagnosis(core.fit(x, y, core.Polynomial(6))), powers(x, 6)
    shortest = a.T * (a * a.T) ** -1 * vector(y)
    size = float(mp.norm(shortest))
    assert_allclose(found.shortest_weights / size, floats(shortest) / size, atol=1e-9)
    assert_allclose(
        found.shortest_curve(between(x)), floats(powers(between(x), 6) * shortest), 1e-7
    )


@pytest.mark.parametrize("seed", range(20))
def test_dependent_columns_give_numpys_pseudo_inverse_and_a_null_space(seed):
    rng = np.random.default_rng(seed)
    n, free = rng.integers(1, 9), rng.integers(1, 4)
    x = rng.normal(size=(n, free)) @ rng.integers(-2, 3, size=(free, 5))
    basis = core.Polynomial(1, intercept=bool(seed % 2))
    found, a = core.Diagnosis(core.fit(x, rng.normal(size=n), basis)), basis.design(x)
    vectors, identity = found.eigenvectors, np.eye(a.shape[1])
    assert found.rank == np.linalg.matrix_rank(a) == a.shape[1] - found.null_space.shape[1]
    assert found.condition_number == np.inf
    assert_allclose(found.pseudo_inverse, np.linalg.pinv(a, rtol=1e-12), atol=1e-9)
    assert_allclose(a @ found.null_space, 0, atol=1e-12)
    assert_allclose(vectors.T @ vectors, identity, atol=1e-12)
    assert_allclose(vectors * found.eigenvalues @ vectors.T, a.T @ a, atol=1e-10)
    assert_allclose(a.T @ found.error, 0, atol=1e-12)
    assert_allclose(found.hat_matrix @ found.y, found.projection, atol=1e-12)


def test_the_normal_equations_hold_at_the_weighted_fit():
    x, y = wavy()
    fit = core.fit(x, y, core.Polynomial(2), core.GaussianNoise(0.1 + x))
    found, step = core.Diagnosis(fit), np.array([1.0, -2, 3])
    assert_allclose(found.gram @ fit.weights, found.moments)
    assert_allclose(found.gradient(fit.weights), 0, atol=1e-10)
    assert_allclose(found.gradient(fit.weights + step), found.hessian @ step)


def test_leverage_equals_statsmodels_whatever_the_prior_and_the_origin():
    x, y = wavy("years")
    basis = core.Polynomial(6)
    expected = sm.OLS(y, basis.design((x - 1985) / 35)).fit().get_influence().hat_matrix_diag
    fit = core.fit(x, y, basis, core.LaplaceNoise(1), core.GaussianPrior(1))
    assert_allclose(core.Diagnosis(fit).leverage, expected, rtol=1e-9)


def test_a_design_of_zeros_has_rank_zero():
    found = core.Diagnosis(core.fit([0, 0], [1, 2], core.Polynomial(2, intercept=False)))
    assert found.eigenvalues.tolist() == found.shortest_weights.tolist() == [0, 0]
    assert_allclose(found.eigenvectors, np.eye(2))
