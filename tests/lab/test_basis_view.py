import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge

from app.lab.picture import Area, Pointer
from app.lab.scene import Focus
from tests.support.sheets import dots, finished, line, marks, sheet_for, state_with, unbundled

X = np.linspace(-1, 1, 15)
Y = np.sin(3 * X) + 0.2 * np.random.default_rng(0).normal(size=15)
POWERS = X[:, None] ** [1, 2, 3]
MODEL = {"x": X, "y": Y, "view": "basis", "degree": 3, "sigma": 0.3, "gamma": 0.7}


def test_the_drawn_terms_are_ridge_weights_times_powers_and_sum_to_the_curve():
    ridge = Ridge(0.3**2 / 0.7**2).fit(POWERS, Y)
    weights = np.array([ridge.intercept_, *ridge.coef_])
    terms, bars = sheet_for(**MODEL, prior="gaussian").panels
    x, drawn = unbundled(*line(terms, "map"))
    assert drawn == pytest.approx(weights[:, None] * x ** np.arange(4)[:, None])
    assert drawn.sum(axis=0) == pytest.approx(line(terms, "map", 1)[1])
    assert marks(bars, Area, "map")[0].y[1::5] == pytest.approx(weights)
    assert marks(bars, Area, "mle")[0].y[1::5] == pytest.approx(np.polyfit(X, Y, 3)[::-1])


@pytest.mark.parametrize(
    "values",
    [
        {"basis": "radial"},
        {"basis": "fourier", "intercept": False},
        {"standardize": True, "prior": "laplace"},
        {"basis": "terms", "terms": "x, sqrt(x + 1)"},
        {"other_inputs": [np.cos(9 * X)], "degree": 2},
    ],
)
def test_the_terms_of_every_basis_sum_to_the_curve(values):
    panel = sheet_for(**MODEL | values).panels[0]
    role = "map" if "prior" in values else "mle"
    total = unbundled(*line(panel, role))[1].sum(axis=0)
    assert total == pytest.approx(line(panel, role, 1)[1], nan_ok=True)
    assert np.isfinite(total).sum() > 100


def test_bars_on_a_signed_log_scale_agree_with_its_ticks():
    bars = sheet_for(**MODEL | {"prior": "gaussian", "gamma": 0.005}).panels[1]
    assert "signed log" in bars.title
    at, text = next(tick for tick in bars.picture.y.ticks() if tick[0] > 0)
    knee = float(text) / np.sinh(at)
    drawn = knee * np.sinh(marks(bars, Area, "mle")[0].y[1::5])
    assert drawn == pytest.approx(np.polyfit(X, Y, 3)[::-1])


@pytest.mark.parametrize(
    ("prior", "peer"),
    [("gaussian", Ridge), ("laplace", lambda lam: Lasso(lam / 30, tol=1e-12, max_iter=10**5))],
)
def test_the_path_is_what_scikit_learn_gives_at_each_lambda(prior, peer):
    panel = sheet_for(**MODEL, prior=prior, basis_picture="path").panels[0]
    lambdas, paths = unbundled(*line(panel, "map"))
    expected = [peer(lam).fit(POWERS, Y).coef_ for lam in lambdas[::4]]
    assert paths.T[::4] == pytest.approx(np.array(expected), abs=1e-6)


def test_a_hovered_point_rings_the_weights_that_the_others_give():
    state = state_with(**MODEL, prior="gaussian", basis_picture="path")
    panel = finished(state, Focus(hovered=2))[0].panels[0]
    ridge = Ridge(0.3**2 / 0.7**2).fit(np.delete(POWERS, 2, axis=0), np.delete(Y, 2))
    assert dots(panel, "hand")[1] == pytest.approx(ridge.coef_)


def test_the_caption_counts_the_zeros_of_lasso():
    values = MODEL | {"prior": "laplace", "gamma": 0.1}
    zeros = (Lasso(2 * 0.3**2 / 0.1 / 30).fit(POWERS, Y).coef_ == 0).sum()
    assert 0 < zeros < 3
    assert f"holds {zeros} weight" in sheet_for(**values).caption
    assert f"holds {zeros} of 3" in sheet_for(**values, basis_picture="path").caption


@pytest.mark.parametrize(
    ("values", "symbol", "gamma"),
    [
        ({"prior": "gaussian"}, "λ", 0.3 / 2),
        ({"prior": "laplace"}, "λ", 2 * 0.3**2 / 4),
        ({"prior": "laplace", "noise": "laplace"}, "λ", 0.3 / 4),
        ({"prior": "gaussian", "noise": "cauchy"}, "γ", 4),
        ({"prior": "gaussian", "sigma": None}, "γ", 4),
    ],
)
def test_a_click_at_4_on_the_path_sets_the_gamma_that_goes_with_it(values, symbol, gamma):
    values = MODEL | values | {"basis_picture": "path"}
    picture = sheet_for(**values).panels[0].picture
    assert picture.x.label.startswith(symbol)
    assert picture.surface(state_with(**values), Pointer(4, 0, 4, 0)) == {
        "gamma": pytest.approx(gamma)
    }
