"""What must hold of every family, whatever it asks."""

import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

from app.lab import link
from app.lab.picture import Dots, Label, Picture
from app.lab.quiz.families import families
from app.lab.quiz.question import (
    AllThatApply,
    Challenge,
    Numeric,
    OneChoice,
    Pick,
    Predict,
    Sketch,
)
from app.lab.state import State
from tests.lab.families.reading import asked, key, on_plot, plain, right
from tests.support.desk import Page

every_family = pytest.mark.parametrize("family", families())
# Enough seeds to tell a bias from luck.
MANY = 200


def of_kind(*kinds):
    chosen = [name for name in families() if isinstance(asked(name, 1)[0].answer, kinds)]
    return pytest.mark.parametrize("family", chosen)


@pytest.fixture
def questions(family, full):
    return asked(family, MANY if full else 12)


def misconceptions(answer):
    wrong = [*getattr(answer, "options", ()), *getattr(answer, "slips", ())]
    return [each.misconception for each in wrong if each.misconception]


def inside(figure, x, y):
    return (np.abs(on_plot(figure, x, y) - 0.5) <= 0.5 + 1e-9).all()


@every_family
def test_a_seed_gives_one_question_of_one_kind(family, questions):
    again = families()[family].ask(3)
    assert (again.prompt, again.solution) == (questions[3].prompt, questions[3].solution)
    assert len({type(each.answer) for each in questions}) == 1


@every_family
def test_every_text_is_whole_and_well_formed(questions):
    for question in questions:
        wrong = misconceptions(question.answer)
        assert len(question.hints) >= 2
        assert wrong or isinstance(question.answer, Challenge)
        assert all(0 < len(each.name) <= 40 and "<" not in each.name for each in wrong)
        shown = [getattr(each, "html", "curve") for each in getattr(question.answer, "options", ())]
        texts = [question.prompt, question.solution, *question.hints, *(m.feedback for m in wrong)]
        for text in [*texts, *shown]:
            ElementTree.fromstring(f"<p>{text}</p>")
            assert text
            assert not re.search(r"\bnan\b|undefined|np\.|[{}]|\d{9}|-\d|−0(?![.\d])", text), text


@every_family
def test_each_misconception_has_feedback_of_its_own(questions):
    for question in questions:
        feedback = [each.feedback for each in misconceptions(question.answer)]
        assert len(set(feedback)) == len(feedback)
        assert not any(each in question.solution for each in feedback)


@every_family
def test_the_lab_can_fit_what_a_question_opens_in_it(questions):
    for state in (each.lab or each.figure for each in questions[:12]):
        if isinstance(state, State):
            page = Page(link.write(state))
            assert np.array_equal(page.state.y, state.y)
            assert page.result["map" if state.prior != "none" else "mle"]


@every_family
def test_points_and_labels_lie_on_the_plot(questions):
    for question in questions:
        for figure in (question.figure, getattr(question.answer, "outcome", None)):
            if isinstance(figure, State):
                assert inside(figure, figure.x, figure.y)
            elif isinstance(figure, Picture):
                assert figure.description
                for mark in figure.marks:
                    assert not isinstance(mark, Dots | Label) or inside(figure, mark.x, mark.y), (
                        mark
                    )


@of_kind(OneChoice, Predict, AllThatApply)
def test_options_differ_and_one_at_least_is_right(questions):
    for question in questions:
        texts = [plain(each.html) for each in question.answer.options]
        assert len(set(texts)) == len(texts) >= 3
        assert key(question)


def beats_chance(wins, chances):
    return stats.binom.sf(round(sum(wins)) - 1, len(wins), np.mean(chances)) < 0.001


@of_kind(OneChoice, Predict, Pick)
def test_no_position_and_no_length_beats_chance(family):
    questions = asked(family, MANY)
    lists = [each.answer.options for each in questions]
    chances = [1 / len(each) for each in lists]
    for place in range(min(map(len, lists))):
        assert not beats_chance([each[place].misconception is None for each in lists], chances)
    if not isinstance(questions[0].answer, Pick):
        longest = [max(each, key=lambda option: len(plain(option.html))) for each in lists]
        assert not beats_chance([each.misconception is None for each in longest], chances)


@of_kind(AllThatApply)
def test_no_position_and_no_length_tells_which_statements_are_true(family):
    lists = [each.answer.options for each in asked(family, MANY)]
    chances = [np.mean([each.true for each in statements]) for statements in lists]
    for place in range(min(map(len, lists))):
        assert not beats_chance([each[place].true for each in lists], chances)
    longest = [max(each, key=lambda option: len(plain(option.html))) for each in lists]
    assert not beats_chance([each.true for each in longest], chances)


@every_family
def test_no_remembered_answer_is_usually_right(family, full):
    def answer(question):
        match question.answer:
            case Numeric(value=value):
                return round(value, 2)
            case Sketch(y=y):
                return tuple(y.round())
            case Pick():
                return tuple(np.round([*right(question).x, *right(question).y], 1))
            case Challenge(solution=solution):
                return str(solution)
            case AllThatApply():
                return frozenset(key(question))
        return key(question)

    answers = [answer(each) for each in asked(family, MANY if full else 60)]
    assert max(map(answers.count, answers)) <= 0.6 * len(answers)
    assert len(set(answers)) >= 3


@of_kind(Numeric)
def test_sensible_rounding_passes_and_no_slip_does(questions):
    for answer in (each.answer for each in questions):
        assert answer.near(round(answer.value, 2), answer.value)
        for wrong in answer.slips:
            assert not answer.near(wrong.value, answer.value)
            assert not answer.near(round(wrong.value, 2), answer.value)


@of_kind(Pick)
def test_targets_are_on_the_plot_and_can_be_told_apart(questions):
    for question in questions:
        places = [on_plot(question.figure, each.x, each.y) for each in question.answer.options]
        assert right(question)
        assert all((np.abs(each - 0.5) <= 0.5).all(axis=1).mean() > 0.5 for each in places)
        for one, other in combinations(places, 2):
            assert np.hypot(*(one - other).T).max() > 0.045


@of_kind(Sketch)
def test_a_sketch_is_on_the_plot_with_room_for_the_hand_and_is_not_already_drawn(questions):
    for question in questions:
        answer, up = question.answer, question.figure.y
        assert inside(question.figure, answer.x, answer.y)
        assert answer.within >= 0.04 * up.span
        assert not answer.near(np.full(len(answer.x), up.low + up.span / 2), answer.y)
        assert not any(answer.near(each.value, answer.y) for each in answer.slips)


@of_kind(Challenge)
def test_a_challenge_is_solvable_within_its_rules_and_not_already_solved(questions):
    for question in questions:
        answer, start = question.answer, question.figure
        solved = start.changed(answer.solution)
        assert answer.check(solved).met
        assert not answer.check(start).met
        assert answer.check(start).misconception
        assert ((start.x != solved.x) | (start.y != solved.y)).sum() <= answer.movable
        assert inside(start, solved.x, solved.y)
        assert start.differences(solved) <= {"x", "y", *(dial.name for dial in answer.dials)}
        for dial in answer.dials:
            assert {getattr(start, dial.name), getattr(solved, dial.name)} <= set(dial.values)
        assert answer.draw(solved).marks
