"""The question bank. Each module is a topic, and lists its families in `FAMILIES`."""

from collections.abc import Mapping
from functools import cache

from app.lab.quiz.question import Family

# Raise it when any seed's question changes: a class's link records it.
VERSION = 1


@cache
def families() -> Mapping[str, Family]:
    """Every family by its id. The topics are imported only now, to keep them out of start-up."""
    from app.lab.quiz.families import (
        basis,
        coin,
        conditional,
        covariance,
        estimators,
        generative,
        heavy_tails,
        lasso,
        nonlinear,
        normal_equations,
        one_weight,
        overfitting,
        posterior,
        projection,
        ridge,
        selection,
        shift,
        shrinkage,
        singular,
        varying_noise,
    )

    topics = (
        conditional,
        covariance,
        generative,
        one_weight,
        normal_equations,
        projection,
        basis,
        singular,
        overfitting,
        selection,
        estimators,
        coin,
        ridge,
        shrinkage,
        lasso,
        posterior,
        heavy_tails,
        varying_noise,
        nonlinear,
        shift,
    )
    return {family.id: family for topic in topics for family in topic.FAMILIES}
