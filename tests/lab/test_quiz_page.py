import doctest
import re
from html import unescape
from pathlib import Path

import numpy as np
import pytest

from app.lab import link
from app.lab.axes import Axis
from app.lab.picture import Picture
from app.lab.quiz import forms, marking, rounds, topics, working
from app.lab.quiz.bank import VERSION, bank
from app.lab.quiz.question import Misconception, Numeric, Question, Sketch, Slip
from app.lab.quiz.rounds import Round
from tests.support.desk import Page, plain_text
from tests.support.quiz import KINDS, Tab, round_of

THREE = Round(5, ("find-lambda", "halve-gamma", "exact-zeros"))


def lab_links(html):
    return [link.read(unescape(each)) for each in re.findall(r'href="\.\./#([^"]+)"', html)]


@pytest.mark.parametrize("name", bank())
def test_every_family_can_be_shown_answered_and_opened_in_the_lab(name, full):
    for seed in range(20 if full else 2):
        tab = Tab(Round(seed, (name,) * 3).link(), {})
        for verdict, right in (("Right", True), ("Not so", False), ("how it goes", None)):
            assert tab.sitting.question.solution not in tab.html("question")
            tab.press("question", "Show me") if right is None else tab.answer(right)
            for to in (0.5, 1):
                tab.send("quiz-glide", to=to)
            assert verdict in tab.text("question")
            assert not re.search(r"\b(nan|inf)\b", tab.text("question"))
            assert len(lab_links(tab.html("question"))) == 1
            tab.send("quiz-go", at=tab.sitting.at + 1)
        assert "1 of 3 right" in tab.text("report")
        assert tab.shown["banner"]["hidden"]


def test_one_click_starts_ten_different_questions_on_mle_versus_map():
    tab = Tab(storage={})
    tab.press("invitation", "Start ten")
    names = tab.sitting.round.families
    assert len(set(names)) == 10
    assert all(bank()[name].mle_versus_map for name in names)


def test_a_round_on_chosen_topics_stays_on_them():
    tab = Tab(storage={})
    for title in ("Ridge", "Lasso", "The posterior", "The posterior"):
        tab.press("chooser", title)
    tab.press("chooser", "Start on 2 topics")
    assert {bank()[name].lesson for name in tab.sitting.round.families} == {"ridge", "lasso"}


def test_a_missed_concept_opens_the_next_round_and_a_known_one_grows_rare():
    tab = Tab(THREE.link(), {}).play(True, True, False)
    assert "Exact zeros comes back sooner" in tab.text("report")
    tab.press("report", "Another")
    assert bank()[tab.sitting.round.families[0]].concept == "Exact zeros"

    def times_asked(need):
        chosen = (rounds.choose(rounds.pool(()), seed, {"Exact zeros": need}) for seed in range(80))
        return sum("exact-zeros" in each.families for each in chosen)

    assert times_asked(0.25) < times_asked(rounds.UNMET) / 2


def test_a_class_link_gives_the_same_round_whatever_the_history():
    tabs = [Tab(storage={}), Tab(storage=Tab(THREE.link(), {}).play(False, False).storage)]
    for tab in tabs:
        tab.submit("sharing", seed=" 2027 ")
    assert tabs[0].html("sharing") == tabs[1].html("sharing")
    fragment, key = map(unescape, re.findall(r'href="#([^"]+)"', tabs[0].html("sharing")))
    assert f"bank={VERSION}&seed=2027" in fragment
    printed = Tab(key).html("report")
    for tab in tabs:
        tab.send("open", fragment=fragment)
    for _ in range(10):
        assert tabs[0].html("question") == tabs[1].html("question")
        question = tabs[0].sitting.question
        assert forms.prompt(question) in printed
        assert question.solution in printed
        for tab in tabs:
            tab.play(True)


@pytest.mark.parametrize(
    ("fragment", "cause"),
    [
        (THREE.link()[:-9], "cut short"),
        (THREE.link().replace("v=1", "v=2"), "newer version"),
        (THREE.link().replace("halve", "third"), "no question “third-gamma”"),
        (Round(1, ("find-lambda",) * 51).link(), "at most 50"),
        ("<b>", "not a link"),
    ],
)
def test_a_broken_link_says_why_and_opens_the_first_screen(fragment, cause):
    tab = Tab(fragment, {})
    assert cause in tab.shown["message"]["text"]
    assert not tab.shown["home"]["hidden"]


def test_a_link_from_another_bank_opens_and_says_so():
    tab = Tab(THREE._replace(version=VERSION + 1).link(), {})
    assert f"made with version {VERSION + 1}" in tab.text("warning")
    assert "What is λ?" in tab.text("question")


def test_a_link_copied_mid_round_starts_a_classmate_at_the_beginning():
    assert Tab(Tab(THREE.link(), {}).play(True, True).fragment, {}).sitting.at == 0


def test_a_reload_resumes_with_the_same_numbers_and_the_work_so_far():
    tab = Tab(round_of("Numeric", "Sketch").link(), {}).play(True)
    tab.press("question", "Hint")
    tab.send("pull", picture="plot", handle=None, u=0.2, v=0.7)
    again = tab.reloaded()
    assert again.html("question") == tab.html("question")
    assert again.sitting.work.response == tab.sitting.work.response != ""
    home = Tab(storage=tab.storage)
    home.press("invitation", "Resume at question 2")
    assert home.fragment == tab.fragment


