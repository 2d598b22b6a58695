"""Opening a link, and saying what the link to the present state holds."""

from dataclasses import replace
from typing import Any

from app.lab import link
from app.lab.desk import Desk
from app.lab.examples import opening_state
from app.lab.notation import counted
from app.lab.recent import remembered
from app.lab.state import Changes, State

_INCOMPLETE = "incomplete link"


def open_link(desk: Desk, fragment: str, stored: Changes | None = None) -> Desk:
    """`stored` is what the browser's storage holds under the link's key, if anything."""
    missing = False
    try:
        state, message = link.read(fragment, stored) if fragment else opening_state(), ""
    except link.MissingPointsError as lack:
        state, missing = lack.state, True
        message = (
            f"This link holds the settings, but not its {counted(lack.count, 'point')}. They were "
            "too many for a link, so they were kept by the browser that made it, and this browser "
            "cannot find them. Open the data file under Data."
        )
    except ValueError as cause:
        state = opening_state()
        message = f"This link could not be opened: {cause}. Here is the opening example instead."
    desk = replace(desk.released().changed(state.values()), message=message)
    # Until something changes the address stays, to be tried in the browser that has the points.
    return desk.keeping(_INCOMPLETE, (desk.state, fragment) if missing else None)


def _holds(count: int, stored: bool) -> str:
    if stored:
        return (
            f"The link holds the settings but not the {counted(count, 'point')}, which are too "
            "many. It shows them only in this browser: send the CSV with it."
        )
    if not count:
        return "The link holds the settings. There are no points."
    return (
        f"The link itself holds the {counted(count, 'point')}, the column names and the settings. "
        "Anyone who has it can read them. Nothing is uploaded."
    )


@remembered
def _parts(state: State) -> dict[str, dict[str, Any]]:
    fragment = link.write(state)
    key = link.storage_key(fragment)
    return {
        "link": {"fragment": fragment, "key": key, "stored": link.COLUMNS},
        "link-holds": {"text": _holds(len(state.x), key is not None)},
    }


def parts(desk: Desk) -> dict[str, dict[str, Any]]:
    state, fragment = desk.ongoing.get(_INCOMPLETE) or (None, "")
    if state is not desk.state:
        return _parts(desk.state)
    return {
        "link": {"fragment": fragment, "key": None},
        "link-holds": {"text": "The link holds the settings. Its points are in another browser."},
    }
