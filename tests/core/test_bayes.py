import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import core
from tests.core.exact_inference import (
    SPANS,
    between,
    floats,
    mp,
    powers,
    root_diagonal,
    vector,
    wavy,
)

NOISE, PRIOR = core.GaussianNoise(0.2), core.GaussianPrior(0.7)


@pytest.mark.parametrize("span", SPANS)
@pytest.mark.parametrize(("n", "degree"), [(14, 1), (14, 8), (4, 6)])
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("include_constant", [False, True])
def test_posterior_and_evidence_equal_the_textbook_formulas(
    span, n, degree, standardize, include_constant
):
    x, y = wavy(span, n)
    at, on = between(x), x if standardize else None
    prior = core.GaussianPrior(0.7, include_constant=include_constant)
    found = core.posterior(
        x, y, core.Polynomial(degree), NOISE, prior, standardize, height=core.Normal(3, 2)
    )
    a, new, targets = powers(x, degree, on), powers(at, degree, on), vector(y)
    precision = mp.eye(degree + 1) / mp.mpf(0.7) ** 2
    precision[0, 0] *= include_constant
    covariance = (a.T * a / mp.mpf(0.2) ** 2 + precision) ** -1
    mean, sd = found.curve(at)
    assert_allclose(mean, floats(new * covariance * a.T * targets) / 0.04, rtol=1e-7)
    assert_allclose(sd, root_diagonal(new * covariance * new.T), rtol=1e-7)
    if not standardize:
        assert_allclose(found.sd, root_diagonal(covariance), rtol=1e-7)

    kernel = a * a.T * mp.mpf(0.7) ** 2
    if not include_constant:
        centring = mp.eye(n) - mp.ones(n) / n
        kernel, targets = centring * kernel * centring + 4 * mp.ones(n), targets - 3
    kernel += mp.eye(n) * mp.mpf(0.2) ** 2
    distance = (targets.T * mp.lu_solve(kernel, targets))[0]
    evidence = -(distance + mp.log(mp.det(2 * mp.pi * kernel))) / 2
    assert found.log_evidence == pytest.approx(float(evidence), rel=1e-8)
    assert (found.assumption is None) == include_constant


def test_evidence_with_error_bars_and_a_prior_mean_is_the_marginal_density():
    x, y = wavy()
    sigma, mean = np.linspace(0.1, 1, len(x)), np.array([1.0, -2.0])
    noise, prior = core.GaussianNoise(sigma), core.GaussianPrior(0.7, mean)
    found = core.posterior(x, y, core.Polynomial(2), noise, prior, height=core.Normal(3, 2))
    a = np.column_stack((x, x * x))
    a -= np.average(a, axis=0, weights=sigma**-2)
    marginal = stats.multivariate_normal(3 + a @ mean, 4 + 0.49 * a @ a.T + np.diag(sigma**2))
    assert found.log_evidence == pytest.approx(marginal.logpdf(y), rel=1e-10)
    with pytest.raises(ValueError, match="scale of the new points"):
        found.predictive([0.5])
    assert found.predictive([0.5], 3)[1] == pytest.approx(np.hypot(3, found.curve([0.5])[1]))


def test_without_a_prior_credible_and_confidence_bands_coincide():
    x, y = wavy("years")
    flat = core.posterior(x, y, core.Polynomial(5), NOISE)
    assert flat.log_evidence is None
    assert_allclose(flat.credible_band(x)[:3], core.Uncertainty(flat.fit).confidence_band(x)[:3])


def test_no_data_give_the_prior():
    prior = core.GaussianPrior(2, mean=[1, 3], include_constant=True)
    found = core.posterior([], [], noise=NOISE, prior=prior)
    assert_allclose(found.covariance, 4 * np.eye(2))
    assert_allclose(found.predictive([2]), [[7], [np.sqrt(20.04)]])
    assert (found.log_evidence, found.assumption) == (0, None)
    assert "flat prior" in core.posterior([], [], noise=NOISE, prior=PRIOR).draw(3).assumption


