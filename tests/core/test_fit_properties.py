"""What must hold of any fit, whatever its numbers."""

import subprocess
import sys
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

import core
from tests.core import cases_linear
from tests.core.cases_linear import NOISES, PRIORS, Case, noise_named, objective, prior_named

RNG = np.random.default_rng(7)
X = RNG.uniform(-1, 2, 41)
Y = np.sin(2 * X) + 0.2 * RNG.standard_t(4, 41)
CUBIC = core.Polynomial(3)
PROBES = np.linspace(-1, 2, 9)


@pytest.fixture(
    params=[(n, p, s) for n in NOISES for p in PRIORS for s in (0.3, None)], ids=lambda p: str(p)
)
def case(request):
    noise, prior, scale = request.param
    return Case(X, Y, CUBIC, noise_named(noise, scale), prior_named(prior, 0.4))


def test_order_of_rows_does_not_matter(case):
    order = np.random.default_rng(0).permutation(len(X))
    np.testing.assert_allclose(case.fit(x=X[order], y=Y[order]).weights, case.fit().weights, 1e-8)


@pytest.mark.parametrize("factor", [1e-6, 1e9])
def test_rescaling_y_rescales_the_fit(case, factor):
    noise = replace(case.noise, scale=case.noise.scale and case.noise.scale * factor)
    prior = case.prior and replace(case.prior, scale=case.prior.scale * factor)
    fit, scaled = case.fit(), case.fit(y=Y * factor, noise=noise, prior=prior)
    np.testing.assert_allclose(scaled.weights, fit.weights * factor, rtol=1e-8)
    assert scaled.scale == pytest.approx(fit.scale * factor, rel=1e-8)


def test_shifting_y_moves_only_the_free_constant(case):
    moved = case.fit(y=Y + 1e6).weights - [1e6, 0, 0, 0]
    np.testing.assert_allclose(moved, case.fit().weights, atol=1e-7)


def test_wide_prior_gives_the_mle_and_a_tight_one_its_mean(case):
    kind = type(case.prior or core.GaussianPrior(1))
    wide, tight = case.fit(prior=kind(1e8)), case.fit(prior=kind(1e-8, mean=[1, 0, -2]))
    np.testing.assert_allclose(wide.weights, case.fit(prior=None).weights, atol=1e-6)
    np.testing.assert_allclose(tight.weights[1:], [1, 0, -2], atol=1e-10)


def test_prior_mean_is_a_shift_of_the_data(case):
    prior, mean = case.prior or core.GaussianPrior(1), np.array([0.0, 1.0, -2.0, 0.5])
    about_mean = case.fit(prior=replace(prior, mean=mean[1:]))
    about_zero = case.fit(y=Y - CUBIC.design(X) @ mean, prior=prior)
    np.testing.assert_allclose(about_mean.weights, about_zero.weights + mean, atol=1e-7)


def test_no_small_move_improves_the_objective(case):
    fit, design = case.fit(), CUBIC.design(X)
    for move in 1e-5 * np.random.default_rng(1).normal(size=(200, 5)):
        w, scale = fit.weights + move[:4], fit.scale + (move[4] if case.noise.scale is None else 0)
        value = case.noise.log_density(Y - design @ w, scale).sum()
        value += case.prior.log_density(w[1:]).sum() if case.prior else 0
        assert -value >= objective(fit)


@pytest.mark.parametrize("standardize", [False, True])
def test_weights_features_residuals_and_curve_agree(case, standardize):
    fit = case.fit(standardize=standardize)
    curve = fit.predict(PROBES)
    np.testing.assert_allclose(CUBIC.design(PROBES) @ fit.weights, curve, atol=1e-12)
    np.testing.assert_allclose(fit.features(PROBES) @ fit.prior_weights, curve, atol=1e-12)
    np.testing.assert_allclose(fit.design.at(PROBES[:, None]) @ fit.coordinates, curve, atol=1e-12)
    np.testing.assert_allclose(Y - fit.predict(X), fit.residuals, atol=1e-12)
    scaled = StandardScaler().fit_transform(CUBIC.design(X)[:, 1:])
    weights = fit.standardized_weights
    np.testing.assert_allclose(weights[0] + scaled @ weights[1:], fit.predict(X), atol=1e-12)
    assert fit.penalized.tolist() == [False] + [case.prior is not None] * 3


@pytest.mark.parametrize("change", ["move", "add", "remove"])
def test_warm_start_follows_an_edit(case, change):
    x, y = {
        "move": (np.r_[X[0] + 0.05, X[1:]], np.r_[Y[0] + 0.1, Y[1:]]),
        "add": (np.r_[X, 0.3], np.r_[Y, 0.7]),
        "remove": (X[1:], Y[1:]),
    }[change]
    warm, cold = case.fit(case.fit(), x=x, y=y), case.fit(x=x, y=y)
    assert min(abs(objective(warm) - objective(top)) for top in (cold, *cold.alternatives)) < 1e-6


def test_reusing_a_fit_changes_no_bit_of_the_result(case):
    own = case.fit()
    lenders = [
        core.fit(X, -Y, case.basis, core.GaussianNoise(1 + X**2), core.GaussianPrior(9), True),
        core.fit(X + 1, Y, case.basis),
        core.fit(X, Y, core.Fourier(2, 5.0)),
    ]
    again = [core.fit(**vars(case), reuse=lender) for lender in lenders]
    for fit, lender, borrows in zip(again, lenders, (True, False, False), strict=True):
        assert (fit.design.frame is lender.design.frame) == borrows
        assert (fit.weights.tolist(), fit.scale) == (own.weights.tolist(), own.scale)


