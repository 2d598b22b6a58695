"""Packages from the command line, unzipped and played under scorm-again."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from app.lab.quiz import marking, suspended
from app.lab.quiz.rounds import Round
from app.publish import for_lms
from app.publish.cli import main
from app.publish.site import site_files
from tests.support.lessons import Reader
from tests.support.lms import Course, course_files, unzipped
from tests.support.quiz import wrong_response

OWN = Path(__file__).parents[2] / "docs/example-lesson"
THREE = ("find-lambda", "slope-by-hand", "find-lambda")
IN_MOODLE = {"viewport": {"width": 1000, "height": 500}}
# Another student has used this browser. Every use of the progress in it is recorded.
WATCH_STORAGE = """window.touched = [];
try { localStorage.setItem("likelihood-lab/quiz/1-1-0/0", "theirs"); } catch {}
for (const name of ["getItem", "setItem", "removeItem"]) {
    const usual = Storage.prototype[name];
    Storage.prototype[name] = function (key, value) {
        if (/quiz|lessons/.test(key)) touched.push(key);
        return usual.call(this, key, value);
    };
}"""


@pytest.fixture
def command(tmp_path, monkeypatch):
    def run(site, *arguments):
        monkeypatch.setattr(for_lms, "WRITTEN", tmp_path / "written")
        monkeypatch.setattr("app.publish.site.site_files", lambda content: site)
        main([*map(str, arguments), "--out", str(tmp_path / "made.out")])
        return (tmp_path / "made.out").read_bytes()

    return run


@pytest.fixture
def upload(command, new_host, visit):
    """Puts a package on a host like Moodle, and returns the way to open it there."""

    def put(kind, site, *arguments):
        thin = []
        if kind == "thin":
            # Under this name the site is foreign to the LMS, as it will be in earnest.
            hosted = new_host(site)
            new_host.origins.append(hosted.origin.replace("127.0.0.1", "localhost"))
            thin = ["--site", new_host.origins[-1] + hosted.prefix, "--allow-local"]
        lms = new_host(course_files(command(site, "scorm", *arguments, *thin)), moodle=True)

        def enter(held=None):
            page = visit(f"{lms.url}course.html", **IN_MOODLE).page
            page.add_init_script(WATCH_STORAGE)
            course = Course(page, held)
            return course, Reader(course.frame).ready()

        return enter

    return put


def close(course):
    """What the LMS has when a tab goes without an unload event."""
    held = course.committed
    assert held.pop("core.exit") == "suspend"
    assert len(held["suspend_data"]) <= 4096
    assert {call[-1] for call in course.calls} == {"0"}
    assert course.frame.evaluate("touched") == []
    expect(course.frame.locator("a[href]:not([href^='#']):visible")).to_have_count(0)
    course.page.close()
    return held


def grade(held):
    return held["core.score.raw"], held["core.lesson_status"]


def answer(course, families, right):
    """Answers the question that is due, by the numbers that the LMS has on record."""
    work = suspended.read(course.committed["suspend_data"])
    question = Round(work.seed, families).question(len(work.answers))
    course.frame.get_by_role("textbox").fill((marking.key if right else wrong_response)(question))
    hand_in(course, len(work.answers) + 1, right)


def hand_in(course, number, right):
    course.frame.get_by_role("button", name="Check").click()
    course.shows(f"{number} of 3 answered")
    expect(course.frame.locator(".verdict")).to_contain_text("Right" if right else "Not so")
    course.frame.locator(".question [data-event*=quiz-go]").click()
    expect(course.frame.locator(".verdict")).to_have_count(0)


@pytest.mark.parametrize("kind", ["self-contained", "thin"])
def test_a_quiz_is_closed_resumed_and_played_to_the_end(kind, upload, site, full):
    if kind == "self-contained" and not full:
        pytest.skip("the lesson's test has this kind")
    enter = upload(kind, site, "quiz", "--questions", ",".join(THREE), "--pass-mark", 60)
    course, _ = enter()
    answer(course, THREE, True)
    held = close(course)
    assert grade(held) == ("33.33", "incomplete")

    course, student = enter(held)
    course.frame.get_by_text("Question 2 of 3").wait_for()
    for right in (False, True):
        answer(course, THREE, right)
    assert grade(course.committed) == ("66.67", "passed")
    expect(course.frame.locator("[data-event*=quiz-begin]:visible")).to_have_count(1)
    expect(course.frame.locator("a:visible, [data-event*=quiz-home]:visible")).to_have_count(0)
    student.press("Again, with new numbers")
    course.shows("Attempt 2")
    for _ in THREE:
        answer(course, THREE, False)
    assert grade(close(course)) == ("66.67", "passed")


@pytest.mark.parametrize("kind", ["self-contained", "thin"])
def test_an_instructors_lesson_is_closed_resumed_and_played_to_the_end(kind, upload, full):
    if kind == "thin" and not full:
        pytest.skip("the quiz's test has this kind")
    enter = upload(kind, site_files(OWN), "lesson", "spring", "--content", OWN)
    course, student = enter()
    student.press("Show me")
    course.shows("1 of 2 steps")
    student.follow("Next")
    course.page.wait_for_function("() => committed['core.lesson_location'].includes('maker')")
    held = close(course)
    assert grade(held) == ("", "incomplete")

    course, student = enter(held)
    expect(course.frame.locator("article header nav .done")).to_have_count(1)
    student.step.get_by_role("button", name="fall towards 1.5").click()
    student.follow("Next")
    course.shows("2 of 2 steps")
    answer(course, ("slope-by-hand",), True)
    course.frame.get_by_role("textbox").fill("14")
    hand_in(course, 2, True)
    course.frame.get_by_role("checkbox", name="The order").check()
    hand_in(course, 3, False)
    assert grade(close(course)) == ("66.67", "completed")


@pytest.mark.long
def test_the_instructors_page_makes_what_the_command_line_does(command, site, host, visit):
    page = visit(f"{host.url}teach/").ready().page

    def download(name):
        with page.expect_download() as arriving:
            page.get_by_role("button", name=name).click()
        return arriving.value.path().read_bytes()

    expect(page.get_by_role("button", name="Download thin")).to_be_disabled()
    page.get_by_role("radio", name="A quiz").check()
    page.get_by_label("Pass mark").fill("70")
    quiz = ["scorm", "quiz", "--pass-mark", 70]
    assert unzipped(download("Download self-contained")) == unzipped(command(site, *quiz))

    page.get_by_role("button", name="Download thin").click()
    page.get_by_text("students cannot reach 127.0.0.1").wait_for()
    page.get_by_label("public address").fill("https://example.edu/lab")
    thin = command(site, *quiz, "--site", "https://example.edu/lab")
    assert unzipped(download("Download thin")) == unzipped(thin)

    page.get_by_role("radio", name="A lesson").check()
    page.get_by_label("Variants of each").fill("1")
    bank = download("Download Moodle XML")
    seed = page.get_by_text("use the seed").inner_text().split()[-1].rstrip(".")
    asked = ["questions", "moodle", "--topics", "conditional", "--variants", 1]
    assert bank == command(site, *asked, "--seed", seed)
    assert download("Download Moodle XML") != bank
    page.get_by_label("Their seed").fill(seed)
    assert download("Download Moodle XML") == bank
