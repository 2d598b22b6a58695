import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import core
from tests.core.exact_inference import between, wavy

NOISES = {
    core.GaussianNoise(0.3): stats.norm(0, 0.3),
    core.LaplaceNoise(0.3): stats.laplace(0, 0.3),
    core.StudentNoise(4, 0.3): stats.t(4, 0, 0.3),
    core.StudentNoise(1e6, 0.3): stats.t(1e6, 0, 0.3),
    core.CauchyNoise(1e-9): stats.cauchy(0, 1e-9),
}
PRIORS = {core.GaussianPrior(2, 1): stats.norm(1, 2), core.LaplacePrior(2, 1): stats.laplace(1, 2)}


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("prior", [None, *PRIORS])
def test_log_densities_equal_scipys(noise, prior):
    x, y = wavy(n=40)
    fit = core.fit(x, y, core.Polynomial(2), noise, prior)
    grid = core.grid_posterior(fit, (2, 0), ([-1, 0, 5], [0.5, 2]), held=[9, 0.3, 9])
    for (i, j), found in np.ndenumerate(grid.log_posterior):
        w = np.array([grid.axes[1][j], 0.3, grid.axes[0][i]])
        likelihood = NOISES[noise].logpdf(y - np.polyval(w[::-1], x)).sum()
        belief = PRIORS[prior].logpdf(w[1:]).sum() if prior else 0
        assert_allclose([grid.log_likelihood[i, j], found], [likelihood, likelihood + belief], 1e-9)
        assert core.with_weights(fit, w).log_likelihood == pytest.approx(likelihood)


@pytest.mark.parametrize("span", ["unit", "years", "unix"])
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("gamma", [1e-8, 0.05, 1e8])
def test_the_grid_agrees_with_the_exact_gaussian_posterior(span, standardize, gamma):
    x, y = wavy(span)
    noise = core.GaussianNoise(np.linspace(0.1, 0.5, len(x)))
    exact = core.posterior(
        x, y, noise=noise, prior=core.GaussianPrior(gamma), standardize=standardize
    )
    grid, at = core.grid_posterior(exact.fit), between(x)
    mean, sd = exact.curve(at)
    curves, band = grid.draw(20_000, seed=1).predict(at), grid.credible_band(at)
    assert_allclose((curves.mean(axis=0) - mean) / sd, 0, atol=0.03)
    assert_allclose(curves.std(axis=0), sd, rtol=0.02)
    assert_allclose((band.upper - mean) / sd, 1.96, atol=0.08)
    assert_allclose((band.lower - mean) / sd, -1.96, atol=0.08)
    peak = exact.fit.log_likelihood + exact.fit.log_prior
    assert peak - grid.contour_level(0.95) == pytest.approx(-np.log(0.05), abs=0.05)
    assert not band.exact


@pytest.mark.parametrize("held", [None, [40.0, 7.0, -3.0]])
def test_the_default_window_holds_the_mass_and_the_density_sums_to_one(held):
    fit = core.fit(*wavy(), core.Polynomial(2), core.LaplaceNoise(0.3), core.LaplacePrior(1))
    grid = core.grid_posterior(fit, held=held, points=200)
    area = np.diff(grid.axes[0])[0] * np.diff(grid.axes[1])[0]
    assert grid.density.sum() * area == pytest.approx(1, abs=0.015)
    assert 0.02 < (grid.log_posterior > grid.contour_level(0.95)).mean() < 0.5


def test_one_cauchy_point_gives_a_cauchy_posterior():
    fit = core.fit([2], [6], core.Polynomial(1, intercept=False), core.CauchyNoise(1))
    grid = core.grid_posterior(fit, axes=[np.linspace(2, 4, 9)])
    assert_allclose(grid.density, stats.cauchy(3, 0.5).pdf(grid.axes[0]), rtol=1e-3)
    assert stats.kstest(grid.draw(5000).weights[:, 0], stats.cauchy(3, 0.5).cdf).pvalue > 0.01


def test_draws_visit_two_narrow_maxima_in_proportion():
    x = np.array([-3.0, -2, -1, 1, 2, 3])
    fit = core.fit([*x, *x], [*x, *-x], noise=core.CauchyNoise(0.02))
    slopes = core.grid_posterior(fit).draw(4000).weights[:, 1]
    assert_allclose([(abs(slopes - s) < 0.05).mean() for s in (-1, 1)], 0.5, atol=0.03)


def test_a_flat_valley_has_a_picture_but_no_draws():
    grid = core.grid_posterior(core.fit([2, 2, 2], [1, 2, 6]))
    assert np.isfinite(grid.log_posterior).all()
    assert not grid.is_proper
    with pytest.raises(ValueError, match="needs a prior"):
        grid.draw(1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"which": (0, 0)}, "different weights"),
        ({"which": 2}, "from 0 to 1"),
        ({"axes": [[1, 2]]}, "one for each"),
        ({"points": 5000}, "1,000,000 nodes"),
        ({"held": [1]}, "needs 2 weights"),
    ],
)
def test_a_bad_grid_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        core.grid_posterior(core.fit(*wavy()), **arguments)
