"""Choices within the views of the basis, generalisation and algebra."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False, repr=False)
class DesignViewSettings:
    pass
