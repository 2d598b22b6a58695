"""Loading a real data set, and crediting it."""

from html import escape

import numpy as np

from app.content.data import SETS, tables
from app.lab import framing
from app.lab.desk import Desk
from app.lab.kinds import Array
from app.lab.recent import remembered
from app.lab.state import UNDOABLE, Changes, State


def changes(name: str) -> Changes:
    """The whole state of data and model in which a set opens."""
    columns = dict(tables.columns(name))
    held_out = columns.pop(tables.HELD_OUT, ())
    settings = SETS[name].settings
    blank = State().changed(settings)
    return {
        **blank.values(UNDOABLE),
        **framing.labelled(blank, list(columns), list(columns.values())),
        "held_out": held_out,
        "source": name,
        **settings,
    }


def load(desk: Desk, name: str) -> Desk:
    if name not in SETS:
        raise ValueError(f'there is no data set called "{name[:40]}"')
    return desk.released().changed(changes(name))


@remembered
def _kinship(name: str, x: Array, y: Array, others: tuple[Array, ...]) -> str | None:
    """What to add to the set's title, or None if these are no longer its points."""
    original = [c for label, c in tables.columns(name).items() if label != tables.HELD_OUT]
    now = [x, *others, y]
    if len(now) == len(original) and all(map(np.array_equal, now, original)):
        return ""
    theirs = set(zip(original[0].tolist(), original[-1].tolist(), strict=True))
    kept = sum(point in theirs for point in zip(x.tolist(), y.tolist(), strict=True))
    return ", edited" if 2 * kept > min(len(x), len(theirs)) else None


def title(state: State) -> str:
    """Empty unless the points are from a real set."""
    if state.source not in SETS:
        return ""
    kinship = _kinship(state.source, state.x, state.y, state.other_inputs)
    return "" if kinship is None else SETS[state.source].title + kinship


def credit(state: State) -> str:
    if not (named := title(state)):
        return ""
    return f"{named}. {SETS[state.source].credit}. {SETS[state.source].licence}"


def note(state: State) -> str:
    if not (named := title(state)):
        return ""
    about = SETS[state.source]
    return (
        f"<p><b>{escape(named)}.</b> {escape(about.context)}</p>"
        f"<p><small>{escape(about.credit)}. {escape(about.licence)}</small></p>"
    )
