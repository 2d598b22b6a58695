from urllib.parse import quote

import numpy as np
import pytest
from bs4 import BeautifulSoup

from app.lab import link
from app.lab.examples import opening_state
from app.lab.quiz.topics import TOPICS
from app.lab.teach.page import Session
from tests.support.desk import Page
from tests.support.guided import Framed
from tests.support.quiz import Tab, round_of

SITE = "https://example.edu/lab/"
AWKWARD = """<script>alert("a")</script> & 'b' &amp; é"""
LESSONS = {
    "ridge": {"title": "Ridge", "part": "Priors", "steps": {"one": "First", "two": "Second"}},
    "mine": {"title": AWKWARD, "part": AWKWARD, "steps": {"é": AWKWARD}},
}
# What gems/canvas_sanitize in instructure/canvas-lms keeps on an iframe, less ARIA and data-*.
CANVAS_ATTRIBUTES = {
    *("src", "width", "height", "name", "align", "frameborder", "scrolling", "allow", "sandbox"),
    *("allowfullscreen", "webkitallowfullscreen", "mozallowfullscreen"),
    *("style", "class", "id", "title", "role", "lang", "dir"),
}
VERSION_1 = (
    "v=1&kind=lesson&lesson=ridge&step=two&topics=lasso,ridge&seed=42&roam=1"
    "&options=options%3D1%26theme%3Ddark%26controls%3Ddegree%26points%3Dfixed"
    "&name=Week%203&height=450&lab=v%3D1%26x%3D1,2%26y%3D3,4%26end&end"
)


class Teach(Page):
    def __init__(self, fragment="", site=SITE):
        self.session, self.shown = Session(), {"work": {"unfinished": False}}
        self.send("start", fragment=fragment, site=site, lessons=LESSONS)

    def choose(self, **fields):
        for name, value in fields.items():
            self.send("teach-choose", name=name, value=value)
        return self

    @property
    def choice(self):
        return self.session.desk.ongoing["choice"]

    @property
    def link(self):
        return self.shown["student-link"]["value"]

    @property
    def message(self):
        return self.shown["message"]["text"]

    @property
    def iframe(self):
        (only,) = BeautifulSoup(self.shown["embed-code"]["value"], "html.parser").find_all()
        return only


def test_version_1_of_the_address_reopens_every_choice():
    page = Teach(VERSION_1)
    assert page.shown["link"]["fragment"] == VERSION_1
    assert page.link == f"{SITE}lessons/ridge/?options=1&theme=dark&only=1#two"
    assert (page.iframe["title"], page.iframe["height"]) == ("Week 3", "450")
    query = "options=1&theme=dark&controls=degree&points=fixed"
    assert page.choose(kind="lab").link == f"{SITE}?{query}#v=1&x=1,2&y=3,4&end"


