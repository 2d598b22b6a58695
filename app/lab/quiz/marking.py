"""Marks a response. A response is text, so that a link or a browser can hold it.

| Kind                     | Response                           |
| OneChoice, Predict, Pick | the option's place, from 0         |
| AllThatApply             | the places ticked, joined by ","   |
| Numeric                  | what was typed                     |
| Sketch                   | the heights, joined by ","         |
| Challenge                | the changes to the state, as JSON  |
"""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from app.lab.kinds import Array, Numbers
from app.lab.quiz.question import (
    AllThatApply,
    Challenge,
    Misconception,
    Numeric,
    Question,
    Sketch,
    Standing,
)
from app.lab.state import Changes, State
from app.lab.typed_number import read_number

_ROUGH = Misconception(
    "Rounded too soon", "That is close. Keep more digits as you work, and round only at the end."
)
_SIGN = Misconception("The wrong sign", "The size is right, but the sign is not.")


class Marking(NamedTuple):
    right: bool
    misconceptions: Sequence[Misconception] = ()


def mark(question: Question, response: str) -> Marking:
    """Raises ValueError, in plain text, for a response that cannot be read: that is no attempt."""
    answer = question.answer
    if isinstance(answer, Numeric):
        return _number(answer, read_number(response))
    if isinstance(answer, Sketch):
        drawn = heights(answer, response)
        if answer.near(drawn, answer.y):
            return Marking(True)
        return Marking(False, [why for slip, why in answer.slips if answer.near(drawn, slip)][:1])
    if isinstance(answer, Challenge):
        standing = standing_of(answer.check, attempted(question, response))
        why = None if standing.met else standing.misconception
        return Marking(bool(standing.met), [why] if why else [])
    chosen = places(response, len(answer.options))
    if isinstance(answer, AllThatApply):
        errors = [
            s.misconception for at, s in enumerate(answer.options) if s.true != (at in chosen)
        ]
        return Marking(not errors, list(dict.fromkeys(errors)))
    if len(chosen) > 1:
        raise ValueError("choose just one option")
    why = answer.options[chosen[0]].misconception
    return Marking(why is None, [why] if why else [])


def _number(answer: Numeric, typed: float) -> Marking:
    if answer.whole and typed != round(typed):
        raise ValueError("the answer is a whole number")
    if answer.near(typed, answer.value):
        return Marking(True)
    # A slip is known even when it was rounded more than was asked.
    rough = 0 if answer.whole else 0.02
    slips = sorted(answer.slips, key=lambda slip: abs(slip.value - typed))
    for value, why in [*slips, (-answer.value, _SIGN), (answer.value, _ROUGH)]:
        if answer.near(typed, value) or abs(typed - value) <= rough * abs(value):
            return Marking(False, [why])
    return Marking(False)


def places(response: str, count: int) -> list[int]:
    known = {str(at): at for at in range(count)}
    if not set(response.split(",")) <= set(known):
        raise ValueError("choose at least one of the options")
    return [known[part] for part in response.split(",")]


def heights(sketch: Sketch, response: str) -> Array:
    with suppress(ValueError):
        drawn = Numbers().check(Numbers().read(response))
        if len(drawn) == len(sketch.x):
            return drawn
    raise ValueError(f"the sketch needs {len(sketch.x)} heights")


def attempted(question: Question, response: str) -> State:
    """The state that a response to a challenge leads to, if it keeps the rules."""
    assert isinstance(question.figure, State)
    assert isinstance(question.answer, Challenge)
    return _attempted(question.figure, question.answer, response)


@lru_cache(8)
def _attempted(start: State, challenge: Challenge, response: str) -> State:
    try:
        changes = json.loads(response)
    except (ValueError, RecursionError):
        changes = None
    if not isinstance(changes, dict):
        raise ValueError("that is not a change of settings")
    state, dials = start.changed(changes), dict(challenge.dials)
    for name in state.differences(start) - {"x", "y"}:
        if getattr(state, name) not in dials.get(name, ()):
            raise ValueError(f"this challenge does not allow that change to {name}")
    if len(state.x) != len(start.x) or len(moved(start, state)) > challenge.movable:
        raise ValueError("too many points were moved")
    return state


@lru_cache(8)
def standing_of(check: Callable[[State], Standing], state: State) -> Standing:
    """Remembered, since the words and the plot both need it, and it may fit several times."""
    return check(state)


def moved(start: State, state: State) -> list[int]:
    return np.flatnonzero((state.x != start.x) | (state.y != start.y)).tolist()


def written(changes: Changes) -> str:
    """Changes to a state as the response to a challenge."""
    return json.dumps(dict(changes), default=lambda array: array.tolist(), separators=(",", ":"))


def key(question: Question) -> str:
    """A response that is right."""
    answer = question.answer
    if isinstance(answer, Numeric):
        return repr(float(answer.value))
    if isinstance(answer, Sketch):
        return Numbers().write(answer.y)
    if isinstance(answer, Challenge):
        return written(answer.solution)
    if isinstance(answer, AllThatApply):
        return ",".join(str(at) for at, statement in enumerate(answer.options) if statement.true)
    return str([option.misconception for option in answer.options].index(None))
