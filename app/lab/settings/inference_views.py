"""Choices within the views of weight space, loss, uncertainty and residuals."""

from dataclasses import dataclass

from app.lab.controls import control
from app.lab.kinds import NO_NUMBERS, Array, Choice, Numbers, Several, Whole

SIDES = Choice({"noise": "Noise is the loss", "prior": "Prior is the penalty"})
LEVELS = Choice({percent: f"{percent}%" for percent in ("50", "80", "95", "99")})
DRAWS = Choice({"none": "No curves", "prior": "Prior", "posterior": "Posterior"})


@dataclass(frozen=True, eq=False, repr=False)
class InferenceViewSettings:
    shown_weights: tuple[int, ...] = control(
        (),
        Several(Whole(0, 999), 2),
        "The one or two weights of weight space, counting from 0. Empty: the lab chooses.",
        undoable=False,
    )
    candidate: Array = control(
        NO_NUMBERS,
        Numbers(2),
        "Values chosen by hand for the weights of weight space. Empty: none.",
        undoable=False,
    )
    loss_side: str = control(
        "noise",
        SIDES,
        "Which half of the objective the view of loss and penalty shows.",
        label="Half of the objective",
        widget="segments",
        place="view",
        shown=lambda s: s.view == "loss",
        undoable=False,
    )
    band_level: str = control(
        "95",
        LEVELS,
        "The probability of every band in the view of uncertainty, in per cent.",
        label="Level of the bands",
        widget="segments",
        place="view",
        shown=lambda s: s.view == "uncertainty",
        undoable=False,
    )
    drawn_curves: str = control(
        "posterior",
        DRAWS,
        "Where the view of uncertainty draws its random curves from.",
        label="Draw curves from",
        widget="segments",
        place="view",
        shown=lambda s: s.view == "uncertainty",
        undoable=False,
    )
