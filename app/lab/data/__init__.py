"""Data in and out: built-in sets, the student's files, the table of points, export and links.

Start-up loads little of this package. The rest is imported when it is first needed.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from app.content.data import SETS
from app.lab.data import address, window
from app.lab.data.limits import MOST_BYTES
from app.lab.desk import Desk
from app.lab.recent import remembered

_MENU = {name: [each.title, each.context] for name, each in SETS.items()}


def _later(module: str, function: str) -> Callable[..., Any]:
    def call(*arguments: Any, **details: Any) -> Any:
        return getattr(import_module(f"{__name__}.{module}"), function)(*arguments, **details)

    return call


_file_dialog = remembered(_later("importing", "dialog"))
_table = remembered(_later("editor", "table"))


def _source(desk: Desk) -> str:
    loaded, state = desk.ongoing.get("file"), desk.state
    if loaded and loaded.x is state.x:
        return str(_later("importing", "note")(loaded))
    return "" if state.source == "none" else str(_later("sets", "note")(state))


def parts(desk: Desk) -> dict[str, dict[str, Any]]:
    """Nothing mid-gesture: with many points, none of this could keep up with a drag."""
    if desk.gesture:
        return {}
    choice, place = desk.ongoing.get("file-dialog"), desk.ongoing.get("table")
    return {
        **address.parts(desk),
        "data-menu": {"sets": _MENU, "most_bytes": MOST_BYTES},
        "window-tools": {"hidden": not window.applies(desk.state)},
        "source": {"html": _source(desk)},
        "file-dialog": {"html": _file_dialog(choice) if choice else ""},
        "table": {"html": _table(desk.state, place) if place else ""},
        "export": desk.ongoing.get("export", {}),
    }


HANDLERS: dict[str, Callable[..., Desk]] = {
    "real-set": _later("sets", "load"),
    "file": _later("importing", "receive"),
    "file-choice": _later("importing", "choose"),
    "file-load": _later("importing", "confirm"),
    "file-review": _later("importing", "reconsider"),
    "table": _later("editor", "turn"),
    "table-cell": _later("editor", "edit"),
    "table-name": _later("editor", "rename"),
    "table-hold-out": _later("editor", "hold_out"),
    "table-add": _later("editor", "add"),
    "table-remove": _later("editor", "remove"),
    "close": lambda desk, part: desk.keeping(part, None),
    "window": window.show,
    "fit-to-data": window.fit_to_data,
    "export": _later("export", "export"),
    "script": _later("script", "export"),
}
