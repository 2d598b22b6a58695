"""A question as a student meets it: its printed words and numbers, and its plot."""

import html
import re
from functools import cache

import numpy as np
from scipy import optimize

from app.lab.picture import Picture
from app.lab.quiz.families import families
from app.lab.quiz.question import AllThatApply

NUMBER = r"-?\d+(?:\.\d+)?"
ROUTES = {}


def route(family):
    """Registers a function that derives one question's key another way, and asserts it."""

    def register(check):
        assert family not in ROUTES
        ROUTES[family] = check
        return check

    return register


@cache
def asked(family, count):
    return [families()[family].ask(seed) for seed in range(count)]


def plain(markup):
    spaced = re.sub(r"</(td|th|mtd)>|<table[^>]*>", " ", markup)
    return html.unescape(re.sub(r"<[^>]+>", "", spaced)).replace("−", "-")


def numbers(text):
    return np.array([float(each) for each in re.findall(NUMBER, text)])


def read(question, pattern):
    """The numbers that stand in the prompt where `pattern` has a #."""
    found = re.search(
        f"({NUMBER})".join(map(re.escape, pattern.split("#"))), plain(question.prompt)
    )
    assert found, (pattern, plain(question.prompt))
    values = [float(each) for each in found.groups()]
    return values if len(values) > 1 else values[0]


def says(question, words):
    return words in plain(question.prompt)


def word(question, pattern):
    return re.search(pattern, plain(question.prompt))[1]


def _rows(question, tag):
    return [plain(row) for row in re.findall(f"<{tag}>(.*?)</{tag}>", question.prompt)]


def table(question):
    cells = r'<tr><th scope="row">(.*?)</th>(.*?)</tr>'
    return {name: numbers(plain(row)) for name, row in re.findall(cells, question.prompt)}


def matrix_rows(question):
    return [numbers(row) for row in _rows(question, "mtr")]


def right(question):
    (option,) = (each for each in question.answer.options if each.misconception is None)
    return option


def key(question):
    if isinstance(question.answer, AllThatApply):
        return {plain(each.html) for each in question.answer.options if each.true}
    return plain(right(question).html)


def assert_number(question, expected):
    assert abs(question.answer.value - expected) < 1e-5, (plain(question.prompt), expected)


def assert_ticked(question, is_true):
    for statement in question.answer.options:
        assert statement.true == bool(is_true(plain(statement.html))), plain(statement.html)


def spans(figure):
    if isinstance(figure, Picture):
        return (figure.x.low, figure.x.high), (figure.y.low, figure.y.high)
    return (figure.x_min, figure.x_max), (figure.y_min, figure.y_max)


def on_plot(figure, x, y):
    """Places as fractions of the plot's width and height."""
    (left, far), (bottom, top) = spans(figure)
    return np.column_stack(
        [(np.asarray(x) - left) / (far - left), (np.asarray(y) - bottom) / (top - bottom)]
    )


def points(question):
    figure = question.figure
    drawn = figure.marks[-1] if isinstance(figure, Picture) else figure
    return drawn.x, drawn.y


def least(cost, reach=40):
    return optimize.minimize_scalar(cost, bounds=(-reach, reach), options={"xatol": 1e-9}).x