@pytest.mark.parametrize(
    ("fragment", "told"),
    [
        (VERSION_1[:-9], "cut short"),
        ("v=2&end", "newer version"),
        ("v=1&lesson=gone&end", "no lesson “gone”"),
        ("v=1&height=9&end", "from 300 to 2,000"),
        ("v=1&seed=-1&end", "a seed is a whole number"),
        ("v=1&options=points%3Dno&end", "points must be"),
        ("v=1&questions=nope&end", "no question “nope”"),
        ("v=1&lab=v%3D1%26degree%3D99%26end&end", "degree must be"),
        ("v=1&" + "x" * 500_000, "longer than"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_address_is_explained(fragment, told):
    page = Teach(fragment)
    assert told in page.message
    assert page.link == SITE


@pytest.mark.parametrize("kind", ["lab", "lesson", "quiz"])
def test_the_embed_code_is_one_iframe_that_canvas_keeps_whole(kind):
    iframe = Teach(VERSION_1).choose(kind=kind).iframe
    assert iframe.name == "iframe"
    assert set(iframe.attrs) <= CANVAS_ATTRIBUTES
    assert iframe["style"] == "border: 0;"
    assert iframe["src"].startswith(SITE)
    assert "embed=1" in iframe["src"]


def test_titles_and_labels_stay_text():
    labelled = link.write(opening_state().changed({"x_label": AWKWARD}))
    page = Teach().choose(name=AWKWARD)
    page.send("teach-set-up", fragment=labelled)
    assert page.iframe["title"] == AWKWARD
    assert link.read(page.iframe["src"].partition("#")[2]).x_label == AWKWARD
    assert Teach(page.shown["link"]["fragment"]).choice == page.choice
    page = Teach().choose(kind="lesson", lesson="mine", step="é")
    assert page.iframe["title"] == f"{AWKWARD}: {AWKWARD}"
    for slot in ("subject", "look"):
        assert not BeautifulSoup(page.html(slot), "html.parser").find("script")
    assert AWKWARD in page.text("subject")


def test_the_ticks_are_what_a_student_then_gets():
    page = Teach()
    page.send("teach-all", name="controls", on=False)
    page.choose(controls="gamma", points="move")
    page.send("teach-choose", name="parts", value="quiz", on=False)
    student = Framed(page.link.partition("?")[2])
    assert {"basis", "noise", "quiz", "editing"} <= student.absent
    assert not {"prior", "objective", "moving"} & student.absent
    assert not student.message


def test_only_setting_up_is_kept_and_it_does_not_reopen_the_preview():
    page, changed = Teach(), link.write(opening_state().changed({"degree": 2}))
    turn = page.shown["preview"]["turn"]
    page.send("teach-set-up", fragment=f"{changed}&private&setup=")
    assert (page.link, page.shown["preview"]["turn"]) == (f"{SITE}#{changed}", turn)
    page.choose(points="fixed")
    page.send("teach-set-up", fragment="v=1&end")
    assert page.shown["preview"]["address"] == f"{SITE}?options=1&embed=1&points=fixed#{changed}"
    assert page.shown["preview"]["turn"] > turn


def test_a_quiz_is_the_round_that_the_quiz_page_makes_of_the_same_topics_and_seed():
    for topics in ([], *([slug] for slug in TOPICS)):
        tab = Tab(storage={})
        tab.send("quiz-tick", topics=topics)
        tab.send("quiz-share", seed="42")
        page = Teach().choose(kind="quiz", seed="42")
        for slug in topics:
            page.choose(topics=slug)
        assert page.link == f"{SITE}quiz/?options=1&only=1#{tab.sitting.shared.link()}"


def test_every_link_and_embed_code_that_it_makes_can_be_pasted_back():
    for kind in ("lab", "lesson", "quiz"):
        made = Teach(VERSION_1).choose(kind=kind, roam="0")
        teach = f"{SITE}teach/#{made.shown['link']['fragment']}"
        for text in (made.link, made.shown["embed-code"]["value"], teach):
            page = Teach()
            page.send("teach-paste", text=f" {text}\n")
            assert page.link == made.link
            assert Teach(f"from={quote(text, safe='')}").link == made.link
    round = round_of("Numeric", "Pick")
    page.send("teach-paste", text=f"https://elsewhere.org/quiz/index.html#{round.link('1')}")
    assert Teach(page.shown["link"]["fragment"]).choice.round == round


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("https://example.org/news", "not a link to the lab, a lesson or a quiz"),
        ("hello", "not a link"),
        (f"{SITE}#v=1&x=1,2", "cut short"),
        (f"{SITE}lessons/gone/", "no lesson “gone”"),
        (f"{SITE}#v=1&points=9000-{'0' * 32}&end", "9,000 points are too many for a link"),
        ("http://[", "could not be used"),
    ],
)
def test_a_bad_paste_is_explained_and_loses_nothing(text, told):
    page = Teach(VERSION_1)
    page.send("teach-paste", text=text)
    assert told in page.message
    assert page.shown["link"]["fragment"] == VERSION_1


@pytest.mark.parametrize(
    ("count", "drawn", "told"),
    [(5, True, ""), (25, True, "too fine to scan"), (200, False, "holds at most 2,953")],
)
def test_a_link_too_long_to_scan_is_said_to_be(count, drawn, told):
    x = np.random.default_rng(0).random(count)
    page = Teach()
    page.send("teach-set-up", fragment=link.write(opening_state().changed({"x": x, "y": x})))
    page.send("teach-code", showing=True)
    assert page.html("code").startswith("<svg") == drawn
    caution = page.shown["code-caution"]["text"]
    assert told in caution
    assert bool(caution) == bool(told)


def test_links_that_students_could_not_open_come_with_a_caution():
    assert not Teach().shown["caution"]["text"]
    assert "only on this computer" in Teach(site="http://localhost:8000/").shown["caution"]["text"]
    page = Teach()
    page.send("teach-set-up", fragment=f"v=1&points=9000-{'0' * 32}&end")
    assert "too many for a link" in page.shown["caution"]["text"]


def test_the_qr_code_repeats_the_caution_that_it_covers():
    page = Teach(site="http://localhost:8000/")
    page.send("teach-code", showing=True)
    assert "only on this computer" in page.shown["code-caution"]["text"]


def test_the_instructor_is_told_when_the_card_is_left_out():
    page = Teach()
    page.send("teach-set-up", fragment=link.write(opening_state().changed({"prior": "none"})))
    assert "is left out" not in page.html("offered")
    page.send("teach-choose", name="controls", value="prior", on=False)
    assert "is left out" in page.html("offered")
