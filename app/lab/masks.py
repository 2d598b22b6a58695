"""What a question can hide, so that the page does not answer it for the student."""

from typing import Literal

type Mask = Literal["curves", "weights", "scores", "lambda"]
type Masks = frozenset[Mask]

NO_MASKS: Masks = frozenset()
HIDDEN = '<span class="masked" role="img" aria-label="hidden until you answer">?</span>'
