"""The four views of a single fit, over awkward data and models."""

import itertools
import re

import numpy as np
import pytest

from app.lab.picture import Dots, Label
from tests.support.views import marks, noisy_line, page_of, picture

FIGURES = ("view1", "view2", "view3")
VIEWS = [
    {"view": "weights", "shown_weights": [], "candidate": [0.5, -1]},
    {"view": "weights", "shown_weights": [0], "candidate": []},
    {"view": "weights", "shown_weights": [1, 0]},
    {"view": "loss", "loss_side": "noise"},
    {"view": "loss", "loss_side": "prior"},
    {"view": "residuals"},
    {"view": "uncertainty", "drawn_curves": "prior"},
]
X, Y = noisy_line(14)
DATA = {
    "no points": ([], [], {}),
    "one point": ([1], [2], {}),
    "one point at zero": ([0], [0], {}),
    "stacked": ([2, 2, 2], [1, 2, 6], {}),
    "flat": (X, 0 * X + 3, {"sigma": None}),
    "exact": (X, 2 * X, {"sigma": None}),
    "more terms than points": (X[:4], Y[:4], {"degree": 9}),
    "years": (1985 + 35 * X, Y, {"degree": 8}),
    "standardised years": (1985 + 35 * X, Y, {"degree": 3, "standardize": True, "sigma": None}),
    "unix times": (1.7e9 + 1e4 * X, 1e-6 * Y, {}),
    "only a constant": (X, Y, {"degree": 0}),
    "no constant": (X, Y, {"intercept": False, "degree": 2}),
    "no terms": (X, Y, {"intercept": False, "degree": 0}),
    "tight prior": (X, Y, {"gamma": 1e-8, "degree": 3}),
    "wide prior": (X, Y, {"gamma": 1e8, "degree": 3}),
    "tiny noise": (X, Y, {"sigma": 1e-9}),
    "huge noise": (X, Y, {"sigma": 1e9}),
    "shifted prior": (X, Y, {"prior_mean": 2, "prior_on_constant": True}),
    "error bars": (X, Y, {"error_bars": True, "errors": 0.1 + X**2, "held_out": 1.0 * (X > 0.6)}),
    "all held out": (X, Y, {"held_out": 1 + 0 * X}),
    "two inputs": (X, Y, {"other_inputs": [np.sin(9 * X)], "other_labels": ["<b>"]}),
    "undefined terms": (X + 1, Y, {"basis": "terms", "terms": "log(x), x", "x_min": -1}),
    "bumps far from the points": (X + 9, Y, {"basis": "radial", "first_center": -9, "width": 0.1}),
    "fourier": (X, Y, {"basis": "fourier", "df": 0.1}),
}
PAIRS = list(
    itertools.product(
        ("gaussian", "laplace", "student", "cauchy"), ("none", "gaussian", "laplace", "power")
    )
)


def shown_figures(page):
    return [name for name in FIGURES if not page.shown[f"{name}:panel"]["hidden"]]


def assert_sound(page):
    caption = page.text("caption")
    assert caption.endswith(".")
    assert "cannot be shown" not in caption or "resolve" in caption, caption
    texts = [caption, page.text("view-text")]
    for name in shown_figures(page):
        drawn = page.shown[name]
        texts += [page.text(f"{name}:title"), *drawn["x_axis"]["text"], *drawn["y_axis"]["text"]]
        assert drawn["x_axis"]["text"]
        assert drawn["y_axis"]["text"]
        for mark in picture(page, name).marks:
            if isinstance(mark, Dots | Label):
                assert np.isfinite([mark.x, mark.y]).all(), mark
    assert not re.search(r"\b(nan|inf|undefined|None)\b|∞", " ".join(texts)), texts


@pytest.mark.parametrize("name", DATA)
def test_every_view_says_something_sound_at_rest_and_mid_drag(name, full):
    x, y, settings = DATA[name]
    turn = list(DATA).index(name)
    for noise, prior in PAIRS if full else [PAIRS[turn % 2], PAIRS[2 + 3 * turn % 14]]:
        page = page_of(x, y, noise=noise, prior=prior, **settings)
        for view in VIEWS:
            page.set(**view)
            assert_sound(page)
            if len(x):
                page.batch({"type": "hover", "index": 0})
                page.send("widget", name="df", position=0.5, held=True)
                assert_sound(page)
                page.batch({"type": "release"}, {"type": "undo"})


@pytest.mark.parametrize("view", ["weights", "loss", "residuals", "uncertainty"])
def test_a_view_is_live_on_still_axes_during_a_drag_and_marks_a_hovered_point(view):
    page = page_of(X, Y, view=view, prior="gaussian")
    figures = shown_figures(page)
    before = [picture(page, name) for name in figures]
    page.send("hover", index=4)
    assert all(marks(page, object, "hand", name) for name in figures)
    page.batch({"type": "hover", "index": None}, {"type": "grab", **page.place_of(0)})
    patch = page.send("move", u=0.5, v=0.98)["patch"]
    assert {name for name, layer, _ in patch if layer == "dots"} >= set(figures)
    after = [picture(page, name) for name in figures]
    assert [(each.x, each.y) for each in after] == [(each.x, each.y) for each in before]


@pytest.mark.parametrize("view", ["weights", "loss", "residuals", "uncertainty"])
def test_100_000_points_are_all_counted_and_few_are_drawn(view):
    page = page_of(*noisy_line(100_000), view=view)
    assert_sound(page)
    assert 0 < len(page.shown["view1"]["dots"]["u"]) <= 1000
    assert view != "residuals" or "of 100,000 residuals" in page.text("caption")
