"""The pictures that the lab lacks. Each is a module with `show(scene, layers) -> Exhibit`."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import NamedTuple

from app.lab.picture import Picture
from app.lab.scene import Scene
from app.lab.sheet import Sheet

# Each exhibit, with the layers that a step may ask of it.
LAYERS = {
    "heights": ("means", "diagonal"),
    "joint": ("slice", "line", "direct", "reverse"),
    "covariance": ("curve",),
    "coin": ("prior", "mean"),
    "mean": (),
    "counter": ("rows",),
    "selection": ("backward",),
    "market": (),
    "cause": (),
}


class Exhibit(NamedTuple):
    # Takes the place of the data plot.
    picture: Picture
    # For the lesson's text and tasks.
    numbers: Mapping[str, float | None]
    sheet: Sheet | None = None


def exhibit(scene: Scene, name: str, layers: Sequence[str]) -> Exhibit:
    if name not in LAYERS:
        raise ValueError(f'there is no exhibit "{name}"; there are {", ".join(LAYERS)}')
    for layer in set(layers) - set(LAYERS[name]):
        raise ValueError(f'the exhibit {name} has no layer "{layer}"')
    shown: Exhibit = import_module(f"{__name__}.{name}").show(scene, frozenset(layers))
    return shown
