"""What is typed: a formula, a number, and a response to any kind of question."""

import math

import numpy as np
import pytest
from hypothesis import strategies as st

from app.lab.quiz import marking
from app.lab.typed_number import read_number
from core import Formula
from tests.fuzz.capped import Caps, OverTheCapError, Refusal
from tests.fuzz.inputs import texts
from tests.support.quiz import KINDS, round_of

CAPS = Caps(steps=50_000, memory=2_000_000)
FORMULAS = ("y = a*exp(-b*x) + c", "sqrt(w + x)/(1 + x²)", "√(abs(x1 - 2.5e-3))**π", "-w₁^-2")
NUMBERS = ("0,5", "-1 234.5e-3", "2×10⁻³", "1/3", "12.5%", "1'000.25", "3 x 10^2", "1.234.567,8")


def test_the_caps_catch_each_kind_of_fault():
    with pytest.raises((OverTheCapError, AssertionError), match="steps"):
        CAPS.run(lambda: [k for k in range(10**9) if k < 0])
    with pytest.raises(AssertionError, match="bytes"):
        CAPS.run(bytes, 10**7)
    with pytest.raises(AssertionError, match="unclear"):
        CAPS.run(float, "one")
    with pytest.raises(KeyError):
        CAPS.run({}.pop, 1)


def worked_out(text):
    formula = Formula(text)
    values = dict.fromkeys(formula.names, np.array([-1.5, 0, 2]))
    value, _ = formula.differentiate(values, formula.names)
    assert np.isfinite(value).all() == (formula.domain_problem(values) is None)
    assert Formula(formula.text).steps == formula.steps
    return formula


def test_a_formula_is_worked_out_or_refused(for_all):
    @for_all(200, texts(FORMULAS, ["log(", "x", "^", "/", "negate", "y=", "⁹", "e", "pi"]))
    def _(text):
        CAPS.run(worked_out, text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(" * 249 + "x" + ")" * 249, "nested"),
        ("-" * 499 + "x", "nested"),
        ("9^" * 249 + "9", "nested"),
        ("9^" * 25 + "9", None),
        ("9" * 500, "too large"),
        ("1e" + "9" * 498, "too large"),
        ("x" + "⁹" * 499, "too large"),
        ("*".join(f"w{k}" for k in range(100)), None),
        (" " * 499 + "y", None),
        ("x+" * 10**6, "longer than 500"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_the_worst_formulas(text, cause):
    found = CAPS.run(worked_out, text)
    assert cause in found.cause if cause else isinstance(found, Formula)


def test_a_typed_number_is_finite_or_refused(for_all):
    @for_all(300, texts(NUMBERS, ["e", "x10", "^", "⁻", "⁹", "/", ".", "000", "’"]))
    def _(text):
        found = CAPS.run(read_number, text)
        assert isinstance(found, Refusal) or (
            math.isfinite(found) and read_number(repr(found)) == found
        )


@pytest.mark.parametrize(
    "text",
    ["1e" + "9" * 98, "1/1e-" + "9" * 95, "1" + " 000" * 24 + "!", "1," * 49 + "e", "9" * 10**6],
    ids=lambda text: text[:8],
)
def test_the_worst_numbers_are_refused(text):
    assert isinstance(CAPS.run(read_number, text), Refusal)


@pytest.mark.parametrize("at", range(len(KINDS)), ids=KINDS)
def test_any_response_is_marked_or_refused(for_all, at):
    question = round_of(*KINDS).question(at)
    key = marking.key(question)
    assert marking.mark(question, key).right
    caps, worst = Caps(1_000_000, 20_000_000), st.sampled_from(["[" * 10**5, "1," * 10**5 + "1"])

    @for_all(25, texts([key]) | worst)
    def _(response):
        assert isinstance(caps.run(marking.mark, question, response), marking.Marking | Refusal)
