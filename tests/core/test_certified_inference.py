"""Answers that others computed: NIST's certified values and the published cases."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.core import cases_inference as cases
from tests.core.exact_inference import REFERENCE, needs_reference


def records(kind):
    return [pytest.param(r, id=r["name"]) for r in cases.nist_records(REFERENCE, kind)]


@needs_reference
@pytest.mark.parametrize("section", cases.SECTIONS)
def test_published_cases_are_reproduced(section):
    results = list(cases.published_results(REFERENCE, section))
    assert results
    for name, ours, expected in results:
        assert_allclose(ours, expected, rtol=1e-9, err_msg=name)


@needs_reference
@pytest.mark.parametrize("record", records("linear"))
def test_nist_standard_errors_have_ten_digits(record):
    certified = record["certified"]["stderr"]
    found = cases.nist_standard_errors(record)
    assert_allclose(found, certified, rtol=1e-10, atol=0 if any(certified) else 1e-9)


@needs_reference
@pytest.mark.parametrize("record", records("nonlinear"))
@pytest.mark.parametrize("start", [0, 1])
def test_nist_formulas_reach_their_certified_weights(record, start):
    fit, certified = cases.fit_nist_formula(record, record["starts"][start]), record["certified"]
    assert_allclose(fit.weights, certified["params"], rtol=1e-8)
    assert fit.notes == ()
    # Lanczos1's residuals are 1e-13 of its y, so rounding y changes their third digit.
    tolerance = 1e-2 if record["name"] == "Lanczos1" else 1e-7
    assert_allclose(fit.standard_errors, certified["stderr"], rtol=tolerance)


def test_the_portable_cases_are_finite_and_repeatable():
    first = cases.answers(None, False)
    assert all(values and np.isfinite(values).all() for values in first.values())
    assert first == cases.answers(None, False)
