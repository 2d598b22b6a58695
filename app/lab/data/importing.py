"""The events by which a student's file becomes the points. A bad one changes nothing."""

from dataclasses import replace
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from app.lab import framing
from app.lab.buttons import button
from app.lab.data import limits
from app.lab.desk import Desk
from app.lab.kinds import MAX_POINTS, Array
from app.lab.notation import counted
from app.lab.state import Changes, State

if TYPE_CHECKING:
    from app.lab.data.reading.source import Choice

DIALOG = "file-dialog"
LOADED = "file"


class Loaded(NamedTuple):
    choice: "Choice"
    # The very array that it gave, by which to tell that the points are still the file's.
    x: Array


def receive(desk: Desk, name: str, size: int, path: str | None = None) -> Desk:
    """`path` is where the worker put the file's bytes; the page sends none that are too many."""
    name = name[:80]
    try:
        limits.check_bytes(size)
        content = Path(path or "").read_bytes()
        if not content.startswith(b"PK"):
            filled = content.rstrip(b"\r\n\0")
            limits.check_rows(1 + (filled.count(b"\n") or filled.count(b"\r")))

        from app.lab.data.reading.source import Choice, Source

        choice = Choice.likely(Source(name, content))
        limits.check_rows(len(choice.selection.rows), MAX_POINTS)
    except ValueError as cause:
        return replace(desk, message=f"“{name}” was not loaded: {cause}. Your work is unchanged.")
    desk = replace(desk.released(), message="")
    return _load(desk, choice) if choice.is_obvious else desk.keeping(DIALOG, choice)


def choose(desk: Desk, **fields: str) -> Desk:
    from app.lab.data.reading.form import answered

    choice = desk.ongoing.get(DIALOG)
    return desk.keeping(DIALOG, choice and answered(choice, fields))


def confirm(desk: Desk, **fields: str) -> Desk:
    desk = choose(desk, **fields)
    choice = desk.ongoing[DIALOG]
    return _load(desk, choice) if choice and not choice.obstacle else desk


def reconsider(desk: Desk) -> Desk:
    loaded = desk.ongoing.get(LOADED)
    return desk.keeping(DIALOG, loaded and loaded.choice)


def _load(desk: Desk, choice: "Choice") -> Desk:
    desk = desk.changed(_changes(desk.state, choice))
    return desk.keeping(DIALOG, None).keeping(LOADED, Loaded(choice, desk.state.x))


def _changes(state: State, choice: "Choice") -> Changes:
    roles, rows = choice.roles, choice.selection.rows
    values = {at: column.values[rows] for at, column in choice.columns.items()}
    plotted = [*roles.inputs, roles.y]
    model = {"standardize": True, "prior_mean": 0.0, "error_bars": roles.sigma is not None}
    # A basis laid out for other inputs may have thousands of terms, or none that apply.
    reshaped = len(roles.inputs) != 1 + len(state.other_inputs)
    line = {"basis": "polynomial", "degree": 1} if reshaped else {}
    labels = [choice.columns[at].label[:80] for at in plotted]
    return {
        **framing.labelled(state.changed(model | line), labels, [values[at] for at in plotted]),
        **model,
        **line,
        "errors": () if roles.sigma is None else values[roles.sigma],
        "held_out": () if roles.held_out is None else values[roles.held_out] != 0,
    }


def dialog(choice: "Choice") -> str:
    from app.lab.data.reading.form import form

    return form(choice)


def note(loaded: Loaded) -> str:
    choice = loaded.choice
    left_out = choice.selection.left_out
    told = ""
    if left_out:
        number, why = next(iter(left_out.items()))
        which = f"Row {number:,} is" if len(left_out) == 1 else f"{len(left_out):,} rows are"
        first = "" if len(left_out) == 1 else f", such as row {number:,}"
        told = f' <b class="test">{which} left out</b>{first}: {escape(why)}.'
    review = button("See all, or choose columns" if left_out else "Choose columns", "file-review")
    points = counted(len(loaded.x), "point")
    return f"<p><b>{escape(choice.source.name)}:</b> {points}.{told} {review}</p>"
