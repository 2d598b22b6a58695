import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import feature_selection, linear_model

import core
from tests.core.exact_inference import between, floats, powers, vector, wavy

NOISE = core.GaussianNoise(0.2)


def test_training_error_falls_while_held_out_error_turns():
    trials = list(
        core.degree_sweep(core.fit(*wavy()), range(16), folds=5, test=wavy(n=200, seed=1))
    )
    assert (np.diff([t.train.squared_error for t in trials]) <= 0).all()
    assert 3 <= min(trials, key=lambda t: t.validation.score.squared_error).value <= 7
    assert trials[-1].test.squared_error > 2 * trials[3].test.squared_error


def test_a_sweep_does_one_fit_a_step_and_none_before_it_is_asked(monkeypatch):
    fit, calls, real = core.fit(*wavy(), noise=core.LaplaceNoise()), [], core.linear.fit
    monkeypatch.setattr(core.linear, "fit", lambda **model: calls.append(1) or real(**model))
    sweep, steps = core.degree_sweep(fit, range(3), folds=4), 0
    assert (calls, sweep.progress) == ([], 0)
    while sweep.advance():
        steps += 1
        assert len(calls) <= steps
    assert (len(calls), sweep.progress, [trial.value for trial in sweep]) == (15, 1, [0, 1, 2])


def test_a_failed_sweep_stays_failed():
    sweep = core.degree_sweep(core.fit(*wavy()), [1, 5000])
    for message in ("limit is 2,000", "already failed"):
        with pytest.raises(ValueError, match=message):
            sweep.last()


def test_the_ridge_path_equals_scikit_learns():
    x, y = wavy()
    fit = core.fit(x, y, core.Polynomial(4), NOISE, core.GaussianPrior(1))
    for trial in core.regularization_path(fit, [0.01, 1, 100]):
        peer = linear_model.Ridge(trial.lam).fit(fit.basis.design(x)[:, 1:], y)
        assert_allclose(trial.fit.weights, [peer.intercept_, *peer.coef_], rtol=1e-7)


@pytest.mark.parametrize("noise", [NOISE, core.LaplaceNoise(0.2), core.CauchyNoise(0.2)])
@pytest.mark.parametrize("prior", [core.GaussianPrior(1), core.LaplacePrior(1)])
def test_a_wider_prior_trades_penalty_for_training_loss(noise, prior):
    fit = core.fit(*wavy(), core.Polynomial(3), noise, prior)
    trials = list(core.regularization_path(fit, np.geomspace(0.01, 100, 7)))
    assert (np.diff([t.train.log_loss for t in trials]) < 1e-9).all()
    assert (np.diff([prior.penalty(t.fit.weights[1:]).sum() for t in trials]) > -1e-9).all()


def test_the_map_is_consistent():
    x = np.random.default_rng(0).random(20_000)
    fit = core.fit(
        x, core.add_noise(1 + 2 * x, NOISE, 1), noise=NOISE, prior=core.GaussianPrior(0.1)
    )
    few, many = (abs(t.fit.weights[1] - 2) for t in core.size_sweep(fit, [10, 20_000]))
    assert few > 1 > 0.02 > many


def test_a_basis_sweep_counts_terms():
    bases = [core.Fourier(k, 1) for k in (1, 2)]
    assert [t.value for t in core.basis_sweep(core.fit(*wavy()), bases)] == [3, 5]


def truth(x):
    return np.sin(6 * x)


@pytest.mark.parametrize("prior", [None, core.GaussianPrior(0.5, mean=1)])
@pytest.mark.parametrize("scale", [None, 0.2, np.linspace(0.1, 1, 20)])
def test_resampled_curves_are_the_fits_of_their_samples(prior, scale):
    x, y = wavy()
    fit = core.fit(x, y, core.Polynomial(4), core.GaussianNoise(scale), prior, standardize=True)
    found = core.bias_variance(fit, truth, between(x), noise=NOISE, count=4, seed=5).last()
    for k, sample in enumerate(core.add_noise(np.tile(truth(x), (4, 1)), NOISE, seed=5)):
        again = core.refit(fit, y=sample)
        assert_allclose(found.curves[k], again.predict(between(x)), atol=1e-10)
        assert_allclose(found.weights[k], again.weights, rtol=1e-8)
        assert found.training_errors[k] == pytest.approx(core.score(again).squared_error)
    error = ((found.curves - found.truth) ** 2).mean()
    assert found.expected_error == pytest.approx(error + 0.04)


def test_least_squares_has_variance_d_over_n_and_underestimates_the_noise():
    fit = core.fit(*wavy("years"), core.Polynomial(4))
    found = core.bias_variance(fit, fit.predict, fit.x, noise=NOISE, count=20_000).last()
    assert found.mean_variance == pytest.approx(0.04 * 5 / 20, rel=0.02)
    assert found.training_errors.mean() == pytest.approx(0.04 * 15 / 20, rel=0.01)
    assert found.mean_squared_bias < 1e-5


def test_redrawing_x_adds_variance_to_a_wrong_model():
    fit, quiet = core.fit(*wavy()), core.GaussianNoise(1e-6)
    fixed, redrawn = (
        core.bias_variance(fit, truth, [0.1], noise=quiet, x_range=span).last().mean_variance
        for span in (None, (0, 1))
    )
    assert fixed < 1e-10 < 1e-3 < redrawn


