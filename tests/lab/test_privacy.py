"""What the page around a frame may know. messages.js tells it nothing unless `shares` is true."""

import json

import numpy as np
import pytest

from app.lab import events, link
from app.lab.examples import opening_state
from app.lab.quiz import marking
from app.lab.quiz.card import ask
from app.lab.scene import Scene
from tests.support.desk import Page
from tests.support.guided import Framed, FramedQuiz, arrival
from tests.support.quiz import Tab, round_of

TABLE = "hours,grade\n1,52\n2,61\n3,58\n4,78\n5,71\n"
WITHHELD = "Refused: the page is showing the student’s own data or saved answers"
ROUND = round_of("OneChoice", "Numeric", "OneChoice")


@pytest.fixture
def imported(tmp_path):
    page = Framed()
    page.open_file(tmp_path, TABLE)
    assert page.state.y_label == "grade"
    return page


def answer_card(page, right=True):
    page.press("quiz", "Take")
    key = int(marking.key(ask(Scene(page.state))))
    page.press("quiz", ["Curve A", "Curve B"][key if right else 1 - key])


def test_gestures_and_our_own_data_are_shared_but_only_with_a_frame():
    page = Framed()
    page.drag(0)
    for event in ({"type": "real-set", "name": "stars"}, {"type": "undo"}, {"type": "clear"}):
        page.batch(event)
        assert page.shares
    assert page.reloaded().shares
    assert page.restored().shares
    assert not Page().shown["host"]["shares"]


def test_imported_data_stay_private_through_edits_undo_reloads_and_a_lost_worker(imported):
    assert not imported.shares
    imported.drag(1)
    for kind in ("undo", "undo", "redo", "clear", "insert"):
        imported.send(kind)
        assert not imported.shares
        # Only the set-up itself, which the host knows, is shared after a reload.
        assert imported.reloaded().shares == (not imported.state.differences(opening_state()))
    assert not imported.restored().shares


def test_typing_in_the_table_makes_the_points_private():
    page = Framed()
    page.send("table")
    assert page.shares
    page.send("table-name", column=0, text="my weight")
    assert (page.state.x_label, page.shares) == ("my weight", False)


def test_an_event_that_nobody_has_classified_makes_the_state_private(monkeypatch):
    monkeypatch.setitem(events.HANDLERS, "new", lambda desk: desk.changed({"x_label": "salary"}))
    page = Framed()
    page.send("new")
    assert not page.shares


def test_starting_again_leaves_no_trace_and_undoing_it_is_private(imported):
    imported.send("reset")
    assert imported.shares
    assert not imported.state.differences(opening_state())
    imported.send("undo")
    assert (imported.state.y_label, imported.shares) == ("grade", False)
    imported.send("reset")
    imported.restored().drag(0)
    assert imported.shares
    # A new worker is handed earlier states, and cannot tell whose they were.
    imported.send("undo")
    assert not imported.shares


def test_the_host_can_neither_change_private_points_nor_learn_from_a_refusal(imported):
    before = imported.state
    for values in ({"y": [1, 2]}, {"y": [1, 2, 3, 4, 5]}, {"x_max": 0}, {"degree": 2}, {}):
        assert imported.host_sets(**values) == WITHHELD
    assert imported.state is before


def test_a_call_that_shares_a_request_with_the_import_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text(TABLE)
    file = {"type": "file", "name": "a.csv", "size": 30, "path": str(tmp_path / "a.csv")}
    call = {"type": "set", "values": {"y": [1]}, "by": "message", "ticket": 0}
    assert Framed().batch(file, call)["refusals"] == {"0": WITHHELD}


def test_a_new_link_from_the_host_is_shared_and_has_no_way_back_to_the_data(imported):
    address = "v=1&x=1,2&y=3,4&end"
    imported.send("open", fragment=address, visit=arrival("", address))
    imported.send("undo")
    assert (imported.state.y.tolist(), imported.shares) == ([3, 4], True)


@pytest.mark.parametrize("found", [True, False])
def test_points_from_the_browsers_storage_are_private_whether_or_not_they_are_there(found):
    x = np.linspace(0, 1, 6000)
    address = link.write(opening_state().changed({"x": x, "y": x / 3, "degree": 1}))
    stored = {"stored": {"x": x.tolist(), "y": (x / 3).tolist()}} if found else {}
    page = Framed("", address, **stored)
    assert len(page.state.x) == 6000 * found
    page.send("clear")
    for later in (page.reloaded(), page.reloaded().reloaded(), page):
        later.send("reset")
        assert not later.shares
        assert not later.reloaded().shares


def test_the_card_reports_answers_except_about_private_data(tmp_path):
    page = Framed()
    answer_card(page, right=False)
    (told,) = [told for _, told in page.shown["host"]["answers"]]
    assert (told["question"], told["right"]) == ("which-curve", False)
    page.send("reset")
    answer_card(page)
    score = {"right": 1, "answered": 2, "total": None, "finished": False}
    assert page.restored().shown["host"]["score"] == score
    page.send("reset")
    page.send("table-name", column=0, text="mine")
    answer_card(page)
    assert (page.state.stage, page.shown["host"]["score"]) == ("right", score)


def test_a_round_is_scored_as_it_is_answered():
    tab = FramedQuiz(ROUND.link(), {}).play(True, False, True)
    told = [(each["question"], each["right"]) for _, each in tab.host["answers"]]
    assert told == list(zip(ROUND.families, (True, False, True), strict=True))
    assert tab.host["score"] == {"right": 2, "answered": 3, "total": 3, "finished": True}
    assert tab.host["shares"]


@pytest.mark.parametrize("route", ["storage", "another tab", "file"])
def test_earlier_answers_are_neither_told_nor_counted(route):
    earlier = Tab(ROUND.link(), {}).play(True, True)
    tab = FramedQuiz(ROUND.link(), dict(earlier.storage) if route == "storage" else {})
    if route == "another tab":
        tab.send("stored", stored=earlier.storage)
    elif route == "file":
        tab.send("quiz-import", text=earlier.sitting.progress.exported())
    assert (tab.host["shares"], tab.host["answers"], tab.host["score"]) == (False, [], None)
    tab.answer()
    assert not tab.host["answers"]
    tab.send("quiz-go", at=2)
    tab.play(False)
    assert tab.host["score"] == {"right": 0, "answered": 1, "total": 3, "finished": False}
    assert not tab.host["shares"]


def test_the_questions_of_a_round_drawn_by_past_mistakes_are_not_named():
    storage = Tab(ROUND.link(), {}).play(False).storage
    tab = FramedQuiz("", storage)
    tab.send("quiz-begin", on="missed")
    for visit in (tab, FramedQuiz(tab.shown["link"]["fragment"], dict(storage))):
        visit.answer()
        ((_, told),) = visit.host["answers"]
        assert (told["question"], told["total"], visit.host["shares"]) == (None, None, False)
        assert visit.sitting.round.families[0] not in json.dumps(visit.host)


def test_a_quiz_kept_to_one_round_allows_only_new_numbers_and_the_way_back():
    tab = FramedQuiz(ROUND.link(), {}, "only=1")
    for event in ({"type": "quiz-home"}, {"type": "quiz-begin", "on": "versus"}):
        tab.batch(event)
        assert tab.sitting.round == ROUND
        assert "only this round" in tab.shown["message"]["text"]
    tab.send("quiz-begin", on="again")
    assert tab.sitting.round != ROUND
    assert "only this round" not in tab.shown["message"]["text"]
    tab.send("reset")
    assert tab.sitting.round == ROUND
