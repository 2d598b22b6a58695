import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, DotProduct

from app.lab.picture import Line
from tests.support.views import bands, loops, marks, noisy_line, page_of

LAWS = {
    "gaussian": stats.norm,
    "laplace": stats.laplace,
    "student": stats.t(4),
    "cauchy": stats.cauchy,
    "power": stats.gennorm(1.5, scale=1.5 ** (1 / 1.5)),
}


def powers(x, degree=2):
    return np.vander(x, degree + 1, increasing=True)


@pytest.mark.parametrize("level", ["50", "95"])
def test_confidence_and_prediction_bands_are_statsmodels(level):
    x, y = noisy_line()
    page = page_of(
        x, y, view="uncertainty", degree=2, sigma=None, prior="gaussian", band_level=level
    )
    (at, *outer), (_, *inner) = bands(page, "mle", "view2")
    told = sm.OLS(y, powers(x)).fit().get_prediction(powers(at))
    assert np.transpose(inner) == pytest.approx(told.conf_int(alpha=1 - int(level) / 100))
    assert np.transpose(outer) == pytest.approx(told.conf_int(True, 1 - int(level) / 100))
    assert page.text("view2:title").startswith(f"{level}% confidence and prediction (exact")
    assert page.text("view1:title").startswith(f"{level}% credible and predictive (approximate")


def test_credible_and_predictive_bands_are_those_of_scikit_learns_gaussian_process():
    x, y = noisy_line(8)
    settings = {"prior": "gaussian", "gamma": 0.7, "sigma": 0.3, "prior_on_constant": True}
    page = page_of(x, y, view="uncertainty", degree=2, **settings)
    (at, *outer), (_, *inner) = bands(page, "map", "view1")
    kernel = ConstantKernel(0.49) * DotProduct(0, "fixed")
    process = GaussianProcessRegressor(kernel, alpha=0.09, optimizer=None).fit(powers(x), y)
    mean, sd = process.predict(powers(at), return_std=True)
    assert inner == pytest.approx(np.array(stats.norm.interval(0.95, mean, sd)))
    assert outer == pytest.approx(np.array(stats.norm.interval(0.95, mean, np.hypot(sd, 0.3))))
    assert page.text("view1:title") == "95% credible and predictive (exact)"
    assert bands(page, "map", "plot")[0][1] == pytest.approx(inner[0])


@pytest.mark.parametrize(
    ("noise", "prior", "degree"),
    [
        ("gaussian", "laplace", 2),
        ("gaussian", "power", 2),
        ("laplace", "none", 2),
        ("student", "gaussian", 2),
        ("cauchy", "laplace", 2),
        ("cauchy", "none", 1),
    ],
)
def test_other_pairs_bands_hold_their_level_of_a_posterior_summed_by_brute_force(
    noise, prior, degree
):
    x, y = noisy_line(12)
    settings = {"noise": noise, "prior": prior, "degree": degree, "sigma": 0.3, "gamma": 0.3}
    page = page_of(x, y, view="uncertainty", band_level="80", **settings)
    role = "mle" if prior == "none" else "map"
    steps = np.linspace(-2, 2, 41 if degree == 2 else 200)
    nodes = np.stack(np.meshgrid(*[steps] * (degree + 1)), -1).reshape(-1, degree + 1)
    nodes = nodes + np.random.default_rng(0).uniform(-0.5, 0.5, nodes.shape) * (steps[1] - steps[0])
    nodes = nodes * [0.5, 1, 1][: degree + 1] + page.result[role]["weights"]
    mass = LAWS[noise].logpdf((y - nodes @ powers(x, degree).T) / 0.3).sum(axis=1)
    if prior != "none":
        mass += LAWS[prior].logpdf(nodes[:, 1:] / 0.3).sum(axis=1)
    mass = np.exp(mass - mass.max())
    mass /= mass.sum()
    (at, *outer), (_, *inner) = bands(page, role, "view1")
    for k in (5, 48, 90):
        heights = nodes @ powers(at, degree)[k]
        assert [mass @ (heights < edge[k]) for edge in inner] == pytest.approx(
            [0.1, 0.9], abs=0.025
        )
        below = [mass @ LAWS[noise].cdf((edge[k] - heights) / 0.3) for edge in outer]
        assert below == pytest.approx([0.1, 0.9], abs=0.015)
    assert "approximate" in page.text("view1:title")


@pytest.mark.parametrize("noise", ["laplace", "cauchy"])
def test_other_noise_gets_its_own_quantiles_and_no_confidence_band(noise):
    page = page_of(*noisy_line(), view="uncertainty", noise=noise, sigma=0.3)
    ((at, *edges),) = bands(page, "mle", "view2")
    curve = powers(at, 1) @ page.result["mle"]["weights"]
    assert edges == pytest.approx(np.array(LAWS[noise].interval(0.95, curve, 0.3)))
    assert page.text("view2:title").startswith("95% noise")


def test_curves_from_the_prior_have_its_scale_and_those_from_the_posterior_keep_to_the_band():
    page = page_of(
        *noisy_line(), view="uncertainty", degree=8, prior="gaussian", gamma=3, sigma=0.3
    )
    _, lower, upper = bands(page, "map", "plot")[0]
    curves = np.array(loops(marks(page, Line, "map", "plot")[0]))[..., 1]
    assert 0.85 < ((lower < curves) & (curves < upper)).mean() < 1
    page.set(drawn_curves="prior")
    weights = [np.polyfit(*each.T, 8)[:-1] for each in loops(marks(page, Line, "prior", "plot")[0])]
    assert stats.kstest(np.ravel(weights), stats.norm(0, 3).cdf).pvalue > 0.01


def test_a_sampled_band_follows_a_drag_says_so_and_ends_as_in_a_fresh_page():
    page = page_of(*noisy_line(), view="uncertainty", degree=2, prior="laplace")
    before = bands(page, "map", "view1")[1]
    page.send("grab", **page.place_of(0))
    page.send("move", u=0.1, v=0.9)
    assert "before this drag" in page.text("view1:title")
    assert bands(page, "map", "view1")[1][1][0] > before[1][0]
    page.send("release")
    fresh = page_of([], [], **page.state.values(page.state.values().keys() - {"x", "y"}))
    fresh.set(**page.state.values())
    assert np.array_equal(bands(page, "map", "view1"), bands(fresh, "map", "view1"))
