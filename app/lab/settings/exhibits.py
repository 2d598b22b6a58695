"""The dials of the pictures that only lessons show."""

from dataclasses import dataclass
from typing import Any

from app.lab.controls import control
from app.lab.kinds import Choice, Number, Whole


def _dial(label: str, widget: str = "slider") -> dict[str, Any]:
    return {"label": label, "widget": widget, "place": "lesson", "undoable": False}


@dataclass(frozen=True, eq=False, repr=False)
class ExhibitSettings:
    slice_at: float = control(
        0.0,
        Number(),
        "Lessons: the x at which a slice is taken.",
        travel=lambda s: (s.first_center, s.last_center),
        **_dial("Slice at x"),
    )
    heads: int = control(
        0,
        Whole(0, 100),
        "Lessons: flips that came up heads.",
        travel=lambda _: (0, 40),
        **_dial("Heads"),
    )
    tails: int = control(
        0,
        Whole(0, 100),
        "Lessons: flips that came up tails.",
        travel=lambda _: (0, 40),
        **_dial("Tails"),
    )
    alpha: int = control(2, Whole(1, 20), "Lessons: α of the Beta prior.", **_dial("Prior α"))
    beta: int = control(2, Whole(1, 20), "Lessons: β of the Beta prior.", **_dial("Prior β"))
    coin_scale: str = control(
        "probability",
        Choice({"probability": "Probability θ", "log-odds": "Log-odds"}),
        "Lessons: the parameter in which the coin’s bias is measured.",
        **_dial("Parameter", "segments"),
    )
    input_count: int = control(
        2, Whole(1, 12), "Lessons: how many inputs the term counter has.", **_dial("Inputs m")
    )
    selection_steps: int = control(
        0, Whole(0, 9), "Lessons: how many terms selection has added or dropped.", **_dial("Steps")
    )
    market: str = control(
        "same",
        Choice({"same": "Same market", "other": "Another market"}),
        "Lessons: where the houses that test the fit are sold.",
        **_dial("Test houses", "segments"),
    )
    experiment: str = control(
        "watch",
        Choice({"watch": "Watch x", "intervene": "Set x at random"}),
        "Lessons: whether x is observed, or set by intervention.",
        **_dial("Experiment", "segments"),
    )
