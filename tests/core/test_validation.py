import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import linear_model, metrics, model_selection, pipeline, preprocessing

import core
from tests.core.exact_inference import wavy


def test_scores_equal_scikit_learns_and_r_squared_may_be_negative():
    fit, (x, y) = core.fit(*wavy(), noise=core.LaplaceNoise()), wavy("centred")
    found, curve = core.score(fit, x, y), fit.predict(x)
    assert found.rmse == pytest.approx(metrics.root_mean_squared_error(y, curve))
    assert found.absolute_error == pytest.approx(metrics.mean_absolute_error(y, curve))
    assert found.log_loss == pytest.approx(-stats.laplace(curve, fit.scale).logpdf(y).mean())
    assert 0 > found.r_squared == pytest.approx(metrics.r2_score(y, curve))


def test_undefined_scores_are_none():
    found = core.score(core.fit([1, 2, 3], [0.1, 0.1, 0.1]))
    assert (found.squared_error, found.log_loss, found.r_squared) == (0, None, None)


@pytest.mark.parametrize("folds", [4, 23])
@pytest.mark.parametrize(
    ("prior", "peer"),
    [
        (core.GaussianPrior(0.5), linear_model.Ridge(4)),
        (core.LaplacePrior(2), None),
    ],
)
def test_cross_validation_equals_a_scikit_learn_pipeline(folds, prior, peer):
    x, y = wavy("centred", 23)
    fit = core.fit(x, y, core.Polynomial(3), core.GaussianNoise(1), prior, standardize=True)
    found, a = core.cross_validate(fit, folds), np.vander(x, 4)[:, :3]
    for train, out in model_selection.PredefinedSplit(found.folds).split():
        model = peer or linear_model.LassoLars(1 / (2 * len(train)))
        model = pipeline.make_pipeline(preprocessing.StandardScaler(), model).fit(
            a[train], y[train]
        )
        assert_allclose(found.residuals[out], y[out] - model.predict(a[out]), atol=1e-9)
    assert np.ptp(np.bincount(found.folds)) <= 1


@pytest.mark.parametrize("seed", range(60))
def test_the_closed_form_equals_refitting(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(3, 30))
    x, y = wavy(rng.choice(["unit", "centred", "years"]), n, seed)
    x = x.round() if seed % 7 == 0 else x
    prior = core.GaussianPrior(10 ** rng.uniform(-2, 2), rng.choice([0, 1e-3]), rng.random() < 0.3)
    scale = [None, 0.2, rng.uniform(0.1, 1, n)][rng.integers(3)]
    basis = core.Polynomial(rng.integers(1, 7), rng.random() < 0.8)
    fit = core.fit(x, y, basis, core.GaussianNoise(scale), prior if seed % 3 else None, seed % 2)
    found = core.cross_validate(fit, 3, seed) if rng.random() < 0.6 else core.leave_one_out(fit)
    losses = []
    for i, fold in enumerate(found.folds):
        trained = core.refit(fit, np.flatnonzero(found.folds != fold))
        one = core.score(trained, x[[i]], y[[i]], scale[i] if np.ndim(scale) else None)
        assert found.residuals[i] == pytest.approx(one.mean_residual, rel=1e-6, abs=1e-8)
        losses.append(one.log_loss)
    assert found.score.log_loss == (None if None in losses else pytest.approx(np.mean(losses)))


def test_folds_may_be_any_labels():
    found = core.cross_validate(core.fit([0] * 4, [1, 3, 5, 9], core.Polynomial(0)), [7, 7, -1, -1])
    assert_allclose(found.residuals, [-6, -4, 3, 7])
    assert_allclose(found.fold_errors, [29, 26])
    assert found.standard_error == pytest.approx(stats.sem([29, 26]))


@pytest.mark.parametrize(
    ("points", "folds", "message"),
    [(1, 5, "two points"), (5, 1, "two folds"), (5, 2.5, "whole"), (5, [0, 1], "each of the 5")],
)
def test_impossible_folds_are_refused(points, folds, message):
    with pytest.raises(ValueError, match=message):
        core.cross_validate(core.fit(*wavy(n=points)), folds)
