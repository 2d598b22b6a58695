"""The state, its history and the gesture under way. Immutable: a failed event costs nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from app.lab.picture import Picture, Pull
from app.lab.scene import Focus
from app.lab.state import UNDOABLE, Changes, State

UNDO_DEPTH = 100


@dataclass(frozen=True)
class Gesture:
    """A drag, from press to release: one step to undo."""

    origin: State
    pull: Pull | None = None
    # The picture as it was at the press, whose axes hold for the whole drag.
    picture: Picture | None = None
    start: tuple[float, float] = (0, 0)


@dataclass(frozen=True)
class Cursor:
    """The handle or surface of a figure that the arrow keys move."""

    figure: str
    stop: int = 0
    # The drag that the arrows have made of it so far, and its place across and up, from 0 to 1.
    drag: Gesture | None = None
    at: tuple[float, float] = (0, 0)
    # The settings that this has changed.
    moved: tuple[str, ...] = ()


@dataclass(frozen=True)
class Desk:
    state: State
    past: tuple[State, ...] = ()
    future: tuple[State, ...] = ()
    gesture: Gesture | None = None
    selected: int | None = None
    hovered: int | None = None
    cursor: Cursor | None = None
    # Plain text for the banner, until it is dismissed.
    message: str = ""
    # What a part of the page is in the middle of, by that part's name. No link records it.
    ongoing: Mapping[str, Any] = field(default_factory=dict)

    @property
    def focus(self) -> Focus:
        return Focus(self.gesture is not None, self.selected, self.hovered)

    def changed(self, changes: Changes) -> "Desk":
        """Mid-gesture the change is provisional; otherwise it is a step to undo."""
        state = self.state.changed(changes)
        desk = self._showing(state, mark_stale="stage" not in changes)
        return desk if self.gesture else desk._remembering(self.state)

    def keeping(self, part: str, value: Any) -> "Desk":
        return replace(self, ongoing={**self.ongoing, part: value})

    def begun(self) -> "Desk":
        return self if self.gesture else replace(self, gesture=Gesture(self.state))

    def released(self) -> "Desk":
        if self.gesture is None:
            return self
        return replace(self, gesture=None)._remembering(self.gesture.origin)

    def undone(self) -> "Desk":
        desk = self.released()
        if not desk.past:
            return desk
        moved = replace(desk, past=desk.past[:-1], future=(*desk.future, desk.state))
        return moved._restoring(desk.past[-1])

    def redone(self) -> "Desk":
        desk = self.released()
        if not desk.future:
            return desk
        moved = replace(desk, past=(*desk.past, desk.state), future=desk.future[:-1])
        return moved._restoring(desk.future[-1])

    def _restoring(self, other: State) -> "Desk":
        return self._showing(replace(self.state, **other.values(UNDOABLE)), mark_stale=True)

    def _showing(self, state: State, mark_stale: bool) -> "Desk":
        answered = state.stage in ("right", "wrong")
        if mark_stale and answered and state.differences(self.state) & UNDOABLE:
            state = replace(state, changed_since=True)
        cursor = self.cursor if state.view == self.state.view else None
        if len(state.x) == len(self.state.x):
            return replace(self, state=state, cursor=cursor)
        return replace(self, state=state, cursor=cursor, selected=None, hovered=None)

    def _remembering(self, earlier: State) -> "Desk":
        if not self.state.differences(earlier) & UNDOABLE:
            return self
        return replace(self, past=(*self.past[1 - UNDO_DEPTH :], earlier), future=())
