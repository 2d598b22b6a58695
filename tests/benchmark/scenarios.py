"""The states that are timed, on points that differ in every run. Runs in the packed runtime too."""

from random import Random

import numpy as np

from app.lab.settings.model import NOISES, PRIORS
from app.lab.settings.view import VIEWS
from app.lab.state import CONTROLS

SEED = Random().randrange(10**6)
# Heavy tails take no prior between Laplace and Gaussian.
PAIRS = [
    {"noise": noise, "prior": prior}
    for noise in NOISES.labels
    for prior in PRIORS.labels
    if prior != "power" or noise in ("gaussian", "laplace")
]
RIDGE = {"noise": "gaussian", "prior": "gaussian"}
LINEAR_BASES = ("polynomial", "radial", "fourier", "terms")
# Ten or so terms in each basis, and every slider well inside its travel.
USUAL = {
    **RIDGE,
    **{"basis": "polynomial", "degree": 9, "bumps": 9, "width": 0.2, "harmonics": 4, "period": 2.5},
    **{"sigma": 0.2, "sigma_unit": 0.2, "gamma": 1, "gamma_unit": 1, "view": "none"},
}
_CHOOSERS = {
    "loss": "loss_side",
    **{view: f"{view}_picture" for view in ("basis", "generalisation", "algebra")},
}


def _pictures():
    for view, label in VIEWS.labels.items():
        if view not in _CHOOSERS:
            yield "None" if view == "none" else label, {"view": view}
            continue
        for name, part in CONTROLS[_CHOOSERS[view]].kind.labels.items():
            yield f"{label}: {part}", {"view": view, _CHOOSERS[view]: name}


PICTURES = dict(_pictures())


def sample(count, seed=0):
    """A noisy wave with a few outliers, as lists."""
    rng = np.random.default_rng([count, seed, SEED])
    x = rng.uniform(-1, 1, count)
    y = np.sin(rng.uniform(2, 4) * x) + np.clip(0.15 * rng.standard_t(3, count), -0.8, 0.8)
    # The first point is the one dragged, so it stands clear of the plot's edges.
    x[0], y[0] = x[0] / 2, y[0] / 2
    return {"x": x.round(4).tolist(), "y": y.round(4).tolist()}


def scenario(count, seed=0, **settings):
    """Values for `setState` that leave nothing of the scenario before."""
    if settings.get("generalisation_picture") in ("resample", "growth"):
        points = {"truth": "wave", "sample_size": count, "test_size": 0, "seed": SEED + seed}
    else:
        points = {"truth": "none", "held_out": [], **sample(count, seed)}
    return {**USUAL, **points, **settings}


def told(settings):
    """A model in a few words."""
    model = USUAL | settings
    if model["basis"] == "formula":
        return "formula"
    prior = "no" if model["prior"] == "none" else PRIORS.labels[model["prior"]]
    words = [f"{NOISES.labels[model['noise']]} noise", f"{prior} prior"]
    words += [model["basis"]] * (model["basis"] != "polynomial")
    return ", ".join(words + ["σ estimated"] * (model["sigma"] is None))
