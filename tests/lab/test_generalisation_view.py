import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats
from sklearn.linear_model import LinearRegression, QuantileRegressor, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from app.lab.generator.sample import SPARE
from app.lab.generator.world import World
from app.lab.picture import Pointer
from core.validation import assign_folds
from tests.support.desk import plain_text, read_number
from tests.support.sheets import dots, finished, line, sheet_for, state_with, unbundled

WAVE = {"truth": "wave", "view": "generalisation", "sample_size": 30, "sigma": 0.25, "gamma": 2}
STATE = state_with(**WAVE)
(X, X_TEST), (Y, Y_TEST) = np.split(STATE.x, [30]), np.split(STATE.y, [30])
FOLDS = PredefinedSplit(assign_folds(30, 5, 0))


def powers(x, degree):
    return x[:, None] ** np.arange(1, degree + 1)


def errors_of(peer, degree, power=2):
    design = powers(X, degree)
    folded = cross_val_predict(peer, design, Y, cv=FOLDS)
    peer.fit(design, Y)
    misses = peer.predict(design) - Y, folded - Y, peer.predict(powers(X_TEST, degree)) - Y_TEST
    return [np.mean(np.abs(each) ** power) for each in misses]


def drawn_errors(panel, role):
    return np.array([line(panel, each)[1] for each in ("data", role, "test")]).T


def test_errors_by_degree_are_those_of_scikit_learn():
    sheet = sheet_for(**WAVE, prior="gaussian")
    peers = {"mle": LinearRegression(tol=0), "map": Ridge(0.25**2 / 2**2)}
    for panel, (role, peer) in zip(sheet.panels, peers.items(), strict=True):
        expected = np.array([errors_of(peer, degree) for degree in range(1, 16)])
        assert drawn_errors(panel, role)[1:] == pytest.approx(expected, rel=1e-4)
        best = 1 + expected[:, 1].argmin()
        assert f"degree\xa0{best} for the {role.upper()}" in plain_text(sheet.caption)


def test_errors_by_lambda_are_those_of_scikit_learn():
    sheet = sheet_for(**WAVE, prior="gaussian", degree=6, generalisation_picture="penalty")
    lambdas = line(sheet.panels[0], "map")[0]
    expected = np.array([errors_of(Ridge(lam), 6) for lam in lambdas])
    assert drawn_errors(sheet.panels[0], "map") == pytest.approx(expected, rel=1e-5)
    told = read_number(re.search(r"λ\xa0=\xa0(\S+)", sheet.caption)[1])
    assert told == pytest.approx(lambdas[expected[:, 1].argmin()], rel=0.05)


def test_laplace_noise_is_judged_by_absolute_error():
    panel = sheet_for(**WAVE, noise="laplace").panels[0]
    assert "absolute" in panel.title
    expected = errors_of(QuantileRegressor(alpha=0), 3, power=1)
    assert drawn_errors(panel, "mle")[3] == pytest.approx(expected, rel=1e-6)


def test_heavy_tails_are_judged_by_log_loss():
    def loss(w, x=X, y=Y):
        return -stats.t.logpdf(y - np.polyval(w, x), 4, scale=0.25).mean()

    best = optimize.minimize(loss, np.polyfit(X, Y, 3), tol=1e-10).x
    panel = sheet_for(**WAVE, noise="student").panels[0]
    train, _, test = drawn_errors(panel, "mle")[3]
    assert "log-loss" in panel.title
    assert [train, test] == pytest.approx([loss(best), loss(best, X_TEST, Y_TEST)], abs=1e-5)


def test_with_error_bars_each_point_is_judged_by_its_own_sigma():
    state = state_with(**WAVE, noise_growth=8, error_bars=True)
    design = sm.add_constant(powers(state.x, 3))
    fit = sm.WLS(state.y[:30], design[:30], state.errors[:30] ** -2).fit()
    losses = -stats.norm.logpdf(state.y, fit.predict(design), state.errors)
    train, _, test = drawn_errors(finished(state)[0].panels[0], "mle")[3]
    assert [train, test] == pytest.approx([losses[:30].mean(), losses[30:].mean()])


def test_among_exact_fits_the_simplest_is_preferred():
    x = np.linspace(-1, 1, 30)
    assert "degree\xa02 " in sheet_for(x=x, y=x**2 + 1, view="generalisation").caption


