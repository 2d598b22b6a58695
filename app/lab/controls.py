"""A control is declared once, as a field of the state. Everything else is derived from that."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from app.lab.kinds import Kind

if TYPE_CHECKING:
    from app.lab.state import State

type Widget = Literal["segments", "menu", "checkbox", "slider", "log-slider", "text"]


@dataclass(frozen=True)
class Control:
    kind: Kind
    help: str
    label: str = ""
    widget: Widget | None = None
    # The part of the page that holds the widget.
    place: str = ""
    shown: Callable[["State"], bool] = lambda state: True
    # Where a slider starts and ends, if narrower than what the kind allows.
    travel: Callable[["State"], tuple[float, float]] | None = None
    # Whether undo restores it and an answered question goes stale with it: the data and the model.
    undoable: bool = True


def control[T](default: T, kind: Kind, help: str, **details: Any) -> T:
    """A dataclass field that carries its Control. Links omit defaults, so these never change."""
    declared = Control(kind, help, **details)
    return field(default_factory=lambda: default, metadata={"control": declared})
