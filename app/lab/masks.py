"""What a question can hide, so that the page does not answer it for the student."""

from typing import Literal

# "fits" draws no curve at all; "curves" draws the MLE and the MAP without their names.
type Mask = Literal["fits", "curves", "weights", "scores", "lambda"]
type Masks = frozenset[Mask]

NO_MASKS: Masks = frozenset()
HIDDEN = '<span class="masked" role="img" aria-label="hidden until you answer">?</span>'
