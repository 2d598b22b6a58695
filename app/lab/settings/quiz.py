"""Where the quiz card stands."""

from dataclasses import dataclass

from app.lab.controls import control
from app.lab.kinds import Choice, Switch, Text, Whole

STAGES = Choice({name: name for name in ("offered", "taken", "right", "wrong")})


@dataclass(frozen=True, eq=False, repr=False)
class QuizSettings:
    question: str = control(
        "which-curve", Text(60), "The family of the question on the card.", undoable=False
    )
    question_seed: int = control(
        0, Whole(0, 2**31), "Picks the variant and the order of options.", undoable=False
    )
    stage: str = control(
        "offered", STAGES, "How far the student is with the question.", undoable=False
    )
    answer: str = control("", Text(200), "What the student answered.", undoable=False)
    hints: int = control(0, Whole(0, 9), "How many hints are showing.", undoable=False)
    changed_since: bool = control(
        False, Switch(), "Whether the fit has changed since that answer.", undoable=False
    )
