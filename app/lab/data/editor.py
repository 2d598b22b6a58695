"""The table of the points, in which each can be typed, added and deleted."""

from dataclasses import dataclass, replace
from html import escape

import numpy as np

from app.lab import framing, points
from app.lab.buttons import button, sends
from app.lab.desk import Desk
from app.lab.kinds import LARGEST, MAX_POINTS, Array
from app.lab.notation import counted
from app.lab.state import Changes, State
from app.lab.typed_number import read_number

TABLE = "table"
PAGE = 12


@dataclass(frozen=True)
class Place:
    """Which page is open, and what was last typed in vain: its field's id, its text and why."""

    page: int = 0
    mistake: tuple[str, str, str] | None = None


def _columns(state: State) -> list[tuple[str, Array]]:
    """The inputs, then y, then σ if the points have error bars."""
    inputs = list(zip(points.input_labels(state), (state.x, *state.other_inputs), strict=True))
    sigma = [("σ", points.errors(state))] if state.error_bars else []
    return [*inputs, (state.y_label, state.y), *sigma]


def _changes(state: State, columns: list[Array]) -> Changes:
    count = 1 + len(state.other_inputs)
    x, y = columns[0], columns[count]
    sigma = {"errors": columns[-1]} if state.error_bars else {}
    return {"x": x, "other_inputs": columns[1:count], "y": y, **sigma}


def _keeping_in_view(desk: Desk, changes: Changes, row: int) -> Desk:
    state = desk.state.changed(changes)
    seen = state.x_min <= state.x[row] <= state.x_max and state.y_min <= state.y[row] <= state.y_max
    return desk.changed({**changes, **({} if seen else framing.window(state.x, state.y))})


def _read(state: State, column: int, text: str) -> float:
    value = read_number(text)
    if abs(value) > LARGEST:
        raise ValueError(f"a value must lie within ±{LARGEST:g}")
    if column > len(state.other_inputs) + 1 and value <= 0:
        raise ValueError("σ must be above 0")
    return value


def _place(desk: Desk) -> Place:
    return desk.ongoing.get(TABLE) or Place()


def _mistaken(desk: Desk, field: str, text: str, why: object) -> Desk:
    return desk.keeping(TABLE, replace(_place(desk), mistake=(field, text, str(why))))


def _require(state: State, row: int, column: int = 0) -> None:
    if not (0 <= row < len(state.x) and 0 <= column < len(_columns(state))):
        raise ValueError("that point is no longer there")


