import numpy as np
import pytest

from tests.support.driver import PHONE


def test_a_click_adds_a_point_under_the_pointer(lab):
    lab.mouse.click(*lab.pixel(0.25, 0.75))
    state = lab.state
    assert len(state["x"]) == 13
    assert lab.pixel_of(-1) == pytest.approx(lab.pixel(0.25, 0.75), abs=1.5)
    assert lab.drawn("dots")["v"][12] == pytest.approx(0.75, abs=0.003)


def test_the_pointer_layer_covers_bokehs_drawing_area(lab):
    lab.set(y=[1234567.1 + i / 100 for i in range(12)])
    frame = """() => {
        const view = Bokeh.index.roots.find(view => view.frame);
        const outer = view.el.getBoundingClientRect(), inner = view.frame.bbox;
        const area = document.querySelector("[data-lab-plot]").getBoundingClientRect();
        return inner.left > 60 && Math.abs(outer.left + inner.left - area.left) < 1
            && Math.abs(inner.height - area.height) < 1 && Math.abs(inner.width - area.width) < 1;
    }"""
    assert lab.page.wait_for_function(frame).json_value()


def test_the_fit_follows_during_a_drag(lab):
    before = lab.result["map"]["weights"]
    lab.mouse.move(*lab.pixel_of(6))
    lab.mouse.down()
    lab.page.evaluate("addEventListener('lab:update', () => window.seen = lab.getResult())")
    lab.mouse.move(*lab.pixel(0.55, 0.95), steps=5)
    lab.page.wait_for_function("() => lab.getState().y[6] > 1.7 && window.seen")
    during = lab.page.evaluate("lab.getResult().map.weights")
    assert during != pytest.approx(before, abs=0.05)
    lab.mouse.up()
    assert lab.result["map"]["weights"] == pytest.approx(during)
    assert len(lab.state["x"]) == 12


def test_a_point_dragged_under_a_panel_stays_on_the_plot(lab):
    lab.drag(lab.pixel_of(2), (1300, 20))
    state = lab.state
    assert 0.9 * state["x_max"] < state["x"][2] < state["x_max"]
    assert 0.9 * state["y_max"] < state["y"][2] < state["y_max"]


@pytest.mark.parametrize("way", ["right click", "double click", "key", "button", "eraser"])
def test_every_way_to_delete_takes_just_that_point(lab, way):
    x = lab.state["x"]
    if way == "eraser":
        lab.choose("tool", "Erase")
    button = "right" if way == "right click" else "left"
    lab.mouse.click(*lab.pixel_of(4), button=button, click_count=1 + (way == "double click"))
    if way == "key":
        lab.page.keyboard.press("Delete")
    if way == "button":
        lab.press("Delete the selected point")
    assert lab.state["x"] == x[:4] + x[5:]


def test_the_brush_sketches_many_points_that_undo_together(lab):
    lab.press("Clear")
    lab.choose("tool", "Brush")
    lab.drag(lab.pixel(0.1, 0.2), lab.pixel(0.9, 0.8), steps=12)
    sketched = lab.state
    assert len(sketched["x"]) > 30
    assert np.corrcoef(sketched["x"], sketched["y"])[0, 1] > 0.97
    lab.page.keyboard.press("Control+z")
    assert lab.state["x"] == []
    lab.press("Redo")
    assert lab.state["y"] == sketched["y"]


def test_keys_add_select_and_move_points(lab):
    before = lab.state
    lab.page.locator("[data-lab-plot]").focus()
    for key in ("n", "n", "Shift+ArrowUp", "Enter"):
        lab.page.keyboard.press(key)
    after = lab.state
    assert after["y"][1] == pytest.approx(before["y"][1] + 0.2)
    assert (after["x"][:12], len(after["x"])) == (before["x"], 13)


def test_a_finger_adds_drags_erases_and_still_scrolls(visit, host):
    lab = visit(host.url, **PHONE).ready()
    page = lab.page
    touch = page.context.new_cdp_session(page)

    def swipe(start, end):
        for kind, along in (("touchStart", 0), *(("touchMove", k / 6) for k in range(1, 7))):
            x, y = (a + along * (b - a) for a, b in zip(start, end, strict=True))
            touch.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    page.touchscreen.tap(*lab.pixel(0.25, 0.8))
    assert len(lab.state["x"]) == 13
    swipe(lab.pixel_of(12), lab.pixel(0.75, 0.1))
    assert lab.pixel_of(12) == pytest.approx(lab.pixel(0.75, 0.1), abs=2)
    lab.widget("tool").get_by_role("radio", name="Erase").tap()
    page.touchscreen.tap(*lab.pixel_of(12))
    lab.widget("tool").get_by_role("radio", name="Point").tap()
    swipe(lab.pixel(0.65, 0.1), lab.pixel(0.65, 0.9))
    page.wait_for_function("() => scrollY > 0")
    assert len(lab.state["x"]) == 12
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_numbers_catch_up_when_a_drag_comes_to_rest(lab):
    lab.mouse.move(*lab.pixel_of(3))
    lab.mouse.down()
    lab.mouse.move(*lab.pixel(0.4, 0.9), steps=30)
    shown = """() => {
        const cell = document.querySelector("[data-slot=scores] td").textContent.replace("−", "-");
        return Math.abs(cell / lab.getResult().mle.log_likelihood - 1) < 6e-4;
    }"""
    lab.page.wait_for_function("() => lab.getState().y[3] > 0.9")
    lab.page.wait_for_function(shown)
    lab.mouse.up()
