"""Everything by keyboard, and what a screen reader is given."""

import re

import pytest
from playwright.sync_api import expect

from app.lab.notation import number
from app.publish.lessons.course import course
from tests.browser.conftest import Watch
from tests.browser.test_quiz import Keys, play
from tests.support.access import (
    activate,
    focus,
    in_both_themes,
    listen,
    settled,
    tab_round,
    tab_to,
    violations,
)
from tests.support.host import Host
from tests.support.quiz import KINDS, round_of
from tests.support.typist import Typist

LESSONS = course()
STEPS = [(lesson, section) for lesson in LESSONS for section in lesson.sections]


def on_plot(lab, *keys, figure="plot"):
    lab.page.locator(f'[data-figure="{figure}"] .area').focus()
    for key in keys:
        lab.page.keyboard.press(key)


def test_tab_goes_round_the_lab_and_is_always_seen(lab):
    lab.set(view="weights")
    settled(lab.page)
    lab.page.locator(".skip").focus()
    stops = tab_round(lab.page)
    assert len(stops) > 30
    assert not [stop for stop in stops if not (stop["outlined"] and stop["uncovered"])]
    assert sum(stop["name"].startswith("div.area") for stop in stops) == 2


def test_the_skip_button_passes_the_masthead_and_keeps_the_address(lab):
    settled(lab.page)
    address = lab.page.url
    lab.page.locator(".skip").press("Enter")
    lab.page.keyboard.press("Tab")
    expect(lab.widget("tool").get_by_role("radio", name="Point")).to_be_focused()
    assert lab.page.url == address


def test_a_slider_speaks_its_value_and_never_its_logarithm(lab):
    lab.set(gamma=0.5)
    slider = lab.widget("gamma").get_by_role("slider")
    expect(slider).to_have_attribute("aria-valuetext", "0.5")
    # What it says in the very task that handles the key, before the worker has answered.
    slider.evaluate(
        "s => addEventListener('keydown', () => window.said = s.ariaValueText, {once: true})"
    )
    slider.press("ArrowRight")
    assert lab.page.evaluate("said") == "0.5"
    gamma = lab.state["gamma"]
    assert 0.5 < gamma < 0.54
    expect(slider).to_have_attribute("aria-valuetext", number(gamma, trim=True))


def test_a_drag_is_announced_once_and_only_after_it_ends(lab):
    lab.set(x=[-0.5, 0, 0.5], y=[0, 0, 0], degree=1, prior="none")
    heard = listen(lab.page)
    lab.mouse.move(*lab.pixel_of(1))
    lab.mouse.down()
    lab.mouse.move(*lab.pixel(0.5, 0.875), steps=12)
    lab.set()
    assert lab.page.evaluate("heard") == []
    lab.mouse.up()
    (said,) = heard()
    y = lab.state["y"][1]
    assert re.match(rf"Point 2 of 3: x \S+, y {y:g}\. MLE: w₀ {y / 3:.3f}, w₁ ", said)
    on_plot(lab, "n")
    assert heard() == ["Point 3 of 3: x 0.5, y 0."]


def test_handles_and_sweeps_move_by_key_and_are_spoken(lab):
    lab.set(view="weights", degree=1)
    heard = listen(lab.page)
    on_plot(lab, "h", "Shift+ArrowUp")
    assert "Knob of your curve, 1 of 3, at x " in heard()[-1]
    first = lab.state["candidate"]
    on_plot(lab, "ArrowUp", figure="view1")
    assert lab.state["candidate"][1] > first[1]
    lab.set(view="generalisation")
    on_plot(lab, "ArrowRight", "ArrowRight", figure="view1")
    assert "Degree Q 3." in heard()[-1]


