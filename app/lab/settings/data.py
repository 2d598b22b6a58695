"""The points, and the window through which they are seen."""

from dataclasses import dataclass

from app.lab.controls import control
from app.lab.kinds import MAX_INPUTS, NO_NUMBERS, Array, Choice, Number, Numbers, Several, Text

TOOLS = Choice({"draw": "Point", "brush": "Brush", "erase": "Erase"})


@dataclass(frozen=True, eq=False, repr=False)
class DataSettings:
    x: Array = control(NO_NUMBERS, Numbers(), "The input of each point.")
    y: Array = control(NO_NUMBERS, Numbers(), "The output of each point.")
    other_inputs: tuple[Array, ...] = control(
        (), Several(Numbers(), MAX_INPUTS - 1), "Further inputs x2, x3, …: one list for each."
    )
    errors: Array = control(
        NO_NUMBERS, Numbers(), "The σ of each point, used with error_bars. Empty: all have sigma."
    )
    held_out: Array = control(
        NO_NUMBERS, Numbers(), "1 for each point kept back for testing, else 0. Empty: none is."
    )
    other_labels: tuple[str, ...] = control(
        (), Several(Text(80), MAX_INPUTS - 1), "The names of the further inputs."
    )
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
