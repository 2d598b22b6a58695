import math
import re

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.formula import MAX_DEPTH, MAX_LENGTH, Formula


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2*x", 7),
        ("-x^2", -9),
        ("2^x^2", 512),
        ("2**-x", 0.125),
        ("12/x/2", 2),
        ("1 - x - 1", -3),
        ("+x*-2", -6),
        ("1e-1*x + .5 + 2.", 2.8),
        ("y = x² − 2·x", 3),
        ("f(x) = ln(x) × π", math.log(3) * math.pi),
        ("√(x + 1) ÷ 1e−1", 20),
    ],
)
def test_formulas_read_as_in_a_textbook(text, expected):
    assert Formula(text).evaluate({"x": 3}) == pytest.approx(expected, rel=1e-15)


def test_names_come_once_in_order_of_appearance():
    assert Formula("lambda*exp(-β*x₁) + lambda + pi + negate").names == (
        ("lambda", "β", "x1", "negate")
    )


def test_a_constant_takes_the_shape_of_the_inputs():
    assert Formula("2").evaluate({"x": np.zeros(3)}).tolist() == [2, 2, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2x", "write 2*x"),
        ("(x+1)(x-1)", "write (x+1)*(…)"),
        ("a(x+1)", "write a*(…)"),
        ("sinh(x)", "not one of the functions"),
        ("sin x", "as in sin(x)"),
        ("(x", "never closed"),
        ("x)", "no '('"),
        ("x +", "missing at the end"),
        ("x * / 2", "before '/'"),
        ("y =", "empty"),
        ("z = x", "right-hand side"),
        ("1,5*x", "with a point"),
        ("|x|", "abs(x)"),
        ("x[0]", "round brackets"),
        ("x.real", "cannot contain '.'"),
        ("__import__('os')", "cannot contain"),
        ("1e999", "too large"),
        ("x+" * MAX_LENGTH + "x", "longer than"),
        ("(" * MAX_DEPTH + "x" + ")" * MAX_DEPTH, "nested"),
        ("-" * 200 + "x", "nested"),
        ("x^" * 200 + "x", "nested"),
        (None, "must be text"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        Formula(text)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"x2w+-*/^()² .e=", "sqrt(", "log("]), max_size=9).map("".join))
def test_any_text_is_refused_or_has_a_value_or_a_reason(text):
    try:
        formula = Formula(text)
    except ValueError as error:
        assert str(error).endswith(".")
        return
    values = dict.fromkeys(formula.names, -1.5)
    assert np.isfinite(formula.evaluate(values)) == (formula.domain_problem(values) is None)


def test_derivatives_equal_those_taken_in_high_precision():
    formula = Formula("sqrt(a+x)*exp(-b*x)/log(a) - sin(a*x)^2 + cos(b)*tan(a) + arctan(b/x)")
    second = Formula("abs(b-a)^(a*x)")

    def exact(a, b, x):
        m = mpmath
        first = m.sqrt(a + x) * m.exp(-b * x) / m.log(a) - m.sin(a * x) ** 2
        return first + m.cos(b) * m.tan(a) + m.atan(b / x) + abs(b - a) ** (a * x)

    x = [0.3, 1.7]
    _, jacobian = Formula(f"{formula.text} + {second.text}").differentiate(
        {"a": 2.5, "b": 0.4, "x": x}, ["a", "b"]
    )
    with mpmath.workdps(40):
        orders = [(1, 0, 0), (0, 1, 0)]
        expected = [[float(mpmath.diff(exact, (2.5, 0.4, at), o)) for o in orders] for at in x]
    np.testing.assert_allclose(jacobian, expected, rtol=1e-13)


@pytest.mark.parametrize("text", ["sqrt(w*x)", "x^w", "(w*x)^0.5"])
def test_a_point_that_no_weight_can_move_has_slope_zero(text):
    assert Formula(text).differentiate({"w": 2, "x": 0}, ["w"])[1] == 0


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("1 + sqrt(w + x)", "sqrt needs a value of at least 0, but w + x is -1 at w = -3, x = 2"),
        ("log(x - 2)", "log needs a value above 0, but x - 2 is 0 at x = 2"),
        ("w/(x - 2)", "divisor other than 0, but x - 2 is 0"),
        ("w^(1/x)", "but w is -3"),
        ("exp(1000*x)", "exp(1000*x) is too large"),
    ],
)
def test_leaving_the_domain_is_explained(text, reason):
    assert reason in Formula(text).domain_problem({"w": -3, "x": [2, 5]})


def test_a_name_without_a_value_is_named():
    with pytest.raises(ValueError, match="uses w"):
        Formula("w*x").evaluate({"x": 1})
