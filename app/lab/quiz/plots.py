"""A question's plot: as it is asked, and once it is answered."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from app.lab import points, spoken
from app.lab.data_plot import data_plot
from app.lab.kinds import Array
from app.lab.masks import NO_MASKS, Masks
from app.lab.notation import counted
from app.lab.picture import Area, Dots, Handle, Label, Line, Mark, Picture, Pointer, ring, segments
from app.lab.quiz import marking, working
from app.lab.quiz.forms import LETTERS, option_texts
from app.lab.quiz.question import Challenge, Figure, Pick, Predict, Question, Sketch
from app.lab.quiz.working import Work
from app.lab.scene import Scene
from app.lab.state import Changes, State

# No look of the MLE's or the MAP's, so that none hints at which curve is which.
_LOOKS = [("data", ()), ("prior", (9, 4)), ("hand", (2, 4)), ("muted", (10, 3, 2, 3))]
_GLOWS = {"hand": "Your choice", "test": "Your choice", "truth": "The right one"}


def _no_change(state: State, pointer: Pointer) -> Changes:
    """The page needs to know only what can be pressed; `working` says what that does."""
    return {}


def _picture(figure: Figure, masks: Masks = NO_MASKS) -> Picture:
    if isinstance(figure, State):
        return _drawn(figure, masks, None)
    return replace(figure, handles=(), surface=None)


@lru_cache(16)
def _drawn(state: State, masks: Masks, draw: Callable[[State], Picture] | None) -> Picture:
    """Remembered, so that a glide or a hint fits nothing again."""
    picture = draw(state) if draw else data_plot(Scene(state), masks)
    if "fits" in masks:
        bare = [mark for mark in picture.marks if mark.role not in ("mle", "map")]
        described = f"Plot of {counted(len(state.x), 'point')}"
        picture = replace(picture, marks=bare, description=described)
    return _picture(picture)


def _with(picture: Picture, *marks: Mark) -> Picture:
    return replace(picture, marks=[*picture.marks, *marks])


def _holding(picture: Picture, work: Work, name: str, x: float, y: float, size: float) -> Picture:
    told = "" if work.stroke else f"{name}, at {spoken.place(picture, x, y)}."
    return replace(_with(picture, ring(x, y, size)), in_hand=told)


def asking(question: Question, work: Work) -> Picture | None:
    answer = question.answer
    if question.figure is None:
        return None
    if isinstance(answer, Challenge):
        state = working.state_of(question, work.response)
        picture = _challenge(question, state)
        if not answer.movable:
            return picture
        if (at := work.selected) is not None:
            picture = _holding(picture, work, "Point", state.x[at], state.y[at], 21)
        rows = points.training(state)
        return replace(picture, handles=[Handle(state.x[rows], state.y[rows], _no_change)])
    picture = _picture(question.figure, question.masks)
    if isinstance(answer, Pick):
        chosen = {int(work.response): "hand"} if work.response else {}
        handles = [Handle(*working.path(each), _no_change) for each in answer.options]
        told = "".join(f"{option_texts(question)[at]} is chosen." for at in chosen)
        picture = _with(picture, *_targets(picture, answer, chosen))
        return replace(picture, handles=handles, in_hand=told)
    if isinstance(answer, Sketch):
        drawn = working.heights(question, work.response)
        rails = segments(answer.x, picture.y.low, answer.x, picture.y.high)
        picture = _with(
            picture, Line(*rails, "hand", 1, 0.3, (2, 4), "Rails"), *_sketch(answer, drawn)
        )
        if (at := work.selected) is not None:
            name = f"Square {at + 1} of {len(drawn)}"
            picture = _holding(picture, work, name, answer.x[at], drawn[at], 26)
        return replace(picture, surface=_no_change)
    return picture


def answered(question: Question, response: str, glide: float = 1) -> Picture | None:
    """`response` is readable, or empty. `glide` is how far a prediction has played, from 0 to 1."""
    answer, figure = question.answer, question.figure
    if isinstance(answer, Predict):
        after = _picture(answer.outcome)
        if figure is None or not glides(question):
            return _with(after, *question.marks)
        after = _between(_picture(figure, question.masks), after, glide)
        return _with(after, *question.marks) if glide == 1 else after
    if figure is None:
        return None
    if isinstance(answer, Challenge):
        state = working.state_of(question, response or marking.key(question))
        later = marking.standing_of(answer.afterwards, state).marks if answer.afterwards else ()
        return _with(_challenge(question, state), *later, *question.marks)
    picture = _with(_picture(figure), *question.marks)
    if isinstance(answer, Pick):
        glows = {int(response): "test"} if response else {}
        targets = _targets(picture, answer, glows | {int(marking.key(question)): "truth"})
        return replace(picture, marks=[*targets, *picture.marks])
    if isinstance(answer, Sketch):
        bars = segments(answer.x, answer.y - answer.within, answer.x, answer.y + answer.within)
        yours = _sketch(answer, marking.heights(answer, response)) if response else ()
        return _with(picture, Line(*bars, "truth", 12, 0.35, (), "Where each had to be"), *yours)
    return picture


def _challenge(question: Question, state: State) -> Picture:
    challenge, start = question.answer, working.state_of(question, "")
    assert isinstance(challenge, Challenge)
    picture = _drawn(state, question.masks, challenge.draw)
    if at := marking.moved(start, state):
        trails = segments(start.x[at], start.y[at], state.x[at], state.y[at])
        homes = Dots(start.x[at], start.y[at], "muted", hollow=True, name="Where it began")
        picture = _with(picture, Line(*trails, "muted", 1, 0.7, (2, 3)), homes)
    return _with(picture, *marking.standing_of(challenge.check, state).marks)


def _sketch(sketch: Sketch, drawn: Array) -> list[Mark]:
    """A smooth curve through the handles: a cubic between each pair."""
    t = np.linspace(0, 1, 20)[None]
    widths, rises = np.diff(sketch.x)[:, None], np.diff(drawn)[:, None]
    slopes = np.gradient(drawn, sketch.x, edge_order=2 if len(drawn) > 2 else 1)[:, None]
    bend = (1 - t) * (slopes[:-1] * widths - rises) - t * (slopes[1:] * widths - rises)
    x, y = sketch.x[:-1, None] + t * widths, drawn[:-1, None] + t * rises + t * (1 - t) * bend
    return [
        Line(x.ravel(), y.ravel(), "hand", 3, name="Your sketch"),
        Dots(sketch.x, drawn, "hand", 15, shape="square", name="Your squares"),
    ]


def _targets(picture: Picture, pick: Pick, glows: dict[int, str]) -> Iterator[Mark]:
    paths = [working.path(each) for each in pick.options]
    places = [np.array([picture.x.fraction(x), picture.y.fraction(y)]) for x, y in paths]
    for at, (target, (x, y)) in enumerate(zip(pick.options, paths, strict=True)):
        role, dash = _LOOKS[at % len(_LOOKS)]
        others = [place for other, place in enumerate(places) if other != at]
        if len(x) == 1:
            if at in glows:
                yield Dots(x, y, glows[at], 28, 0.35, name=_GLOWS[glows[at]])
            yield Dots(x, y, "data", 17, hollow=True, name=f"Point {LETTERS[at]}")
            yield Label(
                x[0], y[0], LETTERS[at], "data", offset=_aside(places[at], others), bold=True
            )
            continue
        if at in glows:
            yield Line(target.x, target.y, glows[at], 14, 0.25, (), _GLOWS[glows[at]])
        yield Line(target.x, target.y, role, dash=dash, name=f"Curve {LETTERS[at]}")
        clear = _clearest(places[at], others)
        # The letter sits on its curve, so it cannot be taken for a neighbour's.
        yield Dots([x[clear]], [y[clear]], "paper", 22)
        yield Dots([x[clear]], [y[clear]], role, 22, hollow=True)
        yield Label(x[clear], y[clear], LETTERS[at], role, bold=True)


def _aside(own: Array, others: Sequence[Array]) -> tuple[float, float]:
    """Pixels from a point to its letter, on the side where there is most room."""
    turns = np.pi / 2 + np.arange(8) * np.pi / 4
    sides = np.array([np.cos(turns), np.sin(turns)])
    across, up = 20 * sides[:, _clearest(own + 0.05 * sides, others)]
    return across, up


def _clearest(own: Array, others: Sequence[Array]) -> int:
    """Which place on a path is in view and furthest from the other paths."""
    rest = np.clip(np.nan_to_num(np.hstack([path[:, ::2] for path in others]), nan=9), -9, 9)
    mine = np.clip(np.nan_to_num(own, nan=9), -9, 9)
    room = np.sqrt(((mine[:, :, None] - rest[:, None]) ** 2).sum(axis=0).min(axis=1))
    return int(np.argmax(room - 9 * np.maximum(np.abs(mine - 0.5).max(axis=0) - 0.45, 0)))


def glides(question: Question) -> bool:
    """Whether it is a prediction whose outcome has the same axes as its figure."""
    if not isinstance(question.answer, Predict) or question.figure is None:
        return False
    before, after = _picture(question.figure, question.masks), _picture(question.answer.outcome)
    return (before.x, before.y) == (after.x, after.y)


def _ghosts(picture: Picture) -> list[Line]:
    curves = [mark for mark in picture.marks if isinstance(mark, Line) and mark.width >= 2]
    return [
        replace(curve, alpha=0.3 * curve.alpha, name=f"{curve.name} before".strip())
        for curve in curves
    ]


def only_ghosts_are_faint(question: Question) -> bool:
    """Whether a prediction leaves ghosts, and has no other curves that look like them."""
    assert isinstance(question.answer, Predict)
    assert question.figure is not None
    own = [*_picture(question.answer.outcome).marks, *question.marks]
    faint = any(isinstance(mark, Line) and 0.3 < mark.alpha < 1 for mark in own)
    return bool(_ghosts(_picture(question.figure, question.masks))) and not faint


def _likeness(mark: Mark) -> object:
    width = mark.width if isinstance(mark, Line) else None
    return type(mark), mark.role, width, np.shape(mark.x), np.shape(mark.y)


def _between(before: Picture, after: Picture, glide: float) -> Picture:
    """Each mark part of the way from its like in `before`, whose curves stay as ghosts."""
    ghosts = _ghosts(before)
    if glide == 1:
        return replace(after, marks=[*ghosts, *after.marks])
    share, marks = glide * glide * (3 - 2 * glide), list[Mark](ghosts)
    unmatched = list(before.marks)
    for mark in after.marks:
        old = next((each for each in unmatched if _likeness(each) == _likeness(mark)), None)
        unmatched = [each for each in unmatched if each is not old]
        if isinstance(mark, Line | Area | Dots) and old is not None:
            x, y = (
                (1 - share) * np.asarray(start) + share * np.asarray(end)
                for start, end in ((old.x, mark.x), (old.y, mark.y))
            )
            marks.append(replace(mark, x=x, y=y))
        elif isinstance(mark, Line | Area | Dots):
            marks.append(replace(mark, alpha=share * np.asarray(mark.alpha)[()]))
    return replace(after, marks=marks)
