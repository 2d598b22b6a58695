import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.sandbox.stats.runs import Runs

import core
from app.lab.picture import Dots
from app.lab.views.quantiles import quantiles, rank_range
from tests.support.views import bands, boldest, marks, noisy_line, page_of, point_places

NOISES = {
    "gaussian": stats.norm,
    "laplace": stats.laplace,
    "student": stats.t(4),
    "cauchy": stats.cauchy,
}
PRIORS = {
    "gaussian": stats.norm,
    "laplace": stats.laplace,
    "power": stats.gennorm(1.5, scale=1.5 ** (1 / 1.5)),
}


def three_curves(law):
    return {
        "view1": law.pdf,
        "view2": lambda z: law.logpdf(0) - law.logpdf(z),
        "view3": lambda z: (law.logpdf(z * (1 - 1e-6)) - law.logpdf(z * (1 + 1e-6))) / (2e-6 * z),
    }


def residuals_of(page, role="mle"):
    return page.state.y - np.polynomial.Polynomial(page.result[role]["weights"])(page.state.x)


@pytest.mark.parametrize("noise", NOISES)
def test_density_loss_and_influence_are_scipys_with_the_residuals_on_them(noise):
    page = page_of(*noisy_line(), view="loss", noise=noise, sigma=0.3)
    z = residuals_of(page) / 0.3
    for figure, height in three_curves(NOISES[noise]).items():
        across, up = point_places(page, figure)
        assert across == pytest.approx(z, abs=1e-9)
        for xs, ys in ((across, up), boldest(page, "mle", figure)):
            clear = np.abs(xs) > 0.01
            assert ys[clear] == pytest.approx(height(xs[clear]), abs=1e-5)


@pytest.mark.parametrize("prior", PRIORS)
def test_a_priors_curves_are_scipys_with_the_penalised_weights_on_them(prior):
    settings = {"prior": prior, "gamma": 0.2, "prior_mean": 0.1, "degree": 4, "sigma": 0.3}
    page = page_of(*noisy_line(), view="loss", loss_side="prior", **settings)
    z = (page.result["map"]["weights"][1:] - 0.1) / 0.2
    for figure, height in three_curves(PRIORS[prior]).items():
        (dots,) = marks(page, Dots, "map", figure)
        assert dots.x == pytest.approx(z, abs=1e-9)
        for xs, ys in ((dots.x, dots.y), boldest(page, "prior", figure)):
            clear = np.abs(xs) > 0.01
            assert ys[clear] == pytest.approx(height(xs[clear]), abs=1e-5)
    if prior == "laplace":
        assert f"has {np.isclose(z, 0).sum()} of its 4 penalised weights" in page.text("caption")


def test_points_fade_by_their_weight_in_reweighted_least_squares():
    x, y = noisy_line()
    y[5] += 4
    page = page_of(x, y, view="loss", noise="student", sigma=0.3)
    weights = sm.robust.norms.StudentT(c=1, df=4).weights(residuals_of(page) / 0.3)
    (dots,) = marks(page, Dots, "data", "plot")
    assert dots.alpha == pytest.approx(
        0.15 + 0.85 * weights / sm.robust.norms.StudentT(c=1, df=4).weights(0.0)
    )
    page.set(noise="gaussian")
    assert (marks(page, Dots, "data", "plot")[0].alpha == 1).all()


@pytest.mark.parametrize("df", [0.5, 1, 4, 1000])
def test_bulk_quantiles_are_within_a_per_cent_of_scipys(df):
    p = np.geomspace(1e-7, 0.49, 300)
    assert quantiles(core.StudentNoise(df), p) == pytest.approx(stats.t.ppf(p, df), rel=0.01)


@pytest.mark.parametrize("count", [1, 5, 200])
def test_the_band_of_each_rank_holds_about_95_per_cent(count):
    ranks = np.arange(1.0, count + 1)
    low, high = stats.beta.cdf(rank_range(ranks, count), ranks, count + 1 - ranks)
    assert high - low == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize("noise", NOISES)
def test_residuals_stand_against_x_and_against_scipys_quantiles(noise):
    page = page_of(*noisy_line(), view="residuals", noise=noise, prior="gaussian", sigma=0.3)
    residuals, law = residuals_of(page, "map"), NOISES[noise]
    across, up = point_places(page, "view1")
    assert (across == page.state.x).all()
    assert up == pytest.approx(residuals, abs=1e-12)
    ((_, lower, upper),) = bands(page, "map", "view1")
    assert (lower[0], upper[0]) == pytest.approx(0.3 * np.array(law.interval(0.95)))
    assert page.text("caption").startswith(f"{(abs(residuals) > upper[0]).sum()} of 25 residuals")
    expected, found = (np.sinh if noise == "cauchy" else np.array)(point_places(page, "view2"))
    assert found == pytest.approx(residuals / 0.3, abs=1e-9)
    ranks = found.argsort(kind="stable").argsort()
    assert np.sort(expected) == pytest.approx(law.ppf((np.sort(ranks) + 0.5) / 25), rel=0.01)
    assert (np.diff(found[expected.argsort()]) >= 0).all()


@pytest.mark.parametrize("bend", [0, 2])
def test_a_missed_shape_is_told_when_statsmodels_runs_test_finds_one(bend):
    x, y = noisy_line(60)
    page = page_of(x, y + bend * x**2, view="residuals")
    runs = Runs((residuals_of(page) > 0).astype(int))
    assert int(re.search(r"sign (\d+)", page.text("caption"))[1]) == runs.n_runs - 1
    assert ("missing a shape" in page.text("caption")) == (runs.runs_test()[0] < -2) == bool(bend)


def test_held_out_points_and_error_bars_get_their_own_residuals():
    x, y = noisy_line(12)
    held, errors = np.arange(12) % 4 == 0, np.linspace(0.1, 0.6, 12)
    page = page_of(x, y, view="residuals", held_out=held * 1.0, errors=errors, error_bars=True)
    line = np.polyfit(x[~held], y[~held], 1, w=1 / errors[~held])
    z = (y - np.polyval(line, x)) / errors
    assert point_places(page, "view1")[1] == pytest.approx(z[~held])
    assert point_places(page, "view1", "test")[1] == pytest.approx(z[held])
