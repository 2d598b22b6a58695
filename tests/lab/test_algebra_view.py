import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import linalg

import core
from app.lab import space
from app.lab.picture import Line
from app.lab.scene import Focus
from app.lab.views.matrices import shown
from app.lab.views.projection import slice_of
from tests.support.desk import Page, plain_text, read_number
from tests.support.sheets import dots, finished, marks, sheet_for, state_with

X, Y = np.array([-0.9, -0.4, 0.1, 0.5, 1.0]), np.array([0.3, -0.8, 0.4, 1.1, 0.6])
A = X[:, None] ** np.arange(3)
MODEL = {"x": X, "y": Y, "view": "algebra", "degree": 2}


def tables(html):
    found = {}
    for name, body in re.findall(r"<caption>(.*?)</caption>.*?<tbody>(.*?)</tbody>", html):
        rows = [re.findall(r"<td>(.*?)</td>", row) for row in body.split("</tr>")]
        found[plain_text(name)] = np.squeeze([list(map(read_number, row)) for row in rows if row])
    return found


@pytest.mark.parametrize("errors", [None, np.array([0.1, 0.2, 0.5, 0.2, 1.0])])
def test_the_matrices_hold_the_students_numbers(errors):
    bars = {} if errors is None else {"errors": errors, "error_bars": True}
    scale = np.ones(5) if errors is None else errors
    a, y = A / scale[:, None], Y / scale
    weights = sm.WLS(Y, A, scale**-2).fit().params
    expected = {"A": a, "y": y, "AᵀA": a.T @ a, "w": weights, "Aᵀy": a.T @ y}
    told = tables(sheet_for(**MODEL, **bars).html)
    assert told.keys() == expected.keys()
    for name, values in expected.items():
        assert told[name] == pytest.approx(values, rel=0.006), name


def test_a_long_matrix_keeps_its_order_and_the_marked_row():
    for count in range(1, 14):
        for wanted in range(count):
            places = list(shown(count, 8, wanted))
            kept = [at for at in places if at is not None]
            assert {0, wanted, count - 1} <= set(kept)
            assert len(places) <= 8
            assert kept == sorted(set(kept))
            assert places.count(None) == (np.diff(kept) > 1).sum()


@pytest.mark.parametrize("on_constant", [False, True])
def test_eigenvalues_are_those_of_scipy_with_and_without_lambda(on_constant):
    ridge = {"prior": "gaussian", "sigma": 0.5, "gamma": 0.4, "prior_on_constant": on_constant}
    panel = sheet_for(**MODEL, **ridge, algebra_picture="eigenvalues").panels[0]
    penalty = 0.5**2 / 0.4**2 * np.diag([on_constant, 1, 1])
    for role, matrix in (("data", A.T @ A), ("map", A.T @ A + penalty)):
        assert 10 ** dots(panel, role)[1] == pytest.approx(linalg.eigvalsh(matrix)[::-1])


def test_the_slider_runs_through_different_fits_that_are_equally_good():
    x, y = np.array([-0.5, -0.5, 0.6, 0.6]), np.array([0.0, 1.0, -1.0, 0.4])
    page, seen = Page(**MODEL | {"x": x, "y": y}), []
    assert not page.shown["equal_fit:row"]["hidden"]
    assert "1 zero eigenvalue" in page.text("caption")
    for position in (-1, 0, 0.7):
        page.set(equal_fit=position)
        weights = tables(page.html("view-text"))["w"]
        assert np.polyval(weights[::-1], [-0.5, 0.6]) == pytest.approx([0.5, -0.3], abs=0.02)
        grid, curve = page.curve("hand")
        visible = np.isfinite(curve)
        assert curve[visible] == pytest.approx(np.polyval(weights[::-1], grid[visible]), abs=0.03)
        assert "‖y − Aw‖² = 1.48 " in page.text("view-text")
        seen.append(weights[2])
    assert len(set(seen)) == 3
    page.set(degree=1)
    assert page.shown["equal_fit:row"]["hidden"]


@pytest.mark.parametrize("degree", [0, 1, 2, 3])
def test_the_slice_holds_y_and_its_projection_whole(degree):
    design = X[:, None] ** np.arange(degree + 1)
    fitted = design @ linalg.lstsq(design, Y)[0]
    rows = slice_of(core.Diagnosis(core.fit(X, Y, core.Polynomial(degree))))
    assert rows.T @ rows @ Y == pytest.approx(Y)
    assert rows[:2].T @ rows[:2] @ Y == pytest.approx(fitted)
    assert rows[2] @ design == pytest.approx(0, abs=1e-12)


def test_seen_from_the_side_the_drawn_triangle_has_the_true_angle():
    fitted = A @ linalg.lstsq(A, Y)[0]
    widths = []
    for turn in (0, 90):
        sheet = sheet_for(**MODEL, algebra_picture="projection", turn=turn, tilt=0)
        y, error = (marks(sheet.panels[0], Line, role)[0] for role in ("data", "test"))
        assert np.diff(error.x) == pytest.approx(0)
        widths.append(np.diff(y.x)[0] / np.diff(y.y)[0])
    assert np.hypot(*widths) == pytest.approx(linalg.norm(fitted) / linalg.norm(Y - fitted))
    assert f"of length {linalg.norm(Y - fitted):.3}" in sheet.caption


def test_turning_keeps_lengths():
    state = state_with(turn=33, tilt=-51)
    flat = np.array(space.project(state, *np.eye(3)))
    assert flat @ flat.T == pytest.approx(np.eye(2))


def test_a_marked_point_is_told_its_leverage():
    state = state_with(**MODEL, algebra_picture="eigenvalues")
    leverage = sm.OLS(Y, A).fit().get_influence().hat_matrix_diag[3]
    assert f"leverage {leverage:.2f}" in finished(state, Focus(hovered=3))[0].html
