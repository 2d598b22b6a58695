import json
import re
from html import unescape

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from app.lab.notation import number
from app.lab.quiz.live import FAMILIES
from tests.support.desk import Page, plain_text


def ridge(state, sigma=None, gamma=None):
    strength = ((sigma or state.sigma) / (gamma or state.gamma)) ** 2
    return Ridge(strength).fit(np.vander(state.x, state.degree + 1, True)[:, 1:], state.y)


def taken(question, **values):
    page = Page(question=question, **values)
    page.press("quiz", "Take")
    return page


def type_in(page, text):
    (event,) = re.findall(r'<form[^>]*data-event="([^"]+)"', page.html("quiz"))
    page.batch(json.loads(unescape(event)) | {"response": text})


@pytest.mark.parametrize("question", [name for name in FAMILIES if name != "find-lambda"])
def test_exactly_one_option_is_right_and_the_answer_shows_on_the_plot(question):
    options = re.findall(r'class="option"[^>]*>(.*?)</button>', taken(question).html("quiz"))
    verdicts = []
    for option in options:
        page = taken(question)
        page.press("quiz", plain_text(option))
        verdicts.append(page.state.stage)
        assert ("misconception" in page.html("quiz")) == (page.state.stage == "wrong")
        assert len(page.shown["plot"]["lines"]["u"]) > len(Page().shown["plot"]["lines"]["u"])
    assert sorted(verdicts) == ["right"] + ["wrong"] * (len(options) - 1)


@pytest.mark.parametrize("seed", range(4))
def test_the_curve_marked_as_the_map_is_scikit_learns_ridge(seed):
    page = taken("which-curve", question_seed=seed)
    x, curve_a = page.curve("data")
    is_ridge = np.allclose(
        curve_a, ridge(page.state).predict(np.vander(x, 10, True)[:, 1:]), atol=1e-4
    )
    page.press("quiz", "Curve A" if is_ridge else "Curve B")
    assert page.state.stage == "right"


def test_taking_a_question_up_hides_whatever_would_answer_it():
    page = taken("which-curve")
    plot = page.shown["plot"]
    assert set(plot["labels"]["text"]) == {"A", "B"}
    assert not {"mle", "map"} & {*plot["lines"]["role"], *plot["areas"]["role"]}
    for slot in ("scores", "weights", "remarks"):
        assert not re.search(r"\d\.\d", page.text(slot))
    assert "0.0225" in Page(question="find-lambda").text("objective")
    assert "0.0225" not in taken("find-lambda").text("objective")


def test_numbers_and_key_follow_the_state():
    page = taken("halve-gamma")
    page.set(gamma=0.5)
    assert "from 0.5 to 0.25" in page.text("quiz")
    page.press("quiz", "It shrinks")
    sizes = (number((ridge(page.state, gamma=g).coef_ ** 2).sum()) for g in (0.5, 0.25))
    assert "from {} to {}".format(*sizes) in page.text("quiz")
    for noise, key in (("gaussian", "Only the MAP"), ("cauchy", "Both")):
        page = taken("double-sigma", degree=3, gamma=0.5, noise=noise)
        page.press("quiz", key)
        assert page.state.stage == "right"


def test_a_right_answer_stays_right_after_a_reload_or_a_change():
    page = taken("find-lambda")
    type_in(page, "0,0225")
    assert Page(page.shown["link"]["fragment"]).html("quiz") == page.html("quiz")
    page.set(gamma=1)
    assert "Right" in page.text("quiz")
    assert "has changed since" in page.text("quiz")


def test_an_answer_to_a_question_that_has_since_changed_is_not_marked():
    page = taken("find-lambda")
    seen = page.html("quiz")
    page.set(gamma=1)
    page.shown["quiz"]["html"] = seen
    type_in(page, "0,0225")
    assert page.state.stage == "taken"


@pytest.mark.parametrize(
    ("values", "offer"),
    [
        ({"prior": "none"}, "Add a prior"),
        ({"x": [], "y": []}, "Load an example"),
        ({"degree": 1, "gamma": 2}, "Tighten the prior"),
    ],
)
def test_a_meaningless_question_is_not_asked_and_its_cure_works(values, offer):
    page = Page(**values)
    assert "Take this" not in page.text("quiz")
    page.press("quiz", offer)
    assert "Take this" in page.text("quiz")


@pytest.mark.parametrize(
    ("typed", "told"),
    [("44.4", "upside down"), ("0.15", "square dropped"), ("9/800", "factor of 2")],
)
def test_a_typical_wrong_number_is_recognised(typed, told):
    page = taken("find-lambda")
    type_in(page, typed)
    assert page.state.stage == "wrong"
    assert told in page.text("quiz")


@pytest.mark.parametrize("typed", ["", "2,250", '"><b>small'])
def test_what_cannot_be_read_costs_no_attempt(typed):
    page = taken("find-lambda")
    type_in(page, typed)
    assert "Not marked" in page.text("quiz")
    assert "<b>small" not in page.html("quiz")
    type_in(page, "2.25e-2")
    assert page.state.stage == "right"


def test_hints_come_one_at_a_time_and_leave_with_the_question():
    page = taken("find-lambda")
    for count, text in enumerate(("Hint", "Another hint"), 1):
        page.press("quiz", text)
        assert page.html("quiz").count('class="clue"') == count
    page.press("quiz", "Another question")
    assert "clue" not in page.html("quiz")


def test_putting_a_question_down_brings_back_what_it_hid():
    page = taken("which-curve")
    page.press("quiz", "Not now")
    assert page.text("weights") == Page().text("weights")