def test_warm_start_from_another_model_does_no_harm(case):
    for other in (core.Polynomial(1), core.Radial([0, 1, 2], 1.0)):
        earlier = core.fit(X, Y, other, core.LaplaceNoise(), core.LaplacePrior(0.1))
        assert objective(case.fit(earlier)) == pytest.approx(objective(case.fit()), abs=1e-6)


@pytest.mark.parametrize("noise", NOISES)
def test_scales_per_point_are_a_rescaling_of_the_rows(noise):
    sigma = np.geomspace(0.01, 10, len(X))
    weighted = core.fit(X, Y, CUBIC, noise_named(noise, sigma))
    rows, plane = CUBIC.design(X) / sigma[:, None], core.Polynomial(1, intercept=False)
    plain = core.fit(rows, Y / sigma, plane, noise_named(noise, 1.0))
    np.testing.assert_allclose(weighted.weights, plain.weights, rtol=1e-7)
    assert weighted.log_likelihood == pytest.approx(plain.log_likelihood - np.log(sigma).sum())


@pytest.mark.parametrize("degree", [0, 3, 9])
def test_least_squares_errors_are_orthogonal_to_every_term(degree):
    fit = core.fit(X, Y, core.Polynomial(degree))
    design = fit.features(X)
    assert (np.abs(fit.residuals @ design) < 1e-13 * np.linalg.norm(design, axis=0)).all()
    assert fit.scale**2 == pytest.approx(np.mean(fit.residuals**2))


@pytest.mark.parametrize("intercept", [True, False])
def test_standardised_ridge_equals_scikit_learns_on_scaled_columns(intercept):
    basis = core.Polynomial(3, intercept)
    fit = core.fit(X, Y, basis, core.GaussianNoise(0.5), core.GaussianPrior(0.25), standardize=True)
    scaled = StandardScaler(with_mean=intercept).fit_transform(CUBIC.design(X)[:, 1:])
    peer = Ridge(4.0, fit_intercept=intercept).fit(scaled, Y)
    np.testing.assert_allclose(fit.standardized_weights[-3:], peer.coef_, rtol=1e-10)


def test_weights_survive_heavy_cancellation():
    """A sixth difference is orthogonal to quintics, so adding it leaves every weight at 1."""
    x = np.arange(21.0)
    noise = 1e6 * np.resize([1, -6, 15, -20, 15, -6, 1], 21)
    fit = core.fit(x, np.polyval(np.ones(6), x) + noise, core.Polynomial(5))
    np.testing.assert_allclose(fit.weights, 1, rtol=1e-13)


def test_changing_the_callers_arrays_leaves_a_fit_alone():
    x, y = X.copy(), Y.copy()
    fit = core.fit(x, y)
    x[:], y[:] = 0, 0
    assert fit.r_squared == core.fit(X, Y).r_squared


def test_nothing_that_the_page_allows_breaks_a_fit(full):
    for seed in range(6000 if full else 360):
        case = cases_linear.harsh_case(seed)
        fit = case.fit()
        dragged = case.fit(fit, y=np.r_[case.y[:-1], case.y[-1] + np.abs(case.y).max() / 10])
        for result in (fit, dragged, *fit.alternatives, *fit.tied(2)):
            assert objective(result) < np.inf, seed
            assert np.isfinite([*result.weights, *result.predict(case.x)]).all(), seed
        assert bool(fit.tied(2)) == ("not_unique" in [note.kind for note in fit.notes]), seed
        for other in fit.tied(2):
            assert objective(other) == pytest.approx(objective(fit), rel=1e-7, abs=1e-7), seed


def test_a_convex_fit_is_the_same_from_any_start(full):
    """The listed seeds pair nearly dependent kinks with a very wide or very tight prior."""
    for seed in (2429, 5660, 11377, 22580, *range(6000 if full else 200)):
        case = cases_linear.harsh_case(seed)
        if seed % 4 > 1 or (case.prior and case.prior.mean):
            continue
        size = np.abs(case.y).max() or 1.0
        case = replace(case, noise=replace(case.noise, scale=case.noise.scale or size / 100))
        other = replace(case, y=case.y + size / 10 * np.sin(7.0 * np.arange(len(case.y))))
        for start, goal in ((case, other), (other, case)):
            warm, cold = objective(goal.fit(start.fit())), objective(goal.fit())
            assert warm == pytest.approx(cold, rel=1e-6, abs=1e-6), seed


@pytest.mark.parametrize("noise", NOISES)
def test_memory_is_a_small_multiple_of_the_design(noise, full):
    points = 1_000_000 if full else 50_000
    rng = np.random.default_rng(2)
    x = rng.uniform(0, 1, points)
    y = 1 + 2 * x + rng.standard_t(3, points)
    tracemalloc.start()
    fit = core.fit(x, y, CUBIC, noise_named(noise), core.LaplacePrior(10.0))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12 * (points * 4 * 8)
    np.testing.assert_allclose(fit.predict([0.2, 0.8]), [1.4, 2.6], atol=0.05)


def test_cross_platform_cases_run_without_numpys_optional_parts():
    script = (
        "import sys, math; from tests.core.cases_linear import answers\n"
        "assert all(math.isfinite(v) for vs in answers(None, False).values() for v in vs)\n"
        "print([m for m in ('random', 'ma', 'polynomial', 'fft') if 'numpy.' + m in sys.modules])"
    )
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True) == "[]\n"
