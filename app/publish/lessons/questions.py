"""The questions that close a lesson: families of the bank, and the lesson's own."""

import math
from typing import Any

from markdown_it.token import Token

from app.lab.quiz.bank import bank
from app.publish.lessons.fields import Fields
from app.publish.lessons.prose import MistakeError, Prose, line_of

QUESTION_BLOCK = ("ask", "right", "wrong", "number", "within", "hints", "solution")


def of_the_bank(front: Fields) -> list[str]:
    names = front.names("questions")
    for name in set(names) - set(bank()):
        raise MistakeError(front.line("questions"), f'there is no family of questions "{name}"')
    return names


def own(fence: Token) -> dict[str, Any]:
    """As app/lab/lessons/own_questions.py takes it. Texts are HTML."""
    fields, prose = Fields(fence.content, line_of(fence) + 1, QUESTION_BLOCK), Prose()

    def html(text: object, name: str) -> str:
        rendered = prose.line(str(text).strip(), fields.line(name))
        if prose.numbers:
            raise MistakeError(fields.line(name), "a question cannot hold live numbers")
        return rendered

    def mistakes() -> list[list[str]]:
        listed = (str(each).partition("::") for each in fields.get("wrong", list, []))
        return [[answer.strip(), html(why, "wrong")] for answer, _, why in listed]

    question = {
        "prompt": html(fields.get("ask", str), "ask"),
        "solution": html(fields.get("solution", str), "solution"),
        "hints": [html(hint, "hints") for hint in fields.get("hints", list, [])],
    }
    if "number" in fields:
        value, within = fields.get("number", float), fields.get("within", float, None)
        try:
            slips = [[float(answer), why] for answer, why in mistakes()]
        except ValueError:
            raise MistakeError(fields.line("wrong"), "write each as number :: why") from None
        if not all(map(math.isfinite, [value, within or 0, *(slip[0] for slip in slips)])):  # type: ignore[arg-type]
            raise MistakeError(fields.line("number"), "every number must be finite")
        return question | {"number": value, "within": within and abs(within), "slips": slips}
    right = [html(each, "right") for each in fields.get("right", list, [])]
    wrong = [[html(answer, "wrong"), why] for answer, why in mistakes()]
    if not right or not wrong or len(right) + len(wrong) > 8:
        raise MistakeError(fields.first_line, "give a number, or up to 8 right and wrong answers")
    return question | {"right": right, "wrong": wrong}
