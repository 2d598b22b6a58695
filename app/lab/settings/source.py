"""Where the points came from."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False, repr=False)
class SourceSettings:
    pass
