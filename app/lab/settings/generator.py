"""The generator of points around a known curve."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False, repr=False)
class GeneratorSettings:
    pass
