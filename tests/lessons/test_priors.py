"""What the lessons on priors, noise and optimisers say, against SciPy and scikit-learn."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats
from sklearn.linear_model import Lasso, QuantileRegressor, Ridge

from app.lab import generator
from app.lab.desk import Desk
from app.lab.generator.world import World
from app.lab.lessons import showing
from app.lab.lessons.exhibits import exhibit
from app.lab.lessons.exhibits.hills import PEAK
from app.lab.picture import Dots, Line
from app.lab.scene import Scene
from app.lab.state import State
from app.publish.lessons.reading import read

LESSONS = Path(__file__).parents[2] / "app/content/lessons"


@cache
def steps_of(slug):
    return {section.step.id: section.step for section in read(LESSONS / f"{slug}.md").sections}


class Moment:
    """One state of a step: as it starts or once solved, then with some settings changed."""

    def __init__(self, link, solved=False, **changes):
        slug, name = link.split("/")
        step = steps_of(slug)[name]
        state = showing.solved(step).state if solved else step.state()
        self.state = state.changed(generator.following(state, changes))
        self.x, self.y, self.scene = self.state.x, self.state.y, Scene(self.state)
        self.known = showing.quantities(step, Desk(self.state))
        self.done = all(map(self.known.holds, step.done))

    def __getitem__(self, formula):
        return self.known.value(formula)

    def powers(self):
        return np.vander(self.x, self.state.degree + 1, increasing=True)


def done_among(link, name, values):
    moments = [m for value in values if (m := Moment(link, **{name: float(value)})).done]
    assert 0 < len(moments) < len(values)
    return moments


def assert_hill(picture, role, floor, density):
    curve = next(m for m in picture.marks if isinstance(m, Line) and m.role == role)
    height = density(curve.x)
    assert curve.y == pytest.approx(floor + PEAK * height / height.max(), abs=1e-6)


def pins(picture, role):
    lines = (m for m in picture.marks if isinstance(m, Line) and m.role == role)
    return [line.x[0] for line in lines if len(line.x) == 2]


def peak_of(function, low, high):
    options = {"bounds": (low, high), "options": {"xatol": 1e-10}}
    return optimize.minimize_scalar(lambda at: -function(at), **options).x


COINS = [(3, 2, 3, 3), (3, 0, 1, 1), (0, 7, 20, 1), (100, 37, 2, 9)]


def coin(h, t, a, b, **more):
    state = State().changed({"heads": h, "tails": t, "alpha": a, "beta": b, **more})
    return exhibit(Scene(state), "coin", ["prior", "mean"])


@pytest.mark.parametrize(("h", "t", "a", "b"), COINS)
def test_the_coin_draws_and_marks_scipys_betas(h, t, a, b):
    (picture, numbers, _), after = coin(h, t, a, b), stats.beta(a + h, b + t)
    assert_hill(picture, "prior", 2, stats.beta(a, b).pdf)
    assert_hill(picture, "mle", 1, lambda theta: stats.binom.pmf(h, h + t, theta))
    assert_hill(picture, "map", 0, after.pdf)
    assert pins(picture, "mle") == pytest.approx([h / (h + t)] * 2)
    assert pins(picture, "map") == pytest.approx([peak_of(after.logpdf, 0, 1)], abs=1e-6)
    assert [m.x for m in picture.marks if isinstance(m, Dots)] == pytest.approx([after.mean()])
    area = integrate.quad(lambda theta: theta**h * (1 - theta) ** t, 0, 1, epsabs=0)[0]
    assert numbers["likelihood_area"] / area == pytest.approx(1)


@pytest.mark.parametrize(("h", "t", "a", "b"), COINS)
def test_in_log_odds_the_jacobian_moves_the_posterior_and_not_the_likelihood(h, t, a, b):
    picture, numbers, _ = coin(h, t, a, b, coin_scale="log-odds")

    def density(u):
        return stats.beta(a + h, b + t).pdf(special.expit(u)) * stats.logistic.pdf(u)

    top = peak_of(density, -4, 4)
    assert_hill(picture, "map", 0, density)
    assert_hill(picture, "mle", 1, lambda u: stats.binom.pmf(h, h + t, special.expit(u)))
    assert pins(picture, "map") == pytest.approx([top], abs=1e-6)
    assert numbers["coin_map"] == pytest.approx(special.expit(top))
    assert pins(picture, "mle") == pytest.approx([np.log(h / t)] * 2 if h and t else [])


def test_no_flips_under_a_flat_prior_mark_no_peak():
    picture = coin(0, 0, 1, 1).picture
    assert pins(picture, "mle") == pins(picture, "map") == []


@pytest.mark.parametrize("gamma", [0.001, 0.4, 3, 1000])
def test_the_posterior_of_a_mean_is_likelihood_times_prior(gamma):
    now = Moment("coin/the-same-for-a-mean", gamma=gamma)
    picture = exhibit(now.scene, "mean", []).picture

    def log_product(mu):
        return sum(stats.norm.logpdf(x, mu) for x in now.x) + stats.norm.logpdf(mu, 0, gamma)

    assert_hill(picture, "map", 0, lambda mu: np.exp(log_product(mu)))
    assert pins(picture, "map") == pytest.approx([peak_of(log_product, -3, 5)], abs=1e-6)
    assert now["mean_map"] == pytest.approx(now["data_share*mean_mle"])


def test_a_tight_prior_gives_ridges_small_weights_and_larger_error():
    for now in done_among("ridge/a-belief-about-weights", "gamma", [1000, 3.99, 0.3, 0.002]):
        features = now.powers()[:, 1:]
        ridge = Ridge((0.3 / now.state.gamma) ** 2).fit(features, now.y)
        assert now["map_l2"] == pytest.approx(ridge.coef_ @ ridge.coef_)
        assert now["map_rss"] == pytest.approx(((now.y - ridge.predict(features)) ** 2).sum())
        assert now["map_l2"] < now["mle_l2"] / 100
        assert now["map_rss"] > now["mle_rss"]


def test_a_wide_prior_on_stacked_points_nears_the_shortest_weights():
    now = Moment("ridge/it-mends-a-singular-problem", solved=True, gamma=1000)
    design = now.powers()
    assert now.scene.map.weights == pytest.approx(np.linalg.pinv(design) @ now.y, rel=1e-5)
    lifted = design.T @ design + now["lam"] * np.eye(2)
    assert np.linalg.eigvalsh(lifted)[0] == pytest.approx(now["lam"])


def lasso_weights(now, features, constant):
    alpha = now.state.sigma**2 / now.state.gamma / len(now.x)
    return (
        Lasso(alpha, fit_intercept=constant, tol=1e-12, max_iter=10**6).fit(features, now.y).coef_
    )


def test_the_lasso_takes_half_lambda_from_the_pull_and_stops_at_zero():
    for gamma in (2, 0.3, 0.15, 0.14, 0.01):
        now = Moment("lasso/a-pull-that-never-fades", gamma=gamma)
        [slope] = lasso_weights(now, now.x[:, None], constant=False)
        assert max(now["(sum_xy - lam/2)/sum_xx"], 0) == pytest.approx(slope)
        assert now.done == (slope == 0) == now.known.holds("lam/2 > sum_xy")


def test_whenever_two_terms_survive_they_are_the_true_ones_and_shrunk():
    for now in done_among("lasso/which-terms-survive", "gamma", np.geomspace(2e-4, 200, 61)):
        weights = lasso_weights(now, now.powers()[:, 1:], constant=True)
        assert np.flatnonzero(weights).tolist() == [0, 1]
        assert now["map_w2"] == pytest.approx(weights[1])
        assert 0 < weights[1] < 1.6


def test_the_corner_is_always_the_one_where_the_constant_is_zero():
    for now in done_among("lasso/the-corner", "gamma", np.geomspace(0.02, 2, 21)):
        assert lasso_weights(now, now.powers(), False) == pytest.approx([0, now["map_w1"]])


def test_a_confident_prior_gives_a_narrow_band_that_misses_the_truth():
    for now in done_among("posterior/credible-is-not-confidence", "gamma", [10, 0.149, 0.001]):
        design = now.powers()
        precision = design.T @ design / 0.3**2
        covariance = np.linalg.inv(precision + np.diag([0, now.state.gamma**-2]))
        assert now["standard_error"] ** 2 == pytest.approx(np.linalg.inv(precision)[1, 1])
        assert now["posterior_sd"] ** 2 == pytest.approx(covariance[1, 1])
        ends = np.array([[1, -1], [1, 1]])
        heights = ends @ covariance @ design.T @ now.y / 0.3**2
        reach = 1.96 * np.sqrt(np.diag(ends @ covariance @ ends.T))
        truth = World.of(now.state).curve(ends[:, 1])
        assert (np.abs(heights - truth) > reach).any()


def test_both_estimates_are_near_the_true_slope_whenever_the_sample_is_large():
    for now in done_among("posterior/by-the-hundred", "sample_size", [5, 800, 1200, 2048]):
        assert np.diff(World.of(now.state).curve(np.array([0.0, 1]))) == pytest.approx(1)
        assert now["map_w1"] == pytest.approx(Ridge(9).fit(now.x[:, None], now.y).coef_[0])
        assert [now["mle_w1"], now["map_w1"]] == pytest.approx([1, 1], abs=0.07)


def test_doubling_an_outliers_residual_leaves_the_median_line_where_it_was():
    before, after = (Moment("heavy-tails/twice-as-far", solved) for solved in (False, True))
    for now in (before, after):
        median = QuantileRegressor(alpha=0).fit(now.x[:, None], now.y)
        assert now.scene.mle.weights == pytest.approx([median.intercept_, *median.coef_])
    assert after.scene.mle.weights == pytest.approx(before.scene.mle.weights)
    assert after.scene.mle.residuals[-1] / before.scene.mle.residuals[-1] == pytest.approx(2, 0.02)


def test_few_degrees_of_freedom_give_the_outlier_up():
    for now in done_among("heavy-tails/a-pull-that-lets-go", "df", [50, 1.99, 0.5]):

        def cost(w, now=now):
            return -stats.t.logpdf(now.y, now.state.df, w[0] + w[1] * now.x, 0.3).sum()

        assert now.scene.mle.weights == pytest.approx(optimize.minimize(cost, [0, 1]).x, abs=1e-4)
        assert now["mle_w1"] > 0.6


def test_the_stars_have_a_lower_peak_that_trusts_the_giants():
    now = Moment("heavy-tails/two-stories", solved=True)

    def cost(p):
        return -stats.cauchy.logpdf(now.y, p[0] + p[1] * (now.x - 4.3), np.exp(p[2])).sum()

    best, other = (optimize.minimize(cost, [5, slope, -1.5]) for slope in (3, -1))
    assert now["mle_w1"] == pytest.approx(best.x[1], abs=1e-3)
    assert other.x[1] < 0
    assert best.fun < other.fun
    assert (now.x < 3.6).sum() == 4


@pytest.mark.parametrize("name", ["error-bars", "the-formula", "longer-bars-all-round"])
def test_error_bars_give_weighted_least_squares(name):
    now = Moment(f"varying-noise/{name}", solved=True)
    [slope], _ = optimize.curve_fit(lambda x, w: w * x, now.x, now.y, sigma=now.state.errors)
    assert now["mle_w0"] == pytest.approx(slope)


@pytest.mark.parametrize(
    ("name", "curve", "start"),
    [
        ("walk-downhill", lambda x, w: np.sqrt(w + x), [1]),
        ("a-better-step", lambda x, a, b: a * np.sqrt(b + x), [1, 1]),
        ("starts-matter", lambda x, a, b: a * np.sin(b * x), [1, 7]),
    ],
)
def test_the_optimisers_end_where_scipys_does(name, curve, start):
    now = Moment(f"nonlinear/{name}", solved=True)
    found, _ = optimize.curve_fit(curve, now.x, now.y, start)
    assert now.scene.formula_fit.weights == pytest.approx(found, abs=1e-4)


def test_gradient_descent_goes_from_wall_to_wall():
    moves = np.diff(Moment("nonlinear/a-better-step").scene.formula_fit.path[:, 0])
    assert (moves[2:] * moves[1:-1] < 0).mean() > 0.8