def test_a_new_worker_carries_on_where_a_lost_one_stood():
    tab, new = Tab(THREE.link(), {}).play(True), Tab(storage={})
    new.send("restore", values={"fragment": tab.fragment, "stored": tab.storage})
    assert (new.html("track"), new.html("question")) == (tab.html("track"), tab.html("question"))


def test_an_unreadable_number_costs_no_attempt_and_a_second_press_is_not_a_second_answer():
    tab = Tab(THREE.link(), {})
    for typed in ("", "1,250", "<i>"):
        tab.submit("question", response=typed)
        assert "Not marked" in tab.text("question")
    assert "<i>" not in tab.html("question")
    assert not tab.storage
    seen = tab.fragment
    tab.play(True)
    tab.send("quiz-answer", response="0", seen=seen)
    assert len(tab.storage) == 1


@pytest.mark.parametrize("value", [0.1, 0.09996, 9.996, 1 / 3, -2.345e-7, 123456.0])
@pytest.mark.parametrize("digits", [2, 3])
def test_a_number_rounded_as_asked_or_more_finely_is_right_even_beside_a_slip(value, digits):
    slip = Slip(value * 1.0001, Misconception("Near", ""))
    question = Question("", Numeric(value, [slip], digits), "")
    for more in range(6):
        assert marking.mark(question, f"{value:.{digits + more}g}").right
    assert not marking.mark(question, repr(value * 1.2)).right
    assert marking.mark(question, repr(-value)).misconceptions[0].name == "The wrong sign"


@pytest.mark.parametrize("value", [123456.789, -0.0004, 1 / 3, 0.0])
def test_the_answer_as_it_is_shown_would_be_marked_right(value):
    for precision in ({"within": 0.01}, {"within": 0.5}, {"digits": 2}):
        question = Question("", Numeric(value, **precision), "")
        assert marking.mark(question, forms.key_text(question)).right


@pytest.mark.parametrize("count", [2, 5])
def test_one_stroke_across_the_plot_sketches_the_curve(count):
    x, unit = np.linspace(0.1, 0.9, count), Axis(0, 1)
    sketch = Sketch(x, 0.8 - 0.6 * x, within=0.01)
    question = Question("", sketch, "", figure=Picture(unit, unit, []))
    work = working.press(question, working.Work(), 0.95, 0.23)
    for u in np.linspace(0.9, 0.05, 9):
        work = working.drag(question, work, u, 0.8 - 0.6 * u)
    assert marking.mark(question, work.response).right


def test_a_challenge_keeps_its_rules():
    tab = Tab(round_of("Points").link(), {})
    question = tab.sitting.question
    for _ in range(question.answer.movable + 2):
        tab.send("select", step=1)
        tab.send("nudge", du=0, dv=0.05)
    state = marking.attempted(question, tab.sitting.work.response)
    assert len(marking.moved(question.figure, state)) == question.answer.movable
    for changes in ({"y": question.figure.y + 1}, {"degree": 14}):
        with pytest.raises(ValueError, match=r"too many|not allow"):
            marking.mark(question, marking.written(changes))


def test_a_prediction_glides_from_the_old_fit_to_the_new():
    tab = Tab(Round(1, ("halve-gamma",)).link(), {})
    before = tab.lines("map")[0][1]
    tab.answer()
    seen = {}
    for to in (0, 0.5, 1):
        tab.send("quiz-glide", to=to)
        ghost, seen[to] = (v for _, v in tab.lines("map")[:2])
        assert ghost == pytest.approx(before)
    assert seen[0] == pytest.approx(before)
    assert np.abs(seen[1] - before).max() > 0.005
    assert seen[0.5] == pytest.approx((seen[0] + seen[1]) / 2, abs=1e-6)


def test_nothing_on_the_plot_names_the_curves_that_are_to_be_told_apart():
    plot = Tab(Round(1, ("which-curve",)).link(), {}).shown["plot"]
    assert sorted(plot["labels"]["text"]) == ["A", "B"]
    assert not {"mle", "map"} & {*plot["lines"]["role"], *plot["areas"]["role"]}


def test_the_summary_links_to_a_lesson_only_where_it_was_built():
    report = Tab(THREE.link(), {}, lessons=["lasso"]).play(True, True, True).html("report")
    assert re.findall(r'href="\.\./lessons/(.*?)/"', report) == ["lasso"]
    assert len(lab_links(report)) == 2


@pytest.mark.parametrize("slug", topics.TOPICS)
def test_each_topic_has_a_lab_that_fits(slug):
    page = Page(link.write(topics.set_up(slug)))
    assert page.result["mle"]
    assert page.shown["banner"]["hidden"]


def test_each_concept_belongs_to_one_topic():
    pairs = {(family.concept, family.lesson) for family in bank().values()}
    assert len(pairs) == len(dict(pairs))
    assert {lesson for _, lesson in pairs} <= set(topics.TOPICS)


def test_the_key_prints_every_kind():
    printed = Tab(round_of(*KINDS).link("key")).html("report")
    assert plain_text(printed).count("Answer: ") == len(KINDS)


def test_the_example_in_the_manual_runs_as_printed():
    manual = Path(__file__).parents[2] / "docs/quiz.md"
    outcome = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed
