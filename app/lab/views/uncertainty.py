"""Uncertainty: what the posterior believes of the curve, beside what resampling would do to it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape

import numpy as np

import core
from app.lab import model, points
from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.notation import MLE, number, term
from app.lab.picture import Label, Line, Mark, Overlay, Picture
from app.lab.scene import Scene
from app.lab.sheet import Panel, Sheet
from app.lab.views.belief import CURVES, Belief, belief
from app.lab.views.common import ZERO_SCALE, between, noise_name, nothing_fitted, point_dots
from core.variants import is_gaussian

SAMPLES = 97
MOST_DOTS = 300


@dataclass(frozen=True)
class Stage:
    """The path through the inputs along which bands are drawn: x, with any others at their mean."""

    scene: Scene
    x: Array
    inputs: Array
    # The σ of a new point, where each has its own.
    typical_scale: float | None

    @classmethod
    def of(cls, scene: Scene) -> "Stage":
        state, x = scene.state, scene.x_axis.grid(SAMPLES)
        rows = scene.training
        means = [
            np.full(SAMPLES, each[rows].sum() / max(len(rows), 1)) for each in state.other_inputs
        ]
        typical = None
        if state.error_bars and len(rows):
            typical = float(np.sort(points.errors(state)[rows])[len(rows) // 2])
        return cls(scene, x, np.column_stack([x, *means]), typical)

    @property
    def percent(self) -> str:
        return f"{self.scene.state.band_level}%"

    @property
    def level(self) -> float:
        return int(self.scene.state.band_level) / 100

    def band(self, edges: Array, role: str, alpha: float, name: str) -> Iterator[Mark]:
        """Stretches where a typed term is undefined are left out."""
        defined = ~np.isnan(edges).any(axis=0)
        yield between(
            self.x[defined],
            edges[0, defined],
            edges[1, defined],
            role,
            alpha,
            f"{name.title()} band",
        )

    def name(self, edges: Array, text: str, role: str, outer: bool) -> Iterator[Label]:
        """The outer band is named on its upper edge, the inner one on its lower edge."""
        edge = edges[int(outer)]
        across = np.linspace(0, 1, SAMPLES)
        seen = (np.abs(self.scene.y_axis.fraction(edge) - 0.5) < 0.4) & (
            np.abs(across - 0.5) < 0.32
        )
        if seen.any():
            at = int(np.where(seen, np.abs(across - (0.25 if outer else 0.75)), 9).argmin())
            yield Label(self.x[at], edge[at], text, role, offset=(0, 9 if outer else -9))

    def curves(self, curves: Array, role: str) -> Line:
        gaps = np.full((len(curves), 1), np.nan)
        x = np.tile(np.append(self.x, np.nan), len(curves))
        return Line(x, np.hstack([curves, gaps]).ravel(), role, 1, 0.55, dash=(), name="Draws")

    def picture(self, fit: core.Fit | None, marks: list[Mark], description: str) -> Picture:
        scene = self.scene
        across = Axis(scene.x_axis.low, scene.x_axis.high, most_ticks=6)
        window = across, replace(scene.y_axis, most_ticks=5)
        if fit:
            rows = points.drawn_points(len(fit.y), MOST_DOTS)
            x, y = scene.state.x[scene.training[rows]], fit.y[rows]
            if not scene.one_input:
                moved = np.column_stack([x, np.tile(self.inputs[0, 1:], (len(x), 1))])
                y = fit.predict(moved) + fit.residuals[rows]
            marks = [*marks, *point_dots(x, y, scene.training[rows], window)]
        return Picture(*window, marks, description)


# A typed term may be undefined or infinite along part of the plot.
@np.errstate(invalid="ignore")
def show(scene: Scene) -> Sheet:
    fit, stage = scene.fits.get(scene.leading), Stage.of(scene)
    if scene.refusals.keys() & {"mle", "map"} or (fit is None and scene.state.prior == "none"):
        return nothing_fitted(
            scene, "Draw some points, or choose a prior, to see plausible curves."
        )
    if fit is None:
        return _before_any_data(stage)
    if not np.all(fit.scale):
        return Sheet(ZERO_SCALE)
    believed = belief(scene, fit, stage.inputs, stage.typical_scale or float(fit.scale))
    curves, assumption = _random_curves(stage, fit, believed)
    panels, notes = [], [assumption, *_conditions(stage, fit, believed)]
    under = curves
    if isinstance(believed, str):
        caption, progress = f"{escape(believed)}.", None
    else:
        caption, progress = _caption(stage, believed), believed.progress
        panels.append(_bayesian(stage, fit, believed))
        under = [*stage.band(believed.credible, scene.leading, 0.16, "credible"), *curves]
        under.append(_legend(stage, believed))
    if scene.mle and np.all(scene.mle.scale):
        panels.append(_frequentist(stage, scene.mle))
    if panels and not scene.one_input:
        first = panels[0].picture
        panels[0] = replace(panels[0], picture=replace(first, marks=[*curves, *first.marks]))
    html = f'<p class="footnote">{" ".join(filter(None, notes))}</p>'
    return Sheet(caption, panels, html, Overlay(under if scene.one_input else ()), progress)


def _legend(stage: Stage, believed: Belief) -> Label:
    """In the data plot's corner, where it shows wherever the band runs."""
    scene, method = stage.scene, "exact" if believed.method == "exact" else "approximate"
    text = f"{stage.percent} credible band, {method}"
    return Label(scene.x_axis.low, scene.y_axis.low, text, scene.leading, "left", (4, 11))


