"""The points, and the window through which they are seen."""

from dataclasses import dataclass

from app.lab.controls import control
from app.lab.kinds import NO_NUMBERS, Array, Choice, Number, Numbers, Text

TOOLS = Choice({"draw": "Point", "brush": "Brush", "erase": "Erase"})


@dataclass(frozen=True, eq=False, repr=False)
class DataSettings:
    x: Array = control(NO_NUMBERS, Numbers(), "The input of each point.")
    y: Array = control(NO_NUMBERS, Numbers(), "The output of each point.")
    x_label: str = control("x", Text(80), "The title of the horizontal axis.")
    y_label: str = control("y", Text(80), "The title of the vertical axis.")
    x_min: float = control(-1.1, Number(), "The left edge of the plot.")
    x_max: float = control(1.1, Number(), "The right edge of the plot.")
    y_min: float = control(-2.0, Number(), "The bottom edge of the plot.")
    y_max: float = control(2.0, Number(), "The top edge of the plot.")
    tool: str = control(
        "draw",
        TOOLS,
        "What the pointer does: add and move points, sketch many, or rub them out.",
        label="Tool",
        widget="segments",
        place="tools",
        undoable=False,
    )
