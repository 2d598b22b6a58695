"""The generator, holding out, and the Basis, Generalisation and Algebra views, by real gestures."""

import pytest

from app.lab.settings.model import NOISES
from tests.support.sheets import state_with


def test_the_browser_generates_the_same_points_as_cpython(lab):
    for noise, truth in zip(NOISES.labels, ("wave", "bump", "step", "parabola"), strict=True):
        values = {"truth": truth, "true_noise": noise, "sample_size": 1000, "seed": 2**31 - 1}
        values |= {"noise_growth": 3, "outlier_share": 0.1, "test_shift": 0.7}
        lab.set(**values)
        there, here = lab.state, state_with(**values)
        for column in ("x", "y", "errors", "held_out"):
            assert there[column] == getattr(here, column).tolist()


def test_the_menu_generates_resamples_and_holds_out(lab):
    menu = lab.page.locator(".generator summary")
    menu.click()
    lab.press("Bump")
    first = lab.state
    assert (first["truth"], len(first["x"])) == ("bump", 40)
    assert lab.page.get_by_role("button", name="Bump", pressed=True).is_visible()
    assert "truth" in lab.drawn("labels")["text"]
    lab.press("New sample")
    assert lab.state["x"] != first["x"]
    lab.slide("sample_size", 30)
    count = len(lab.state["x"])
    assert count > 60
    lab.press("10%")
    assert sum(lab.state["held_out"]) == round(count / 10)
    menu.click()


def test_a_clicked_point_can_be_held_out(lab):
    lab.mouse.click(*lab.pixel_of(3))
    menu = lab.page.locator(".generator summary")
    menu.click()
    lab.press("Hold out the selected point")
    assert lab.state["held_out"] == [at == 3 for at in range(12)]
    menu.click()


def test_a_click_on_the_error_curves_goes_to_that_degree_and_that_lambda(lab):
    lab.set(view="generalisation")
    lab.mouse.click(*lab.pixel(3.6 / 16.2, 0.5, "view1"))
    assert lab.state["degree"] == 3
    lab.choose("generalisation_picture", "Penalty")
    lab.set()
    lab.mouse.click(*lab.pixel(0.5, 0.5, "view1"))
    state = lab.state
    assert state["gamma"] == pytest.approx(state["gamma_unit"], rel=0.1)


def test_the_projection_turns_and_the_slider_picks_an_equal_fit(lab):
    lab.set(view="algebra", algebra_picture="projection", degree=13)
    before = lab.state
    lab.drag(lab.pixel(0.3, 0.5, "view1"), lab.pixel(0.6, 0.4, "view1"))
    assert lab.state["turn"] > before["turn"] + 30
    lab.choose("algebra_picture", "Equations")
    equations = lab.text("view-text")
    lab.slide("equal_fit", -100)
    assert lab.text("view-text") != equations
    assert "‖y − Aw‖² = 0 " in lab.text("view-text")
