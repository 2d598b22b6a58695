"""Choices within the views of the basis, generalisation and algebra."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from app.lab.controls import control
from app.lab.kinds import Choice, Number

if TYPE_CHECKING:
    from app.lab.state import State


def _pictures_of(view: str) -> dict[str, Any]:
    return {
        "label": f"Picture of the {view}",
        "widget": "segments",
        "place": "view",
        "shown": lambda s: s.view == view and s.basis != "formula",
        "undoable": False,
    }


def _has_equal_fits(state: "State") -> bool:
    if state.view != "algebra" or state.algebra_picture == "projection":
        return False
    from app.lab.views.least_squares import is_singular

    return is_singular(state)


@dataclass(frozen=True, eq=False, repr=False)
class DesignViewSettings:
    basis_picture: str = control(
        "terms",
        Choice({"terms": "Terms and weights", "path": "Path of the weights"}),
        "What the Basis view shows.",
        **_pictures_of("basis"),
    )
    generalisation_picture: str = control(
        "size",
        Choice(
            {
                "size": "Complexity",
                "penalty": "Penalty",
                "resample": "Bias, variance",
                "growth": "More data",
            }
        ),
        "What the Generalisation view shows.",
        **_pictures_of("generalisation"),
    )
    algebra_picture: str = control(
        "equations",
        Choice(
            {"equations": "Equations", "eigenvalues": "Eigenvalues", "projection": "Projection"}
        ),
        "What the Algebra view shows.",
        **_pictures_of("algebra"),
    )
    equal_fit: float = control(
        0.4,
        Number(-1, 1),
        "Where AᵀA is singular, slides through fits that are equally good. 0 is the one chosen.",
        label="Equal fits",
        widget="slider",
        place="view",
        shown=_has_equal_fits,
        undoable=False,
    )