def _prior_draws(stage: Stage, x: Array, y: Array) -> core.Draws:
    state, prior = stage.scene.state, model.prior_of(stage.scene.state)
    assert prior is not None
    return core.draw_prior(x, y, model.basis_of(state), prior, state.standardize, count=CURVES)


def _before_any_data(stage: Stage) -> Sheet:
    if stage.scene.state.standardize:
        return Sheet("Standardising needs points; switch it off to see what the prior expects.")
    draws = _prior_draws(stage, stage.inputs[:0], np.zeros(0))
    marks: list[Mark] = [stage.curves(draws.predict(stage.inputs), "prior")]
    prior = term("prior", "prior")
    return Sheet(
        f"With no points to fit, the posterior is the {prior}: these curves are drawn from it.",
        [Panel(f"{CURVES} curves from the {prior}", stage.picture(None, marks, "Prior curves"))],
        f'<p class="footnote">{escape(draws.assumption or "")}</p>',
    )


def _random_curves(stage: Stage, fit: core.Fit, believed: Belief | str) -> tuple[list[Mark], str]:
    """The curves that the student asked for, and what to say of them."""
    source = stage.scene.state.drawn_curves
    if source == "prior" and fit.prior is None:
        return [], "A flat prior has no curves to draw."
    if source == "prior":
        draws = _prior_draws(stage, fit.x, fit.y)
        flat = "; for these the flat constant gets a Gaussian prior around the mean of y"
        told = f"Thin curves: {term('prior', 'prior')} draws{flat * bool(draws.assumption)}."
        curves, defined = np.full((CURVES, SAMPLES), np.nan), np.isfinite(fit.predict(stage.inputs))
        curves[:, defined] = draws.predict(stage.inputs[defined])
        return [stage.curves(curves, "prior")], told
    if source == "none" or isinstance(believed, str):
        return [], ""
    role = stage.scene.leading
    return [stage.curves(believed.curves, role)], f"Thin curves: {term(role, 'posterior')} draws."


def _nested(stage: Stage, fit: core.Fit, role: str, bands: dict[str, Array], method: str) -> Panel:
    """Bands by name, the widest last, around the fit's curve."""
    marks: list[Mark] = []
    for at, (name, edges) in enumerate(reversed(bands.items())):
        marks += [
            *stage.band(edges, role, 0.24 if at else 0.12, name),
            *stage.name(edges, name, role, not at),
        ]
    marks.append(Line(stage.x, fit.predict(stage.inputs), role, 2, name=role.upper()))
    names = " and ".join(bands)
    title = f"{term(role, f'{stage.percent} {names}')} ({method})"
    return Panel(title, stage.picture(fit, marks, f"{stage.percent} {names} bands, {method}"))


def _bayesian(stage: Stage, fit: core.Fit, believed: Belief) -> Panel:
    bands = {"credible": believed.credible, "predictive": believed.predictive}
    return _nested(stage, fit, stage.scene.leading, bands, believed.method)


def _frequentist(stage: Stage, mle: core.Fit) -> Panel:
    at, level, scale = stage.inputs, stage.level, stage.typical_scale
    if not is_gaussian(mle.noise):
        found, method = (
            [core.noise_band(mle, at, level, scale)],
            "exact if the MLE is the true curve",
        )
    else:
        errors = core.Uncertainty(mle)
        found = [errors.confidence_band(at, level), errors.prediction_band(at, level, scale)]
        method = "exact" if errors.dof == np.inf else "exact, by Student’s t"
        if np.isinf(found[0].upper).any():
            method = "endless: too few points to fix the curve"
    bands: dict[str, Array] = {band.kind: np.array([band.lower, band.upper]) for band in found}
    return _nested(stage, mle, "mle", bands, method)


def _caption(stage: Stage, believed: Belief) -> str:
    scene, middle = stage.scene, SAMPLES // 2
    credible, predictive = (
        float(edges[1, middle] - edges[0, middle])
        for edges in (believed.credible, believed.predictive)
    )
    told = (
        f"With probability {stage.percent} at each x, the curve lies in the "
        f"{term(scene.leading, 'credible')} band and a new point in the "
        f"{term(scene.leading, 'predictive')} one"
    )
    if not credible > 0:
        return f"{told}."
    where = number(
        stage.x[middle] if abs(stage.x[middle]) > 1e-9 * scene.x_axis.span else 0, 6, trim=True
    )
    widths = f"{number(credible, 2)} and {number(predictive, 2)}"
    return f"{told}: at x\xa0=\xa0{where} they are {widths} wide."


def _conditions(stage: Stage, fit: core.Fit, believed: Belief | str) -> Iterator[str]:
    state = stage.scene.state
    if is_gaussian(fit.noise):
        yield (
            f"The {MLE}’s confidence band uses no prior: it would catch the true curve at each x "
            f"in {stage.percent} of samples."
        )
    else:
        yield (
            f"{noise_name(state)} noise has no exact confidence band; "
            "a noise band ignores doubt about the curve."
        )
    if isinstance(believed, Belief):
        if fit.prior is None:
            yield "The prior is flat."
        if fit.noise.scale is None and "σ̂" not in believed.method:
            yield "σ̂ is taken as known."
        if fit.alternatives and "draws" in believed.method:
            yield "The draws may misjudge the other peaks."
    if stage.typical_scale:
        yield f"A new point has the median σ, {number(stage.typical_scale)}."
    if not stage.scene.one_input:
        along = escape(points.input_labels(state)[0])
        yield f"Along {along}, with the other inputs, and the points, moved to their means."
