"""The topics that a round can be on, one for each lesson, and where to go to study one."""

from collections.abc import Collection
from typing import NamedTuple

from app.lab import link
from app.lab.examples import EXAMPLES, opening_state
from app.lab.state import Changes, State


class Topic(NamedTuple):
    part: str
    title: str
    # An example of the lab, and the changes to it that set the topic up.
    example: str
    changes: Changes


_BARE = {"prior": "none"}
_CURVED = {"basis": "formula", "formula": "sqrt(w + x)", "start": "w = 3", "view": "optimiser"}
_PARTS: dict[str, dict[str, tuple[str, str, Changes]]] = {
    "Likelihood": {
        "conditional": ("Regression as p(y | x)", "sparse", _BARE | {"degree": 2}),
        "covariance": ("Covariance and independence", "sparse", _BARE | {"degree": 1}),
        "generative": ("Generative or discriminative", "outliers", {}),
        "one-weight": ("Likelihood and least squares", "few", _BARE | {"intercept": False}),
        "normal-equations": ("The normal equations", "few", _BARE | {"view": "algebra"}),
        "projection": ("Projection", "few", _BARE | {"view": "algebra"}),
    },
    "Features": {
        "basis": ("Basis functions", "bump", {"view": "basis"}),
        "many-inputs": (
            "Many inputs",
            "few",
            _BARE | {"other_inputs": [[0.5, -0.8, 0.3]]},
        ),
        "singular": ("Singular problems", "few", _BARE | {"degree": 4}),
        "overfitting": ("Overfitting", "wave", _BARE | {"view": "generalisation"}),
        "selection": ("Selecting features", "sparse", {"view": "generalisation"}),
    },
    "Priors": {
        "coin": ("Bayes’ rule, MLE and MAP", "few", {"degree": 0, "prior_on_constant": True}),
        "ridge": ("Ridge", "few", {"view": "weights"}),
        "lasso": ("Lasso", "sparse", {}),
        "posterior": ("The posterior", "few", {"view": "uncertainty"}),
    },
    "Noise and limits": {
        "heavy-tails": ("Heavy tails", "outliers", {"noise": "cauchy", "view": "loss"}),
        "varying-noise": ("Varying noise", "outliers", {"error_bars": True}),
        "nonlinear": ("Non-linear fits", "outliers", _CURVED),
        "shift": ("Shift and cause", "wave", {"held_out": [0] * 9 + [1] * 3}),
    },
}
TOPICS = {
    slug: Topic(part, *details) for part, each in _PARTS.items() for slug, details in each.items()
}


def set_up(slug: str) -> State:
    if slug not in TOPICS:
        return opening_state()
    topic = TOPICS[slug]
    return State().changed(EXAMPLES[topic.example].changes()).changed(topic.changes)


def lab_address(state: State, root: str = "../") -> str:
    return f"{root}#{link.write(state)}"


def study_link(slug: str, lessons: Collection[str]) -> tuple[str, str]:
    """The address and text of a link to a topic. `lessons` are the slugs that were built."""
    if slug in lessons:
        return f"../lessons/{slug}/", "Read the lesson"
    return lab_address(set_up(slug)), "Explore in the lab"
