"""The launcher against scorm-again, framing a page that only says what it is told to."""

import json

import pytest
from playwright.sync_api import expect

from app.lab.quiz import rounds
from app.lab.teach.choice import Choice
from app.lab.teach.scorm.package import LAUNCHER, Package
from app.publish.assets import WEB
from tests.support.lms import RELEASED, Course, course_files

LAUNCH, REPORT = RELEASED["launch"], RELEASED["report"]
ROUND = rounds.read(LAUNCH["terms"]["round"])[0]
TITLE = "</script><script>alert(1)</script> \"A\" & 'B'"
HELD = {
    "suspend_data": LAUNCH["saved"],
    "core.score.raw": LAUNCH["score"],
    "core.lesson_status": LAUNCH["status"],
}


@pytest.fixture
def lms(new_host):
    site = new_host({"quiz/index.html": b"<!doctype html><p>The page"})
    choice = Choice(kind="quiz", seed=ROUND.seed, questions=ROUND.families, name=TITLE)
    package = Package(choice, site.url, allow_local=True)
    return new_host(course_files(package.zipped({LAUNCHER: (WEB / "js" / LAUNCHER).read_bytes()})))


@pytest.fixture
def course(lms, visit):
    def start(held=None, refusing=()):
        opened = Course(visit(f"{lms.url}course.html").page, held, refusing)
        opened.frame.get_by_text("The page").wait_for()
        return opened

    return start


def tell(course, **report):
    message = {"likelihoodLab": "lms", "v": 1, **report}
    course.frame.evaluate("message => parent.postMessage(message, '*')", message)
    course.shows(report.get("stopped") or report["summary"])


def test_it_speaks_as_the_first_release_did(course):
    lms = course(HELD)
    assert json.loads(lms.frame.evaluate("window.name")) == LAUNCH
    assert lms.frame.url.endswith(f"/quiz/?{RELEASED['query']}#{ROUND.link()}")
    expect(lms.launcher.get_by_role("heading")).to_have_text(TITLE)
    assert lms.committed["core.lesson_status"] == "completed"


def test_a_report_is_committed_at_once_with_the_score_before_the_status(course):
    lms = course()
    assert lms.committed["core.lesson_status"] == "incomplete"
    stranger = {"likelihoodLab": "lms", "v": 1, "score": 100}
    lms.page.evaluate("message => frames[0].postMessage(message, '*')", stranger)
    tell(lms, **REPORT)
    assert (
        lms.committed.items() > (HELD | {"core.exit": "suspend", "core.score.max": "100"}).items()
    )
    lms.page.evaluate("document.querySelector('iframe').remove()")
    calls = lms.calls
    graded = [call[2] for call in calls if call[1].endswith(("raw", "status")) and len(call) == 4]
    assert graded == ["incomplete", "66.67", "completed"]
    assert calls[-1][0] == "LMSFinish"
    assert {call[-1] for call in calls} == {"0"}


def test_a_failed_commit_is_told_and_can_be_made_good(course):
    lms = course()
    lms.page.evaluate("refusing = ['LMSCommit']")
    tell(lms, **REPORT)
    lms.shows("has not saved your latest work (error 101")
    lms.page.evaluate("refusing = []")
    lms.launcher.get_by_role("button", name="Save again").click()
    expect(lms.launcher.get_by_role("alert")).to_have_count(0)
    assert lms.committed.items() > HELD.items()


@pytest.mark.parametrize(
    ("held", "refusing", "told"),
    [
        ({"core.lesson_mode": "review"}, [], "You are reviewing"),
        ({"core.lesson_mode": "browse"}, [], "This is a preview"),
        ({}, ["LMSInitialize"], "Your course did not answer"),
        ({}, ["cmi.suspend_data"], "Your course did not answer"),
    ],
)
def test_where_nothing_can_be_recorded_it_says_so_and_writes_nothing(course, held, refusing, told):
    lms = course(HELD | held, refusing)
    tell(lms, saved="other", score=100, status="passed", summary="All right")
    lms.shows(told)
    assert {call[1] for call in lms.calls if call[0] == "LMSSetValue"} <= {"cmi.core.exit"}


def test_unreadable_work_stays_until_the_student_replaces_it(course):
    lms = course({"suspend_data": "v2|50|0|?"})
    tell(lms, stopped="It cannot be read.", afresh=True)
    expect(lms.launcher.locator("iframe")).to_have_count(0)
    assert lms.committed["suspend_data"] == "v2|50|0|?"
    lms.launcher.get_by_role("button", name="start afresh").click()
    lms.frame.get_by_text("The page").wait_for()
    given = json.loads(lms.frame.evaluate("window.name"))
    assert (given["saved"], given["afresh"]) == ("v2|50|0|?", True)


def test_without_an_lms_or_an_answer_from_the_site_it_says_so(lms, visit):
    page = visit(f"{lms.url}course.html").page
    page.clock.install()
    page.goto(f"{lms.url}package/launch.html")
    page.get_by_text("No course was found").wait_for()
    page.clock.fast_forward(60_000)
    page.get_by_text("/quiz/ has not answered").wait_for()
