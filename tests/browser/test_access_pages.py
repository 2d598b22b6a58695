"""WCAG 2.2 AA: axe-core on every page and state, and the checks that it cannot make."""

import pytest
from playwright.sync_api import expect

from app.lab.picture import DASHES
from tests.support.access import (
    NARROWEST,
    SPACING,
    VIEWS,
    ZOOMED,
    in_both_themes,
    overflowing,
    settled,
    tab_round,
    violations,
)
from tests.support.driver import DESKTOP
from tests.support.lengths import long_but


@pytest.fixture
def page(lab):
    """The shared lab's page, put back as it was."""
    yield lab.page
    lab.page.emulate_media(color_scheme="light", forced_colors="none")
    lab.page.set_viewport_size(DESKTOP["viewport"])


def test_the_audits_can_fail(page):
    page.evaluate(
        """() => document.querySelector("main").insertAdjacentHTML("beforeend", `<p id="bad"
            style="position: absolute; left: 0; width: 3000px; color: #eee">Pale<button>`)"""
    )
    found, wide = violations(page, "#bad"), overflowing(page)
    page.evaluate("bad.remove()")
    assert any(each.startswith("button-name") for each in found)
    assert "the page" in wide


def test_the_lab_and_its_views(lab, page, full):
    settled(page)
    assert not in_both_themes(page)
    opening = lab.state
    for settings in VIEWS if full else [VIEWS[0], VIEWS[3], VIEWS[8]]:
        lab.set(**opening)
        lab.set(**settings)
        settled(page)
        assert not in_both_themes(page, "html" if full else ".companion"), settings


@pytest.mark.long
def test_the_labs_menus_and_dialogs(lab, page, full):
    lab.set(truth="wave")
    for menu in page.locator("details.menu > summary").all():
        menu.click()
        assert not in_both_themes(page, "html" if full else "details[open]")
        page.keyboard.press("Escape")
    for menu, entry in (
        ("Data", "Edit as a table"),
        ("Data", "Paste a table"),
        ("Share", "Copy as Python"),
        (None, "Keys"),
        (None, "Words, numbers and buttons"),
    ):
        if menu:
            page.locator("summary", has_text=menu).click()
        lab.press(entry)
        expect(page.locator("dialog[open]")).to_be_visible()
        lab.set()
        assert not in_both_themes(page, "html" if full else "dialog[open]"), entry
        page.keyboard.press("Escape")
        expect(page.locator("dialog[open]")).to_have_count(0)
    file = {"name": "t.csv", "mimeType": "text/csv", "buffer": b"a,b,c\n1,2,3\n2,x,5\n4,1,1\n"}
    page.locator("[data-file=chooser]").set_input_files(file)
    expect(page.get_by_role("dialog", name="Choose the columns")).to_be_visible()
    assert not in_both_themes(page, "html" if full else "dialog[open]")
    page.keyboard.press("Escape")
    expect(page.locator("dialog[open]")).to_have_count(0)


def test_the_labs_questions(lab, page, full):
    for question in ("which-curve", "find-lambda") if full else ("which-curve",):
        for stage in ("taken", "wrong"):
            lab.set(question=question, stage=stage)
            settled(page)
            assert not in_both_themes(page, ".side"), (question, stage)


@pytest.mark.parametrize("path", long_but(["lessons/"], ["lessons/", "teach/"]))
def test_the_other_pages(visit, host, path):
    opened = visit(host.url + path)
    page = opened.page
    if page.locator("html[data-lab]").count():
        settled(opened.ready().page)
    assert not in_both_themes(page)
    page.set_viewport_size(NARROWEST)
    page.add_style_tag(content=SPACING)
    assert not overflowing(page)


def luminance(colour):
    channels = (int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5))
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_marks_their_labels_and_the_edges_of_controls_stand_out(page, scheme):
    page.emulate_media(color_scheme=scheme)

    def contrast(*names):
        read = "name => getComputedStyle(document.body).getPropertyValue(`--${name}`)"
        dim, bright = sorted(luminance(page.evaluate(read, name)) for name in names)
        return (bright + 0.05) / (dim + 0.05)

    for ground in ("paper", "page", "well"):
        assert min(contrast(role, ground) for role in DASHES if role != "paper") >= 4.5
        assert contrast("rim", ground) >= 3


def test_forced_colours_keep_the_chosen_option_and_the_plot_visible(lab, page):
    page.emulate_media(forced_colors="active", color_scheme="dark")
    options = lab.widget("noise").locator("input + span")
    chosen, other = options.evaluate_all("all => all.map(e => getComputedStyle(e).color)")[:2]
    assert chosen != other
    expect(page.locator('[data-figure="plot"]')).to_have_css("background-color", "rgb(27, 33, 41)")


def test_the_lab_reflows_and_takes_wider_spacing(lab, page):
    lab.set(view="weights")
    spacing = page.add_style_tag(content=SPACING)
    found = []
    for size in (DESKTOP["viewport"], ZOOMED, NARROWEST, {"width": 320, "height": 256}):
        page.set_viewport_size(size)
        lab.set()
        found += [(size, each) for each in overflowing(page)]
    spacing.evaluate("sheet => sheet.remove()")
    assert not found


@pytest.mark.parametrize("size", [NARROWEST, ZOOMED], ids=["320 px", "200% zoom"])
def test_the_pinned_plot_never_hides_the_focus(page, size):
    page.set_viewport_size(size)
    page.get_by_role("link", name="Licences").focus()
    # Going backwards is what brings a control up under the plot.
    stops = tab_round(page, "Shift+Tab")
    assert len(stops) > 25
    assert not [stop["name"] for stop in stops if not stop["uncovered"]]
