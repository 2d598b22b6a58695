"""A picture as SVG that stretches to its box. Colours are the page's CSS variables."""

from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np

from app.lab.layers import Columns, Coordinates, layers
from app.lab.picture import Picture

# Pixels around the drawing area, for ticks and titles. Bokeh's figures keep the same.
LEFT, RIGHT, TOP, BOTTOM = 56, 12, 8, 42
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def drawing_area(picture: Picture) -> str:
    """The contents of an <svg> that covers the drawing area; the axes overflow it."""
    drawn = layers(picture)
    return (
        f'<g font-size="12">{"".join(_axes(drawn["x_axis"], drawn["y_axis"]))}</g>'
        '<svg viewBox="0 0 1000 1000" preserveAspectRatio="none">'
        f"{''.join(_paths(drawn['areas'], drawn['lines']))}</svg>"
        f"<svg data-dots>{''.join(map(_dot, _rows(drawn['dots'])))}</svg>"
        f'<svg font-size="13">{"".join(map(_label, _rows(drawn["labels"])))}</svg>'
    )


def _rows(columns: Columns) -> Iterator[dict[str, Any]]:
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _colour(role: str) -> str:
    return role if role == "none" else f"var(--{role})"


def _across(u: float) -> str:
    return f"{100 * u:.2f}%"


def _down(v: float) -> str:
    return _across(1 - v)


def _axes(x: Columns, y: Columns) -> Iterator[str]:
    grid, ink = f'stroke="{_colour("grid")}"', f'fill="{_colour("muted")}"'
    for at, text in zip(map(_across, x["at"]), x["text"], strict=True):
        yield f'<line x1="{at}" x2="{at}" y2="100%" {grid}/>'
        yield f'<text x="{at}" y="100%" dy="17" text-anchor="middle" {ink}>{escape(text)}</text>'
    for at, text in zip(map(_down, y["at"]), y["text"], strict=True):
        yield f'<line y1="{at}" y2="{at}" x2="100%" {grid}/>'
        yield f'<text x="-7" y="{at}" dy="4" text-anchor="end" {ink}>{escape(text)}</text>'
    title = f'text-anchor="middle" {ink}'
    yield f'<text x="50%" y="100%" dy="{BOTTOM - 7}" {title}>{escape(x["label"])}</text>'
    yield (
        f'<svg y="50%" overflow="visible"><text y="{13 - LEFT}" transform="rotate(-90)" {title}>'
        f"{escape(y['label'])}</text></svg>"
    )


def _outline(u: Coordinates, v: Coordinates) -> str:
    drawn = np.isfinite(u + v)
    follows = np.concatenate([[False], drawn[:-1]])
    return "".join(
        f"{'L' if joined else 'M'}{1000 * across:.1f} {1000 * (1 - up):.1f}"
        for across, up, joined in zip(u[drawn], v[drawn], follows[drawn], strict=True)
    )


def _paths(areas: Columns, lines: Columns) -> Iterator[str]:
    for area in _rows(areas):
        yield (
            f'<path d="{_outline(area["u"], area["v"])}" fill="{_colour(area["role"])}" '
            f'opacity="{area["alpha"]:g}"/>'
        )
    for line in _rows(lines):
        yield (
            f'<path d="{_outline(line["u"], line["v"])}" fill="none" '
            f'stroke="{_colour(line["role"])}" stroke-width="{line["width"]:g}" '
            f'stroke-dasharray="{" ".join(map(str, line["dash"])) or "none"}" '
            f'opacity="{line["alpha"]:g}" vector-effect="non-scaling-stroke"/>'
        )


def _dot(dot: dict[str, Any]) -> str:
    if not np.isfinite(dot["u"] + dot["v"]):
        return ""
    r = float(dot["size"]) / 2
    shape = {
        "circle": f'circle r="{r:g}"',
        "square": f'path d="M{-r:g} {-r:g}H{r:g}V{r:g}H{-r:g}Z"',
        "diamond": f'path d="M0 {-r:g}L{r / 1.5:g} 0 0 {r:g} {-r / 1.5:g} 0Z"',
    }[dot["shape"]]
    return (
        f'<svg x="{_across(dot["u"])}" y="{_down(dot["v"])}" overflow="visible"><{shape} '
        f'fill="{_colour(dot["fill"])}" stroke="{_colour(dot["edge"])}" stroke-width="1.5" '
        f'opacity="{dot["alpha"]:.2g}"/></svg>'
    )


def _label(label: dict[str, Any]) -> str:
    return (
        f'<text x="{_across(label["u"])}" y="{_down(label["v"])}" dx="{label["dx"]:g}" '
        f'dy="{label["dy"] + 4.5:g}" text-anchor="{_ANCHORS[label["align"]]}" '
        f'font-weight="{label["style"]}" fill="{_colour(label["role"])}" '
        f'stroke="{_colour("paper")}" stroke-width="3" paint-order="stroke">'
        f"{escape(label['text'])}</text>"
    )
