"""The questions that close a lesson: a short round of the quiz."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from app.lab.buttons import button
from app.lab.lessons import own_questions
from app.lab.lessons.showing import READOUTS
from app.lab.present import Presentation
from app.lab.quiz import forms, page
from app.lab.quiz.bank import adopt
from app.lab.quiz.question import Family
from app.lab.quiz.rounds import Round
from app.lab.quiz.sitting import HANDLERS, Sitting

ROOT = "../../"


def _family(question: Any) -> str:
    """A lesson's own question is named for its text, so that an edit starts it afresh."""
    if isinstance(question, str):
        return question
    name = f"own-{zlib.crc32(json.dumps(question, sort_keys=True).encode()):08x}"
    adopt(Family(name, "This lesson", "", False, lambda _: own_questions.question(question)))
    return name


def sitting(questions: Sequence[Any], **situation: Any) -> Sitting:
    if not questions:
        return Sitting()
    link = Round(0, tuple(map(_family, questions))).link()
    begun = HANDLERS["start"](Sitting(), fragment=link, **situation)
    return replace(HANDLERS["quiz-go"](begun, at=begun.reached), root=ROOT)


def present(sitting: Sitting) -> Presentation:
    hidden = {name: {"hidden": True} for name in (*READOUTS, "companion", "editing", "stage")}
    if sitting.round is None:
        return Presentation(hidden | {"closing": {"finished": True}, "question": {"html": ""}}, {})
    shown, size = page.present(sitting), len(sitting.round.families)
    parts = {**hidden, **shown.parts, "closing": {"finished": sitting.reached == size}}
    if sitting.question is None:
        right = sum(bool(record and record.right) for record in map(sitting.record, range(size)))
        again = forms.actions(button("Again, with new numbers", "quiz-begin", on="again"))
        parts["question"] = {"html": f'<p class="prompt">{right} of {size} right.</p>{again}'}
    return replace(shown, parts=parts)
