from random import Random

import pytest

from app.lab.notation import number
from app.lab.typed_number import read_number

READABLE = {
    0.5: ["0,5", ".5", ",5", "1/2", " 1 / 2 ", "5e-1", "5E−1", "+0.5", "50%", "0,500", "5×10⁻¹"],
    -0.5: ["−0.5", "- 0.5", "–0,5", "-1/2", "1/-2", "-5 x 10^-1", "-5*10**-1"],
    0.125: ["0,125", "0.125", "0,5/4"],
    1.234: ["1.234", "1,2340", "1,234e0"],
    5.0: ["5", "5.", "05", "\u00a05\n"],
    1234.5: ["1,234.5", "1.234,5", "1 234,5", "1\u202f234.5", "1’234.5", "1234,500"],
    1234567.0: ["1,234,567", "1.234.567", "1 234 567"],
    0.123456: ["0.123 456"],
}
UNREADABLE = "nan|inf|.|-|1 2|1.2.3|1,23,4|1_0|--1|1e|1/|1/2/3|2²|10²|²|0x10|1-2"


@pytest.mark.parametrize(("text", "value"), [(t, v) for v, ts in READABLE.items() for t in ts])
def test_a_number_is_read_as_it_was_meant(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,234", "1.234 or 1234"),
        ("-12,500", "12.500 or 12500"),
        ("1 1/2", "two ways"),
        ("1/0", "zero"),
        ("1e999", "too large"),
        (" ", "no number"),
        ("1" * 101, "at most 100"),
        *((text, "not a number") for text in UNREADABLE.split("|")),
    ],
)
def test_what_is_unreadable_or_ambiguous_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_number(text)


def test_every_number_that_the_page_writes_can_be_typed_back():
    draws = Random(0)
    for _ in range(2000):
        value = draws.uniform(-1, 1) * 10 ** draws.uniform(-30, 30)
        assert read_number(repr(value)) == value
        assert read_number(number(value, 6)) == pytest.approx(value, rel=1e-5, abs=0)
