"""Each page inside a course page on another site. A start of Python is dear, so tests are long."""

import json

import pytest
from playwright.sync_api import expect

from app.lab import link
from app.lab.examples import opening_state
from app.lab.quiz import marking
from app.publish.lessons.course import course as all_lessons
from tests.support.course import Course, course_files, iframe, other_site
from tests.support.lessons import Reader
from tests.support.quiz import round_of

AWKWARD = """<script>alert("a")</script> & 'b'"""
WITHHELD = "the page is showing the student’s own data or saved answers"
SIZES = ((320, 500), (640, 450), (900, 500), (1100, 450))
SANDBOX = "allow-scripts"


@pytest.fixture
def course(host, new_host, visit):
    def open_course(path, resizer=None, sandbox=None, same_origin=False):
        files = course_files(iframe(host.url + path, sandbox=sandbox), resizer, above=150)
        if same_origin:
            host.files = {**host.files, "week.html": files["index.html"]}
            return Course(visit(f"{host.url}week.html").page).ready()
        other = new_host(files)
        new_host.origins.append(other_site(other.origin))
        # The browser logs each thing that a sandbox blocks.
        return Course(visit(other_site(other.url), errors_expected=bool(sandbox)).page).ready()

    return open_course


def resize(course, width, height):
    course.page.evaluate("size => Object.assign(frame, size)", {"width": width, "height": height})
    course.frame.wait_for_function(f"() => innerWidth === {width} && innerHeight === {height}")


def assert_the_plot_stays_in_view(course, control, full):
    """At each fixed size, with `control` scrolled to."""
    for width, height in SIZES if full else SIZES[:2]:
        resize(course, width, height)
        sideways, top, bottom, covered = course.frame.locator(control).evaluate("""(control) => {
            scrollTo(0, 0);
            scrollBy(0, control.getBoundingClientRect().bottom - innerHeight + 40);
            const plot = document.querySelector("[data-figure=plot]").getBoundingClientRect();
            const {x, y, width, height} = control.getBoundingClientRect();
            const onTop = document.elementFromPoint(x + width / 2, y + height / 2);
            const sideways = document.documentElement.scrollWidth > innerWidth;
            return [sideways, plot.top, plot.bottom, !control.contains(onTop)];
        }""")
        assert not sideways, width
        assert not covered, width
        assert 0 <= top <= bottom - 170 <= height - 170, width
    resize(course, 900, 500)
    course.frame.evaluate("scrollTo(0, 0)")


def assert_the_height_settles(course):
    fits = "Math.abs(document.documentElement.getBoundingClientRect().height - innerHeight) < 1"
    course.frame.wait_for_function(f"() => {fits} && 'fitted' in document.documentElement.dataset")
    height = course.frame.evaluate("innerHeight")
    # More room asks for no more height, so no host can make it grow.
    asked = course.page.evaluate("heard.length")
    course.page.evaluate("frame.style.height = `${frame.clientHeight + 3}px`")
    course.frame.wait_for_function(f"() => innerHeight === {height + 3}")
    course.frame.evaluate("() => new Promise((r) => requestAnimationFrame(() => setTimeout(r)))")
    course.ask("ready")
    assert course.page.evaluate(f"heard.slice({asked}).filter((each) => each.height)") == []
    return height


def undisturbed(course):
    return course.page.evaluate("[scrollY, history.length]")


def has_left_the_focus_alone(course):
    return course.page.evaluate("document.activeElement.ariaLabel") == "Search"


