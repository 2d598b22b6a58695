"""A picture as a small SVG file. Canvas strips inline SVG, so each is an <img>."""

import re
from typing import NamedTuple

from app.lab import svg
from app.lab.picture import Picture

SIZE = (440, 280)
# The light theme, on a white ground of the figure's own.
COLOURS = {
    "paper": "#ffffff",
    "grid": "#efede7",
    "data": "#1e2530",
    "muted": "#5c6572",
    "mle": "#b04a00",
    "map": "#0b6bb5",
    "prior": "#9c3f87",
    "truth": "#007857",
    "hand": "#7a6500",
    "test": "#bb2649",
}
# Pixels by which leaving out a corner may move a path.
_SLACK = 0.15


class Figure(NamedTuple):
    name: str
    description: str
    svg: bytes


def figure(picture: Picture, name: str) -> Figure:
    """Kept small, since Moodle's whole bank is one upload."""
    markup = svg.document(picture, SIZE, COLOURS, "")
    markup = re.sub(r'(?<= d=")[-ML\d. ]+(?=")', _shorter, markup)
    markup = re.sub(' (?:opacity="1"|stroke-dasharray="none")', "", markup)
    markup = re.sub(r'\.00(?=%")', "", markup)
    return Figure(f"{name}.svg", picture.description, markup.encode())


def _shorter(path: re.Match[str]) -> str:
    strokes = (stroke.split("L") for stroke in path[0].split("M")[1:])
    return "".join("M" + " ".join(_corners(stroke)) for stroke in strokes)


def _corners(stroke: list[str]) -> list[str]:
    """Douglas and Peucker's method: keep the point furthest from the chord, then each side's."""
    points = [complex(*map(float, each.split())) for each in stroke]
    kept, chords = {0, len(points) - 1}, [(0, len(points) - 1)]
    while chords:
        first, last = chords.pop()
        misses = (
            (_miss(points[k], points[first], points[last]), k) for k in range(first + 1, last)
        )
        miss, at = max(misses, default=(0, 0))
        if miss > _SLACK:
            kept.add(at)
            chords += [(first, at), (at, last)]
    return [stroke[at] for at in sorted(kept)]


def _miss(point: complex, start: complex, end: complex) -> float:
    chord = end - start
    along = min(max(((point - start) / chord).real, 0), 1) if chord else 0
    return abs(point - start - along * chord)
