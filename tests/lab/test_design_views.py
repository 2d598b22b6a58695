"""What holds for every picture of the Basis, Generalisation and Algebra views."""

import re

import numpy as np
import pytest

from app.lab import sweep
from app.lab.state import CONTROLS
from tests.support.desk import Page, plain_text

PICTURES = [
    {"view": view, f"{view}_picture": picture}
    for view in ("basis", "generalisation", "algebra")
    for picture in CONTROLS[f"{view}_picture"].kind.labels
]
X = np.linspace(-1, 1, 9)
YEARS = np.arange(1950.0, 2021, 7)
AWKWARD = {
    "no points": {"x": [], "y": []},
    "one point": {"x": [0.3], "y": [1]},
    "one point at the origin": {"x": [0], "y": [0], "degree": 1, "intercept": False},
    "stacked": {"x": [2, 2, 2], "y": [1, 2, 6], "degree": 1},
    "flat": {"x": X, "y": 0 * X + 3, "sigma": None},
    "zero": {"x": X, "y": 0 * X},
    "exact with heavy tails": {"x": X[:4], "y": X[:4], "sigma": None, "noise": "cauchy"},
    "years": {"x": YEARS, "y": np.sin(YEARS), "degree": 8},
    "unix times": {"x": 1.7e9 + 1e5 * X, "y": X**2, "degree": 15, "standardize": True},
    "tiny": {"x": 1e-12 * X, "y": 1e-14 * np.cos(5 * X), "degree": 15},
    "huge": {"x": 1e15 * X, "y": 1e15 * np.cos(5 * X), "degree": 15},
    "all held out": {"held_out": [1] * 12},
    "no terms": {"degree": 0, "intercept": False},
    "constant": {"truth": "line", "degree": 0},
    "no prior": {"truth": "step", "prior": "none", "degree": 15, "sample_size": 5},
    "narrow prior": {"truth": "wave", "gamma": 1e-8, "prior": "laplace", "degree": 3},
    "wide prior": {"truth": "wave", "gamma": 1e8, "prior_mean": 2, "prior_on_constant": True},
    "extreme scales": {"gamma": 1e-50, "sigma": 1e50},
    "power prior": {"prior": "power", "degree": 2, "x": X[:4], "y": X[:4] ** 3},
    "refused prior": {"prior": "power", "noise": "cauchy", "x": X[:3], "y": X[:3] ** 2},
    "error bars": {"truth": "wave", "noise_growth": 9, "error_bars": True, "test_shift": 2},
    "cauchy truth": {"truth": "bump", "true_noise": "cauchy", "outlier_share": 0.5, "sigma": None},
    "one generated point": {"truth": "wave", "sample_size": 1, "test_size": 0},
    "far bumps": {"basis": "radial", "first_center": 90, "last_center": 99, "intercept": False},
    "partial terms": {"basis": "terms", "terms": "x, 2*x, log(1.2 - x)", "truth": "line"}
    | {"test_shift": 1},
    "bad terms": {"basis": "terms", "terms": "<b>"},
    "formula": {"basis": "formula"},
    "three inputs": {"x": X, "y": X**3, "other_inputs": [list(X**2), list(np.cos(7 * X))]}
    | {"degree": 2},
}
REFUSED = ("no terms", "refused prior", "bad terms", "partial terms", "huge", "tiny")


def name(picture):
    return "-".join(picture.values())


def figures(page):
    panels = (f"view{k}" for k in (1, 2, 3))
    return [page.shown[each] for each in panels if not page.shown[f"{each}:panel"]["hidden"]]


def words(page):
    labels = [text for each in figures(page) for text in each["labels"]["text"]]
    ticks = [text for each in figures(page) for text in each["y_axis"]["text"]]
    return " ".join([page.text("caption"), page.text("view-text"), *labels, *ticks])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", AWKWARD)
def test_an_awkward_state_gets_one_sentence_and_no_nan(case):
    page = Page(**AWKWARD[case])
    for picture in PICTURES:
        page.set(**picture)
        page.send("hover", index=0 if len(page.state.x) else None)
        caption = page.text("caption")
        assert caption.endswith("."), picture
        assert len(caption) < 190, caption
        assert not re.search(r"\b(nan|inf|None)\b", words(page)), picture
        if "cannot be shown" in caption or "no fit to show" in caption:
            assert case in REFUSED, caption
        for figure in figures(page):
            assert figure["description"]
            assert np.isfinite(figure["x_axis"]["at"] + figure["y_axis"]["at"]).all()


@pytest.mark.parametrize("picture", PICTURES, ids=name)
def test_a_drag_is_followed_with_still_axes_and_release_equals_a_fresh_page(picture):
    page = Page(truth="wave", degree=4, **picture)
    before = [(each["x_axis"], each["y_axis"]) for each in figures(page)]
    page.send("grab", **page.place_of(0))
    reply = page.exchange({"type": "move", "u": 0.3, "v": 0.98})
    assert any(part.startswith("view") for part, _, _ in reply["patch"])
    assert [(each["x_axis"], each["y_axis"]) for each in figures(page)] == before
    assert not page.shown["work"]["unfinished"]
    page.batch({"type": "release"}, {"type": "select", "step": 0})
    fresh = Page(page.shown["link"]["fragment"])
    assert words(page) == words(fresh)
    np.testing.assert_equal(figures(page), figures(fresh))


@pytest.mark.parametrize("picture", PICTURES, ids=name)
def test_a_hovered_point_is_marked(picture):
    page = Page(truth="wave", sample_size=400, degree=3, **picture)

    def marked():
        rings = any("hand" in each["dots"]["edge"] for each in figures(page))
        return rings or bool(re.search('class="marked"|This point', page.html("view-text")))

    assert not marked()
    page.send("hover", index=333)
    assert marked()


def test_a_sweep_fills_in_one_fit_at_a_time_and_claims_nothing_early(monkeypatch):
    clock = iter(range(10**6))
    monkeypatch.setattr(sweep, "perf_counter", lambda: next(clock) * sweep.SLICE * 0.6)
    page = Page(noise="laplace", prior="none")
    page.exchange({"type": "set", "values": {"view": "generalisation"}})
    shares = []
    while page.shown["work"]["unfinished"]:
        assert "prefers" not in plain_text(page.html("caption"))
        shares.append(page.shown["view-progress"]["value"])
        page.exchange({"type": "continue"})
    assert len(shares) >= 16 * 6
    assert shares == sorted(shares)
    assert "prefers" in page.text("caption")


def test_a_refused_sweep_never_passes_for_a_finished_one():
    def steps():
        yield 1
        raise ValueError("too large")

    work = sweep.Sweep("key", steps())
    for _ in range(2):
        with pytest.raises(ValueError, match="too large"):
            work.advance(sweep.end_of_slice(), at_least_once=True)
    assert not work.done


def test_a_new_view_shows_before_its_sweep_begins():
    page = Page(prior="gaussian")
    page.exchange({"type": "set", "values": {"view": "basis", "basis_picture": "path"}})
    assert page.shown["view-progress"] == {"hidden": False, "value": 0}
    assert page.shown["work"]["unfinished"]
