"""Every family of question, and the version that a link or a saved answer records."""

from collections.abc import Mapping
from functools import cache

from app.lab.quiz import families, staged
from app.lab.quiz.question import Family

VERSION = families.VERSION


@cache
def bank() -> Mapping[str, Family]:
    return {**staged.FAMILIES, **families.families()}