@pytest.mark.parametrize(
    ("basis", "setting"), [("polynomial", "degree"), ("radial", "bumps"), ("fourier", "harmonics")]
)
def test_a_click_goes_to_that_model_whose_errors_lie_on_the_curves(basis, setting):
    picture = sheet_for(**WAVE, basis=basis).panels[0].picture
    assert picture.surface(STATE, Pointer(4.3, 1, 4.3, 1)) == {setting: 4}
    panel = sheet_for(**WAVE, basis=basis, **{setting: 4}).panels[0]
    for role in ("data", "test"):
        sizes, errors = line(panel, role)
        assert dots(panel, role)[1] == pytest.approx(errors[sizes == 4])


@pytest.mark.parametrize("shift", [0, 0.5])
def test_bias_and_variance_agree_with_the_closed_form_for_ridge(shift):
    values = {"degree": 4, "prior": "gaussian", "gamma": 0.3, "test_shift": shift}
    sheet = sheet_for(**WAVE | values, generalisation_picture="resample")
    at, biases = np.linspace(-1, 1, 4001) + shift, []
    for row, peer in enumerate((LinearRegression(), Ridge(0.25**2 / 0.3**2))):
        gains = peer.fit(powers(X, 4), np.eye(30)).predict(powers(at, 4))
        bias = np.mean((gains @ np.sin(np.pi * X) - np.sin(np.pi * at)) ** 2)
        variance = 0.25**2 * (gains**2).sum(axis=1).mean()
        cells = re.findall(r"<td>([^<]+)</td>", sheet.html)[4 * row : 4 * row + 4]
        told = [read_number(cell) for cell in cells]
        assert told[0] == pytest.approx(bias, rel=0.06)
        assert told[1] == pytest.approx(variance, rel=0.05)
        assert told[2:] == pytest.approx([0.25**2, sum(told[:3])], rel=0.06)
        biases.append(bias)
    assert f"less variance and {'more' if biases[1] > biases[0] else 'less'} bias" in sheet.caption


def test_each_resampled_curve_is_a_fit_to_a_fresh_sample():
    panel = sheet_for(**WAVE, degree=3, generalisation_picture="resample").panels[0]
    x, curves = unbundled(*line(panel, "mle"))
    noise = World.of(STATE).scatter(SPARE + 7, X)
    for curve, sign in zip(curves[14:16], (1, -1), strict=True):
        weights = np.polyfit(X, np.sin(np.pi * X) + sign * noise, 3)
        assert curve == pytest.approx(np.polyval(weights, x))
    assert line(panel, "data")[1] == pytest.approx(curves.mean(axis=0))


def test_a_wild_but_unbiased_model_shows_no_bias():
    sheet = sheet_for(**WAVE | {"truth": "line"}, degree=15, generalisation_picture="resample")
    assert "<td>0</td>" in sheet.html
    assert "through variance" in sheet.caption


def test_distances_from_the_truth_are_those_of_brute_force():
    sheet = sheet_for(**WAVE, degree=3, prior="gaussian", generalisation_picture="growth")
    world, at = World.of(STATE), np.linspace(-1, 1, 4001)

    def distance(peer, x, y):
        curve = peer.fit(powers(x, 3), y).predict(powers(at, 3))
        return np.sqrt(np.mean((curve - np.sin(np.pi * at)) ** 2))

    for role, peer in (("mle", LinearRegression()), ("map", Ridge(0.25**2 / 2**2))):
        sizes, drawn = line(sheet.panels[0], role)
        for size, height in zip(sizes.astype(int)[2::4], drawn[2::4], strict=True):
            xs = {k: world.inputs(k, size) for k in range(SPARE, SPARE + 5)}
            each = [
                distance(peer, x, np.sin(np.pi * x) + world.scatter(k, x)) for k, x in xs.items()
            ]
            assert height == pytest.approx(np.median(each), rel=0.01)
        assert dots(sheet.panels[0], role)[1] == pytest.approx(distance(peer, X, Y), rel=0.01)
    floor = distance(LinearRegression(), at, np.sin(np.pi * at))
    assert line(sheet.panels[0], "truth")[1] == pytest.approx(floor, rel=0.01)
    assert floor < drawn[-1] < 1.1 * floor


@pytest.mark.parametrize("picture", ["resample", "growth"])
def test_what_needs_the_truth_shows_only_with_the_generator(picture):
    sheet = sheet_for(x=X, y=Y, view="generalisation", generalisation_picture=picture)
    assert not sheet.panels
    assert "needs the true curve" in sheet.caption
