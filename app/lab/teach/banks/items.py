"""A question as both formats need it: HTML that stands without the site, and its figures."""

import hashlib
import re
from collections.abc import Sequence
from decimal import Decimal
from html import escape
from typing import NamedTuple

from app.lab.quiz import forms, marking, plots
from app.lab.quiz.question import (
    AllThatApply,
    Misconception,
    Numeric,
    OneChoice,
    Pick,
    Predict,
    Question,
)
from app.lab.quiz.working import Work
from app.lab.teach.banks.figures import COLOURS, Figure, figure

_CELL = "padding: 2px 10px; text-align: right; border-bottom: 1px solid #ccc"


class Choice(NamedTuple):
    html: str
    right: bool
    # For one who chose it.
    feedback: str


class Span(NamedTuple):
    """The typed numbers that lie within `tolerance` of `value`."""

    value: Decimal
    tolerance: Decimal
    feedback: str = ""


class Choices(NamedTuple):
    options: Sequence[Choice]
    several: bool = False
    lettered: bool = False


class Number(NamedTuple):
    key: Span
    slips: Sequence[Span]


class Passage(NamedTuple):
    html: str
    figure: Figure | None = None


class Item(NamedTuple):
    id: str
    title: str
    prompt: Passage
    answer: Choices | Number
    solution: Passage
    hints: Sequence[str]


def identifier(*parts: object) -> str:
    """Students can read a file's name, so it says nothing, and leads to no other name."""
    return "g" + hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def _styled(html: str) -> str:
    """Our classes as inline styles, of the kinds that both sanitisers keep."""
    roles = "|".join(COLOURS)
    html = re.sub(f'<b class="({roles})">', lambda m: f'<b style="color: {COLOURS[m[1]]}">', html)
    html = html.replace(
        '<table class="given">', '<table style="border-collapse: collapse; margin: 8px 0">'
    )
    html = re.sub(r"<(t[dh])\b([^<>]*)>", rf'<\1\2 style="{_CELL}">', html)
    return re.sub(r'(<\w+) class="[^"<>]*"', r"\1", html)


def _mix_up(why: Misconception | None) -> str:
    return _styled(forms.misconceptions([why])) if why else ""


def _span(answer: Numeric, value: float, why: Misconception | None = None) -> Span:
    # Ten digits are far inside the tolerance, and the same on every processor.
    centre, reach = (Decimal(f"{each + 0.0:.10g}") for each in (value, answer.tolerance(value)))
    return Span(centre, reach, _mix_up(why))


def _number(question: Question, answer: Numeric) -> Number:
    slips: dict[float, Misconception] = {}
    for value, why in answer.slips:
        slips.setdefault(value, why)
    for why in marking.mark(question, repr(-float(answer.value))).misconceptions:
        if why not in slips.values():
            slips[-answer.value] = why
    wrong = [_span(answer, v, why) for v, why in slips.items() if not answer.near(v, answer.value)]
    return Number(_span(answer, answer.value), wrong)


def _answer(question: Question) -> tuple[Choices | Number, str, str]:
    """The answer, what to add to the prompt, and what to add to the solution."""
    answer = question.answer
    key = f"<p>The answer: {forms.key_text(question)}</p>"
    if isinstance(answer, Numeric):
        how = "" if answer.whole else " Type a decimal number, not a fraction."
        return _number(question, answer), f"<p>{forms.precision(answer)}{how}</p>", key
    if isinstance(answer, AllThatApply):
        ticks = [
            Choice(_styled(s.html), s.true, "" if s.true else _mix_up(s.misconception))
            for s in answer.options
        ]
        # Neither system says anything of an option that was left out.
        reasons = "".join(
            f"<li><b>{'Yes' if s.true else 'No'}.</b> {s.misconception.feedback}</li>"
            for s in answer.options
        )
        return Choices(ticks, several=True), "<p>Tick all that apply.</p>", f"<ul>{reasons}</ul>"
    assert isinstance(answer, OneChoice | Predict | Pick)
    whys = [option.misconception for option in answer.options]
    choices = [
        Choice(_styled(html), why is None, _mix_up(why))
        for html, why in zip(forms.option_texts(question), whys, strict=True)
    ]
    return Choices(choices, lettered=isinstance(answer, Pick)), "", key


def _figures(question: Question, name: str) -> tuple[Figure | None, Figure | None]:
    """As it is asked, and with a prediction's outcome or the right curve marked."""
    before, after = plots.asking(question, Work()), plots.answered(question, "")
    asked = figure(before, identifier(name, "asked")) if before else None
    reveals = isinstance(question.answer, Predict | Pick)
    return asked, figure(after, identifier(name, "told")) if after and reveals else None


def item(question: Question, title: str, name: str) -> Item:
    answer, how, key = _answer(question)
    asked, told = _figures(question, name)
    solution = f"{key}<div>{question.solution}</div>"
    if plots.glides(question) and plots.only_ghosts_are_faint(question):
        solution += "<p>Faint curves are as they were before.</p>"
    return Item(
        name,
        title,
        Passage(_styled(forms.prompt(question) + how), asked),
        answer,
        Passage(_styled(solution), told),
        [_styled(hint) for hint in question.hints],
    )


def with_image(passage: Passage, folder: str) -> str:
    if not (shown := passage.figure):
        return passage.html
    return (
        f'{passage.html}<p><img src="{folder}/{shown.name}" alt="{escape(shown.description)}" '
        'style="max-width: 100%; height: auto"></p>'
    )
