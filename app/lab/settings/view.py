"""What is drawn of the fit."""

from dataclasses import dataclass

from app.lab.controls import control
from app.lab.kinds import Switch


@dataclass(frozen=True, eq=False, repr=False)
class ViewSettings:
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
