import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import core
from tests.core.exact_inference import SPANS, between, powers, root_diagonal, wavy


@pytest.mark.parametrize("level", [0.01, 0.5, 0.95, 0.999999])
@pytest.mark.parametrize("dof", [1, 2, 7, 1000, 10**6, np.inf])
def test_critical_values_equal_scipys(level, dof):
    assert core.critical_value(level, dof) == pytest.approx(stats.t(dof).isf((1 - level) / 2), 1e-9)


@pytest.mark.parametrize("weighted", [False, True])
def test_intervals_and_bands_equal_statsmodels(weighted):
    (x, y), basis, at = wavy(), core.Polynomial(3), np.array([-0.5, 0.3, 2])
    sigma = np.linspace(0.1, 1, len(x)) if weighted else 1.0
    fit = core.fit(x, y, basis, core.GaussianNoise(sigma if weighted else None))
    ours = core.Uncertainty(fit, estimate_scale=True)
    theirs = sm.WLS(y, basis.design(x), weights=sigma**-2).fit()
    new = theirs.get_prediction(basis.design(at), weights=4 if weighted else 1)
    assert_allclose(ours.covariance, theirs.cov_params(), rtol=1e-9)
    assert_allclose(ours.intervals(0.9)[:3:2], theirs.conf_int(0.1).T, rtol=1e-9)
    assert_allclose(ours.confidence_band(at)[:3:2], new.conf_int().T, rtol=1e-9)
    band = ours.prediction_band(at, scale=0.5 if weighted else None)
    assert_allclose(band[:3:2], new.conf_int(obs=True).T, rtol=1e-9)


@pytest.mark.parametrize("span", SPANS)
def test_errors_are_accurate_wherever_x_lies(span):
    x, y = wavy(span)
    found = core.Uncertainty(core.fit(x, y, core.Polynomial(8), core.GaussianNoise(1)))
    a, new = powers(x, 8), powers(between(x), 8)
    covariance, band = (a.T * a) ** -1, found.confidence_band(between(x))
    assert_allclose(found.standard_errors, root_diagonal(covariance), rtol=1e-11)
    expected = stats.norm.ppf(0.975) * root_diagonal(new * covariance * new.T)
    assert_allclose(band.upper - band.center, expected, rtol=1e-11)


@pytest.mark.parametrize("scale", [None, 0.5, (0.1, 2, 0.5, 1, 0.3)])
def test_95_percent_intervals_cover_95_percent(scale):
    x, truth = np.array([0.0, 1, 2, 4, 7]), np.array([1.0, -2])
    ys = truth[0] + truth[1] * x + (scale or 0.5) * np.random.default_rng(0).normal(size=(2000, 5))
    new_ys = core.add_noise(np.full(2000, -17.0), core.GaussianNoise(0.5), seed=1)
    covered = []
    for y, new_y in zip(ys, new_ys, strict=True):
        found = core.Uncertainty(core.fit(x, y, noise=core.GaussianNoise(scale)))
        new = found.prediction_band([9], scale=0.5 if np.ndim(scale) else None)
        bands = (found.intervals(), truth), (found.confidence_band([9]), -17), (new, new_y)
        covered.append(np.concatenate([(b.lower < v) & (v < b.upper) for b, v in bands]))
    assert_allclose(np.mean(covered, axis=0), 0.95, atol=0.015)


def test_stacked_points_determine_only_the_height_above_them():
    found = core.Uncertainty(core.fit([2, 2, 2], [1, 2, 6]))
    band = found.confidence_band([2, 2.001])
    assert band.upper[0] == pytest.approx(
        stats.ttest_1samp([1, 2, 6], 0).confidence_interval().high
    )
    assert band.upper[1] == np.inf
    assert np.isinf(found.standard_errors).all()
    assert found.covariance is None


def test_a_repeated_column_spoils_only_its_own_errors():
    x, y = wavy()
    twice = core.Uncertainty(core.fit(np.column_stack((x, 3 * x, x * x)), y)).standard_errors
    once = core.Uncertainty(core.fit(x, y, core.Polynomial(2))).standard_errors
    assert_allclose(twice, [once[0], np.inf, np.inf, once[2]])


def test_with_no_spare_points_the_intervals_are_endless_not_nan():
    band = core.Uncertainty(core.fit([0, 1], [1, 3])).prediction_band([0.5])
    assert_allclose(np.ravel(band[:3]), [-np.inf, 2, np.inf])


def test_the_noise_band_is_that_of_the_noise_model():
    fit = core.fit(*wavy(), noise=core.CauchyNoise(0.3))
    expected = stats.cauchy(fit.predict([0.5]), 0.3).interval(0.8)
    assert_allclose(core.noise_band(fit, [0.5], 0.8)[:3:2], expected)


@pytest.mark.parametrize(
    "model", [{"noise": core.LaplaceNoise()}, {"prior": core.GaussianPrior(1)}]
)
def test_other_models_get_no_gaussian_errors(model):
    with pytest.raises(ValueError, match="need least squares"):
        core.Uncertainty(core.fit(*wavy(), **model))


@pytest.mark.parametrize("level", [0, 1, 95, np.nan, "high"])
def test_a_level_is_a_probability(level):
    with pytest.raises(ValueError, match="between 0 and 1"):
        core.Uncertainty(core.fit(*wavy())).intervals(level)
