"""The keys on handles and surfaces, and what is spoken."""

import re

import numpy as np
import pytest

from app.lab import steering
from app.lab.quiz.live import FAMILIES
from tests.support.desk import Page, read_number
from tests.support.views import noisy_line, page_of, picture

RELEASE = {"type": "release"}


def arrow(figure, du=0.0, dv=0.0):
    on = {"picture": figure, "figure": figure, "drawable": figure == "plot"}
    return {"type": "nudge", "du": du, "dv": dv, **on}


def reach(page, figure, step=1):
    page.send("select", step=step, picture=figure, figure=figure)


def in_hand(page):
    return page.shown["in-hand"]["text"].strip()


def test_a_press_is_one_degree_and_stops_at_the_ends():
    page = Page(view="generalisation", degree=2)
    seen = []
    for du in (0.01, 0.01, -0.01, -0.01, -0.01, -0.01, -0.01):
        page.batch(arrow("view1", du), RELEASE)
        seen.append(page.state.degree)
    assert seen == [3, 4, 3, 2, 1, 0, 0]
    assert in_hand(page) == "Degree Q 0."


def test_keys_that_outrun_the_worker_all_count_and_a_held_key_is_one_undo():
    page = Page(view="generalisation", degree=2)
    page.batch(*[arrow("view1", 0.01), RELEASE] * 3)
    assert page.state.degree == 5
    for _ in range(4):
        page.batch(arrow("view1", 0.01))
        assert in_hand(page) == page.shown["outcome"]["text"] == ""
    assert page.state.degree == 9
    page.send("undo")
    assert page.state.degree == 5


@pytest.mark.parametrize("gamma", [0.05, 0.7, 20])
def test_a_sweep_moves_on_from_where_it_stands(gamma):
    page = Page(view="basis", basis_picture="path", gamma=gamma)
    axis = picture(page).x
    page.batch(arrow("view1", dv=0.01), RELEASE)
    assert page.state.gamma == gamma
    page.batch(arrow("view1", 0.05), RELEASE)
    # The axis is λ = σ²/γ².
    moved = np.log((gamma / page.state.gamma) ** 2) / np.log(axis.high / axis.low)
    assert moved == pytest.approx(0.05, abs=0.002)


def test_a_surface_turns_all_the_way_round():
    page = Page()
    page.send("real-set", name="stack-loss")
    page.set(other_inputs=[page.state.other_inputs[0].tolist()], turn=0, tilt=0)
    turns = []
    for _ in range(31):
        page.batch(arrow("plot", 0.05), RELEASE)
        turns.append(page.state.turn)
    assert set(np.diff(turns) % 360) == {12}
    page.batch(arrow("plot", dv=-0.05), RELEASE)
    assert in_hand(page) == "tilt 12."


def test_a_knob_lifts_the_line_there_and_leaves_it_at_the_other():
    page = page_of(*noisy_line(), view="weights")
    (x1, y1), (x2, y2) = (stop.place for stop in steering.stops(picture(page, "plot")))
    reach(page, "plot")
    page.batch(arrow("plot", dv=0.05), RELEASE)
    constant, slope = page.state.candidate
    lift = 0.05 * (page.state.y_max - page.state.y_min)
    assert constant + slope * np.array([x1, x2]) == pytest.approx([y1 + lift, y2], abs=0.003)
    assert in_hand(page).startswith("Knob of your curve, 1 of 3, at x ")


def test_each_end_of_each_error_bar_is_reached_from_left_to_right():
    page = page_of([3, 1, 2], [0, 4, 2], error_bars=True, errors=[0.5, 0.6, 0.7])
    for _ in range(3):
        reach(page, "plot")
    assert in_hand(page) == "Top of a bar with σ 0.7, 3 of 6, at x 2, y 2.7."
    page.batch(arrow("plot", dv=0.05), RELEASE)
    lift = 0.05 * (page.state.y_max - page.state.y_min)
    assert page.state.errors == pytest.approx([0.5, 0.6, 0.7 + lift], abs=0.006)
    assert page.state.y.tolist() == [0, 4, 2]
    page.send("select", step=-1)
    assert in_hand(page) == "Point 3 of 3: x 3, y 0, σ 0.5."


@pytest.mark.parametrize(
    "settings",
    [
        {"view": "weights"},
        {"view": "weights", "degree": 1, "intercept": False},
        {"view": "weights", "candidate": [1.0, 1.0], "degree": 1},
        {"view": "generalisation", "generalisation_picture": "penalty"},
        {"view": "generalisation", "generalisation_picture": "growth", "truth": "wave"},
        {"view": "optimiser", "basis": "formula"},
    ],
    ids=str,
)
def test_whatever_can_be_dragged_answers_to_an_arrow(settings):
    page = Page(**settings)
    found = [(f, len(steering.stops(each))) for f, each in page.session._pictures.items()]
    assert any(count for _, count in found)
    for figure, count in found:
        for _ in range(count):
            reach(page, figure)
            before = page.state
            page.exchange(arrow(figure, 0.05), RELEASE)
            page.exchange(arrow(figure, dv=0.05), RELEASE)
            assert page.state.differences(before), figure
            assert in_hand(page)


def test_the_outcome_is_the_least_squares_line():
    x, y = noisy_line()
    told = page_of(x, y).shown["outcome"]["text"]
    weights = re.match(r"25 points\. MLE: w₀ (\S+), w₁ (\S+), log-likelihood", told).groups()
    assert list(map(read_number, weights)) == pytest.approx(np.polyfit(x, y, 1)[::-1], rel=0.005)


def test_no_fit_is_spoken_while_a_question_hides_part_of_it():
    masked = 0
    for family in FAMILIES:
        page = Page(question=family, stage="taken")
        if 'class="masked"' in "".join(map(page.html, ("scores", "weights", "objective"))):
            masked += 1
            assert page.shown["outcome"]["text"] == "12 points."
    assert masked > 2


def test_a_sweep_of_the_sample_size_steps_from_the_present_one():
    page = Page(truth="wave", sample_size=100, sigma=None)
    page.set(view="generalisation", generalisation_picture="growth")
    axis = picture(page).x
    page.exchange(arrow("view1", 0.01), RELEASE)
    assert page.state.sample_size == pytest.approx(100 * (axis.high / axis.low) ** 0.01, abs=1.5)
    assert in_hand(page) == f"Points n {page.state.sample_size}."
