import numpy as np
import pytest
from scipy import stats

from app.lab import link
from app.lab.generator.sample import known_world
from app.lab.generator.world import World
from app.lab.settings.generator import TRUTHS
from tests.support.desk import Page
from tests.support.sheets import state_with


def scatter(**values):
    state = state_with(truth="wave", sample_size=20_000, test_size=0, **values)
    return state, state.y - np.sin(np.pi * state.x)


@pytest.mark.parametrize(
    ("noise", "law"),
    [
        ("gaussian", stats.norm),
        ("laplace", stats.laplace),
        ("student", stats.t(3)),
        ("cauchy", stats.cauchy),
    ],
)
def test_points_scatter_by_the_law_that_was_asked_for(noise, law):
    state, errors = scatter(true_noise=noise, true_sigma=0.4)
    assert stats.kstest(errors / 0.4, law.cdf).pvalue > 0.001
    assert stats.kstest(state.x, stats.uniform(-1, 2).cdf).pvalue > 0.001
    assert state.y_min < state.y.min() < state.y.max() < state.y_max


def test_growing_noise_comes_with_its_true_error_bars():
    state, errors = scatter(noise_growth=9, true_sigma=0.3)
    assert state.errors == pytest.approx(0.3 * 3**state.x, rel=1e-3)
    assert stats.kstest(errors / state.errors, stats.norm.cdf).pvalue > 0.001


def test_outliers_have_their_share_and_their_variance():
    state, errors = scatter(outlier_share=0.2, true_sigma=0.05)
    assert (np.abs(errors) > 0.5).mean() == pytest.approx(0.2, abs=0.01)
    assert World.of(state).noise_variance(state.x) == pytest.approx(errors.var(), rel=0.05)


def test_a_larger_sample_begins_with_the_smaller_and_the_test_points_stay():
    settings = {"truth": "bump", "true_noise": "student", "outlier_share": 0.3, "test_size": 5}
    few, many = (state_with(**settings, sample_size=n) for n in (10, 50))
    assert few.y.tolist() == [*many.y[:10], *many.y[-5:]]
    assert not set(state_with(**settings, seed=1).x) & set(few.x)


def test_test_points_are_held_out_in_their_shifted_range():
    state = state_with(truth="line", test_size=200, test_shift=1.5)
    test = state.x[state.held_out == 1]
    assert len(test) == 200
    assert 0.5 <= test.min() < 0.6 < 2.4 < test.max() <= 2.5 < state.x_max


@pytest.mark.parametrize("truth", [name for name in TRUTHS.labels if name != "none"])
def test_the_drawn_truth_is_the_curve_that_the_points_follow(truth):
    page = Page(truth=truth, true_sigma=0.001, sample_size=50)
    drawn = np.interp(page.state.x, *page.curve("truth"))
    assert drawn == pytest.approx(page.state.y, abs=0.02)
    assert Page(link.write(page.state)).lines("truth")


def test_the_truth_outlives_a_dragged_point_but_not_other_data():
    page = Page(truth="wave")
    page.batch(
        {"type": "grab", **page.place_of(0)},
        {"type": "move", "u": 0.5, "v": 0.9},
        {"type": "release"},
    )
    assert page.lines("truth")
    page.set(x=page.state.x, y=page.state.y[::-1])
    assert page.state.truth == "none"
    page.send("undo")
    assert page.lines("truth")
    page.send("clear")
    page.batch({"type": "add", "u": 0.2, "v": 0.2}, {"type": "release"})
    assert not page.lines("truth")
    assert known_world(page.state) is None


def test_generating_after_other_data_returns_to_its_own_units():
    page = Page()
    page.send("real-set", name="galton")
    page.set(truth="wave", basis="radial")
    assert (page.state.x_label, page.state.first_center, page.state.sigma) == ("x", -1, 0.25)
    assert page.result["mle"]["r_squared"] > 0.7


def test_a_slider_of_the_generator_is_one_step_to_undo():
    page = Page(truth="wave")
    before = page.state.y
    for position in (1.5, 1.11):
        page.send("widget", name="sample_size", position=position, held=True)
    page.send("release")
    assert len(page.state.x) == 13 + 20
    page.send("undo")
    assert page.state.y.tolist() == before.tolist()


@pytest.mark.parametrize(
    ("formula", "cause"), [("log(x)", "undefined"), ("a*x", "uses a"), ("2x", "operator")]
)
def test_a_bad_true_curve_is_refused_and_nothing_is_lost(formula, cause):
    page = Page(truth="own")
    before = page.state
    with pytest.raises(ValueError, match=cause):
        page.set(true_formula=formula)
    assert page.state is before


def test_held_out_points_do_not_move_the_fit():
    page = Page(degree=2, prior="none")
    page.send("hold-share", share=0.3)
    first = page.state.held_out
    kept = first == 0
    assert first.sum() == 4
    expected = np.polyfit(page.state.x[kept], page.state.y[kept], 2)[::-1]
    assert page.result["mle"]["weights"] == pytest.approx(expected)
    page.send("hold-share", share=0.3)
    assert page.state.held_out.tolist() != first.tolist()
    page.send("hold-share", share=0)
    assert page.shown["held-count"]["text"] == "0 of 12 points"


def test_a_chosen_point_goes_out_and_back_but_one_is_always_left():
    page = Page(x=[0, 1], y=[0, 1])
    page.batch({"type": "select", "step": 1}, {"type": "hold-point"})
    assert page.state.held_out.tolist() == [1, 0]
    page.batch({"type": "select", "step": 1}, {"type": "hold-point"})
    assert "at least one point" in page.shown["message"]["text"]
    page.batch({"type": "select", "step": 1}, {"type": "hold-point"})
    assert not page.state.held_out.any()
