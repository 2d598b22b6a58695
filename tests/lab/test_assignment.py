import re
from dataclasses import asdict
from random import Random

import pytest

from app.lab.lessons import assigned as lessons
from app.lab.lessons.step import Step
from app.lab.quiz import assignment, suspended
from app.lab.quiz.bank import VERSION
from app.lab.quiz.rounds import Round
from app.lab.quiz.suspended import Answer, Suspended
from tests.support.lms import RELEASED, Launched
from tests.support.quiz import KINDS, round_of

FOUR = Round(3, ("find-lambda", "halve-gamma", "exact-zeros", "find-lambda"))


def again(tab):
    tab.press("report", "Again, with new numbers")
    return tab


def test_the_score_grows_with_each_answer_and_the_status_waits_for_the_end():
    tab = Launched(FOUR)
    assert tab.grade == (None, "incomplete")
    grades = [tab.play(right).grade for right in (True, False, True, True)]
    assert grades == [(25, "incomplete"), (25, "incomplete"), (50, "incomplete"), (75, "completed")]


def test_a_worse_attempt_loses_nothing_and_a_better_one_passes():
    tab = Launched(FOUR, passMark=75).play(True, True, False, False)
    assert tab.grade == (50, "failed")
    assert again(tab).play(False).reopened().grade == (50, "failed")
    assert again(tab.play(False, False, False)).play(True, True, False, True).grade == (
        75,
        "passed",
    )
    assert again(tab).play(False, False, False, False).reopened().grade == (75, "passed")


def test_every_kind_of_answer_reopens_as_it_was_left():
    tab = Launched(round_of(*KINDS), sameNumbers=True).play(*[True, False] * 4)
    later = tab.reopened()
    assert "4 of 8 right" in later.text("report")
    for at in range(len(KINDS)):
        for each in (tab, later):
            each.send("quiz-go", at=at)
        assert later.html("question") == tab.html("question")


def test_numbers_are_new_unless_the_first_attempt_is_asked_to_have_the_seeds():
    same = Launched(FOUR, sameNumbers=True)
    assert same.sitting.round == FOUR
    others = [
        again(same.play(*[False] * 4)),
        Launched(FOUR),
        Launched(FOUR),
        Launched(FOUR, sameNumbers=True, recording=False),
    ]
    assert len({FOUR.seed, *(tab.sitting.round.seed for tab in others)}) == 5
    assert {tab.sitting.round.families for tab in others} == {FOUR.families}


@pytest.mark.parametrize(
    "event",
    [
        {"type": "quiz-home"},
        {"type": "quiz-begin", "on": "versus"},
        {"type": "quiz-begin", "on": "again"},
        {"type": "quiz-resume", "link": Round(3, ("halve-gamma",)).link()},
        {"type": "open", "fragment": Round(4, FOUR.families).link()},
        {"type": "open", "fragment": FOUR.link("key")},
    ],
)
def test_there_is_no_way_to_another_round_or_to_the_key(event):
    tab = Launched(FOUR, sameNumbers=True).play(True)
    tab.batch(event)
    assert tab.fragment == FOUR.link("1")
    assert tab.grade == (25, "incomplete")


def test_a_new_worker_goes_on_from_the_last_report():
    tab = Launched(FOUR).play(True, False)
    before, lms = tab.report, tab.launch | {"saved": tab.report["saved"]}
    tab.session, tab.shown = type(tab.session)(), {}
    tab.send("restore", values={"fragment": FOUR.link(), "lms": lms})
    assert (tab.report, tab.sitting.at) == (before, 2)


def test_a_new_bank_keeps_every_mark_and_shows_no_response_against_other_numbers(monkeypatch):
    tab = Launched(FOUR).play(True, False, True)
    monkeypatch.setattr(assignment, "VERSION", VERSION + 1)
    later = tab.reopened()
    assert "Your marks stand" in later.report["notice"]
    assert [record.response for record in later.sitting.progress.in_order] == [""] * 3
    assert later.play(True).grade == (75, "completed")


def test_other_questions_start_a_new_attempt_and_keep_the_score():
    saved = Launched(FOUR).play(True, True, True, False).report["saved"]
    later = Launched(Round(3, ("halve-gamma",)), saved=saved)
    assert (later.grade, later.sitting.at) == ((75, "completed"), 0)
    assert "Your score stands" in later.report["notice"]


def test_a_score_that_only_the_lms_knows_is_not_lowered():
    tab = Launched(FOUR, score="80", status="passed", passMark=80).play(False)
    assert tab.grade == (80, "passed")


