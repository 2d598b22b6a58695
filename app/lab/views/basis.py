"""The Basis view: the weighted functions that sum to the curve, and their weights."""

from collections.abc import Iterator
from dataclasses import replace
from html import escape

import numpy as np

import core
from app.lab import points
from app.lab.axes import Axis
from app.lab.equation import term_names
from app.lab.kinds import Array
from app.lab.notation import MAP, MLE, counted, exact, number, term
from app.lab.picture import Area, Dots, Label, Line, Mark, Picture
from app.lab.scene import Scene
from app.lab.sheet import Panel, Sheet
from app.lab.views import weight_path
from app.lab.views.common import weight_name
from app.lab.views.rulers import WeightRuler
from app.lab.views.sweeping import bundle, marked_point, nothing_fitted, some_points

SAMPLES = 121
MOST_DOTS = 80
MOST_NAMES = 6


def show(scene: Scene) -> Sheet:
    if not scene.fits:
        return nothing_fitted(scene)
    if scene.state.basis_picture == "path":
        return weight_path.show(scene)
    fit = scene.fits[scene.leading]
    names = term_names(scene.state)
    return Sheet(_caption(scene, fit, names), [_sum(scene, fit, names), _bars(scene, names)])


def _caption(scene: Scene, fit: core.Fit, names: list[str]) -> str:
    role, weights = scene.leading, fit.prior_weights
    whose = f"The {term(role, role.upper())} curve"
    start = f"{whose} is the sum of {len(names)} weighted functions"
    if len(names) == 1:
        return f"{whose} is one function, {escape(names[0])}, times {number(float(weights[0]))}."
    if fit.prior and fit.prior.power == 1:
        mean = scene.state.prior_mean
        pinned = int((weights[fit.penalized] == mean).sum())
        return f"{start}; the prior holds {counted(pinned, 'weight')} at exactly {exact(mean)}."
    if scene.map and scene.mle:
        ours, theirs = (
            number(float(np.abs(each.prior_weights[fit.penalized]).max()))
            for each in (scene.map, scene.mle)
        )
        return f"{start}; its largest penalised weight has size {ours}, and the {MLE}’s {theirs}."
    if not weights.any():
        return f"{start}, and every weight is 0."
    at = int(np.abs(weights).argmax())
    return f"{start}; the largest weight, {number(float(weights[at]))}, is on {escape(names[at])}."


def weighted_terms(fit: core.Fit, at: Array) -> Array:
    """One row for each term. NaN wherever any term is undefined."""
    defined = np.isfinite(fit.predict(at))
    terms = np.full((len(fit.weights), len(at)), np.nan)
    terms[:, defined] = (fit.features(at[defined]) * fit.prior_weights).T
    return terms


def _sum(scene: Scene, fit: core.Fit, names: list[str]) -> Panel:
    state, role, marked = scene.state, scene.leading, marked_point(scene)
    x = at = scene.x_axis.grid(SAMPLES)
    index, where = some_points(scene, MOST_DOTS), ""
    if not scene.one_input:
        through = fit.x.mean(axis=0) if marked is None else points.inputs(state)[marked]
        at = np.column_stack([x, np.tile(through[1:], (SAMPLES, 1))])
        index = index[index == marked]
        where = ", other inputs " + ("at their means" if marked is None else "as at this point")
    terms, curve = weighted_terms(fit, at), fit.predict(at)

    def heights() -> Axis:
        # Beyond the points, a high power would dwarf all that happens among them.
        first = state.x[scene.training]
        among = (first.min() <= x) & (x <= first.max())
        shown = np.append(
            terms[:, among] if among.sum() > 1 else terms, [0, fit.y.min(), fit.y.max()]
        )
        return replace(Axis.around(shown, margin=0.12), most_ticks=5)

    up = scene.steady("basis terms", None, heights)
    marks: list[Mark] = [
        Line(*bundle(x, terms), role, width=1, alpha=0.8, dash=(), name="Weighted functions"),
        Line(x, curve, role, width=3.2, name="Their sum"),
        Dots(state.x[index], state.y[index], "data", 6, 0.7, index=index),
        *_names(x, terms, names, up),
    ]
    if marked is not None:
        here = weighted_terms(fit, points.inputs(state)[[marked]])[:, 0]
        across = state.x[marked]
        marks += [
            Line([across] * 2, [up.low, up.high], "hand", width=1),
            Dots(np.full(len(here), across), here, role, 6),
        ]
    title = f"Each weight × its function, and {term(role, 'their sum')}{where}"
    description = f"{counted(len(names), 'weighted function')} and their sum"
    return Panel(title, Picture(replace(scene.x_axis, label=""), up, marks, description))


def _names(x: Array, terms: Array, names: list[str], up: Axis) -> Iterator[Label]:
    """The largest terms, each named where it is largest, if there is room."""
    u, v = np.linspace(0, 1, len(x)), up.fraction(terms)
    sizes = np.where((np.abs(v - 0.5) < 0.44) & (np.abs(u - 0.5) < 0.47), np.abs(terms), 0.0)
    for j in np.argsort(-sizes.max(axis=1))[:MOST_NAMES].tolist():
        at = int(sizes[j].argmax())
        if sizes[j, at] > up.span / 40:
            sizes[(np.abs(u - u[at]) < 0.07) & (np.abs(v - v[j, at]) < 0.13)] = 0
            yield Label(x[at], terms[j, at], names[j][:12], "data")


def _bars(scene: Scene, names: list[str]) -> Panel:
    weights = {role: fit.prior_weights for role, fit in scene.fits.items()}
    ruler = scene.steady(
        "basis bars",
        None,
        lambda: WeightRuler.around(np.concatenate([*weights.values()]), weights[scene.leading]),
    )
    count, width = len(names), 0.76 / len(weights)
    marks: list[Mark] = [Line([-1, count], [0, 0], "muted", width=1)]
    for slot, (role, each) in enumerate(weights.items()):
        left = np.arange(count) - 0.38 + slot * width
        across = left[:, None] + width * np.array([0.04, 0.04, 0.96, 0.96, np.nan])
        tops = ruler.place(each)[:, None] * np.array([0, 1, 1, 0, np.nan])
        marks.append(Area(across.ravel(), tops.ravel(), role, 0.9, name=f"{role.upper()} weights"))
        zeros = left[each == 0] + width / 2
        marks.append(Dots(zeros, 0 * zeros, role, 7, hollow=True))
    if count * max(map(len, names)) > 56:
        names = [weight_name(scene.state, j) for j in range(count)]
    named = tuple(enumerate(names))[:: 1 if count <= 16 else count // 10 + 1]
    kind = "Standardised weights" if scene.state.standardize else "Weights"
    only = {"mle": MLE, "map": MAP}[scene.leading]
    whose = f"{MLE} (left) beside {MAP} (right)" if len(weights) == 2 else only
    picture = Picture(
        Axis(-0.6, count - 0.4, named=named), ruler.axis, marks, f"{kind} as {count} bars"
    )
    return Panel(f"{kind}: {whose}{ruler.remark}", picture)
