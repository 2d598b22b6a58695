"""An answer in the making on the plot: a curve picked, a sketch, or a challenge's changes.

Places are u across and v up the plot, from 0 to 1.
"""

from dataclasses import dataclass, replace

import numpy as np

from app.lab import points
from app.lab.axes import Axis
from app.lab.drawing import EDGE
from app.lab.kinds import Array, Numbers
from app.lab.picture import Picture
from app.lab.quiz import marking
from app.lab.quiz.question import Challenge, Pick, Question, Sketch, Target
from app.lab.scene import Scene
from app.lab.state import Changes, State

# A drag that strays this far sideways is a stroke through the sketch, not a pull on one handle.
STROKE = 0.06


@dataclass(frozen=True)
class Work:
    # The response so far; empty until something is done.
    response: str = ""
    hints: int = 0
    # The handle or point in hand.
    selected: int | None = None
    # Where the pointer has been since it was pressed, and the response at that time.
    stroke: tuple[tuple[float, float], ...] = ()
    at_press: str = ""
    # The points that a challenge has had moved, oldest first.
    moved: tuple[int, ...] = ()


def axes(question: Question) -> tuple[Axis, Axis]:
    if isinstance(question.figure, Picture):
        return question.figure.x, question.figure.y
    assert question.figure is not None
    scene = Scene(question.figure)
    return scene.x_axis, scene.y_axis


def heights(question: Question, response: str) -> Array:
    assert isinstance(question.answer, Sketch)
    if response:
        return marking.heights(question.answer, response)
    return np.full(len(question.answer.x), axes(question)[1].value(0.5))


def state_of(question: Question, response: str) -> State:
    return marking.attempted(question, response or "{}")


def path(target: Target) -> tuple[Array, Array]:
    """A target as points so close together that any place on it is near one."""
    if not 1 < len(target.x) < 200:
        return target.x, target.y
    corners = np.arange(len(target.x))
    along = np.linspace(0, corners[-1], 200)
    return np.interp(along, corners, target.x), np.interp(along, corners, target.y)


def _distances(question: Question, x: Array, y: Array, u: float, v: float) -> Array:
    across, up = axes(question)
    # A plot is about half as wide again as it is high.
    distances = np.hypot(1.5 * (across.fraction(x) - u), up.fraction(y) - v)
    return np.asarray(np.nan_to_num(distances, nan=np.inf))


def _inside(axis: Axis, fraction: float) -> float:
    return axis.value(min(max(fraction, EDGE), 1 - EDGE))


def press(question: Question, work: Work, u: float, v: float) -> Work:
    answer = question.answer
    held = replace(work, stroke=((u, v),), at_press=work.response)
    if isinstance(answer, Pick):
        gaps = [_distances(question, *path(each), u, v).min() for each in answer.options]
        return replace(work, response=str(np.argmin(gaps)))
    if isinstance(answer, Sketch):
        nearest = int(np.abs(axes(question)[0].fraction(answer.x) - u).argmin())
        return drag(question, replace(held, selected=nearest), u, v)
    if isinstance(answer, Challenge) and answer.movable:
        state = state_of(question, work.response)
        rows = points.training(state)
        nearest = rows[_distances(question, state.x[rows], state.y[rows], u, v).argmin()]
        return replace(held, selected=int(nearest))
    return work


def drag(question: Question, work: Work, u: float, v: float) -> Work:
    if not work.stroke or work.selected is None:
        return work
    across, up = axes(question)
    if not isinstance(question.answer, Sketch):
        return _point_moved(question, work, _inside(across, u), _inside(up, v))
    stroke = (*work.stroke, (u, v))
    us, vs = np.array(sorted(stroke)).T
    drawn, knots = heights(question, work.at_press).copy(), across.fraction(question.answer.x)
    if np.abs(us - stroke[0][0]).max() < STROKE:
        drawn[work.selected] = _inside(up, v)
    elif len(knots) == 2:
        # Two handles are a line, and a stroke anywhere along it says which.
        slope = ((us - us.mean()) @ vs) / ((us - us.mean()) ** 2).sum()
        drawn[:] = [_inside(up, vs.mean() + slope * (at - us.mean())) for at in knots]
    else:
        for at in np.flatnonzero((knots > us[0] - STROKE) & (knots < us[-1] + STROKE)):
            drawn[at] = _inside(up, float(np.interp(knots[at], us, vs)))
    return replace(work, response=Numbers().write(drawn), stroke=stroke)


def _changed(question: Question, work: Work, changes: Changes) -> Work:
    assert isinstance(question.figure, State)
    state = state_of(question, work.response).changed(changes)
    response = marking.written(state.values(sorted(state.differences(question.figure))))
    return replace(work, response=response)


def _point_moved(question: Question, work: Work, x: float, y: float) -> Work:
    assert isinstance(question.answer, Challenge)
    assert work.selected is not None
    start, state = state_of(question, ""), state_of(question, work.response)
    order = dict.fromkeys([work.selected, *reversed(work.moved), *marking.moved(start, state)])
    kept = list(order)[: question.answer.movable]
    xs, ys = start.x.copy(), start.y.copy()
    xs[kept], ys[kept] = state.x[kept], state.y[kept]
    xs[work.selected], ys[work.selected] = x, y
    return replace(_changed(question, work, {"x": xs, "y": ys}), moved=tuple(reversed(kept)))


def dial(question: Question, work: Work, name: str, value: int | str) -> Work:
    """`value` is a place among the dial's values."""
    if not isinstance(question.answer, Challenge):
        return work
    return _changed(question, work, {name: dict(question.answer.dials)[name][int(value)]})


def takes_keys(question: Question) -> bool:
    return select(question, Work(), 1).selected is not None


def select(question: Question, work: Work, step: int, **_: object) -> Work:
    """The next or previous handle or point from left to right; a step of 0 selects none."""
    answer, order = question.answer, []
    if isinstance(answer, Pick) and step:
        at = int(work.response) + step if work.response else min(step, 0)
        return replace(work, response=str(at % len(answer.options)))
    if isinstance(answer, Sketch):
        order = list(range(len(answer.x)))
    elif isinstance(answer, Challenge) and answer.movable:
        # As they stood at first, so that the order holds while they move.
        start = state_of(question, "")
        order = sorted(points.training(start).tolist(), key=lambda at: start.x[at])
    if not order or not step:
        return replace(work, selected=None)
    at = min(step, 0) if work.selected is None else order.index(work.selected) + step
    return replace(work, selected=order[at % len(order)])


def nudge(question: Question, work: Work, du: float, dv: float, **_: object) -> Work:
    at, sketching = work.selected, isinstance(question.answer, Sketch)
    if at is None or (sketching and du):
        return select(question, work, -1 if du < 0 else 1)
    across, up = axes(question)
    if sketching:
        drawn = heights(question, work.response).copy()
        drawn[at] = _inside(up, float(up.fraction(drawn[at])) + dv)
        return replace(work, response=Numbers().write(drawn))
    state = state_of(question, work.response)
    x = _inside(across, float(across.fraction(state.x[at])) + du) if du else state.x[at]
    y = _inside(up, float(up.fraction(state.y[at])) + dv) if dv else state.y[at]
    return _point_moved(question, work, x, y)