def test_the_panel_tells_a_plot_and_its_buttons_stand_in_for_a_drag(lab):
    lab.set(x=[-0.5, 0.5], y=[0, 1], degree=1, prior="none")
    page, panel = lab.page, lab.page.get_by_role("dialog", name="This plot in words")
    on_plot(lab, "t")
    expect(panel).to_contain_text("from −0.55 at x −1.05, rises to 1.55 at x 1.05")
    panel.get_by_role("combobox").select_option("Large")
    for name in ("Next", "Move up"):
        panel.get_by_role("button", name=name).click()
    expect(panel.get_by_role("table", name="Points")).to_contain_text("1−0.50.2")
    assert lab.state["y"] == [0.2, 1]
    assert not violations(page, ".reader")
    page.keyboard.press("Escape")
    expect(panel).to_be_hidden()
    expect(page.locator("[data-lab-plot]")).to_be_focused()


def test_the_sheet_of_keys_opens_by_button_or_question_mark_unless_that_is_off(lab):
    page, sheet = lab.page, lab.page.get_by_role("dialog", name="Keys")
    page.get_by_role("button", name="Keys", exact=True).press("Enter")
    sheet.get_by_role("checkbox").press("Space")
    page.keyboard.press("Escape")
    page.keyboard.press("?")
    expect(sheet).to_be_hidden()
    page.keyboard.press("Enter")
    sheet.get_by_role("checkbox").press("Space")
    page.keyboard.press("Escape")
    on_plot(lab, "?")
    expect(sheet).to_contain_text("Add a point")
    page.keyboard.press("Escape")
    expect(page.locator("[data-lab-plot]")).to_be_focused()


def test_the_focus_outlives_whatever_held_it(lab):
    page = lab.page

    def kept_after(target):
        target.press("Enter")
        settled(page)
        now = focus(page)
        return not now["lost"] and now["uncovered"] and not page.locator(":focus:disabled").count()

    on_plot(lab, "n")
    expect(page.locator("[data-slot=delete]")).to_be_enabled()
    assert kept_after(page.locator("[data-slot=delete]"))
    page.locator(".data-menu summary").press("Enter")
    assert kept_after(page.locator('.data-menu [data-event*="wave"]'))
    expect(page.locator(".data-menu summary")).to_be_focused()
    assert kept_after(page.get_by_role("button", name="Take this question"))
    assert kept_after(page.locator(".quiz .option").first)
    assert kept_after(page.locator("[data-slot=clear]"))


def test_a_menu_closes_when_tab_leaves_it_and_a_banner_steps_aside(lab):
    page = lab.page
    page.locator(".layers summary").press("Enter")
    tab_to(page, lab.widget("view"))
    expect(page.locator(".layers")).not_to_have_attribute("open", "")
    empty = {"name": "empty.csv", "mimeType": "text/csv", "buffer": b""}
    page.locator("[data-file=chooser]").set_input_files(empty)
    expect(page.locator("[data-slot=banner]")).to_be_visible()
    page.get_by_role("link", name="Quiz").focus()
    page.keyboard.press("Tab")
    assert focus(page)["uncovered"]
    page.keyboard.press("Escape")
    expect(page.locator("[data-slot=banner]")).to_be_hidden()


def test_formulas_are_in_words_with_the_students_numbers(lab):
    lab.set(noise="laplace", sigma=2e-5, gamma=3)
    settled(lab.page)
    said = lab.page.locator(".parts math").evaluate_all("all => all.map(each => each.ariaLabel)")
    assert said == [
        "the sum over i of the fraction the size of r sub i, end size, "
        "over 2 times 10 to the minus 5, end fraction",
        "the sum over j of the fraction w sub j squared, over 2 times 3 squared, end fraction",
    ]


@pytest.fixture(scope="module")
def _lessons(browser, site):
    with Host(site) as host:
        watch = Watch(browser, [host.origin])
        page = watch.context.new_page()
        page.goto(f"{host.url}lessons/{LESSONS[0].slug}/")
        yield Typist(page).ready(), watch
        watch.context.close()


@pytest.fixture
def typist(_lessons):
    yield _lessons[0]
    _lessons[1].check()


