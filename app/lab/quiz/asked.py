"""What a question is, and what a family says when the fit on screen cannot carry one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from app.lab.masks import NO_MASKS, Masks
from app.lab.picture import Mark
from app.lab.scene import Scene
from app.lab.state import Changes


@dataclass(frozen=True)
class Question:
    """Texts are HTML. `options` maps each answer to its text, and `key` is the right one."""

    prompt: str
    options: dict[str, str]
    key: str
    explanation: str
    masks: Masks = NO_MASKS
    # Drawn on the data plot once the question is answered.
    marks: Sequence[Mark] = ()


class NotNowError(Exception):
    """The question would be a tie, or mean nothing. `changes` would make it worth asking."""

    def __init__(self, reason: str, offer: str, changes: Changes) -> None:
        super().__init__(reason)
        self.offer, self.changes = offer, changes


type Family = Callable[[Scene], Question]
