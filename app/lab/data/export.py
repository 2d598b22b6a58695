"""The points, the plot and the fit as files."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from app.content.data.tables import HELD_OUT
from app.lab import points, svg
from app.lab.data import importing, sets
from app.lab.desk import Desk
from app.lab.picture import Picture
from app.lab.state import State


def _as_text(text: str) -> str:
    """On one line, and never a formula to a spreadsheet, whichever separator it splits at."""
    return re.sub(r"""(^|[;,])(?=[ "]*[-=+@＝＋－＠])""", r"\1'", " ".join(text.split()))


def _csv(head: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    # The byte-order mark makes Excel read it as UTF-8.
    out = io.StringIO()
    out.write("\ufeff")
    csv.writer(out).writerows([map(_as_text, head), *rows])
    return out.getvalue()


def points_csv(state: State) -> str:
    """The inputs, y, then σ and which are held out where the points have them."""
    names = [*points.input_labels(state), state.y_label]
    columns = [each.tolist() for each in (state.x, *state.other_inputs, state.y)]
    if state.error_bars:
        names.append("σ")
        columns.append(points.errors(state).tolist())
    if state.held_out.any():
        names.append(HELD_OUT)
        columns.append((state.held_out != 0).astype(int).tolist())
    return _csv(names, zip(*columns, strict=True))


def _left_out(desk: Desk) -> str:
    choice = desk.ongoing.get(importing.DIALOG)
    rows = choice.selection.left_out.items() if choice else ()
    return _csv(["Row", "Why it is left out"], ((number, _as_text(why)) for number, why in rows))


def export(
    desk: Desk,
    form: str,
    picture: Picture | None = None,
    size: Sequence[int] = (900, 520),
    colours: Mapping[str, str] | None = None,
) -> Desk:
    """Leaves a file for the page to save."""
    state = desk.state
    if picture:
        name, text = "plot.svg", svg.document(picture, size, colours or {}, sets.credit(state))
    elif form == "left-out":
        name, text = "left-out.csv", _left_out(desk)
    else:
        name, text = "points.csv", points_csv(state)
    return desk.keeping("export", {"name": name, "text": text})