def ways_of(section):
    """What a step asks the hands to do."""
    actions = () if section.options else section.step.solve
    return {way for action in actions for way in action.get("set", action)}


def do_by_keys(typist, lesson, section):
    typist.open(lesson, section)
    assert not typist.after.is_visible()
    typist.do(section)
    assert typist.after.is_visible(), (lesson.slug, section.step.id)
    assert not focus(typist.page)["lost"]


def test_a_lesson_task_of_each_sort_by_keys_alone(typist):
    for way in ("add", "move", "press", "stretch", "turn", "prior", "intercept", "gamma"):
        do_by_keys(typist, *next(step for step in STEPS if way in ways_of(step[1])))
    settled(typist.page)
    assert not in_both_themes(typist.page)
    typist.follow("Next")
    expect(typist.step.locator("h3").first).to_be_focused()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.slug)
def test_every_step_by_keys_and_under_axe(request, full, lesson):
    if not full:
        pytest.skip("every lesson is in the full run")
    typist = request.getfixturevalue("typist")
    for section in lesson.sections:
        do_by_keys(typist, lesson, section)
        settled(typist.page)
        assert not in_both_themes(typist.page), section.step.id
    typist.follow("Next")
    settled(typist.page)
    assert not in_both_themes(typist.page)


def test_a_prediction_is_marked_aloud_and_an_unfolded_line_is_read(typist):
    typist.open(*next(step for step in STEPS if step[1].options))
    heard = listen(typist.page)
    activate(typist.page, typist.step.locator('.guess[data-right="false"]'))
    expect(typist.after).to_be_focused()
    assert "Not quite." in heard()[-1]
    typist.open(*next(step for step in STEPS if step[1].before.count("<li") > 2))
    heard()
    activate(typist.page, typist.step.locator("[data-unfold]"))
    (said,) = heard()
    assert typist.step.locator(".unfolded math").first.get_attribute("aria-label") in said


class Tabbing(Keys):
    """Reaches each thing by Tab, where `Keys` is handed the focus."""

    def press(self, locator):
        expect(locator).to_be_enabled()
        activate(self.page, locator, "Space")

    def sketch(self, *places):
        tab_to(self.page, self.page.locator(".plot .area"))
        super().sketch(*places)

    def move_point(self, *move):
        tab_to(self.page, self.page.locator(".plot .area"))
        super().move_point(*move)

    def slide(self, slider, *place):
        tab_to(self.page, slider)
        super().slide(slider, *place)


def test_every_kind_of_question_by_tab_and_keys_and_under_axe(visit, host, full):
    round = round_of(*KINDS)
    lab = visit(f"{host.url}quiz/#{round.link()}", reduced_motion="reduce")
    hand, page = Tabbing(lab.ready()), lab.page
    for at, kind in enumerate(KINDS):
        expect(page.locator(".track > b")).to_have_text(f"Question {at + 1} of {len(KINDS)}")
        if full or kind in ("Sketch", "Dials"):
            settled(page)
            assert not in_both_themes(page), kind
        play(hand, round.question(at), right=True)
        expect(page.locator("#feedback")).to_be_focused()
        expect(page.locator(".verdict")).to_have_text("✓ Right.")
        if full or kind == "AllThatApply":
            settled(page)
            assert not in_both_themes(page), kind
        hand.button(re.compile("Next question|See the summary"))
    expect(page.locator(".score")).to_be_focused()
    assert not in_both_themes(page)
    hand.button("All topics")
    expect(page.locator(".hero h2")).to_be_focused()
    page.get_by_role("button", name="Make a class link").press("Enter")
    key = page.get_by_role("link", name="Printable key")
    expect(key).to_be_visible()
    assert not in_both_themes(page)
    if full:
        key.press("Enter")
        expect(page.locator(".answer-key")).to_be_visible()
        settled(page)
        assert not in_both_themes(page)
