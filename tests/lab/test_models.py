"""The models beyond one input, one σ and a built-in basis."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import curve_fit, minimize
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.preprocessing import PolynomialFeatures

from tests.support.desk import Page, read_number


def several_inputs(count, **values):
    rng = np.random.default_rng(count)
    inputs = rng.uniform(0, 4, (30, count))
    y = inputs @ np.arange(1, count + 1) + inputs[:, 0] * inputs[:, 1] + rng.normal(size=30)
    return Page(x=inputs[:, 0], y=y, other_inputs=inputs[:, 1:].T.tolist(), **values), inputs, y


def test_dragging_the_end_of_a_bar_gives_weighted_least_squares():
    page = Page(error_bars=True, degree=2, prior="none")
    place, s = page.place_of(4), page.state
    top = place["v"] + s.sigma / (s.y_max - s.y_min)
    page.send("pull", picture="plot", handle=0, u=place["u"], v=top)
    page.send("move", u=place["u"], v=place["v"] + 0.3)
    page.send("release")
    errors = [s.sigma] * 4 + [1.2] + [s.sigma] * 7
    assert page.state.errors == pytest.approx(errors, abs=0.01)
    peer = sm.WLS(s.y, np.vander(s.x, 3, True), weights=page.state.errors**-2).fit()
    assert page.result["mle"]["weights"] == pytest.approx(peer.params)


def test_a_point_keeps_its_own_columns_as_others_come_and_go():
    page = Page(errors=np.arange(1.0, 13), held_out=[0] * 11 + [1])
    page.send("erase", **page.place_of(0))
    page.send("add", u=0.5, v=0.5)
    assert page.state.errors[:11].tolist() == list(range(2, 13))
    assert page.state.held_out.tolist() == [0] * 10 + [1, 0]


def test_held_out_points_are_drawn_but_not_fitted():
    page = Page(held_out=[0, 1] * 6, degree=2)
    s = page.state
    assert page.result["mle"]["weights"] == pytest.approx(np.polyfit(s.x[::2], s.y[::2], 2)[::-1])
    assert page.shown["plot"]["dots"]["edge"].count("test") == 6


def test_a_prior_mean_on_every_weight_is_ridge_about_that_mean():
    page = Page(prior_mean=-0.5, prior_on_constant=True, degree=3, gamma=0.3)
    design = np.vander(page.state.x, 4, True)
    peer = Ridge(1.0, fit_intercept=False).fit(design, page.state.y + 0.5 * design.sum(axis=1))
    assert page.result["map"]["weights"] == pytest.approx(peer.coef_ - 0.5)
    assert "(wj+0.5)2" in page.text("objective")


def test_the_power_prior_minimises_the_objective_that_is_printed():
    page = Page(prior="power", power=1.4, degree=3, gamma=0.5)
    design, y = np.vander(page.state.x, 4, True), page.state.y
    assert "∑iri22·0.32" in page.text("objective")
    assert "∑j|wj|1.41.4·0.51.4" in page.text("objective")

    def printed(w):
        return ((y - design @ w) ** 2).sum() / 0.18 + (abs(w[1:]) ** 1.4).sum() / (1.4 * 0.5**1.4)

    assert page.result["map"]["weights"] == pytest.approx(minimize(printed, np.ones(4)).x, abs=1e-4)


def test_typed_terms_are_fitted_and_named():
    page = Page(basis="terms", terms="x, sin(3*x), x^2 + 1,", intercept=False)
    x = page.state.x
    design = np.column_stack([x, np.sin(3 * x), x**2 + 1])
    assert page.result["mle"]["weights"] == pytest.approx(np.linalg.lstsq(design, page.state.y)[0])
    assert "\u202f(x^2 + 1)" in page.text("remarks")


def test_a_formula_reaches_scipys_fit_and_its_printed_equation_holds():
    page = Page(basis="formula", formula="y = a*sin(b*x)", start="b = 2,5", noise="cauchy")
    s = page.state
    peer = curve_fit(lambda x, a, b: a * np.sin(b * x), s.x, s.y, [1, 2.5], xtol=1e-14)[0]
    assert page.result["mle"]["weights"] == pytest.approx(peer, rel=1e-4)
    assert "Gaussian noise" in page.text("objective")
    a, b = map(read_number, re.findall(r"=\xa0([^,]+)", page.text("remarks")))
    x, y = page.curve("mle")
    assert y == pytest.approx(a * np.sin(b * x), abs=0.005)


def test_a_search_cut_short_is_not_called_the_mle():
    page = Page(basis="formula", method="gradient-descent", steps=2)
    assert page.shown["plot"]["labels"]["text"] == ["Last step"]
    assert page.result["notes"]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"basis": "terms", "terms": "log(x)"}, "log(x) is undefined"),
        ({"basis": "terms", "terms": "<script>"}, "<"),
        ({"basis": "formula", "formula": "2x"}, "2*x"),
        ({"basis": "formula", "formula": "sqrt(w + x)", "start": "w = 0"}, "domain"),
        ({"basis": "formula", "start": "c = 2"}, "c, which is not a weight"),
        ({"basis": "formula", "start": "<b>"}, "name = number"),
        ({"held_out": [1] * 12}, "every point is held out"),
        ({"other_inputs": [[0] * 12] * 3}, "715 terms"),
    ],
)
def test_a_model_that_cannot_be_fitted_says_why_and_keeps_the_points(values, cause):
    page = Page(**values)
    assert cause in page.text("remarks")
    assert not re.search("<(script|b)>", page.html("remarks"))
    assert len(page.state.x) == 12


@pytest.mark.parametrize("count", [2, 3])
def test_several_inputs_are_fitted_with_their_cross_terms(count):
    page, inputs, y = several_inputs(count, degree=2)
    peer = LinearRegression().fit(
        PolynomialFeatures(2, include_bias=False).fit_transform(inputs), y
    )
    assert page.result["mle"]["weights"] == pytest.approx([peer.intercept_, *peer.coef_])
    assert "x₁x₂" in page.text("weights")
    assert not Page(page.shown["link"]["fragment"]).state.differences(page.state)


def test_many_inputs_show_predicted_against_actual():
    page, inputs, y = several_inputs(3, degree=1, prior="none")
    dots, predicted = page.shown["plot"]["dots"], LinearRegression().fit(inputs, y).predict(inputs)
    scale, shift = np.polyfit(y, dots["v"], 1)
    assert dots["u"] == pytest.approx(scale * predicted + shift, abs=1e-5)


def test_a_plane_seen_from_the_side_runs_through_its_points():
    page, inputs, _ = several_inputs(2, degree=1, prior="none", turn=0, tilt=0)
    page.set(y=3 * inputs[:, 0] + 1)
    (u, v), dots = page.lines("mle")[0], page.shown["plot"]["dots"]
    line = np.polyfit(dots["u"], dots["v"], 1)
    assert v[np.isfinite(v)] == pytest.approx(np.polyval(line, u[np.isfinite(v)]), abs=1e-5)
    page.send("pull", picture="plot", handle=None, u=0.5, v=0.5)
    page.send("move", u=0.7, v=0.4)
    assert page.state.turn > 0
    assert page.state.tilt > 0


@pytest.mark.parametrize("basis", ["radial", "fourier", "terms", "formula"])
@pytest.mark.parametrize("count", [2, 4])
def test_every_basis_takes_several_inputs(basis, count):
    page, _, _ = several_inputs(count, basis=basis, terms="x1, x2^2", formula="a*x1 + x2^b")
    assert np.isfinite(page.result["mle"]["weights"]).all()
    assert "ŷ = " in page.text("remarks")


@pytest.mark.parametrize("method", ["levenberg-marquardt", "gradient-descent"])
def test_the_optimisers_path_runs_downhill_on_the_true_error(method):
    page = Page(basis="formula", formula="sqrt(w + x)", start="w = 5", view="optimiser")
    page.set(method=method, y=np.sqrt(2 + page.state.x) + np.resize([0.1, -0.1], 12))
    s, picture = page.state, page.session._pictures["view1"]
    path = next(mark for mark in picture.marks if mark.role == "hand")
    assert path.y == pytest.approx([((s.y - np.sqrt(w + s.x)) ** 2).sum() for w in path.x])
    assert (np.diff(path.y) <= 1e-12).all()
    best = curve_fit(lambda x, w: np.sqrt(w + x), s.x, s.y, [5])[0]
    assert (path.x[0], path.x[-1]) == (5, pytest.approx(best[0], rel=1e-5))


def test_a_press_on_the_error_surface_starts_the_search_there():
    page = Page(basis="formula", start="b = 2.5", view="optimiser")
    before = page.session._pictures["view1"]
    page.send("pull", picture="view1", handle=None, u=0.25, v=0.75)
    page.send("release")
    assert page.state.start == f"a = {before.x.value(0.25):g}, b = {before.y.value(0.75):g}"
