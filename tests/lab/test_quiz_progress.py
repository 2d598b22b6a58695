import json
from pathlib import Path

import pytest

from app.lab.quiz import rounds
from app.lab.quiz.rounds import Round
from tests.support.quiz import Tab

RELEASED = json.loads(Path(__file__).with_name("quiz_v1.json").read_text(encoding="utf-8"))
ONE, OTHER = (Round(seed, ("find-lambda", "halve-gamma")).link() for seed in (1, 2))


def exported(tab):
    tab.send("quiz-export")
    return tab.shown["download"]["file"][1]


def test_two_tabs_lose_none_of_each_others_answers_even_unaware():
    storage = {}
    first, second = Tab(ONE, storage), Tab(OTHER, storage)
    for tab, right in ((first, True), (second, False), (first, True), (second, True)):
        tab.play(right)
    assert "3 right of 4 answers" in Tab(storage=storage).text("history")


def test_where_two_tabs_answer_one_question_the_first_answer_stands_in_both():
    storage = {}
    first, second = Tab(ONE, storage), Tab(ONE, storage)
    first.answer(right=False)
    second.answer(right=True)
    assert second.html("question") == first.html("question")
    assert len(storage) == 1


def test_with_storage_blocked_the_quiz_works_says_so_and_can_export():
    tab = Tab(ONE, None).play(True, False)
    assert "can’t save" in tab.text("warning")
    assert "1 of 2 right" in tab.text("report")
    assert len(json.loads(exported(tab))["answers"]) == 2


@pytest.mark.parametrize(
    "damage",
    ["{oops", "", "[]", "null", '{"format":2}', '{"format":1,"family":3}', "[" * 99_999],
    ids=range(7),
)
def test_what_cannot_be_read_is_reported_and_never_overwritten(damage):
    (key,) = Tab(ONE, {}).play(True).storage
    tab = Tab(ONE, {key: damage})
    assert "can’t be read" in tab.text("warning")
    tab.play(True, True)
    assert "2 of 2 right" in tab.text("report")
    assert "can’t save your progress" in tab.text("warning")
    assert tab.storage[key] == damage
    assert len(tab.storage) == 2


def test_an_import_adds_to_what_is_there_and_twice_is_as_once():
    file = exported(Tab(ONE, {}).play(True, False))
    tab = Tab(storage=Tab(OTHER, {}).play(True).storage)
    for news in ("Imported 2 answers.", "Imported 0 answers. 2 were here already."):
        tab.send("quiz-import", text=file)
        assert tab.shown["news"]["text"] == news
    assert "2 right of 3 answers" in tab.reloaded().text("history")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file[:-20], "cut short"),
        (lambda file: file.replace('"format": 1', '"format": 2', 1), "newer version"),
        (lambda file: file.replace("false", '"no"'), "damaged"),
        (lambda file: file + " " * 10**7, "larger than 10 MB"),
    ],
)
def test_a_bad_file_is_refused_whole(spoil, cause):
    tab = Tab(storage={})
    tab.send("quiz-import", text=spoil(exported(Tab(ONE, {}).play(True, False))))
    assert cause in tab.shown["message"]["text"]
    assert not tab.storage


def test_an_imported_response_stays_text():
    file = json.loads(exported(Tab(ONE, {}).play(True, True)))
    for record in file["answers"].values():
        record["response"] = "<img src=x>"
    tab = Tab(storage={})
    tab.send("quiz-import", text=json.dumps(file))
    for place in ("0", "1"):
        tab.send("open", fragment=rounds.read(ONE)[0].link(place))
        assert "<img" not in tab.html("question")
        assert "Open in the lab" in tab.text("question")


def test_erasing_in_another_tab_takes_this_one_back_to_the_start():
    tab = Tab(ONE, {}).play(True, True)
    tab.send("stored", stored=dict.fromkeys(tab.storage))
    assert "Question 1 of 2" in tab.text("track")


def test_progress_from_the_first_release_still_opens():
    stored, from_file = Tab(storage=dict(RELEASED["stored"])), Tab(storage={})
    from_file.send("quiz-import", text=json.dumps(RELEASED["file"]))
    for tab in (stored, from_file):
        assert RELEASED["total"] in tab.text("history")
        assert not tab.text("warning")


def test_a_class_link_from_the_first_release_still_opens():
    tab = Tab(RELEASED["link"], {})
    same_bank = "made with version" not in tab.text("warning")
    for prompt in RELEASED["prompts"]:
        assert prompt in tab.text("question").replace("\u00a0", " ") or not same_bank
        tab.play(True)
    assert "10 of 10 right" in tab.text("report")
