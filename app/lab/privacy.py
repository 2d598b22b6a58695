"""Whether the page that frames the lab may know its state.

It may while the state comes only of the host's link, our own data and the student's gestures.
Any other event that changes the state makes it private, until the state is wholly replaced.
"""

from app.lab.visit import Visit

PUBLIC = frozenset(
    (
        *("set", "widget", "example", "real-set", "window", "fit-to-data"),
        *("add", "spray", "grab", "move", "pull", "erase", "delete", "clear"),
        *("select", "nudge", "insert"),
        *("resample", "hold-share", "hold-point"),
        *("quiz-take", "quiz-leave", "quiz-hint", "quiz-answer", "quiz-next", "quiz-cure"),
    )
)
# What begins a refusal that the host may read. Any other error could quote the student's file.
FOR_THE_HOST = "Refused: "
WITHHELD = "the page is showing the student’s own data or saved answers"


def after_change(visit: Visit, kind: str) -> Visit:
    """After an event of this kind has changed the state."""
    if kind in PUBLIC or (kind in ("undo", "redo") and not visit.private_past):
        return visit
    return visit._replace(private=True, private_past=True)
