import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from app.lab.quiz import forms, marking, working
from app.lab.quiz.rounds import Round
from tests.support.driver import PHONE
from tests.support.lengths import long_but
from tests.support.quiz import KINDS, kind_of, round_of, wrong_response

TWO = Round(3, ("halve-gamma", "exact-zeros"))
BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError"); }});
}"""


class Mouse:
    def __init__(self, lab):
        self.lab, self.page = lab, lab.page

    def press(self, locator):
        locator.click()

    def button(self, name):
        self.press(self.page.get_by_role("button", name=name).last)

    def drag(self, start, end):
        self.lab.drag(self.lab.pixel(*start), self.lab.pixel(*end), steps=3)

    def pick(self, question, at):
        places = [
            np.array(
                [axis.fraction(v) for axis, v in zip(working.axes(question), path, strict=True)]
            )
            for path in map(working.path, question.answer.options)
        ]
        own = places.pop(at)
        room = np.hypot(*(own[:, :, None] - np.hstack(places)[:, None])).min(axis=1)
        place = own[:, np.argmax(room * (abs(own - 0.5) < 0.48).all(axis=0))]
        self.drag(place, place)
        self.button(f"Check {forms.option_texts(question)[at]}")

    def sketch(self, us, vs):
        for u, v in zip(us, vs, strict=True):
            self.drag((u, 0.5), (u, v))

    def move_point(self, rank, start, end):
        self.drag(start, end)

    def slide(self, slider, at, count):
        box = slider.bounding_box()
        # The thumb's centre travels between half its width from each end.
        place = {"x": 8 + (box["width"] - 16) * at / (count - 1), "y": box["height"] / 2}
        self.press_at(slider, place)

    def press_at(self, locator, position):
        locator.click(position=position)


class Finger(Mouse):
    _across = 0.15

    def press(self, locator):
        """On alternate ends: two quick taps on one spot are a double tap, which counts once."""
        self._across = 1 - self._across
        box = locator.bounding_box()
        locator.tap(position={"x": self._across * box["width"], "y": box["height"] / 2})

    def press_at(self, locator, position):
        locator.tap(position=position)

    def drag(self, start, end):
        touch = self.page.context.new_cdp_session(self.page)
        for kind, places in (("Start", [start]), ("Move", [end]), ("End", [])):
            touches = [dict(zip("xy", self.lab.pixel(*at), strict=True)) for at in places]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})


class Keys(Mouse):
    def press(self, locator):
        expect(locator).to_be_enabled()
        locator.press("Space")

    def pick(self, question, at):
        self.press(self.page.locator("button.option").nth(at))

    def nudge(self, by, keys):
        coarse, fine = divmod(round(abs(by) * 100), 5)
        key = keys[bool(by > 0)]
        for each in [f"Shift+Arrow{key}"] * coarse + [f"Arrow{key}"] * fine:
            self.page.keyboard.press(each)

    def sketch(self, us, vs):
        for v in vs:
            self.page.locator(".plot .area").press("ArrowRight")
            self.nudge(v - 0.5, ("Down", "Up"))

    def move_point(self, rank, start, end):
        for key in ["Escape", *"n" * (rank + 1)]:
            self.page.locator(".plot .area").press(key)
        self.nudge(end[0] - start[0], ("Left", "Right"))
        self.nudge(end[1] - start[1], ("Down", "Up"))

    def slide(self, slider, at, count):
        for key in ["Home", *["ArrowRight"] * at]:
            slider.press(key)


def challenge(hand, question, right):
    start, answer = question.figure, question.answer
    goal = start.changed(answer.solution)
    across, up = working.axes(question)
    if answer.movable:
        for at in marking.moved(start, goal):
            home, away = (
                np.array([across.fraction(s.x[at]), up.fraction(s.y[at])]) for s in (start, goal)
            )
            end = away if right else home + np.array([0, 0.01])
            hand.move_point(int((start.x < start.x[at]).sum()), home, end)
    for place, (name, values) in enumerate(answer.dials):
        tried = [v for v in values if v != getattr(start, name)]
        if right:
            value = getattr(goal, name)
        else:
            value = next(v for v in tried if not answer.check(start.changed({name: v})).met)
        dial, at = hand.page.locator(".dial").nth(place), list(values).index(value)
        if dial.locator("input").count():
            hand.slide(dial.locator("input"), at, len(values))
        else:
            hand.press(dial.locator("button").nth(at))
    expect(hand.page.locator(".standing")).to_contain_text("Goal met" if right else "Not there")


def play(hand, question, right):
    kind, page = kind_of(question), hand.page
    response = (marking.key if right else wrong_response)(question)
    if kind == "Pick":
        return hand.pick(question, int(response))
    if kind in ("OneChoice", "Predict"):
        return hand.press(page.locator("button.option").nth(int(response)))
    if kind == "Numeric":
        page.get_by_role("textbox").fill(f"{float(response):.5e}".replace(".", ","))
    elif kind == "AllThatApply":
        for at in response.split(","):
            hand.press(page.get_by_role("checkbox").nth(int(at)))
    elif kind == "Sketch":
        across, up = working.axes(question)
        vs = up.fraction(question.answer.y)
        hand.sketch(across.fraction(question.answer.x), vs if right else (vs + 0.5) % 1)
    else:
        challenge(hand, question, right)
    return hand.button("Check")


@pytest.mark.parametrize(
    ("make_hand", "options"), long_but([(Mouse, {})], [(Mouse, {}), (Finger, PHONE), (Keys, {})])
)
def test_a_whole_round_of_every_kind_right_and_wrong(visit, host, make_hand, options, full):
    wrong = KINDS if full or make_hand is Mouse else ()
    round = round_of(*KINDS, *wrong)
    size = len(round.families)
    lab = visit(f"{host.url}quiz/#{round.link()}", **options).ready()
    hand, page = make_hand(lab), lab.page
    for at in range(size):
        right = at < len(KINDS)
        expect(page.locator(".track > b")).to_have_text(f"Question {at + 1} of {size}")
        expect(page.locator(".question h2")).to_be_focused()
        play(hand, round.question(at), right)
        expect(page.locator(".verdict")).to_have_text("✓ Right." if right else "✗ Not so.")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        hand.button(re.compile("Next question|See the summary"))
    expect(page.locator(".score")).to_have_text(f"{len(KINDS)} of {size} right")


def answer(lab, at):
    play(Mouse(lab), TWO.question(at), right=True)
    expect(lab.page.locator(".verdict")).to_be_visible()


def test_progress_survives_two_tabs_and_a_reload_and_can_be_carried_away(visit, host, tmp_path):
    lab = visit(f"{host.url}quiz/#{TWO.link()}").ready()
    page, other = lab.page, lab.page.context.new_page()
    other.goto(f"{host.url}quiz/")
    expect(other.locator("html")).to_have_attribute("data-lab", "ready", timeout=30_000)
    answer(lab, 0)
    expect(other.locator(".history")).to_contain_text("1 right of 1 answer")
    lab.press("Next question")
    lab.press("Hint")
    expect(page.locator(".clue")).to_be_visible()
    before = page.locator(".question").inner_text()
    page.reload()
    lab.ready()
    assert page.locator(".question").inner_text() == before
    answer(lab, 1)
    expect(other.locator(".history")).to_contain_text("2 right of 2 answers")

    with other.expect_download() as download:
        other.get_by_role("button", name="Export").click()
    download.value.save_as(file := tmp_path / "progress.json")
    assert len(json.loads(file.read_text())["answers"]) == 2
    other.evaluate("localStorage.setItem('another site', 'kept')")
    other.get_by_text("Erase", exact=True).click()
    other.get_by_role("button", name="Erase all").click()
    expect(page.locator(".track > b")).to_have_text("Question 1 of 2")
    assert other.evaluate("Object.keys(localStorage)") == ["another site"]
    other.locator("[type=file]").set_input_files(file)
    expect(page.locator(".steps .right")).to_have_count(2)


def test_blocked_or_corrupt_storage_is_reported_and_left_alone(visit, host):
    lab = visit(f"{host.url}quiz/#{TWO.link()}").ready()
    page, key = lab.page, f"likelihood-lab/quiz/{TWO.id}/0"
    page.evaluate("key => localStorage.setItem(key, '{oops')", key)
    answer(lab, 0)
    expect(page.locator(".warning")).to_contain_text("can’t save your progress")
    assert page.evaluate("key => localStorage.getItem(key)", key) == "{oops"
    page.add_init_script(BLOCK_STORAGE)
    page.reload()
    answer(lab.ready(), 0)
    expect(page.locator(".warning")).to_contain_text("storage is blocked")


def test_from_the_lab_to_a_round_a_class_key_and_back(visit, host):
    lab = visit(host.url)
    page = lab.page
    page.get_by_role("link", name="Quiz").click()
    # Pressed while Python is still loading.
    page.wait_for_function("() => window.boot?.onreply.length")
    lab.press("Start ten questions")
    expect(lab.ready().page.locator(".track > b")).to_have_text("Question 1 of 10")
    lab.press("All topics")
    page.get_by_label("Seed").fill("12")
    lab.press("Make a class link")
    expect(page.get_by_label("The class link")).to_have_value(re.compile(r"/quiz/#v=1&.*seed=12&"))
    page.get_by_role("link", name="Printable key").click()
    expect(page.locator(".answer-key > li")).to_have_count(10)
    page.get_by_label("With answers").uncheck()
    expect(page.locator(".answer:visible")).to_have_count(0)
    page.evaluate("link => location.hash = link", TWO.link())
    answer(lab, 0)
    lab.press("Next question")
    # The second half of a double click lands on the next question.
    page.locator("button.option").first.dispatch_event("click", {"detail": 2})
    lab.press("Hint")
    expect(page.locator(".clue")).to_be_visible()
    lab.press("Question 1")
    page.goto(page.get_by_role("link", name="Open in the lab").evaluate("link => link.href"))
    assert lab.ready().state["y"] == TWO.question(0).figure.y.tolist()
