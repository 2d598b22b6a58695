"""The questions about the fit on screen as families of the bank, each on a seeded stage."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np

from app.lab.axes import Axis
from app.lab.notation import exact
from app.lab.quiz import live
from app.lab.quiz import situation as now
from app.lab.quiz.question import Family, Numeric, Pick, Predict, Question
from app.lab.scene import Scene
from app.lab.settings.model import NOISES, PRIORS
from app.lab.state import State

type Pair = tuple[str, str]

RIDGE, LASSO = ("gaussian", "gaussian"), ("gaussian", "laplace")
ROBUST_LASSO, HEAVY = ("laplace", "laplace"), ("cauchy", "gaussian")
# Nearly every stage serves; this many failing in a row would be a fault in the family.
MOST_TRIES = 200


def _stage(draws: Random, pair: Pair, variant: int) -> State:
    # Heavy tails are fitted from many starts, so they get the smallest problem.
    count, degree = draws.randint(8, 13), 1 if pair == HEAVY else draws.randint(3, 6)
    pace = draws.uniform(0.8, 1.4) if pair == HEAVY else draws.uniform(2, 4)
    phase = draws.choice([0, math.pi]) + draws.uniform(-0.8, 0.8)
    sigma = draws.choice([0.2, 0.25, 0.3, 0.4, 0.5])
    x = [round(-1 + 2 * (at + draws.uniform(0.2, 0.8)) / count, 2) for at in range(count)]
    y = [round(1.3 * math.sin(pace * at + phase) + draws.gauss(0, sigma), 2) for at in x]
    gammas = [0.15, 0.2, 0.3] if pair == HEAVY else [0.15, 0.2, 0.3, 0.4, 0.6, 0.8]
    up = Axis.around(np.array(y), margin=0.25)
    return State().changed(
        {
            "x": x,
            "y": y,
            "y_min": up.low,
            "y_max": up.high,
            "degree": degree,
            "noise": pair[0],
            "prior": pair[1],
            "sigma": sigma,
            "gamma": draws.choice(gammas),
            "show_densities": False,
            "show_residuals": False,
            "question_seed": variant,
        }
    )


def _setting(name: str, state: State) -> str:
    """What the lab's controls would have shown."""
    curve = "A line" if state.degree == 1 else f"A polynomial of degree {state.degree}"
    prior = "a prior" if name == "exact-zeros" else f"a {PRIORS.labels[state.prior]} prior"
    scale = "" if name in ("find-lambda", "double-sigma") else f" (σ = {exact(state.sigma or 0)})"
    return (
        f'<p class="setting">{curve}, with {NOISES.labels[state.noise]} noise{scale}, and {prior} '
        "centred on zero for every weight but the constant.</p>"
    )


def _plain_to_see(scene: Scene, question: Question) -> bool:
    mle, posterior = now.both(scene)
    if isinstance(question.answer, Pick):
        misses = [float(np.abs(fit.residuals).sum()) for fit in (mle, posterior)]
        return misses[1] > 1.3 * misses[0] and now.gap_at_points(scene, mle, posterior) > 0.06
    if isinstance(question.answer, Numeric):
        # λ = 1 would let one who has it upside down get by.
        answer = question.answer
        return not answer.near(1 / answer.value, answer.value)
    return not mle.notes and not posterior.notes


def _make(name: str, pairs: Sequence[Pair], draws: Random) -> Question:
    # Drawn once, so that a variant that is harder to stage is no rarer for it.
    pair, variant = draws.choice(pairs), draws.randrange(2**20)
    for _ in range(MOST_TRIES):
        state = replace(_stage(draws, pair, variant), question=name)
        scene = Scene(state)
        try:
            question = live.FAMILIES[name](scene)
        except now.NotNowError:
            continue
        if _plain_to_see(scene, question):
            return replace(
                question,
                prompt=_setting(name, state) + question.prompt,
                figure=state,
                masks=frozenset({"fits"} if isinstance(question.answer, Pick) else ()),
                marks=() if isinstance(question.answer, Predict | Pick) else question.marks,
            )
    raise RuntimeError(f"no stage suits {name}")


_STAGED: Mapping[str, tuple[str, str, Sequence[Pair]]] = {
    "which-curve": ("Shrinkage", "ridge", [RIDGE, LASSO]),
    "halve-gamma": ("Shrinkage", "ridge", [RIDGE, RIDGE, LASSO]),
    "higher-likelihood": ("What MLE and MAP maximise", "coin", [RIDGE, LASSO]),
    "find-lambda": ("Ridge is a MAP", "ridge", [RIDGE, RIDGE, LASSO, ROBUST_LASSO]),
    "double-sigma": ("What moves the MAP", "ridge", [RIDGE, RIDGE, LASSO, HEAVY]),
    "higher-posterior": ("What MLE and MAP maximise", "coin", [RIDGE, LASSO]),
    "exact-zeros": ("Exact zeros", "lasso", [RIDGE]),
    "repeat-data": ("Data against the prior", "posterior", [RIDGE, LASSO]),
}
FAMILIES = {
    name: Family(name, concept, lesson, True, partial(_make, name, pairs))
    for name, (concept, lesson, pairs) in _STAGED.items()
}
