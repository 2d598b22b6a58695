"""Plays the quiz page with no browser, and finds questions of each kind."""

import json
import re
from functools import cache
from html import unescape

from app.lab.quiz import marking
from app.lab.quiz.bank import bank
from app.lab.quiz.page import Session
from app.lab.quiz.question import Challenge, Numeric, Sketch
from app.lab.quiz.rounds import Round
from tests.support.desk import Page

KINDS = ("OneChoice", "AllThatApply", "Numeric", "Predict", "Pick", "Sketch", "Points", "Dials")


def kind_of(question):
    if isinstance(question.answer, Challenge):
        return "Points" if question.answer.movable else "Dials"
    return type(question.answer).__name__


@cache
def round_of(*kinds, seed=7):
    """A round with one question of each of these kinds, in this order."""
    names = []
    for kind in kinds:
        tries = (Round(seed, (*names, name)) for name in bank())
        names = next(r.families for r in tries if kind_of(r.question(len(names))) == kind)
    return Round(seed, names)


def wrong_response(question):
    answer = question.answer
    if isinstance(answer, Numeric):
        return repr(float(answer.value + 1000 + 3 * round(abs(answer.value))))
    if isinstance(answer, Sketch):
        return ",".join(map(str, answer.y + 3 * answer.within))
    if isinstance(answer, Challenge):
        return "{}"
    return "1" if marking.key(question) == "0" else "0"


class Tab(Page):
    """Does for `storage`, a dict or None if it is blocked, what quiz.js does for the browser's."""

    def __init__(self, fragment="", storage=None, **situation):
        self.session, self.shown, self.storage = Session(), {}, storage
        self.send("start", fragment=fragment, stored=storage, **situation)

    def batch(self, *events):
        reply = super().batch(*events)
        for name, prop, records in reply["patch"]:
            if (name, prop) != ("save", "records") or not records:
                continue
            if self.storage is None:
                self.send("blocked")
            else:
                held = {key: self.storage.setdefault(key, text) for key, text in records.items()}
                self.send("stored", stored=held)
        return reply

    @property
    def sitting(self):
        return self.session.desk.ongoing["quiz"]

    @property
    def fragment(self):
        return self.shown["link"]["fragment"]

    def reloaded(self):
        return Tab(self.fragment, self.storage, draft=self.shown["save"]["draft"])

    def submit(self, slot, **fields):
        (event,) = re.findall(r'<form[^>]*data-event="([^"]+)"', self.html(slot))
        self.batch(json.loads(unescape(event)) | fields)

    def answer(self, right=True):
        response = (marking.key if right else wrong_response)(self.sitting.question)
        self.send("quiz-answer", response=response, seen=self.fragment)

    def play(self, *rights):
        for right in rights:
            self.answer(right)
            self.send("quiz-go", at=self.sitting.at + 1)
        return self