@pytest.mark.parametrize(
    ("noise", "variance"),
    [(core.LaplaceNoise(2), 8), (core.StudentNoise(4, 2), 8), (core.CauchyNoise(2), np.inf)],
)
def test_the_noise_variance_is_not_the_squared_scale(noise, variance):
    found = core.bias_variance(core.fit(*wavy()), truth, [0.5], noise=noise).last()
    assert found.noise_variance == pytest.approx(variance)


def tangled(seed, n=30, m=6):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, m)) @ (np.eye(m) + 0.6 * rng.normal(size=(m, m)))
    return x, x @ rng.normal(size=m) + 2 * rng.normal(size=n)


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_selection_equals_scikit_learns(direction):
    x, y = tangled(1)
    steps = list(getattr(core, f"{direction}_selection")(core.fit(x, y), folds=3))
    assert sorted(len(step.kept) for step in steps) == list(range(1, 8))
    for step in steps[1:-1]:
        peer = feature_selection.SequentialFeatureSelector(
            linear_model.LinearRegression(),
            n_features_to_select=len(step.kept) - 1,
            direction=direction,
            cv=[(np.arange(30), np.arange(30))],
        )
        assert step.kept == (0, *(peer.fit(x, y).get_support(indices=True) + 1))
        assert step.term == min(step.costs, key=step.costs.get)


def test_selection_without_a_constant_keeps_each_terms_prior_mean():
    prior = core.GaussianPrior(1e-9, mean=[1, 2, 3])
    fit = core.fit(*wavy(), core.Polynomial(3, intercept=False), NOISE, prior)
    for step in (*core.forward_selection(fit), *core.backward_selection(fit)):
        assert_allclose(step.trial.fit.weights, np.add(step.kept, 1))


@pytest.mark.parametrize("span", ["unit", "centred", "wide", "years", "unix"])
@pytest.mark.parametrize("kept", [(0, 3), (0, 1, 4, 7, 8), (0, 2, 3, 4, 5, 6, 7, 8)])
def test_a_subset_of_powers_is_fitted_accurately(span, kept):
    x, y = wavy(span)
    basis, whole = core.Subset(core.Polynomial(8), kept), powers(x, 8)
    a = whole * type(whole)(np.eye(9)[:, kept].tolist())
    fit, weights = core.fit(x, y, basis), (a.T * a) ** -1 * a.T * vector(y)
    assert_allclose(fit.predict(x), floats(a * weights), atol=1e-8)
    assert_allclose(fit.weights, floats(weights), rtol=1e-7)
    assert basis.names()[-1] == f"x^{kept[-1]}"


@pytest.mark.parametrize("seed", range(10))
def test_lasso_knots_equal_scikit_learns(seed):
    x, y = tangled(seed)
    path = core.lasso_path(core.fit(x, y))
    alphas, _, slopes = linear_model.lars_path(x - x.mean(axis=0), y - y.mean(), method="lasso")
    assert_allclose(path.lambdas, 2 * len(y) * alphas, atol=1e-8)
    assert_allclose(path.weights[:, 1:], slopes.T, atol=1e-8)
    assert ((path.weights[:, 1:] == 0) == (abs(slopes.T) < 1e-12)).all()


@pytest.mark.parametrize("seed", range(60))
def test_the_lasso_path_is_optimal_between_its_knots(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(1, 15))
    x, y = wavy(rng.choice(["unit", "centred", "years"]), n, seed)
    basis = core.Polynomial(rng.integers(1, 9), rng.random() < 0.8)
    if seed % 2:  # Ties and repeated columns.
        x, y = rng.integers(-1, 2, (n, 6)), rng.integers(-1, 2, n)
        basis = core.Polynomial(1, basis.intercept)
    prior = core.LaplacePrior(1, include_constant=rng.random() < 0.3)
    fit = core.fit(x, y, basis, core.GaussianNoise(1), prior, standardize=rng.random() < 0.5)
    path = core.lasso_path(fit)
    assert not path.notes
    assert (np.diff(path.lambdas) < 0).all()
    for lam in (1e-3, 0.1, 1, 10):
        best = core.refit(fit, prior=core.LaplacePrior(2 / lam, 0, prior.include_constant))
        ours = core.with_weights(best, path.at(lam))
        assert ours.log_likelihood + ours.log_prior == pytest.approx(
            best.log_likelihood + best.log_prior, abs=1e-6
        )


@pytest.mark.parametrize("prior", [None, core.GaussianPrior(0.4, mean=1)])
@pytest.mark.parametrize("degree", [3, 9])
def test_the_exact_variance_sums_every_points_own_effect(prior, degree):
    rng = np.random.default_rng(degree)
    x, at, variances = np.linspace(-1, 1, 8), np.linspace(-1.2, 1.2, 5), rng.uniform(0, 2, 8)
    model = core.Polynomial(degree), core.GaussianNoise(rng.uniform(0.2, 1, 8)), prior
    still = core.fit(x, np.zeros(8), *model)
    effects = np.array([core.fit(x, y, *model).predict(at) - still.predict(at) for y in np.eye(8)])
    assert core.exact_variance(still, variances, at) == pytest.approx(variances @ effects**2)
    assert core.exact_variance(core.refit(still, noise=core.LaplaceNoise(1)), 1, at) is None
