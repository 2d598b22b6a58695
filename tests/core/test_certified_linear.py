"""Linear fits against NIST's certified values and published results."""

import json

import numpy as np
import pytest

import core
from tests.core import cases_linear
from tests.core.exact_inference import REFERENCE, needs_reference

PRESENT = REFERENCE.is_dir()
NIST = cases_linear.nist_cases(REFERENCE) if PRESENT else {}
PUBLISHED = cases_linear.published_cases(REFERENCE) if PRESENT else {}

pytestmark = needs_reference


def group(*names):
    return pytest.mark.parametrize("name", [k for k in PUBLISHED if k.split("/")[0] in names])


def kinds(fit):
    return [note.kind for note in fit.notes]


def test_no_reference_case_is_left_out():
    assert (len(NIST), len(PUBLISHED)) == (11, 20 + 3 + 8 + 15 + 2 + 10 + 10)


@pytest.mark.parametrize("name", NIST)
def test_every_nist_weight_has_twelve_digits(name):
    case, record = NIST[name]
    np.testing.assert_allclose(case.fit().weights, record["certified"]["params"], rtol=1e-12)


@group("ols", "wls", "lad", "student_t", "ridge", "lasso")
def test_published_figures_are_reproduced(name):
    case, record = PUBLISHED[name]
    assert cases_linear.published_error(case.fit(), record) < 1e-9


@group("lad")
def test_tie_in_absolute_errors_is_noted_where_it_is_published(name):
    case, record = PUBLISHED[name]
    fit = case.fit()
    assert kinds(fit) == ([] if record["unique"] else ["not_unique"])
    assert len(fit.tied(3)) == (0 if record["unique"] else 3)
    for other in fit.tied(3):
        total = np.abs(case.y - other.predict(case.x)).sum()
        assert total == pytest.approx(record["sum_abs_residuals"], rel=1e-12)
        assert np.abs(other.weights - fit.weights).max() > 0.01


@group("student_t")
def test_other_maxima_are_those_published(name):
    case, record = PUBLISHED[name]
    fit, others = case.fit(), record["other_local_maxima"]
    assert kinds(fit) == ["other_maximum"] * bool(others)
    for found, other in zip(fit.alternatives, others, strict=True):
        assert cases_linear.published_error(found, other) < 1e-8


@group("student_t")
def test_likelihood_is_called_unbounded_below_the_published_df(name):
    case, record = PUBLISHED[name]
    limit = record["unbounded_below_nu"]
    assert "unbounded" in kinds(case.fit(noise=core.StudentNoise(0.95 * limit)))
    assert "unbounded" not in kinds(case.fit(noise=core.StudentNoise(1.05 * limit)))


@group("cauchy_unbounded")
def test_unbounded_cauchy_likelihood_is_said(name):
    case, record = PUBLISHED[name]
    fit = case.fit()
    assert kinds(fit) == ["unbounded"]
    assert fit.log_likelihood == np.inf
    assert (fit.residuals == 0).sum() == record["max_points_on_one_fit"]


def test_lasso_at_the_knots_of_the_published_path():
    (path,) = json.loads((REFERENCE / "published.json").read_text(encoding="utf-8"))["lasso_path"]
    case, _ = PUBLISHED["lasso/diabetes_std_100"]
    for lam, slopes in zip(path["knots_lam"], path["slopes_at_knots"], strict=True):
        fit = core.fit_norms(case.x, case.y, q=1, lam=lam, standardize=True)
        np.testing.assert_allclose(fit.standardized_weights[1:], slopes, atol=1e-8)


def test_stars_at_a_fixed_scale_follow_the_giants():
    case, _ = PUBLISHED["student_t/stars_nu_1"]
    assert case.fit(noise=core.CauchyNoise(0.55)).weights[1] == pytest.approx(-0.56, abs=0.005)
