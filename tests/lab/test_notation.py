import numpy as np
import pytest

from app.lab.axes import Axis
from app.lab.notation import number
from tests.support.desk import read_number


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (2e-5, "2.00×10⁻⁵"),
        (-0.0, "0"),
        (-0.0004, "−4.00×10⁻⁴"),
        (0.99996, "1.00"),
        (12345.6, "12346"),
        (float("nan"), "undefined"),
        (None, "undefined"),
        (float("inf"), "∞"),
    ],
)
def test_numbers_are_sized_to_their_scale(value, text):
    assert number(value) == text


def test_a_printed_number_keeps_the_digits_asked_for():
    rng = np.random.default_rng(0)
    for value in rng.normal(size=500) * 10.0 ** rng.integers(-30, 30, 500):
        for digits in (3, 9):
            for trim in (False, True):
                printed = read_number(number(value, digits, trim=trim))
                assert printed == pytest.approx(value, rel=5.01 * 10.0**-digits, abs=0)


@pytest.mark.parametrize(
    "values",
    [[0, 1], [403.1, 404.9], [1.7e9, 1.7e9 + 60], [-3e-9, 1e-9], [5, 5], [0], [-1e15, 1e15], []],
)
def test_an_axis_holds_its_values_and_labels_its_ticks_truly(values):
    axis = Axis.around(values)
    assert all(axis.low < value < axis.high for value in values)
    ticks = axis.ticks()
    assert 1 <= len(ticks) <= 8
    for at, text in ticks:
        assert axis.low <= at <= axis.high
        assert read_number(text) == pytest.approx(at, abs=axis.span * 1e-6, rel=0)