def test_a_limited_lab_in_a_course_that_resizes_it_as_canvas_does(course):
    start = opening_state().changed({"x_label": AWKWARD})
    query = "?options=1&embed=1&controls=degree&views=weights&parts=quiz&points=move"
    here = course(f"{query}#{link.write(start)}", resizer="canvas")
    lab, frame, before = here.lab, here.frame, undisturbed(here)
    assert has_left_the_focus_alone(here)
    assert before[0] == 0
    assert here.events("ready") == [{"page": "lab"}]
    short = assert_the_height_settles(here)
    widgets = frame.locator("[data-widget]:visible")
    assert widgets.evaluate_all("all => all.map((w) => w.dataset.widget)") == ["view", "degree"]
    assert lab.widget("view").locator("option").all_inner_texts() == [
        "Why this fit?",
        "Weight space",
    ]
    expect(
        frame.locator(".masthead, .objective, .data-menu").locator("visible=true")
    ).to_have_count(0)

    lab.drag(lab.pixel_of(5), lab.pixel(0.5, 0.8), steps=2)
    moved = lab.state
    assert moved["y"][5] > 1
    lab.drag(lab.pixel(0.3, 0.1), lab.pixel(0.4, 0.1), steps=2)
    for key in ("n", "Delete", "Enter"):
        here.page.keyboard.press(key)
    frame.evaluate("""() => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", "a\\tb\\n1\\t2\\n3\\t5");
        document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
    }""")
    expect(frame.get_by_text("other data can’t be loaded here")).to_be_visible()
    assert here.ask("getState")["result"] == moved
    lab.press("Dismiss")
    lab.slide("degree", -60)
    assert lab.state["degree"] < 9

    with here.page.context.expect_page() as opened:
        frame.get_by_role("link", name="Open in a new tab").click()
    opened.value.wait_for_url("**/*controls=degree*", wait_until="commit")
    assert opened.value.url == frame.url.replace("&embed=1", "")
    opened.value.close()

    lab.press("Start again")
    assert lab.state["y"] == start.y.tolist()
    assert (lab.state["degree"], lab.state["x_label"]) == (9, AWKWARD)
    lab.press("Take this question")
    lab.press("Curve A")
    (answer,) = here.wait_for("answer")
    assert answer == {"question": "which-curve", "right": lab.state["stage"] == "right", "hints": 0}
    assert here.ask("getScore")["result"]["answered"] == 1

    here.ask("setState", {"view": "weights"})
    frame.wait_for_function(f"() => innerHeight > {short}")
    tall = assert_the_height_settles(here)
    here.ask("setState", {"view": "none", "stage": "offered"})
    frame.wait_for_function(f"() => innerHeight < {tall}")
    assert undisturbed(here)[1] == before[1]


def test_a_sandboxed_lab_answers_its_parent_alone_and_keeps_the_students_data(course, full):
    here = course("", sandbox=SANDBOX)
    lab, frame, page = here.lab, here.frame, here.page
    assert_the_plot_stays_in_view(here, '[data-widget="gamma"]', full)

    line = {"x": [0, 1, 2], "y": [1, 3, 5], "degree": 1, "prior": "none"}
    assert here.ask("setState", line)["result"] is None
    assert here.ask("getResult")["result"]["mle"]["weights"] == pytest.approx([1, 2])
    assert here.events("update")
    assert here.ask("setState", {"degree": 99})["error"].startswith("degree must be")
    assert here.ask("setState", [1])["error"] == "the state must be an object of settings"
    assert here.ask("constructor")["error"].startswith("call must be one of")
    page.evaluate("""() => new Promise((sent) => {
        const sibling = document.body.appendChild(document.createElement("iframe"));
        const call = {lab: 1, id: "sibling", call: "setState", values: {degree: 5}};
        sibling.contentWindow.eval(`parent.frames[0].postMessage(${JSON.stringify(call)}, "*")`);
        setTimeout(sent);
    })""")
    here.ask("setState", {})
    assert here.ask("getState")["result"]["degree"] == 1

    frame.get_by_text("Data", exact=True).click()
    lab.press("Paste a table")
    frame.get_by_label("The table, with one point").fill("hours,salary\n1,7001\n2,7013\n3,7019")
    lab.press("Read it")
    frame.wait_for_function("() => lab.getState().y_label === 'salary'")
    lab.drag(lab.pixel_of(1), lab.pixel(0.5, 0.8), steps=2)
    page.keyboard.press("Control+z")
    assert lab.state["y"] == [7001, 7013, 7019]
    for call in ("getState", "getResult", "setState"):
        assert here.ask(call, {"y": [1]})["error"] == WITHHELD

    frame.get_by_text("Share", exact=True).click()
    lab.press("Copy link")
    expect(frame.get_by_text("It is selected")).to_be_visible()
    lab.press("Points as CSV")
    lab.press("Show it here")
    assert "2.0,7013.0" in frame.get_by_role("textbox", name="points.csv").input_value()
    frame.get_by_role("dialog", name="points.csv").get_by_role("button", name="Close").click()
    frame.get_by_text("Share", exact=True).click()
    lab.press("Plot as PNG")
    lab.press("Show it here")
    frame.wait_for_function("() => document.querySelector('.handover img')?.naturalWidth > 900")
    page.keyboard.press("Escape")
    frame.get_by_role("link", name="Open in a new tab").click()
    assert frame.get_by_role("textbox", name="Open in a new tab").input_value() == frame.url
    page.keyboard.press("Escape")

    if full:
        frame.evaluate("location.reload()")
        here.wait_for("ready", 2)
        frame.evaluate("boot.lose()")
        assert lab.state["y_label"] == "salary"
        assert here.ask("getState")["error"] == WITHHELD
    heard = json.dumps(page.evaluate("heard"))
    assert not [secret for secret in ("salary", "hours", "7013,", "sibling") if secret in heard]
    lab.press("Start again")
    lab.set()
    assert here.ask("getState")["result"]["y"] == [1, 3, 5]


