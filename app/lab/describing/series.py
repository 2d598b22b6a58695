"""A picture's marks, gathered by how they look, and named as a reader of it would name them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from html import unescape

import numpy as np

from app.lab.describing.shapes import side_by_side
from app.lab.kinds import Array
from app.lab.picture import DASHES, Area, Dots, Label, Line, Picture, Squares

type Drawn = Line | Area | Squares | Dots

COLOURS = {
    "mle": "orange",
    "map": "blue",
    "prior": "purple",
    "truth": "green",
    "hand": "yellow",
    "test": "red",
    "muted": "grey",
}
FAINT = 0.5
MOST_APART = 12
# A label this near to a mark, as a share of the plot, is anchored to it.
TOUCHING = 0.01


@dataclass(frozen=True)
class Series:
    # Empty where nothing in the picture names it.
    name: str
    look: str
    mark: Drawn
    # Each unbroken path as a row of x and a row of y; all the dots are one.
    pieces: Sequence[Array]

    @property
    def title(self) -> str:
        return self.name or self.look[0].upper() + self.look[1:]

    @property
    def is_pinned(self) -> bool:
        """Whether it stands at the edge for something further out, so that its place is no fact."""
        return isinstance(self.mark, Dots) and bool(re.search("[←→↑↓↖↗↘↙]|beyond", self.name))


def gathered(picture: Picture, title: str) -> list[Series]:
    """The uppermost first. `title` is HTML, whose coloured words are a key to the marks."""
    groups: dict[tuple[str, str, float], list[Drawn]] = {}
    for mark in picture.marks:
        if not isinstance(mark, Label) and mark.role != "paper" and np.size(mark.x):
            width = mark.width if isinstance(mark, Line) else 0
            name = mark.name or _label_on(picture, mark)
            groups.setdefault((name, _look(mark), width), []).append(mark)
    found = []
    outlined = {mark.role for mark in picture.marks if isinstance(mark, Line)}
    for (name, look, _), marks in reversed(groups.items()):
        if isinstance(marks[0], Area) and not name and marks[0].role in outlined:
            continue
        pieces = [piece for mark in marks for piece in _pieces(mark)]
        if pieces and isinstance(marks[0], Dots):
            pieces = [np.hstack(pieces)]
        if pieces:
            found.append(Series(name or _in_key(title, marks[0]), look, marks[0], pieces))
    return found


def apart(picture: Picture, series: Series) -> list[Series]:
    """A sheaf of a few curves as one series each; a larger one stays whole."""
    if not 1 < len(series.pieces) <= MOST_APART or side_by_side(series.pieces):
        return [series]
    labels = [mark for mark in picture.marks if isinstance(mark, Label)]

    def name(at: int, piece: Array) -> str:
        on = (each.text for each in labels if [each.x, each.y] in piece.T.tolist())
        return next(on, f"{series.title}, {at + 1}")

    return [
        replace(series, name=name(*each), pieces=[each[1]]) for each in enumerate(series.pieces)
    ]


def _look(mark: Drawn) -> str:
    colour = COLOURS.get(mark.role, "")
    if isinstance(mark, Line):
        dashed = DASHES[mark.role] if mark.dash is None else mark.dash
        words = ["faint" * (mark.alpha < FAINT), colour, "dashed" if dashed else "solid", "line"]
    elif isinstance(mark, Dots):
        shape = "dot" if mark.shape == "circle" else mark.shape
        words = ["hollow" * mark.hollow, colour, shape]
    else:
        words = [colour, "shading" if isinstance(mark, Area) else "squares"]
    return " ".join(filter(None, words))


def _pieces(mark: Drawn) -> Iterator[Array]:
    if isinstance(mark, Squares):
        x, y, to = np.broadcast_arrays(np.atleast_1d(mark.x), mark.y, mark.to)
        yield from (np.array([[x[i], x[i]], [y[i], to[i]]]) for i in range(len(x)))
        return
    path = np.array(np.broadcast_arrays(np.atleast_1d(mark.x), mark.y), float).reshape(2, -1)
    for part in np.split(path, np.flatnonzero(~np.isfinite(path).all(axis=0)), axis=1):
        piece = part[:, np.isfinite(part).all(axis=0)]
        if piece.shape[1] > (not isinstance(mark, Dots)):
            yield piece


def _label_on(picture: Picture, mark: Drawn) -> str:
    """The label of its own colour that is anchored to a lone dot or a plain curve."""
    lone = isinstance(mark, Dots) and np.size(mark.x) == 1
    if not (lone or (isinstance(mark, Line) and mark.alpha >= FAINT and mark.width >= 2)):
        return ""
    us, vs = np.ravel(picture.x.fraction(mark.x)), np.ravel(picture.y.fraction(mark.y))
    if len(us) == 2:
        us, vs = np.linspace(us[0], us[1], 201), np.linspace(vs[0], vs[1], 201)
    for label in picture.marks:
        if isinstance(label, Label) and label.role == mark.role:
            gaps = np.hypot(us - picture.x.fraction(label.x), vs - picture.y.fraction(label.y))
            if (gaps < TOUCHING).any():
                return label.text
    return ""


def _in_key(title: str, mark: Drawn) -> str:
    if isinstance(mark, Dots) and mark.index is not None and mark.role == "data":
        return "Points"
    words = re.findall(rf'<b class="{mark.role}">[┈━╌ ]*([^<]+)</b>', title)
    return f"{_look(mark).capitalize()}, for “{unescape(words[-1])}”" if words else ""