@pytest.mark.parametrize(
    ("spoil", "cause", "score"),
    [
        (lambda text: text[:-12], "damaged", 50),
        (lambda text: text.replace("W0", "R0"), "damaged", 50),
        (lambda text: text.replace("v1", "v2"), "newer version", 50),
        (lambda text: '{"page": 3}', "another activity", None),
    ],
)
def test_unreadable_work_is_replaced_only_on_request_and_its_score_kept(spoil, cause, score):
    saved = spoil(Launched(FOUR).play(True, True, False).report["saved"])
    report = Launched(FOUR, saved=saved).play(True).report
    assert set(report) == {"stopped", "afresh"}
    assert cause in report["stopped"]
    assert Launched(FOUR, saved=saved, afresh=True).grade == (score, "incomplete")


def test_a_round_that_the_site_does_not_know_is_explained():
    report = Launched(Round(1, ("from-the-future",))).report
    assert list(report) == ["stopped"]
    assert "no question “from-the-future”" in report["stopped"]


@pytest.mark.parametrize("steps", [0, 500])
@pytest.mark.parametrize("longest", [8, 100, 3000])
def test_suspend_data_fits_with_every_verdict_and_no_response_cut_short(longest, steps):
    draws = Random(longest)
    responses = [
        "".join(draws.choices("0.,-|;%\"'\\<&\n×⁻𝟗", k=draws.randint(longest // 2, longest)))
        for _ in range(49)
    ]
    answers = tuple(Answer(draws.random() < 0.5, 9, each) for each in [*responses, "2"])
    marks = frozenset(suspended.step_mark(f"step-{at}") for at in range(steps))
    work = Suspended(66.67, True, 999_999, "0" * 8, 10**9 - 1, 10**9 - 1, marks, answers)
    text = suspended.write(work)
    assert len(text) <= 4096
    assert re.fullmatch(r"[\w|;%.,:/~-]+", text, re.ASCII)
    back = suspended.read(text)
    assert back._replace(answers=answers) == work
    for kept, given in zip(back.answers, answers, strict=True):
        assert kept in (given, given._replace(response=""))
    assert back.answers[-1] == answers[-1]


def test_further_attempts_do_not_lengthen_the_suspend_data():
    tab = Launched(Round(1, ("halve-gamma",))).play(True)
    for _ in range(20):
        again(tab).play(False)
    assert len(tab.report["saved"]) < 60
    assert tab.grade == (100, "completed")


def lesson(questions):
    steps = ["one", "two", "check-yourself"]
    start = {"step": asdict(Step("one", "few"))}
    return Launched(session=lessons.Session, start=start, steps=steps, questions=questions)


def close(tab):
    tab.send("step", questions=tab.launch["questions"], stored={})
    return tab


def test_a_lesson_is_scored_by_its_questions_and_complete_only_with_every_step():
    tab = lesson(["find-lambda", "halve-gamma"])
    tab.send("steps-done", steps=["one", "of-another-lesson"])
    assert (tab.grade, tab.report["place"]) == ((None, "incomplete"), "one")
    tab = close(close(tab).play(True).reopened()).play(False)
    assert (tab.grade, tab.report["place"]) == ((50, "incomplete"), "check-yourself")
    assert tab.report["summary"] == "1 of 2 steps · 2 of 2 answered · Score 50%"
    tab.send("steps-done", steps=["two"])
    seen = tab.sitting.round
    tab.press("question", "Again, with new numbers")
    later = close(tab.reopened())
    assert (later.grade, later.shown["lms"]["done"]) == ((50, "completed"), ["one", "two"])
    assert later.sitting.round == tab.sitting.round != seen


def test_a_lesson_with_no_questions_is_scored_by_its_steps():
    tab = close(lesson([]))
    for step, grade in (("two", (50, "incomplete")), ("one", (100, "completed"))):
        tab.send("steps-done", steps=[step])
        assert tab.grade == grade


def test_a_launcher_and_suspend_data_of_the_first_release_still_work(monkeypatch):
    monkeypatch.setattr(assignment, "VERSION", 1)
    tab = Launched(**RELEASED["launch"] | {"score": "", "status": ""})
    assert tab.report == RELEASED["report"]
    assert (tab.sitting.round.seed, tab.sitting.at) == (4821, 2)
    assert tab.sitting.record(0)[:4] == ("find-lambda", False, 1, "1 234,5")
