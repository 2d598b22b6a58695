import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.lab import link
from app.lab.examples import EXAMPLES, opening_state
from app.lab.state import State
from tests.support.desk import Page

FINITE = st.floats(-1e15, 1e15).filter(lambda value: not 0 < abs(value) < 1)
VERSION_1 = json.loads(Path(__file__).with_name("link_v1.json").read_text(encoding="utf-8"))


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(FINITE, FINITE), max_size=8),
    st.text(max_size=30),
    st.none() | st.floats(1e-50, 1e50),
)
def test_a_link_reopens_every_digit_and_letter(points, label, sigma):
    x, y = [p[0] for p in points], [p[1] for p in points]
    state = State().changed({"x": x, "y": y, "x_label": label, "sigma": sigma, "intercept": False})
    assert not link.read(link.write(state)).differences(state)


@pytest.mark.parametrize("example", EXAMPLES.values())
def test_a_link_cut_anywhere_is_refused(example):
    whole = link.write(State().changed(example.changes()))
    for length in range(1, len(whole)):
        with pytest.raises(ValueError, match=r"cut short|not a link"):
            link.read(whole[:length])


@pytest.mark.parametrize(
    ("fragment", "cause"),
    [
        ("section-2", "not a link to the lab"),
        ("v=99&end", "newer version"),
        ("v=1&degree=16&end", "degree must be a whole number from 0 to 15"),
        ("v=1&degree=two&end", "degree must be"),
        ("v=1&intercept=maybe&end", "intercept must be"),
        ("v=1&sigma=-1&end", "sigma must be"),
        ("v=1&gamma=nan&end", "gamma must be"),
        ("v=1&x=1,inf&y=1,2&end", "x must be"),
        ("v=1&x=1,2&y=1&end", "x has 2 values but y has 1"),
        ("v=1&x_min=3&x_max=3&end", "x_max must be greater than x_min"),
        ("v=1&x_label=%ff&end", "x_label must be"),
        ("v=1&colour=red&end", 'no setting called "colour"'),
        pytest.param("v=1&x=" + "1," * link.LONGEST + "&end", "longer than", id="oversized"),
    ],
)
def test_a_broken_link_names_its_fault_and_opens_the_default(fragment, cause):
    page = Page(fragment)
    assert cause in page.shown["message"]["text"]
    assert not page.shown["banner"]["hidden"]
    assert not page.state.differences(opening_state())


@pytest.mark.parametrize("stored", VERSION_1, ids=lambda stored: stored["about"])
def test_links_of_version_1_open_whole(stored):
    """Links omit defaults, so changing a default or a name would change what old links show."""
    state = link.read(stored["link"])
    opened = {name: np.asarray(getattr(state, name)).tolist() for name in stored["state"]}
    assert opened == stored["state"]
