"""Every family of question, and the version that a link or a saved answer records."""

from collections.abc import Mapping
from functools import cache

from app.lab.quiz import families, staged
from app.lab.quiz.question import Family

VERSION = families.VERSION


@cache
def _families() -> dict[str, Family]:
    return {**staged.FAMILIES, **families.families()}


def bank() -> Mapping[str, Family]:
    return _families()


def adopt(family: Family) -> None:
    """Adds a lesson's own question, for as long as this worker lives."""
    _families()[family.id] = family
