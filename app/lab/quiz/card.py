"""The quiz card beside the plot: offer a question, take it up, answer it, move on."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import NamedTuple

from app.lab.buttons import button
from app.lab.desk import Desk
from app.lab.masks import NO_MASKS, Masks
from app.lab.picture import NO_OVERLAY, Overlay
from app.lab.quiz import forms, marking
from app.lab.quiz.live import FAMILIES
from app.lab.quiz.question import Pick, Question, shuffled
from app.lab.quiz.situation import NotNowError
from app.lab.scene import Scene
from app.lab.state import State

_AFRESH = {"answer": "", "hints": 0, "changed_since": False}


class Card(NamedTuple):
    html: str
    masks: Masks = NO_MASKS
    overlay: Overlay = NO_OVERLAY
    # Whether a question is waiting for its answer.
    taken: bool = False


def ask(scene: Scene) -> Question | NotNowError:
    try:
        question = FAMILIES.get(scene.state.question, FAMILIES["which-curve"])(scene)
    except NotNowError as why:
        return why
    # The plot has already drawn lots for the letters of its curves.
    if isinstance(question.answer, Pick):
        return question
    return shuffled(question, Random(scene.state.question_seed))


def _fingerprint(question: Question) -> int:
    seen = question.prompt, forms.option_texts(question), forms.key_text(question)
    return zlib.crc32(repr(seen).encode())


def card(scene: Scene) -> Card:
    state, question = scene.state, ask(scene)
    skip = button("Another question", "quiz-next", "quiet")
    if isinstance(question, NotNowError):
        return Card(f"<p>{question}</p>{forms.actions(button(question.offer, 'quiz-cure'), skip)}")
    html = forms.prompt(question)
    if state.stage == "offered":
        return Card(
            html + forms.actions(button("Take this question", "quiz-take", "primary"), skip)
        )
    leave = button("Not now", "quiz-leave", "quiet")
    if state.stage == "taken":
        name = f"answer-{state.question_seed}"
        html += forms.inputs(question, name, state.answer, seen=_fingerprint(question))
        html += forms.unread(_trouble(question, state.answer) if state.answer else "")
        html += forms.hints(question, state.hints)
        html += forms.actions(forms.hint_button(question, state.hints), skip, leave)
        return Card(html, question.masks, taken=True)
    html += f'<div class="explanation" data-spoken>{_feedback(state, question)}</div>'
    html += forms.actions(button("Next question", "quiz-next", "primary"))
    return Card(html, overlay=Overlay(over=question.marks))


def _trouble(question: Question, response: str) -> str:
    try:
        marking.mark(question, response)
    except ValueError as cause:
        return str(cause)
    return ""


def _feedback(state: State, question: Question) -> str:
    told = forms.verdict(state.stage == "right")
    if state.changed_since:
        told += " <i>The fit has changed since you answered. As it is now:</i>"
    elif state.stage == "wrong":
        told += f" The answer: {forms.key_text(question)}."
        if not _trouble(question, state.answer):
            told += forms.misconceptions(marking.mark(question, state.answer).misconceptions)
    return f"{told} {question.solution}"


def _answer(desk: Desk, response: str, seen: int) -> Desk:
    if desk.state.stage != "taken":
        return desk
    question = ask(Scene(desk.state))
    if isinstance(question, NotNowError) or _fingerprint(question) != seen:
        return replace(desk, message="The fit changed as you answered, so nothing was marked.")
    if _trouble(question, response):
        # A blank, unlike no answer at all, brings the card's request for a number.
        return desk.changed({"answer": response or " "})
    stage = "right" if marking.mark(question, response).right else "wrong"
    return desk.changed({"stage": stage, "answer": response, "changed_since": False})


def _next(desk: Desk) -> Desk:
    """The next family that can be asked of this fit, or simply the next if none can."""
    state, names = desk.state, list(FAMILIES)
    at = names.index(state.question) + 1 if state.question in names else 1
    order = names[at:] + names[:at]
    seed = (state.question_seed + 1) % 2**31
    scene = Scene(state)
    for name in order[:-1]:
        scene = Scene(replace(state, question=name, question_seed=seed), previous=scene)
        if isinstance(ask(scene), Question):
            break
    else:
        name = order[0]
    stage = "taken" if state.stage in ("right", "wrong") else state.stage
    return desk.changed({"question": name, "question_seed": seed, "stage": stage, **_AFRESH})


def _cure(desk: Desk) -> Desk:
    why = ask(Scene(desk.state))
    return desk.changed(why.changes) if isinstance(why, NotNowError) else desk


HANDLERS: dict[str, Callable[..., Desk]] = {
    "quiz-take": lambda desk: desk.changed({"stage": "taken"}),
    "quiz-leave": lambda desk: desk.changed({"stage": "offered", **_AFRESH}),
    "quiz-hint": lambda desk: desk.changed({"hints": min(desk.state.hints + 1, 9)}),
    "quiz-answer": _answer,
    "quiz-next": _next,
    "quiz-cure": _cure,
}
