"""A picture as SVG that stretches to its box. Colours are the page's CSS variables."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np

from app.lab.layers import Columns, Coordinates, layers
from app.lab.picture import Picture

# Pixels around the drawing area, for ticks and titles. Bokeh's figures keep the same.
LEFT, RIGHT, TOP, BOTTOM = 56, 12, 8, 42
type Size = tuple[int, int]
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def document(picture: Picture, size: Sequence[int], colours: Mapping[str, str], credit: str) -> str:
    """A file that needs nothing else. `size` is that of the drawing area, in pixels."""
    from textwrap import wrap

    across, up = map(int, size)
    longest = max((len(text) for _, text in picture.y.ticks()), default=0)
    left = max(LEFT, 7 * longest + 28)
    lines = wrap(credit, (left + across) // 6)
    width, bottom = left + across + 2 * RIGHT, TOP + up + BOTTOM + 4
    footer = "".join(
        f'<text x="8" y="{bottom + 10 + 13 * k}" font-size="10" fill="{_colour("muted")}">'
        f"{escape(line)}</text>"
        for k, line in enumerate(lines)
    )
    height = bottom + 13 * len(lines) + 4
    markup = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Inter, Helvetica, Arial, sans-serif">'
        f"<title>{escape(picture.description)}</title>"
        f'<rect width="100%" height="100%" fill="{_colour("paper")}"/>'
        f'<svg x="{left}" y="{TOP}" width="{across}" height="{up}" overflow="visible">'
        f"{drawing_area(picture, (across, up), left)}</svg>{footer}</svg>"
    )
    # At its true size nothing is stretched, and lines should thicken as the file is enlarged.
    markup = markup.replace(' vector-effect="non-scaling-stroke"', "")
    # Quotation marks in text are escaped, so only attributes can match.
    markup = re.sub(r'"var\(--([\w-]+)\)"', lambda m: f'"{escape(colours[m[1]])}"', markup)
    return re.sub("[\0-\x1f\ufffe\uffff]", " ", markup)


def drawing_area(picture: Picture, size: Size = (1000, 1000), left: int = LEFT) -> str:
    """The contents of an <svg> that covers the drawing area; the axes overflow it."""
    drawn = layers(picture)
    paths = [
        *_areas(drawn["areas"], size),
        *_squares(drawn["squares"], size),
        *_lines(drawn["lines"], size),
    ]
    return (
        f'<g font-size="12">{"".join(_axes(drawn["x_axis"], drawn["y_axis"], left))}</g>'
        f'<svg viewBox="0 0 {size[0]} {size[1]}" preserveAspectRatio="none">'
        f"{''.join(paths)}</svg>"
        f'<svg data-dots="">{"".join(map(_dot, _rows(drawn["dots"])))}</svg>'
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


def _axes(x: Columns, y: Columns, left: int) -> Iterator[str]:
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
        f'<svg y="50%" overflow="visible"><text y="{13 - left}" transform="rotate(-90)" {title}>'
        f"{escape(y['label'])}</text></svg>"
    )


def _outline(u: Coordinates, v: Coordinates, size: Size) -> str:
    drawn = np.isfinite(u + v)
    follows = np.concatenate([[False], drawn[:-1]])
    return "".join(
        f"{'L' if joined else 'M'}{size[0] * across:.1f} {size[1] * (1 - up):.1f}"
        for across, up, joined in zip(u[drawn], v[drawn], follows[drawn], strict=True)
    )


def _areas(areas: Columns, size: Size) -> Iterator[str]:
    for area in _rows(areas):
        yield (
            f'<path d="{_outline(area["u"], area["v"], size)}" fill="{_colour(area["role"])}" '
            f'opacity="{area["alpha"]:g}"/>'
        )


def _squares(squares: Columns, size: Size) -> Iterator[str]:
    for square in _rows(squares):
        u, v, to, colour = square["u"], square["v"], square["to"], _colour(square["role"])
        far = u + (1 if u < 0.5 else -1) * abs(v - to) * size[1] / size[0]
        outline = _outline(np.array([u, u, far, far, u]), np.array([v, to, to, v, v]), size)
        yield (
            f'<path d="{outline}" fill="{colour}" fill-opacity="{square["alpha"]:g}" '
            f'stroke="{colour}" stroke-opacity="0.45"/>'
        )


def _lines(lines: Columns, size: Size) -> Iterator[str]:
    for line in _rows(lines):
        yield (
            f'<path d="{_outline(line["u"], line["v"], size)}" fill="none" '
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
