import pytest

from app.lab.quiz.topics import TOPICS
from app.publish.lessons.course import course, meanings

LESSONS = course()


def test_the_lessons_are_the_quizs_topics_in_order():
    assert [(each.slug, each.part) for each in LESSONS] == [(s, t.part) for s, t in TOPICS.items()]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.slug)
def test_a_lesson_is_short_active_and_explains_its_symbols(lesson):
    assert 4 <= len(lesson.sections) <= 6
    assert 2 <= len(lesson.questions) <= 3
    assert lesson.aim
    assert lesson.discuss
    for section in lesson.sections:
        assert section.task
        assert section.after
        assert set(meanings(lesson, section)) == section.symbols
        assert "undefined" not in section.before + section.task + section.after


def test_no_place_in_the_list_gives_predictions_away():
    predictions = [s.options for lesson in LESSONS for s in lesson.sections if s.options]
    places = [[option.right for option in options].index(True) for options in predictions]
    assert max(map(places.count, places)) <= len(places) / 2
