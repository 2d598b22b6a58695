"""Draws a family's variants, no two alike."""

from collections.abc import Hashable
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from app.lab.quiz import forms, plots
from app.lab.quiz.bank import VERSION
from app.lab.quiz.question import Family, OneChoice, Pick, Question
from app.lab.quiz.working import Work
from app.lab.teach.banks.items import Item, identifier, item

# A family is taken to be used up once this many draws in a row were repeats.
PATIENCE = 100
# Above every seed that a class link can reach, so that no link opens these questions' key.
_FIRST_SEED = 10**12
_DRAWS_PER_SEED = 10**4


class Group(NamedTuple):
    """A student gets one of `items`. Only the instructor sees `title`, which may be a hint."""

    title: str
    items: list[Item]


def _substance(question: Question) -> Hashable:
    """What is the same for two questions that differ only in the order of their options."""
    answer = question.answer
    unlettered = plots.asking(replace(question, answer=OneChoice(())), Work())
    marks = unlettered.marks if unlettered else ()
    targets = answer.options if isinstance(answer, Pick) else ()
    drawn = frozenset(
        (np.round(np.append(each.x, each.y), 6) + 0.0).tobytes() for each in (*marks, *targets)
    )
    return question.prompt, frozenset(forms.option_texts(question)), drawn


def different(family: Family, wanted: int, seed: int) -> dict[int, Question]:
    """Up to `wanted` questions, by the seed of each."""
    found: dict[int, Question] = {}
    seen: set[Hashable] = set()
    latest = first = _FIRST_SEED + _DRAWS_PER_SEED * seed
    for at in count(first):
        if len(found) == wanted or at - latest > PATIENCE:
            break
        question = family.ask(at)
        if (substance := _substance(question)) not in seen:
            seen.add(substance)
            found[at], latest = question, at
    return found


def group(family: Family, place: int, wanted: int, seed: int) -> Group:
    questions = different(family, wanted, seed).items()
    items = [
        item(question, f"Question {place:02}, variant {k:02}", identifier(VERSION, family.id, at))
        for k, (at, question) in enumerate(questions, 1)
    ]
    return Group(f"{place:02} {family.concept} ({family.id})", items)