def turn(desk: Desk, page: int | None = None, row: str = "") -> Desk:
    """Opens the table at a page, at a typed row, or at the selected point."""
    if row:
        page = (int(row) - 1) // PAGE if row.isdecimal() and len(row) < 10 else _place(desk).page
    return desk.keeping(TABLE, Place((desk.selected or 0) // PAGE if page is None else page))


def edit(desk: Desk, row: int, column: int, text: str) -> Desk:
    state = desk.state
    _require(state, row, column)
    try:
        value = _read(state, column, text)
    except ValueError as why:
        return _mistaken(desk, f"cell-{row}-{column}", text, why)
    columns = [each.copy() for _, each in _columns(state)]
    columns[column][row] = value
    return turn(_keeping_in_view(desk, _changes(state, columns), row), _place(desk).page)


def rename(desk: Desk, column: int, text: str) -> Desk:
    state = desk.state
    labels = [*points.input_labels(state), state.y_label]
    labels = [text if at == column else label for at, label in enumerate(labels)]
    return desk.changed({"x_label": labels[0], "other_labels": labels[1:-1], "y_label": labels[-1]})


def hold_out(desk: Desk, row: int, text: bool) -> Desk:
    state = desk.state
    _require(state, row)
    held = state.held_out.copy() if len(state.held_out) else np.zeros(len(state.x))
    held[row] = text
    return desk.changed({"held_out": held if held.any() else ()})


def add(desk: Desk, **typed: str) -> Desk:
    state = desk.state
    count, columns = len(state.x), []
    if count == MAX_POINTS:
        raise ValueError(f"the lab takes {MAX_POINTS:,} points at most")
    for at, (_, column) in enumerate(_columns(state)):
        text = typed.get(f"new-{at}", "")
        try:
            columns.append(np.append(column, _read(state, at, text)))
        except ValueError as why:
            return _mistaken(desk, f"new-{count}-{at}", text, why)
    # The new point starts as a copy of the last, so that hidden columns keep their length.
    changes = dict(points.taken(state, [*range(count), count - 1])) if count else {}
    if len(state.held_out):
        changes["held_out"] = np.append(state.held_out, 0)
    desk = _keeping_in_view(desk, {**changes, **_changes(state, columns)}, count)
    return turn(desk, count // PAGE)


def remove(desk: Desk, row: int) -> Desk:
    _require(desk.state, row)
    return turn(desk.changed(points.without(desk.state, row)), _place(desk).page)


def _input(place: Place, field: str, label: str, text: str, more: str) -> str:
    wrong = place.mistake if place.mistake and place.mistake[0] == field else None
    invalid = ' aria-invalid="true" aria-describedby="table-mistake"' * bool(wrong)
    # Nothing typed into the new row is written back, so a mistake in one field spares the rest.
    value = "" if field.startswith("new") else f' value="{escape(wrong[1] if wrong else text)}"'
    return (
        f'<input type="text" id="{field}" aria-label="{escape(label)}" autocomplete="off" '
        f"{more}{value}{invalid}>"
    )


def _row(state: State, place: Place, row: int) -> str:
    cells = "".join(
        "<td>{}</td>".format(
            _input(
                place,
                f"cell-{row}-{at}",
                f"{label} of point {row + 1}",
                repr(float(column[row])).removesuffix(".0"),
                sends("table-cell", row=row, column=at),
            )
        )
        for at, (label, column) in enumerate(_columns(state))
    )
    held = " checked" * bool(len(state.held_out) and state.held_out[row])
    return (
        f'<tr data-point="{row}"><th scope="row">{row + 1:,}</th>{cells}'
        f'<td><input type="checkbox" aria-label="Hold out point {row + 1}" '
        f"{sends('table-hold-out', row=row)}{held}></td>"
        f'<td><button type="button" class="quiet" aria-label="Delete point {row + 1}" '
        f"{sends('table-remove', row=row)}>×</button></td></tr>"
    )


def _pager(count: int, page: int, last: int) -> str:
    def step(text: str, to: int) -> str:
        unable = " disabled" * (not 0 <= to <= last)
        return f'<button type="button" {sends("table", page=to)}{unable}>{text}</button>'

    shown = f"{page * PAGE + 1:,}–{min(count, (page + 1) * PAGE):,}"
    return (
        f'<form class="actions" {sends("table")}>{step("Back", page - 1)}{step("Next", page + 1)}'
        f'<span>{shown}</span><input type="text" inputmode="numeric" name="row" required '
        'placeholder="Go to point" aria-label="Go to point"></form>'
    )


def table(state: State, place: Place) -> str:
    count, labels = len(state.x), [label for label, _ in _columns(state)]
    last = max(0, count - 1) // PAGE
    page = min(max(place.page, 0), last)
    heads = [
        _input(
            place,
            f"name-{at}",
            f"Name of column {at + 1}",
            label,
            f'maxlength="80" {sends("table-name", column=at)}',
        )
        for at, label in enumerate(labels[: 2 + len(state.other_inputs)])
    ] + ["σ"] * state.error_bars
    fresh = [
        _input(place, f"new-{count}-{at}", f"{label} of a new point", "", _in_new_row(at))
        for at, label in enumerate(labels)
    ]
    rows = (_row(state, place, row) for row in range(page * PAGE, min(count, (page + 1) * PAGE)))
    return (
        f"<h2>{counted(count, 'point')} {button('Close', 'close', part=TABLE)}</h2>"
        '<div class="scroll"><table><thead><tr><th scope="col">#</th>'
        f"{''.join(f'<th scope=col>{head}</th>' for head in heads)}"
        '<th scope="col">Held out</th><td></td></tr></thead>'
        f'<tbody>{"".join(rows)}</tbody><tfoot><tr><th scope="row">New</th>'
        f"{''.join(f'<td>{field}</td>' for field in fresh)}"
        '<td colspan="2"><button form="new-point">Add</button></td></tr></tfoot></table></div>'
        '<form id="new-point"></form>'
        '<p class="mistake" id="table-mistake" role="alert">'
        f"{f'Not changed: {escape(place.mistake[2])}.' if place.mistake else ''}</p>"
        f"{_pager(count, page, last) if last else ''}"
    )


def _in_new_row(at: int) -> str:
    return f'name="new-{at}" form="new-point"'