def test_credible_intervals_cover_weights_drawn_from_the_prior():
    x, basis = wavy(n=6)[0], core.Polynomial(2)
    prior = core.GaussianPrior(1, include_constant=True)
    truths = core.draw_prior([], [], basis, prior, count=1000, seed=1)
    ys = core.add_noise(truths.predict(x), NOISE, seed=2)
    bands = [core.posterior(x, y, basis, NOISE, prior).intervals() for y in ys]
    inside = [(b.lower < w) & (w < b.upper) for b, w in zip(bands, truths.weights, strict=True)]
    assert_allclose(np.mean(inside, axis=0), 0.95, atol=0.02)


@pytest.mark.parametrize("span", ["unit", "years"])
def test_draws_have_the_posterior_spread(span):
    x, y = wavy(span)
    found = core.posterior(x, y, core.Polynomial(8), NOISE, PRIOR)
    draws, (mean, sd) = found.draw(20_000, seed=3), found.curve(between(x))
    curves = draws.predict(between(x))
    assert_allclose((curves.mean(axis=0) - mean) / sd, 0, atol=0.03)
    assert_allclose(curves.std(axis=0), sd, rtol=0.02)
    assert_allclose(draws.weights.std(axis=0), found.sd, rtol=0.02)


def test_drawn_curves_do_not_depend_on_the_order_of_the_points():
    x, y = wavy()
    one, two = (
        core.posterior(x[::k], y[::k], core.Polynomial(4), NOISE, PRIOR).draw(3).predict(x)
        for k in (1, -1)
    )
    assert_allclose(one, two, atol=1e-9)


def test_drawn_curves_move_smoothly_as_a_point_is_dragged_past_the_others():
    x, y = wavy()
    curves = [
        core.posterior([*x, at], [*y, 1], core.Polynomial(4), NOISE, PRIOR).draw(3).predict(x)
        for at in np.linspace(-0.1, 1.1, 200)
    ]
    assert np.abs(np.diff(curves, axis=0)).max() < 0.01


def test_the_ellipse_is_a_contour_of_the_marginal_posterior():
    found = core.posterior(*wavy(), core.Polynomial(3), NOISE, PRIOR)
    offsets = found.ellipse((3, 1), level=0.9) - found.mean[[3, 1]]
    precision = np.linalg.inv(found.covariance[np.ix_([3, 1], [3, 1])])
    assert_allclose((offsets @ precision * offsets).sum(axis=1), stats.chi2(2).ppf(0.9))


def test_prior_draws_follow_the_prior_and_the_stated_height():
    x, y = wavy("years")
    prior, height = core.LaplacePrior(2, mean=1), core.Normal(5, 3)
    draws = core.draw_prior(x, y, core.Polynomial(2), prior, True, count=5000, height=height)
    assert stats.kstest(draws.prior_weights[:, 2], stats.laplace(1, 2).cdf).pvalue > 0.01
    assert stats.kstest(draws.predict(x).mean(axis=1), stats.norm(5, 3).cdf).pvalue > 0.01
    assert_allclose(draws.weights @ core.Polynomial(2).design(x).T, draws.predict(x), atol=1e-8)


def test_an_estimated_scale_makes_the_bands_approximate():
    x, y = wavy()
    assert not core.posterior(x, y, prior=PRIOR).predictive_band(x).exact
    assert core.posterior(x, y, noise=NOISE, prior=PRIOR).predictive_band(x).exact


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"noise": core.CauchyNoise(1)}, "grid_posterior"),
        ({"prior": core.LaplacePrior(1)}, "grid_posterior"),
        ({}, "estimated as 0"),
        ({"noise": NOISE, "basis": core.Polynomial(2)}, "needs a prior"),
    ],
)
def test_a_posterior_that_does_not_exist_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        core.posterior([0, 1], [1, 3], **arguments)