def test_a_sandboxed_round_is_scored_and_resizes_as_under_h5p(course, full):
    round = round_of("Numeric", "OneChoice")
    here = course(f"quiz/?only=1#{round.link()}", resizer="h5p", sandbox=SANDBOX)
    frame, before = here.frame, undisturbed(here)
    assert has_left_the_focus_alone(here)
    assert_the_height_settles(here)
    expect(frame.get_by_role("button", name="All topics")).to_be_hidden()
    assert "no state" in here.ask("getState")["error"]

    frame.locator(".question").get_by_role("textbox").fill(marking.key(round.question(0)))
    here.page.keyboard.press("Enter")
    expect(frame.locator("#feedback")).to_be_focused()
    assert undisturbed(here) == before
    if full:
        # With no storage, only the page holds that answer.
        frame.evaluate("boot.lose()")
    here.lab.press("Next question")
    here.lab.press("Show me")
    assert here.wait_for("score", 2) == [
        {"right": 1, "answered": 1, "total": 2, "finished": False},
        {"right": 1, "answered": 2, "total": 2, "finished": True},
    ]
    assert [each["question"] for each in here.events("answer")] == list(round.families)
    frame.locator(".warning").get_by_role("button", name="Export").click()
    here.lab.press("Show it here")
    exported = frame.get_by_role("textbox", name="progress.json").input_value()
    assert len(json.loads(exported)["answers"]) == 2


def test_a_lesson_leaves_the_scroll_the_focus_and_the_back_button_to_its_course(course, full):
    (lesson,) = [each for each in all_lessons(None) if each.slug == "ridge"]
    first, second = lesson.sections[:2]
    # Only on its own origin could a frame's fragment scroll the page around it.
    here = course(f"lessons/ridge/?theme=dark#{first.step.id}", same_origin=True)
    reader, before = Reader(here.frame), undisturbed(here)
    assert has_left_the_focus_alone(here)
    assert before[0] == 0
    assert_the_plot_stays_in_view(here, '[data-widget="gamma"]', full)

    reader.do(first)
    assert here.wait_for("step") == [{"lesson": "ridge", "step": first.step.id, "outcome": "done"}]
    assert here.ask("getState")["result"]["gamma"] < 4
    here.lab.press("Start this step again")
    assert reader.state["gamma"] == first.step.state().gamma
    reader.follow("Next")
    reader.expect_step(second.step.id)
    assert here.frame.url.endswith(f"?theme=dark#{second.step.id}")
    here.frame.get_by_role("link", name="Check yourself").click()
    reader.give_up_on(len(lesson.questions))
    assert here.ask("getScore")["result"]["finished"]
    with here.page.context.expect_page() as opened:
        reader.follow("Continue in the lab")
    opened.value.close()
    assert "/lessons/ridge/" in here.frame.url
    assert undisturbed(here) == before


def test_a_projector_has_larger_type_and_marks(host, visit):
    host.faults["python"] = "missing"
    page = visit(f"{host.url}?projector=1", errors_expected=True).page

    def sizes():
        scale = "getComputedStyle(document.documentElement).getPropertyValue('--mark-scale') || 1"
        return page.locator(".basis-card h2").bounding_box()["height"], float(page.evaluate(scale))

    large_text, large_marks = sizes()
    page.get_by_role("link", name="Leave projector mode").click()
    page.wait_for_url(lambda url: "projector" not in url, wait_until="domcontentloaded")
    text, marks = sizes()
    assert large_text > 1.3 * text
    assert large_marks > 1.5 * marks
