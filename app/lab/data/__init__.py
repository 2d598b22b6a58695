"""Data in and out: built-in sets, the student's files, the table of points, export and links.

Only this module is part of start-up. The others load when they are first needed.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from app.content.data import SETS
from app.lab import link
from app.lab.desk import Desk

_MENU = {name: [each.title, each.context] for name, each in SETS.items()}


def _later(module: str, function: str) -> Callable[..., Any]:
    def call(*arguments: Any, **details: Any) -> Any:
        return getattr(import_module(f"{__name__}.{module}"), function)(*arguments, **details)

    return call


def parts(desk: Desk) -> dict[str, dict[str, Any]]:
    """Nothing mid-gesture: with many points, none of this could keep up with a drag."""
    if desk.gesture:
        return {}
    state = desk.state
    return {
        "link": {"fragment": link.write(state)},
        "data-menu": {"sets": _MENU},
        "source": {"html": "" if state.source == "none" else _later("sets", "note")(state)},
    }


HANDLERS: dict[str, Callable[..., Desk]] = {"real-set": _later("sets", "load")}
