"""Choices within the views of weight space, loss, uncertainty and residuals."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False, repr=False)
class InferenceViewSettings:
    pass
