"""The views of a single fit under a real mouse, and what their canvases end up holding."""

import numpy as np
import pytest

LINE = {"x": [-0.6, -0.2, 0.1, 0.5], "y": [-0.9, 0.3, -0.2, 0.8], "degree": 1, "prior": "none"}
# A checksum of each of a figure's canvases: that of the marks, and that of the axes.
INK = """figure => {
    const within = document.querySelector(`[data-figure="${figure}"]`);
    const {canvas_view} = Bokeh.index.roots.find(view => within.contains(view.el));
    return [canvas_view.primary, canvas_view.overlays].map(({ctx, canvas}) => ctx
        .getImageData(0, 0, canvas.width, canvas.height).data
        .reduce((sum, value, at) => sum + value * (at % 97), 0));
}"""


def settled(lab):
    lab.set()
    lab.page.evaluate(
        "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
    )


def test_a_candidate_dragged_in_weight_space_gets_true_squares_at_any_plot_shape(lab):
    lab.set(view="weights", **LINE)
    lab.drag(lab.pixel(0.5, 0.5, "view1"), lab.pixel(0.7, 0.3, "view1"))
    assert lab.text("caption").startswith("Your curve has a squared error")
    size = lab.page.viewport_size
    try:
        for width in (size["width"], 1700):
            lab.page.set_viewport_size({**size, "width": width})
            settled(lab)
            settled(lab)
            box = lab.page.locator("[data-lab-plot]").bounding_box()
            squares = {name: np.array(column) for name, column in lab.drawn("squares").items()}
            heights = np.abs(squares["v"] - squares["to"]) * box["height"]
            assert heights.max() > 20
            assert np.abs(squares["far"] - squares["u"]) * box["width"] == pytest.approx(
                heights, abs=1
            )
    finally:
        lab.page.set_viewport_size(size)
    lab.press("Remove yours")
    assert lab.state["candidate"] == []


def test_the_line_itself_can_be_dragged_off_the_fit_without_touching_the_points(lab):
    lab.set(view="weights", **LINE)
    dots = lab.drawn("dots")
    knob = dots["shape"].index("square")
    x, y = lab.pixel(dots["u"][knob], dots["v"][knob])
    lab.drag((x, y), (x, y - 60))
    state = lab.state
    assert state["y"] == LINE["y"]
    assert state["candidate"] != pytest.approx(lab.result["mle"]["weights"], abs=0.1)


@pytest.mark.parametrize("view", ["weights", "loss", "residuals", "uncertainty"])
def test_a_view_repaints_its_marks_but_not_its_axes_mid_drag(lab, view):
    lab.set(view=view, **LINE)
    settled(lab)
    marks, axes = lab.page.evaluate(INK, "view1")
    x, y = lab.pixel_of(1)
    lab.mouse.move(x, y)
    lab.mouse.down()
    lab.mouse.move(x, y - 70, steps=3)
    settled(lab)
    after = lab.page.evaluate(INK, "view1")
    assert after[0] != marks
    assert after[1] == axes > 0


def test_a_sampled_posterior_is_drawn_in_the_browser(lab):
    lab.set(view="uncertainty", degree=3, noise="student", prior="laplace")
    assert "4,000 draws" in lab.text("view1:title")
