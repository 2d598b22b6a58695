"""The path of each weight as the prior goes from weak to strong."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.equation import term_names
from app.lab.kinds import Array
from app.lab.notation import MAP, MLE, counted, exact, term
from app.lab.picture import Dots, Label, Line, Mark, Picture
from app.lab.scene import Scene
from app.lab.sheet import Panel, Sheet
from app.lab.sweep import outcome
from app.lab.views import sweeping
from app.lab.views.rulers import WeightRuler
from app.lab.views.strength import Strength

STOPS = 61
# Of the picture's height: names closer than this would overlap.
LINE_HEIGHT = 0.048


class Stop(NamedTuple):
    at: float
    penalised: Array


def _stops(strength: Strength) -> Iterator[Stop | None]:
    for gamma in strength.gammas(STOPS).tolist():
        fit = (yield from outcome(core.regularization_path(strength.fit, [gamma]))).fit
        yield Stop(strength.at(gamma), fit.prior_weights[fit.penalized])


def show(scene: Scene) -> Sheet:
    if scene.state.prior == "none":
        return sweeping.needs_prior("With no prior there is no penalty to vary, and so no path.")
    if (fit := scene.map) is None:
        return sweeping.nothing_fitted(scene)
    if not fit.penalized.any():
        return Sheet("The only weight is the constant, which the prior leaves free: add a term.")
    strength, now = Strength(scene, fit), fit.prior_weights[fit.penalized]
    sweep = scene.sweep("weight path", strength.key, lambda: _stops(strength))
    at = np.array([stop.at for stop in sweep.found])
    paths = np.array([stop.penalised for stop in sweep.found] or np.zeros((0, len(now)))).T
    ruler = scene.steady(
        "path ruler",
        None,
        lambda: WeightRuler.around(np.append(paths, now), _middle(paths, now)),
    )
    across, alpha = strength.axis(), sweeping.STALE if sweep.stale else 0.85
    marks: list[Mark] = [
        Line(
            *sweeping.bundle(at, ruler.place(paths)),
            "map",
            width=1.8,
            alpha=alpha,
            name="Paths of the weights",
        ),
        strength.marker(ruler.axis),
        Dots(np.full(len(now), strength.now), ruler.place(now), "map", 9, name="Weights now"),
    ]
    weakest = across.low if strength.symbol == "λ" else across.high
    if scene.mle:
        free = ruler.place(scene.mle.prior_weights[fit.penalized])
        edge = across.value(0.012 if weakest == across.low else 0.988)
        marks.append(
            Dots(np.full(len(free), edge), free, "mle", 9, shape="diamond", name="MLE’s weights")
        )
    if sweep.done:
        names = np.array(term_names(scene.state))[fit.penalized].tolist()
        marks += _names(names, at[-6], ruler.place(paths[:, -6]), ruler.axis)
    kind = "standardised " * fit.standardize
    title = f"{MAP}’s {kind}weights{ruler.remark}; diamonds are the {MLE}’s"
    if without := _without_marked_point(scene):
        heights = ruler.place(without.prior_weights[fit.penalized])
        marks.append(Dots(np.full(len(now), strength.now), heights, "hand", 13, hollow=True))
        title = f"{MAP}’s {kind}weights, and {term('hand', 'without this point')}{ruler.remark}"
    description = f"The path of {counted(len(now), 'weight')} as {strength.symbol} varies"
    picture = Picture(across, ruler.axis, marks, description, surface=strength.pull)
    caption = sweeping.CATCHING_UP if sweep.stale else _caption(strength, now)
    return Sheet(caption, [Panel(title, picture)], progress=sweeping.progress(sweep, STOPS))


def _without_marked_point(scene: Scene) -> core.Fit | None:
    if (row := sweeping.marked_row(scene)) is None:
        return None
    held = np.ones(len(scene.state.x))
    held[np.delete(scene.training, row)] = 0
    return scene.fit("without the marked point", held_out=held)


def _middle(paths: Array, now: Array) -> Array:
    """The weights half-way along, which should be readable wherever γ stands."""
    return paths[:, STOPS // 2] if paths.shape[1] > STOPS // 2 else now


def _names(names: list[str], at: float, heights: Array, up: Axis) -> Iterator[Label]:
    taken: list[float] = []
    for j in np.argsort(-np.abs(heights)).tolist():
        if all(abs(heights[j] - other) > LINE_HEIGHT * up.span for other in taken):
            taken.append(heights[j])
            yield Label(at, heights[j], names[j][:12], "data")


def _caption(strength: Strength, now: Array) -> str:
    state = strength.scene.state
    where, mean = strength.told(strength.now), exact(state.prior_mean)
    if strength.fit.prior and strength.fit.prior.power == 1:
        pinned = int((now == state.prior_mean).sum())
        story = (
            f"A strong enough Laplace prior holds weights at exactly {mean}, "
            f"and at {where} it holds {pinned} of {len(now)}"
        )
    else:
        story = f"From {where}, a stronger prior pulls the weights, taken together, towards {mean}"
    return f"{story}; click or drag to move along the path."
