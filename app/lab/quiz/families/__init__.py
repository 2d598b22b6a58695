"""The question bank. Each module is a topic, and lists its families in `FAMILIES`."""

from collections.abc import Mapping
from functools import cache

from app.lab.quiz.question import Family

# Raise it when a seed's question changes, or a family is added (with that number as its `since`).
VERSION = 1


@cache
def families() -> Mapping[str, Family]:
    """Every family by its id. The topics are imported only now, to keep them out of start-up."""
    from app.lab.quiz.families import coin, estimators, heavy_tails, ridge, shrinkage

    topics = (estimators, coin, ridge, shrinkage, heavy_tails)
    return {family.id: family for topic in topics for family in topic.FAMILIES}
