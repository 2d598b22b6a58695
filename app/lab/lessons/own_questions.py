"""A question written in a lesson file, as the quiz engine takes it."""

from collections.abc import Mapping
from typing import Any

from app.lab.quiz.question import (
    AllThatApply,
    Answer,
    Misconception,
    Numeric,
    OneChoice,
    Option,
    Question,
    Slip,
    Statement,
)


def _mistake(feedback: str) -> Misconception:
    return Misconception("A common slip", feedback or "See the solution.")


def _answer(written: Mapping[str, Any]) -> Answer:
    if "number" in written:
        slips = [Slip(value, _mistake(why)) for value, why in written["slips"]]
        return Numeric(written["number"], slips, within=written["within"])
    wrong = [(html, _mistake(why)) for html, why in written["wrong"]]
    if len(written["right"]) == 1:
        return OneChoice([Option(written["right"][0]), *(Option(*each) for each in wrong)])
    left_out = Misconception("One left out", "A true statement is not ticked.")
    true = [Statement(html, True, left_out) for html in written["right"]]
    return AllThatApply([*true, *(Statement(html, False, why) for html, why in wrong)])


def question(written: Mapping[str, Any]) -> Question:
    return Question(written["prompt"], _answer(written), written["solution"], written["hints"])
