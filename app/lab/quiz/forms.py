"""A question as HTML: what it is answered with, its hints, and what is said afterwards."""

import math
from collections.abc import Iterable
from html import escape
from typing import Any

from app.lab.buttons import button, sends
from app.lab.notation import number
from app.lab.quiz import marking
from app.lab.quiz.question import (
    AllThatApply,
    Challenge,
    Misconception,
    Numeric,
    Pick,
    Question,
    Sketch,
)
from app.lab.typed_number import LONGEST

LETTERS = "ABCDEFGHIJKL"


def actions(*buttons: str) -> str:
    return f'<div class="actions">{"".join(buttons)}</div>'


def prompt(question: Question) -> str:
    unbroken = question.prompt.replace(" = ", "\u00a0=\u00a0")
    return f'<div class="prompt">{unbroken}</div>'


def option_texts(question: Question) -> list[str]:
    answer = question.answer
    if isinstance(answer, Numeric | Sketch | Challenge):
        return []
    if isinstance(answer, Pick):
        named = zip(answer.options, LETTERS, strict=False)
        return [f"{'Curve' if len(each.x) > 1 else 'Point'} {letter}" for each, letter in named]
    return [option.html for option in answer.options]


def precision(answer: Numeric) -> str:
    if answer.whole:
        return "A whole number."
    if answer.within is not None:
        return f"To within {number(answer.within, trim=True)}."
    return f"To {answer.digits} significant digit{'s' * (answer.digits > 1)}."


def inputs(question: Question, name: str, typed: str = "", **details: Any) -> str:
    """Options or a box, which send `quiz-answer` with `details`. What is typed or ticked
    outlives a redrawing for as long as `name` stays the same."""
    answer, texts = question.answer, option_texts(question)
    form = f'<form id="{name}" novalidate {sends("quiz-answer", **details)}>'
    check = '<button class="primary">Check</button>'
    if isinstance(answer, Numeric):
        return (
            f'{form}<div class="typed"><label>{answer.label or "Answer"} <input type="text" '
            f'name="response" value="{escape(typed)}" maxlength="{LONGEST}" autocomplete="off" '
            f'autocapitalize="off" spellcheck="false" aria-describedby="{name}-precision"></label>'
            f'{check}<small id="{name}-precision">{precision(answer)}</small></div></form>'
        )
    if isinstance(answer, AllThatApply):
        boxes = "".join(
            f'<label class="option"><input type="checkbox" name="response" value="{at}">'
            f"<span>{html}</span></label>"
            for at, html in enumerate(texts)
        )
        return f'{form}<div class="options">{boxes}</div>{actions(check)}</form>'
    buttons = "".join(
        button(html, "quiz-answer", "option", response=str(at), **details)
        for at, html in enumerate(texts)
    )
    return f'<div class="options" id="{name}">{buttons}</div>'


def unread(cause: str) -> str:
    if not cause:
        return ""
    return f'<p class="unread" role="alert">Not marked: {escape(cause)}.</p>'


def hints(question: Question, shown: int) -> str:
    return "".join(f'<p class="clue" data-spoken>{h}</p>' for h in question.hints[:shown])


def hint_button(question: Question, shown: int) -> str:
    if shown >= len(question.hints):
        return ""
    # By its id it leaves when the hints run out, and does not turn into the button after it.
    text = "Another hint" if shown else "Hint"
    return f'<button type="button" id="hint" class="quiet" {sends("quiz-hint")}>{text}</button>'


def key_text(question: Question) -> str:
    """The right answer in a few words; none for an answer that is drawn."""
    answer = question.answer
    if isinstance(answer, Numeric):
        if answer.whole or answer.within is None:
            value = number(answer.value, 15 if answer.whole else answer.digits, trim=answer.whole)
        else:
            # One decimal finer than is asked for, however large the value.
            decimals = 1 - math.floor(math.log10(answer.within or 1e-9))
            value = number(round(answer.value, decimals), 15, trim=True)
        return f"{answer.label} {value}".strip()
    if isinstance(answer, Sketch | Challenge):
        return ""
    texts = option_texts(question)
    return "; ".join(texts[at] for at in marking.places(marking.key(question), len(texts)))


def verdict(right: bool) -> str:
    look, text = ("right", "✓ Right.") if right else ("wrong", "✗ Not so.")
    return f'<strong class="verdict {look}">{text}</strong>'


def misconceptions(found: Iterable[Misconception]) -> str:
    # Many names state the false belief, and must not be read as the truth.
    return "".join(
        f'<div class="misconception"><small>Mix-up: “{escape(name)}”</small> {feedback}</div>'
        for name, feedback in found
    )
