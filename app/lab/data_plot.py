"""The data plot: points, curves, residuals and the density of y along the curve."""

from collections.abc import Iterator
from random import Random

import numpy as np

import core
from app.lab import model
from app.lab.error_bars import error_bars
from app.lab.kinds import Array
from app.lab.labelling import curve_labels
from app.lab.masks import NO_MASKS, Masks
from app.lab.notation import counted
from app.lab.picture import NO_OVERLAY, Area, Dots, Label, Line, Mark, Overlay, Picture, segments
from app.lab.points import MOST_DOTS, Indices, drawn_points
from app.lab.scene import Scene

MOST_RESIDUALS = 300
DENSITY_AT = np.array([0.13, 0.37, 0.61, 0.85])
# Offsets in units of σ: close together at the peak, and far enough out to show a heavy tail.
DENSITY_OFFSETS = np.sinh(np.linspace(-3.2, 3.2, 41)) * 0.8


def data_plot(scene: Scene, masks: Masks = NO_MASKS, extra: Overlay = NO_OVERLAY) -> Picture:
    state = scene.state
    if not scene.one_input:
        from app.lab.many_inputs import many_inputs_plot

        return many_inputs_plot(scene, masks, extra.fading)
    marks: list[Mark] = []
    if not len(state.x):
        marks += _prior_curves(scene)
    elif scene.map and scene.mle and "curves" in masks:
        marks += _anonymous_curves(scene)
    elif scene.estimates:
        marks += [*_noise_marks(scene), *_rivals(scene), *_curves(scene)]
    extra = error_bars(scene) | extra
    dots = _points(scene, extra.fading)
    marks = [*extra.under, *marks, *extra.over, *dots]
    return Picture(scene.x_axis, scene.y_axis, marks, describe(scene), extra.handles, extra.surface)


def _points(scene: Scene, fading: Array | None) -> list[Mark]:
    """The very same marks while only the model changes, so that they are not sent again."""
    if fading is not None:
        return list(_some_of_the_points(scene, fading))
    columns = scene.state.x, scene.state.y, scene.state.held_out
    subject = scene.x_axis, scene.y_axis, tuple(column.tobytes() for column in columns)
    return scene.kept("points", subject, lambda: list(_some_of_the_points(scene, None)))


def _some_of_the_points(scene: Scene, fading: Array | None) -> Iterator[Mark]:
    s = scene.state
    if len(s.x) <= MOST_DOTS:
        yield from point_dots(scene, s.x, s.y, fading)
        return
    seen = np.flatnonzero((s.x >= s.x_min) & (s.x <= s.x_max) & (s.y >= s.y_min) & (s.y <= s.y_max))
    index = seen[drawn_points(len(seen))]
    yield from point_dots(scene, s.x, s.y, fading, index)
    told = f"{len(index):,} of {len(s.x):,} points drawn; {len(scene.training):,} fitted"
    yield Label(s.x_max, s.y_min, told, align="right", offset=(-6, 12))


def point_dots(
    scene: Scene, x: Array, y: Array, fading: Array | None = None, index: Indices | None = None
) -> Iterator[Mark]:
    """The student's points at these places, one for each; those held out look different."""
    index = drawn_points(len(x)) if index is None else index
    size = 11 if len(x) <= 60 else 8 if len(x) <= 300 else 6
    alpha = np.full(len(x), 1.0 if len(x) <= 300 else 0.6)
    if fading is not None:
        alpha[scene.training] *= 0.15 + 0.85 * fading
    held = scene.state.held_out[index] != 0 if len(scene.state.held_out) else index < 0
    fitted, tests = index[~held], index[held]
    yield Dots(x[fitted], y[fitted], "data", size, alpha[fitted], index=fitted, name="Points")
    if len(tests):
        yield Dots(
            x[tests],
            y[tests],
            "test",
            size + 3,
            shape="diamond",
            hollow=True,
            index=tests,
            name="Held-out points",
        )


def _curves(scene: Scene) -> Iterator[Mark]:
    # The dashed MLE goes on top, so that both still show where they coincide.
    for role, curve in reversed(scene.curves.items()):
        yield Line(
            scene.grid, curve, role, width=3 if role == "map" else 2.5, name=scene.name_of(role)
        )
    yield from curve_labels(scene, {scene.name_of(r): (r, c) for r, c in scene.curves.items()})


def anonymous_order(scene: Scene) -> tuple[str, ...]:
    """The roles of curves A and B while a question hides their names."""
    return ("mle", "map") if Random(scene.state.question_seed).random() < 0.5 else ("map", "mle")


def _anonymous_curves(scene: Scene) -> Iterator[Mark]:
    looks = {"A": ("data", ()), "B": ("muted", (2, 4))}
    named = {}
    for (letter, (role, dash)), hidden in zip(looks.items(), anonymous_order(scene), strict=True):
        yield Line(scene.grid, scene.curves[hidden], role, dash=dash, name=f"Curve {letter}")
        named[letter] = role, scene.curves[hidden]
    yield from curve_labels(scene, named)


def _noise_marks(scene: Scene) -> Iterator[Mark]:
    state, role = scene.state, scene.leading
    fit = scene.estimates[role]
    if state.show_residuals:
        index = drawn_points(len(fit.residuals), MOST_RESIDUALS)
        x, y = state.x[scene.training[index]], state.y[scene.training[index]]
        strokes = segments(x, y, x, y - fit.residuals[index])
        yield Line(*strokes, role, width=1, alpha=0.66, dash=(), name="Residuals")
    if state.show_densities and not state.error_bars and fit.scale > 0:
        at = (state.x_min + DENSITY_AT * scene.x_axis.span)[:, None]
        shape = np.exp(model.noise_of(state).log_density(DENSITY_OFFSETS, 1.0))
        bulge = np.concatenate([[0], shape / shape.max(), [0, np.nan]]) * 0.06 * scene.x_axis.span
        offsets = np.concatenate([DENSITY_OFFSETS[:1], DENSITY_OFFSETS, DENSITY_OFFSETS[-1:], [0]])
        yield Area(
            at + bulge,
            fit.predict(at[:, 0])[:, None] + fit.scale * offsets,
            role,
            0.17,
            name="Density of y given x",
        )


def _rivals(scene: Scene) -> Iterator[Mark]:
    """Fits that are as good, or that are lesser maxima, drawn faintly."""
    if scene.focus.dragging:
        return
    for role, fit in scene.fits.items():
        for rival in [*fit.tied(4), *fit.alternatives[:1]]:
            yield Line(
                scene.grid,
                rival.predict(scene.grid),
                role,
                width=1.2,
                alpha=0.35,
                name="Rival fits",
            )


def _prior_curves(scene: Scene, count: int = 8) -> Iterator[Mark]:
    prior = model.prior_of(scene.state)
    if prior is None or scene.state.standardize:
        return
    try:
        design = model.basis_of(scene.state).design(scene.grid)
    except ValueError:
        return
    draws = Random(0)
    for _ in range(count):
        z = core.PowerNoise(prior.power).quantile(np.array([draws.random() for _ in design[0]]))
        weights = scene.state.prior_mean + prior.scale * z
        yield Line(
            scene.grid, design @ weights, "prior", width=1.6, alpha=0.7, name="Draws from the prior"
        )


def describe(scene: Scene) -> str:
    curves = " and ".join(f"the {scene.name_of(role)} fit" for role in scene.estimates)
    return f"Plot of {counted(len(scene.state.x), 'point')}" + (f" with {curves}" if curves else "")
