"""The quiz card beside the plot: offer a question, take it up, answer it, move on."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace

from app.lab.buttons import button
from app.lab.desk import Desk
from app.lab.masks import NO_MASKS, Masks
from app.lab.picture import NO_OVERLAY, Overlay
from app.lab.quiz.asked import NotNowError, Question
from app.lab.quiz.live import FAMILIES
from app.lab.scene import Scene
from app.lab.state import State


@dataclass(frozen=True)
class Card:
    html: str
    masks: Masks = NO_MASKS
    overlay: Overlay = NO_OVERLAY


def _ask(scene: Scene) -> Question | NotNowError:
    try:
        return FAMILIES.get(scene.state.question, FAMILIES["which-curve"])(scene)
    except NotNowError as why:
        return why


def _fingerprint(question: Question) -> int:
    return zlib.crc32(repr((question.prompt, question.options, question.key)).encode())


def _actions(*buttons: str) -> str:
    return f'<div class="actions">{"".join(buttons)}</div>'


def card(scene: Scene) -> Card:
    state, question = scene.state, _ask(scene)
    skip = button("Another question", "quiz-next", "quiet")
    if isinstance(question, NotNowError):
        return Card(f"<p>{question}</p>{_actions(button(question.offer, 'quiz-cure'), skip)}")
    prompt = f'<p class="prompt">{question.prompt}</p>'
    if state.stage == "offered":
        return Card(prompt + _actions(button("Take this question", "quiz-take", "primary"), skip))
    if state.stage == "taken":
        options = "".join(
            button(html, "quiz-answer", "option", answer=answer, seen=_fingerprint(question))
            for answer, html in question.options.items()
        )
        return Card(f'{prompt}<div class="options">{options}</div>{_actions(skip)}', question.masks)
    return Card(
        f'{prompt}<p class="explanation">{_verdict(state, question)} {question.explanation}</p>'
        + _actions(button("Next question", "quiz-next", "primary")),
        overlay=Overlay(over=question.marks),
    )


def _verdict(state: State, question: Question) -> str:
    right = state.stage == "right"
    verdict = (
        f'<strong class="verdict {state.stage}">{"✓ Right." if right else "✗ Not so."}</strong>'
    )
    if state.changed_since:
        return f"{verdict} <i>The fit has changed since you answered. As it is now:</i>"
    return verdict if right else f"{verdict} The answer: {question.options[question.key]}."


def _answer(desk: Desk, answer: str, seen: int) -> Desk:
    question = _ask(Scene(desk.state))
    if desk.state.stage != "taken":
        return desk
    if isinstance(question, NotNowError) or _fingerprint(question) != seen:
        return replace(desk, message="The fit changed as you answered, so nothing was marked.")
    stage = "right" if answer == question.key else "wrong"
    return desk.changed({"stage": stage, "answer": answer, "changed_since": False})


def _next(desk: Desk) -> Desk:
    """The next family that can be asked of this fit, or simply the next if none can."""
    state, names = desk.state, list(FAMILIES)
    at = names.index(state.question) + 1 if state.question in names else 1
    order = names[at:] + names[:at]
    scene = Scene(state)
    for name in order[:-1]:
        scene = Scene(replace(state, question=name), previous=scene)
        if isinstance(_ask(scene), Question):
            break
    else:
        name = order[0]
    stage = "taken" if state.stage in ("right", "wrong") else state.stage
    seed = (state.question_seed + 1) % 2**31
    fresh = {"question_seed": seed, "answer": "", "changed_since": False}
    return desk.changed({"question": name, "stage": stage, **fresh})


def _cure(desk: Desk) -> Desk:
    why = _ask(Scene(desk.state))
    return desk.changed(why.changes) if isinstance(why, NotNowError) else desk


HANDLERS: dict[str, Callable[..., Desk]] = {
    "quiz-take": lambda desk: desk.changed({"stage": "taken"}),
    "quiz-answer": _answer,
    "quiz-next": _next,
    "quiz-cure": _cure,
}
