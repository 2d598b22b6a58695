"""A picture as the columns that Bokeh and the SVG writer draw: u across and v up, from 0 to 1."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.lab.axes import Axis
from app.lab.picture import DASHES, Area, Dots, Handle, Label, Line, Picture, Squares

type Columns = dict[str, Any]
type Coordinates = NDArray[np.float32]

# A canvas cannot draw to 1e300. This many frames away, stopping short moves nothing by a pixel.
FAR = 100.0
# Dots this small come in crowds, where pale edges would hide their neighbours and double the cost.
SMALL_DOT = 6


class _Same:
    """Marks that equal only the very same marks, on equal axes."""

    def __init__(self, picture: Picture, marks: Sequence[Any]) -> None:
        self.picture, self.marks = Picture(picture.x, picture.y, ()), marks
        self._key = (picture.x, picture.y, *map(id, marks)) if marks else ()

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and self._key == other._key


# Two frames' worth: a layer whose marks a view has kept is neither made nor encoded again.
@lru_cache(maxsize=48)
def _layer(make: Callable[[Picture, Sequence[Any]], Columns], same: _Same) -> Columns:
    return make(same.picture, same.marks)


@np.errstate(over="ignore", invalid="ignore")
def layers(picture: Picture) -> Columns:
    """The columns may be shared, and must not be changed."""

    def layer(make: Callable[[Picture, Sequence[Any]], Columns], kind: type) -> Columns:
        return _layer(make, _Same(picture, [m for m in picture.marks if isinstance(m, kind)]))

    return {
        "x_axis": _axis(picture.x),
        "y_axis": _axis(picture.y),
        "areas": layer(_areas, Area),
        "squares": layer(_squares, Squares),
        "lines": layer(_lines, Line),
        "dots": layer(_dots, Dots),
        "labels": layer(_labels, Label),
        "handles": _paths(picture, picture.handles),
        "surface": picture.surface is not None,
        "description": picture.description,
    }


def _areas(picture: Picture, areas: Sequence[Area]) -> Columns:
    return {
        **_paths(picture, areas),
        "role": [area.role for area in areas],
        "alpha": [area.alpha for area in areas],
    }


def _lines(picture: Picture, lines: Sequence[Line]) -> Columns:
    return {
        **_paths(picture, lines),
        "role": [line.role for line in lines],
        "alpha": [line.alpha for line in lines],
        "width": [line.width for line in lines],
        "dash": [DASHES[line.role] if line.dash is None else line.dash for line in lines],
    }


@lru_cache(maxsize=16)
def _axis(axis: Axis) -> Columns:
    ticks = axis.ticks()
    return {
        "label": axis.label,
        "at": axis.fraction([at for at, _ in ticks]).round(5).tolist(),
        "text": [text for _, text in ticks],
    }


def _placed(axis: Axis, values: Any) -> Coordinates:
    return np.minimum(np.maximum(axis.fraction(values), -FAR), FAR).astype(np.float32).ravel()


def _paths(picture: Picture, marks: Sequence[Line | Area | Handle]) -> Columns:
    us = [_placed(picture.x, mark.x) for mark in marks]
    vs = [_placed(picture.y, mark.y) for mark in marks]
    for mark, v in zip(marks, vs, strict=True):
        if isinstance(mark, Line):
            _lift_pen_outside(v)
    return {"u": us, "v": vs}


def _lift_pen_outside(v: Coordinates) -> None:
    # Dashing a long invisible stretch is slow, so keep only the ends that lead into the frame.
    if len(v) > 2 and (np.abs(v) > 2).any():
        side = (v > 1).astype(int) - (v < 0)
        inner = side[1:-1]
        v[1:-1][(inner != 0) & (inner == side[:-2]) & (inner == side[2:])] = np.nan


def _column(counts: Sequence[int], values: Sequence[Any]) -> Coordinates:
    """One number for each member of each group, from a number or an array for each group."""
    column, start = np.empty(sum(counts), np.float32), 0
    for count, value in zip(counts, values, strict=True):
        column[start : start + count] = value
        start += count
    return column


def _repeated(counts: Sequence[int], values: Sequence[str]) -> list[str]:
    return list(chain(*([value] * count for count, value in zip(counts, values, strict=True))))


def _squares(picture: Picture, groups: Sequence[Squares]) -> Columns:
    us = [_placed(picture.x, group.x) for group in groups]
    counts = [len(u) for u in us]
    return {
        "u": _column(counts, us),
        "v": _column(counts, [_placed(picture.y, group.y) for group in groups]),
        "to": _column(counts, [_placed(picture.y, group.to) for group in groups]),
        "role": _repeated(counts, [group.role for group in groups]),
        "alpha": _column(counts, [group.alpha for group in groups]),
    }


def _dots(picture: Picture, groups: Sequence[Dots]) -> Columns:
    us = [_placed(picture.x, group.x) for group in groups]
    counts = [len(u) for u in us]
    column, repeated = partial(_column, counts), partial(_repeated, counts)
    return {
        "u": column(us),
        "v": column([_placed(picture.y, group.y) for group in groups]),
        "size": column([group.size for group in groups]),
        "alpha": column([group.alpha for group in groups]),
        "index": column([-1 if group.index is None else group.index for group in groups]),
        "fill": repeated(["none" if group.hollow else group.role for group in groups]),
        "edge": repeated([_edge(group) for group in groups]),
        "shape": repeated([group.shape for group in groups]),
    }


def _edge(dots: Dots) -> str:
    if dots.hollow:
        return dots.role
    return "none" if isinstance(dots.size, int | float) and dots.size <= SMALL_DOT else "paper"


def _labels(picture: Picture, labels: Sequence[Label]) -> Columns:
    return {
        "u": _placed(picture.x, [label.x for label in labels]),
        "v": _placed(picture.y, [label.y for label in labels]),
        "text": [label.text for label in labels],
        "role": [label.role for label in labels],
        "align": [label.align for label in labels],
        "dx": [label.offset[0] for label in labels],
        "dy": [-label.offset[1] for label in labels],
        "style": ["bold" if label.bold else "normal" for label in labels],
    }
