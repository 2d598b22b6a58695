import re
from pathlib import Path

import pytest

from app.publish.lessons.course import course
from app.publish.lessons.reading import CLOSING, read
from app.publish.site import site_files
from tests.support.driver import PHONE
from tests.support.lengths import long_but
from tests.support.lessons import Reader

LESSONS = course()
PARTS = list(dict.fromkeys(lesson.part for lesson in LESSONS))


@pytest.mark.parametrize("part", long_but(["Priors"], PARTS))
def test_every_step_notices_its_task_and_the_next_lesson_needs_no_download(visit, host, part):
    lessons = [lesson for lesson in LESSONS if lesson.part == part]
    reader = Reader(visit(f"{host.url}lessons/{lessons[0].slug}/").page).ready()
    host.served.clear()
    for lesson in lessons:
        for section in lesson.sections:
            reader.expect_step(section.step.id)
            assert not reader.after.is_visible(), (lesson.slug, section.step.id)
            reader.unfold()
            reader.do(section)
            assert reader.after.is_visible(), (lesson.slug, section.step.id)
            assert not re.search("undefined|NaN|∞", reader.step.inner_text())
            reader.follow("Next")
        reader.expect_step(CLOSING)
        reader.give_up_on(len(lesson.questions))
        if lesson is not lessons[-1]:
            reader.follow("Next lesson")
    # The views and random numbers are fetched once, when they are needed or Python is idle.
    fetched = [name for name, _ in host.served if name.endswith((".bin", ".js"))]
    assert len(fetched) == len([name for name in fetched if "/random-" in name]) <= 1
    reader.page.get_by_role("link", name="Lessons").first.click()
    reader.page.get_by_text(f"{len(lessons)} of {len(LESSONS)} lessons finished").wait_for()


def test_each_step_has_a_link_and_back_forward_and_reload_work(visit, host):
    reader = Reader(visit(f"{host.url}lessons/ridge/#it-mends-a-singular-problem").page).ready()
    page = reader.page
    assert reader.state["x"] == [0.5] * 3
    reader.choose("prior", "Gaussian")
    reader.after.wait_for()
    reader.follow("Next")
    reader.follow("Next lesson")
    reader.expect_step("swap-the-prior")
    page.go_back()
    page.go_back()
    reader.expect_step("it-mends-a-singular-problem")
    assert reader.state["prior"] == "none"
    page.go_forward()
    page.reload()
    reader.ready().expect_step(CLOSING)
    assert page.locator("article > header nav .done").count() == 1
    reader.follow("Continue in the lab")
    assert reader.ready().state["x"] == [0.5] * 3


def test_the_text_is_readable_before_python_and_within_100_kilobytes(visit, new_host):
    host = new_host(compress=True)
    for part in ("python-", "bokeh-"):
        host.hold(part)
    reader = Reader(visit(f"{host.url}lessons/ridge/#the-prior-is-the-penalty").page)
    reader.expect_step("the-prior-is-the-penalty", live=False)
    reader.unfold()
    assert "0.0225" in reader.step.locator(".derivation math").last.text_content()
    reader.press("Show me")
    assert "Only the ratio matters" in reader.after.inner_text()
    assert dict(host.served)["lessons/ridge/index.html"] < 100_000


def test_a_wrong_prediction_gets_its_own_reason(visit, host):
    reader = Reader(visit(f"{host.url}lessons/coin/#change-the-ruler").page).ready()
    reader.press("the MLE")
    assert "Each θ keeps its likelihood" in reader.step.inner_text()
    assert reader.state["coin_scale"] == "log-odds"


def test_in_print_every_step_and_every_line_shows(visit, host):
    host.hold("python-")
    page = visit(f"{host.url}lessons/one-weight/").page
    page.emulate_media(media="print")
    parts = page.locator(".step:not(.closing) :is(.after, .derivation li)").all()
    assert len(parts) > 6
    assert all(part.is_visible() for part in parts)


@pytest.mark.long
def test_an_instructors_own_lesson_plays_to_the_end_and_stays_answered(visit, new_host):
    example = Path(__file__).parents[2] / "docs/example-lesson"
    reader = Reader(visit(f"{new_host(site_files(example)).url}lessons/spring/").page).ready()
    for section in read(example / "spring.md").sections:
        reader.expect_step(section.step.id)
        reader.do(section)
        assert reader.after.is_visible()
        reader.follow("Next")
    reader.press("Show me")
    reader.press("Next question")
    reader.step.get_by_text("does 7 N").wait_for()
    reader.step.get_by_role("textbox").fill("14")
    reader.press("Check")
    reader.press("Next question")
    for statement in ("A new reading", "A new γ"):
        reader.step.get_by_label(statement).check()
    reader.press("Check")
    reader.step.locator("[data-event*=quiz-go]").click()
    reader.step.get_by_text("2 of 3 right").wait_for()
    reader.page.reload()
    reader.step.get_by_text("2 of 3 right").wait_for()
    assert reader.page.locator("article > header nav .done").count() == 3


@pytest.mark.long
def test_a_phone_pins_weight_space_and_keeps_a_verdict_in_sight(visit, host):
    reader = Reader(
        visit(f"{host.url}lessons/ridge/#who-wins-with-more-data", **PHONE).page
    ).ready()
    pinned = reader.page.locator(".pinned")
    pinned.locator('[data-figure="view1"]').wait_for()
    reader.step.locator('.guess[data-right="false"]').first.tap()
    reader.set()
    cover, verdict = pinned.bounding_box(), reader.step.get_by_text("Not quite").bounding_box()
    assert cover["y"] + cover["height"] <= verdict["y"] < reader.after.bounding_box()["y"] < 844
    reader.page.get_by_role("link", name="Step 2").tap()
    pinned.locator('[data-figure="plot"]').wait_for()
