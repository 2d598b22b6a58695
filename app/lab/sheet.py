"""What a companion view shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.lab.picture import NO_OVERLAY, Overlay, Picture


@dataclass(frozen=True)
class Panel:
    # HTML, one line.
    title: str
    picture: Picture


@dataclass(frozen=True)
class Sheet:
    # HTML: one sentence that is true of the current state.
    caption: str
    panels: Sequence[Panel] = ()
    # HTML below the panels: numbers, matrices, buttons.
    html: str = ""
    overlay: Overlay = NO_OVERLAY
    # How much of a sweep is done, from 0 to 1, while it is under way.
    progress: float | None = None
