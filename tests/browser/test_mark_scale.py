"""The CSS variable --mark-scale enlarges what the figures draw."""

import pytest

RESCALE = """scale => {
    document.documentElement.style.setProperty("--mark-scale", scale);
    // A change of theme has the figures read their styles again.
    document.documentElement.dataset.theme = "light";
    delete document.documentElement.dataset.theme;
}"""


def test_marks_and_margins_grow_and_shrink_again(lab):
    def sizes():
        lab.set()
        return [lab.drawn("dots")["size"][0], lab.drawn("lines")["width"][0]]

    usual, (left, _) = sizes(), lab.pixel(0, 0)
    edge = "left => document.querySelector('[data-figure=plot] .area').getBoundingClientRect().x"
    try:
        lab.page.evaluate(RESCALE, 1.6)
        assert sizes() == pytest.approx([1.6 * size for size in usual])
        lab.page.wait_for_function(f"{edge} > left + 30", arg=left)
    finally:
        lab.page.evaluate(RESCALE, "")
    assert sizes() == usual
    lab.page.wait_for_function(f"{edge} === left", arg=left)
