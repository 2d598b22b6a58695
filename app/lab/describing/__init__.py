"""Any picture in words and tables, from its marks alone: it tells what the picture shows, and so
nothing that a question has left out of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from html import escape

import numpy as np

from app.lab import points
from app.lab.axes import Axis
from app.lab.describing import shapes
from app.lab.describing.series import Series, apart, gathered
from app.lab.kinds import Array
from app.lab.notation import counted, exact
from app.lab.picture import Area, Dots, Label, Line, Picture
from app.lab.scales import Scale
from app.lab.state import State

MOST_ROWS = 200
# Curves with no more corners than this are tabulated at their corners.
MOST_CORNERS = 40


def in_words(
    pictures: Mapping[str, Picture], figure: str, title: str = "", state: State | None = None
) -> str:
    """HTML for one of a page's pictures. `title` is the HTML that stands above it."""
    picture = pictures[figure]
    # Pictures that share an axis write its title only once.
    picture = replace(
        picture,
        x=_titled(picture.x, [each.x for each in pictures.values()]),
        y=_titled(picture.y, [each.y for each in pictures.values()]),
    )
    reading = _Reading(picture)
    html = f"<p>{escape(picture.description.rstrip('.'))}.</p>"
    html += f"<p>{title}</p>" if title else ""
    if reading.across.bare and reading.up.bare:
        html += f"<p>It is a view of three dimensions, which can be turned.</p>{reading.labels()}"
        return html + (_points(state) if state else "")
    found = gathered(picture, title)
    curves = [one for series in found if reading.is_curve(series) for one in apart(picture, series)]
    curves = [series for series in curves if np.ptp(np.hstack(series.pieces)[1])]
    sentences = "".join(
        f"<li><b>{escape(series.title)}</b>{escape(_aside(series))}: "
        f"{escape(reading.sentence(series))}.</li>"
        for series in found
    )
    tables = [reading.curves(curves)] if curves else []
    tables += [reading.members(series) for series in found if not reading.is_curve(series)]
    return f"{html}<p>{reading.axes()}</p><ul>{sentences}</ul>{reading.labels()}{''.join(tables)}"


def _titled(axis: Axis, others: Sequence[Axis]) -> Axis:
    alike = (each.label for each in others if (each.low, each.high) == (axis.low, axis.high))
    return replace(axis, label=axis.label or next(filter(None, alike), ""))


def _aside(series: Series) -> str:
    return "" if series.look in series.title.lower() else f" ({series.look})"


