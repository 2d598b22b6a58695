"""A phone, upright and on its side."""

import pytest
from playwright.sync_api import expect

from tests.support.access import (
    NARROWEST,
    SIDEWAYS,
    SPACING,
    UPRIGHT,
    VIEWS,
    overflowing,
    small_targets,
    swipe,
)
from tests.support.driver import PHONE
from tests.support.quiz import round_of


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def fits_a_phone(page):
    assert not overflowing(page)
    assert not small_targets(page)


def slide_in_sight_of_the_plot(page, slider):
    """Scrolls a slider to the foot of the screen, and moves it with a finger."""
    slider.evaluate("slider => slider.scrollIntoView({block: 'end'})")
    x, y = middle(slider)
    swipe(page, (x, y), (x + 60, y))
    expect(page.locator('[data-figure="plot"] .area')).to_be_in_viewport(ratio=1)


def scrolls_from(page, place):
    page.evaluate("window.before = scrollY")
    swipe(page, place, (place[0], place[1] - 70))
    page.wait_for_function("() => scrollY > before")


def also_when_narrow_and_spaced(page):
    page.set_viewport_size(NARROWEST)
    page.add_style_tag(content=SPACING)
    assert not overflowing(page)


def test_the_lab_with_a_view_open(visit, host, full):
    lab = visit(host.url, **PHONE).ready()
    page, opening = lab.page, lab.state
    for size in (UPRIGHT, SIDEWAYS):
        page.set_viewport_size(size)
        for settings in reversed(VIEWS if full else VIEWS[:1]):
            lab.set(**opening)
            lab.set(**settings)
            fits_a_phone(page)
        slide_in_sight_of_the_plot(page, lab.widget("gamma").get_by_role("slider"))
        assert lab.state["gamma"] > opening["gamma"]

        picture = page.locator('[data-figure="view1"] .area')
        picture.evaluate("area => area.scrollIntoView({block: 'end'})")
        x, y = middle(picture)
        swipe(page, (x - 40, y), (x + 20, y + 30))
        candidate = lab.state["candidate"]
        assert candidate
        scrolls_from(page, (x - 60, y - 30))
        assert lab.state["candidate"] == candidate

        for menu in page.locator("details.menu > summary").all():
            menu.press("Enter")
            fits_a_phone(page)
            page.keyboard.press("Escape")
        page.locator("[data-read]").first.tap()
        expect(page.locator(".described table").first).to_be_attached()
        fits_a_phone(page)
        plot, panel = (page.locator(each).bounding_box() for each in (".pinned", ".reader"))
        assert plot["y"] + plot["height"] <= panel["y"] or plot["x"] + plot["width"] <= panel["x"]
        page.get_by_role("button", name="Close").tap()


@pytest.mark.parametrize(
    ("path", "slider", "answer"),
    [
        ("lessons/ridge/", ".dials [role=slider]:visible", ".dials .value:visible"),
        (f"quiz/#{round_of('Dials').link()}", ".dial input", ".dial b"),
    ],
    ids=["lesson", "quiz"],
)
@pytest.mark.long
def test_a_lesson_and_a_question(visit, host, path, slider, answer):
    page = visit(host.url + path, **PHONE).ready().page
    for size in (UPRIGHT, SIDEWAYS):
        page.set_viewport_size(size)
        fits_a_phone(page)
        page.locator(slider).first.press("Home")
        page.evaluate("() => new Promise(requestAnimationFrame)")
        before = page.locator(answer).first.inner_text()
        slide_in_sight_of_the_plot(page, page.locator(slider).first)
        expect(page.locator(answer).first).not_to_have_text(before)
    page.evaluate("scrollTo(0, 0)")
    scrolls_from(page, middle(page.locator(".pinned .area")))
    also_when_narrow_and_spaced(page)
