"""What each event from the page does to the desk."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

from app.lab import data, drawing, framing, generator, widgets
from app.lab.data.address import open_link
from app.lab.desk import Desk
from app.lab.examples import EXAMPLES
from app.lab.quiz import card
from app.lab.scene import Scene
from app.lab.state import UNDOABLE, Changes, State

type Event = Mapping[str, Any]


def _start(desk: Desk, fragment: str, stored: Changes | None = None) -> Desk:
    return replace(open_link(desk, fragment, stored), past=())


def _restore(desk: Desk, values: Changes, earlier: Sequence[Changes] = ()) -> Desk:
    """Carry on after the worker was lost. `earlier` leads, change by change, up to `values`."""
    past = tuple(accumulate(earlier, State.changed, initial=State()))[1:]
    state = State().changed(values)
    steps = pairwise([*past, state])
    return Desk(state, tuple(old for old, new in steps if old.differences(new) & UNDOABLE))


def _set(desk: Desk, values: Changes) -> Desk:
    if not isinstance(values, dict):
        raise ValueError("the state must be an object of settings")
    state = desk.state.changed(values)
    reframed = framing.keeping_points_in_view(state) if {"x", "y"} & set(values) else {}
    return desk.changed(generator.following(desk.state, {**reframed, **values}))


def _widget(desk: Desk, name: str, position: Any, held: bool = False) -> Desk:
    changes = widgets.meaning(Scene(desk.state), name, position)
    desk = desk.begun() if held else desk
    # A control of the generator draws its points afresh, in the same step.
    return desk.changed(generator.following(desk.state, changes))


def _hover(desk: Desk, index: int | None) -> Desk:
    return replace(desk, hovered=index)


HANDLERS: dict[str, Callable[..., Desk]] = {
    "start": _start,
    "open": open_link,
    "restore": _restore,
    "set": _set,
    "widget": _widget,
    "example": lambda desk, example: desk.changed(EXAMPLES[example].changes()),
    "release": Desk.released,
    "undo": Desk.undone,
    "redo": Desk.redone,
    "dismiss": lambda desk: replace(desk, message=""),
    "hover": _hover,
    "add": drawing.add,
    "spray": drawing.spray,
    "grab": drawing.grab,
    "move": drawing.move,
    "pull": drawing.pull,
    "erase": drawing.erase,
    "delete": drawing.delete,
    "clear": drawing.clear,
    "select": drawing.select,
    "nudge": drawing.nudge,
    "insert": drawing.insert,
    # The page asks for the next slice of a slow view.
    "continue": lambda desk: desk,
    **card.HANDLERS,
    **data.HANDLERS,
    **generator.HANDLERS,
}


def update(desk: Desk, event: Event) -> Desk:
    """The desk after one event. Raises ValueError, naming the cause, for a bad one."""
    details = dict(event)
    return HANDLERS[details.pop("type")](desk, **details)