def _table(caption: str, heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    head = "".join(f'<th scope="col">{escape(each)}</th>' for each in heads)
    body = "".join(
        f'<tr><th scope="row">{escape(first)}</th>'
        f"{''.join(f'<td>{escape(cell)}</td>' for cell in rest)}</tr>"
        for first, *rest in rows
    )
    return (
        f"<table><caption>{escape(caption)}</caption><thead><tr>{head}</tr></thead>"
        f"<tbody>{body}</tbody></table>"
    )


def _numbered(
    caption: str, heads: Sequence[str], count: int, row: Callable[[int], list[str]]
) -> str:
    some = np.linspace(0, count - 1, min(count, MOST_ROWS)).round().astype(int).tolist()
    caption += f": {len(some)} of {count:,}, evenly spread" * (count > len(some))
    return _table(caption, ["No.", *heads], [[f"{at + 1:,}", *row(at)] for at in some])


def _points(state: State) -> str:
    """Places on a turned picture mean nothing, so the points themselves stand in for them."""
    columns = state.x, *state.other_inputs, state.y
    heads = [*points.input_labels(state), state.y_label]
    return _numbered("Points", heads, len(state.x), lambda at: [exact(c[at]) for c in columns])


class _Reading:
    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self.across, self.up = Scale(picture.x, "across"), Scale(picture.y, "up")

    def axes(self) -> str:
        told = []
        for scale in (self.across, self.up):
            axis = scale.axis
            ends = [axis.low, axis.high] if not axis.named else sorted(at for at, _ in axis.named)
            reach = "as a share of the plot" if scale.bare else scale.between(ends[0], ends[-1])
            facts = [axis.label, reach, "on a logarithmic scale" * axis.log]
            told.append(f"{scale.way.title()}: {', '.join(filter(None, facts))}.")
        return escape(" ".join(told))

    def labels(self) -> str:
        texts = [mark.text for mark in self.picture.marks if isinstance(mark, Label)]
        return f"<p>Written on it: {escape('; '.join(texts))}.</p>" if texts else ""

    def is_curve(self, series: Series) -> bool:
        """Whether it has a height, or a range of heights, at each x: a curve, a sheaf or a band."""
        pieces = series.pieces
        if isinstance(series.mark, Line):
            strokes = len(pieces) > 1 and all(piece.shape[1] == 2 for piece in pieces)
            return all(map(shapes.runs_one_way, pieces)) and (not strokes or self._wide(pieces))
        band = isinstance(series.mark, Area) and len(pieces) == 1 and self._wide(pieces)
        return band and shapes.runs_one_way(pieces[0][:, : pieces[0].shape[1] // 2])

    def _wide(self, pieces: Sequence[Array]) -> bool:
        return all(np.ptp(self.picture.x.fraction(piece[0])) > 0.9 for piece in pieces)

    def _in_view(self, series: Series) -> list[Array]:
        """Each dot or piece, from left to right, unless it lies wholly beyond an edge."""
        pieces = list(series.pieces)
        if isinstance(series.mark, Dots):
            pieces = list(pieces[0].T[:, :, None])
        x, y = self.picture.x, self.picture.y
        low, high = np.array([x.low, y.low]), np.array([x.high, y.high])
        seen = [p for p in pieces if ((p.max(axis=1) >= low) & (p.min(axis=1) <= high)).all()]
        return sorted(seen, key=lambda piece: piece[0].min())

    def _extent(self, piece: Array) -> list[str]:
        scales = (self.across, self.up)
        if piece.shape[1] == 2:
            return [scale.between(*ends) for scale, ends in zip(scales, piece, strict=True)]
        return [s.between(row.min(), row.max()) for s, row in zip(scales, piece, strict=True)]

    def sentence(self, series: Series) -> str:
        if self.is_curve(series):
            if isinstance(series.mark, Area):
                return "a band, whose edges are in the table"
            if shapes.side_by_side(series.pieces):
                return shapes.course(self.picture, series.pieces)
            return f"{counted(len(series.pieces), 'curve')}, in the table"
        if series.is_pinned:
            return f"{len(self._in_view(series)):,} beyond the edge, and only marked there"
        if not (seen := self._in_view(series)):
            return "out of view"
        x, y = self._extent(np.hstack([*seen, seen[0]]) if len(seen) > 1 else seen[0])
        where = f"{self.across.title} {x}, {self.up.title} {y}"
        return f"at {where}" if len(seen) == 1 else f"{len(seen):,} of them, over {where}"

    def curves(self, curves: Sequence[Series]) -> str:
        rows = []
        for x in self._places(curves):
            heights = [shapes.crossings(self.picture, _outline(each), x) for each in curves]
            cells = [self.up.between(min(ys), max(ys)) if ys else "none" for ys in heights]
            rows.append([self.across.text(x), *cells])
        heads = [self.across.title, *(series.title for series in curves)]
        return _table(f"Heights along {self.across.title}", heads, rows)

    def _places(self, curves: Sequence[Series]) -> list[float]:
        axis = self.picture.x
        corners = {x for series in curves for piece in series.pieces for x in piece[0].tolist()}
        inside = sorted(x for x in corners if axis.low < x < axis.high)
        if 2 < len(inside) <= MOST_CORNERS:
            return inside
        ticks = [at for at, _ in axis.ticks()]
        if len(ticks) < 3:
            return list(axis.grid(11))
        halves = [] if axis.log or axis.named else (np.diff(ticks) / 2 + ticks[:-1]).tolist()
        return sorted([*ticks, *halves])

    def members(self, series: Series) -> str:
        """A row for each dot, stroke or outline. One alone is in its sentence."""
        if (count := len(seen := self._in_view(series))) < 2 or series.is_pinned:
            return ""
        heads = self.across.title, self.up.title
        return _numbered(series.title, heads, count, lambda at: self._extent(seen[at]))


def _outline(series: Series) -> Sequence[Array]:
    closed = isinstance(series.mark, Area)
    return [np.hstack([p, p[:, :1]]) for p in series.pieces] if closed else series.pieces
