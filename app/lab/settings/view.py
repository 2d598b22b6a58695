"""What is drawn of the fit."""

from dataclasses import dataclass

from app.lab.controls import control
from app.lab.kinds import Choice, Number, Switch

# Each but "none" is a module of app/lab/views.
VIEWS = Choice(
    {
        "none": "Why this fit?",
        "weights": "Weight space",
        "loss": "Loss and penalty",
        "basis": "Basis",
        "uncertainty": "Uncertainty",
        "residuals": "Residuals",
        "generalisation": "Generalisation",
        "algebra": "Algebra",
        "optimiser": "Optimiser",
    }
)


@dataclass(frozen=True, eq=False, repr=False)
class ViewSettings:
    view: str = control(
        "none",
        VIEWS,
        "The companion view beside the data plot.",
        label="View",
        widget="menu",
        place="chooser",
        undoable=False,
    )
    turn: float = control(
        -35.0, Number(-180, 180), "Degrees by which 3D pictures are turned.", undoable=False
    )
    tilt: float = control(
        22.0, Number(-90, 90), "Degrees from which 3D pictures are looked down on.", undoable=False
    )
    show_residuals: bool = control(
        True,
        Switch(),
        "Whether a line joins each point to the curve.",
        label="Residuals",
        widget="checkbox",
        place="layers",
        undoable=False,
    )
    show_densities: bool = control(
        True,
        Switch(),
        "Whether the density of y given x is drawn sideways along the curve.",
        label="p(y | x)",
        widget="checkbox",
        place="layers",
        undoable=False,
    )
