"""Where the points came from."""

from dataclasses import dataclass

from app.content.data import SETS
from app.lab.controls import control
from app.lab.kinds import Choice

SOURCES = Choice({"none": "None"} | {name: each.title for name, each in SETS.items()})


@dataclass(frozen=True, eq=False, repr=False)
class SourceSettings:
    source: str = control(
        "none", SOURCES, "The real data set to credit, for as long as the points are from it."
    )
