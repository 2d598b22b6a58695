"""Loss and penalty: a density, its negative logarithm and that one's slope, with the fit on them.

A prior is a noise model for the weights, so both halves of the objective are drawn alike.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.notation import MAP, MLE, counted, number, term
from app.lab.picture import Dots, Label, Line, Mark, Overlay, Picture
from app.lab.points import drawn_points
from app.lab.scene import Scene
from app.lab.sheet import Panel, Sheet
from app.lab.state import State
from app.lab.views.common import (
    ZERO_SCALE,
    about_zero,
    between,
    noise_name,
    nothing_fitted,
    point_dots,
    weight_name,
)

type Shapes = tuple[tuple[str, core.Noise], ...]
type Placer = Callable[[Callable[[Array], Array], tuple[Axis, Axis]], Iterator[Mark]]

MOST_DOTS = 400
MOST_NAMED_WEIGHTS = 4
# Of the scale: past this the middle of the curves would be too thin to see.
FARTHEST = 40.0
# Of the scale: a residual this small is rounding, and sits on the kink of an absolute loss.
ON_THE_KINK = 1e-9
# Dense near 0, where the curves bend, and with both sides of a jump there.
_HALF = np.concatenate([[1e-12], np.linspace(0, 1, 41)[1:] ** 2])
PLACES = np.concatenate([-_HALF[::-1], _HALF])
PRIOR_SHAPES: Shapes = (("Gaussian", core.GaussianNoise()), ("Laplace", core.LaplaceNoise()))
LOSSES = {
    "gaussian": "z²/2",
    "laplace": "|z|",
    "student": "½(ν + 1) log(1 + z²/ν)",
    "cauchy": "log(1 + z²)",
    "power": "|z|<sup>q</sup>/q",
}


class Backdrop(NamedTuple):
    height: Callable[[Array], Array]
    window: tuple[Axis, Axis]
    marks: tuple[Mark, ...]


def show(scene: Scene) -> Sheet:
    if scene.state.loss_side == "prior":
        return _prior_side(scene)
    return _noise_side(scene)


def _noise_shapes(state: State) -> Shapes:
    heavy = ("Student-t", core.StudentNoise(state.df)), ("Cauchy", core.CauchyNoise())
    return (*PRIOR_SHAPES, *heavy)


def _noise_side(scene: Scene) -> Sheet:
    state, fit = scene.state, scene.fits.get(scene.leading)
    if fit is None and scene.refusals:
        return nothing_fitted(scene, "")
    shapes, name = _noise_shapes(state), noise_name(state)
    shape, z, overlay = dict(shapes)[name], np.zeros(0), Overlay()
    caption = f"{name} noise charges a residual z the loss {LOSSES[state.noise]}; draw some points."
    if fit and np.all(fit.scale):
        z = _snapped(fit.residuals / fit.scale)
        caption = _noise_caption(state, shape, z)
        overlay = Overlay(fading=np.minimum(shape.weight(z), 1))
    elif fit:
        caption = ZERO_SCALE
    rows = drawn_points(len(z), MOST_DOTS)
    shown, index = z[rows], scene.training[rows]

    def dots(height: Callable[[Array], Array], window: tuple[Axis, Axis]) -> Iterator[Mark]:
        return point_dots(shown, height(shown), index, window)

    scale = "σᵢ" if state.error_bars else "σ"
    label = f"z = residual of the {scene.leading.upper()} / {scale}"
    titles = (
        f"{term('mle', 'Density')} p(z): how likely a residual is",
        f"{term('mle', 'Loss')} {LOSSES[state.noise]}: −log of that, less a constant",
        f"{term('mle', 'Influence')}, the slope of the loss: how hard a point pulls",
    )
    backdrops = _backdrops(shapes, name, "mle", _across(scene, z, label))
    return Sheet(caption, _panels(titles, backdrops, dots, f"{name} noise"), overlay=overlay)


def _noise_caption(state: State, shape: core.Noise, z: Array) -> str:
    noise = term("mle", f"{noise_name(state)} noise")
    farthest, pulls = float(np.abs(z).max()), np.abs(shape.influence(z))
    if not farthest:
        return f"The curve passes through every point, so under {noise} none has any loss."
    point = f"the farthest point, {number(farthest, 2)}σ from the curve,"
    if state.noise == "gaussian":
        share = number(100 * farthest / pulls.sum(), 2)
        return f"Under {noise} pull grows without limit: {point} supplies {share}% of it all."
    if state.noise == "laplace":
        return (
            f"Under {noise} every point off the curve pulls with the same force: "
            f"{point} pulls no harder than a near one."
        )
    counts = number(100 * float(shape.weight(farthest)), 2)
    return (
        f"Under {noise} far points are discounted, and fade in the plot: "
        f"{point} counts {counts}% as much as one on it."
    )


def _prior_side(scene: Scene) -> Sheet:
    state, fit = scene.state, scene.map
    if state.prior == "none":
        return Sheet(
            f"With no prior no weight is penalised, so the fit is the {MLE}; "
            f"choose a {term('prior', 'prior')} to see its penalty."
        )
    if "map" in scene.refusals:
        return nothing_fitted(scene, "")
    shapes, name = PRIOR_SHAPES, state.prior.title()
    if state.prior == "power":
        name = f"q = {number(state.power, trim=True)}"
        shapes = (*shapes, (name, core.PowerNoise(state.power)))
    which = np.flatnonzero(fit.penalized if fit else [])
    places = {
        role: _snapped((each.prior_weights[which] - state.prior_mean) / state.gamma)
        for role, each in scene.fits.items()
    }
    z = places.get("map", np.zeros(0))

    def dots(height: Callable[[Array], Array], window: tuple[Axis, Axis]) -> Iterator[Mark]:
        for role, values in places.items():
            at = np.clip(values, window[0].low, window[0].high)
            at = at if role == "map" else at[at == values]
            yield Dots(at, height(at), role, 9 if role == "map" else 11, hollow=role == "mle")
        if len(which) <= MOST_NAMED_WEIGHTS and window[0].label:
            for j, at, up in zip(which.tolist(), z, height(z), strict=True):
                away = 0, -13 if up > 0 else 13
                yield Label(at, up, weight_name(state, j), "map", offset=away)

    label = "z = (weight − μ) / γ" if state.prior_mean else "z = weight / γ"
    titles = (
        f"{term('prior', 'Density')} p(z), with the weights of the {MAP} ● and {MLE} ○",
        f"{term('prior', 'Penalty')} {LOSSES[state.prior]}: −log of that, less a constant",
        f"{term('prior', 'Pull')}, the slope of the penalty: how hard a weight is held back",
    )
    backdrops = _backdrops(shapes, name, "prior", _across(scene, z, label))
    panels = _panels(titles, backdrops, dots, f"the prior ({name})")
    return Sheet(_prior_caption(state, z, fitted=fit is not None), panels)


def _prior_caption(state: State, z: Array, fitted: bool) -> str:
    kind = "This" if state.prior == "power" else f"A {state.prior.title()}"
    prior, mean = term("prior", f"{kind} prior"), number(state.prior_mean, trim=True)
    if not fitted:
        return f"{prior} charges a weight z the penalty {LOSSES[state.prior]}; draw some points."
    if not len(z):
        return f"{prior} has nothing to act on, since the only weight is the free constant."
    weights = counted(len(z), "penalised weight")
    if state.prior == "laplace" or (state.prior == "power" and state.power == 1):
        return (
            f"{prior} pulls with full force however near {mean} a weight is, so it can pin one "
            f"there: the {MAP} has {np.count_nonzero(z == 0)} of its {weights} at exactly {mean}."
        )
    return (
        f"{prior} eases its pull as a weight nears {mean}, so it shrinks weights and does not pin "
        f"them: of the {MAP}’s {weights}, the farthest is {number(np.abs(z).max(), 2)}γ away."
    )


def _snapped(z: Array) -> Array:
    return np.where(np.abs(z) < ON_THE_KINK, 0.0, z)


def _across(scene: Scene, z: Array, label: str) -> Axis:
    def axis() -> Axis:
        left, right = (
            about_zero(min(max(1.15 * each.max(initial=0), 5.0), FARTHEST)) for each in (-z, z)
        )
        return Axis(left.low, right.high, label, most_ticks=9)

    return scene.steady("loss", label, axis)


def _panels(
    titles: tuple[str, ...], backdrops: tuple[Backdrop, ...], dots: Placer, subject: str
) -> list[Panel]:
    aspects = "Density", "Negative log-density", "Slope of the negative log-density"
    return [
        Panel(title, Picture(*window, [*marks, *dots(height, window)], f"{aspect} of {subject}"))
        for title, aspect, (height, window, marks) in zip(titles, aspects, backdrops, strict=True)
    ]


@lru_cache(maxsize=4)
def _backdrops(shapes: Shapes, chosen: str, role: str, across: Axis) -> tuple[Backdrop, ...]:
    """The chosen shape's three curves, over those of the others."""
    z = PLACES * np.where(PLACES < 0, -across.low, across.high)
    heights = {name: _heights(shape) for name, shape in shapes}
    _, loss, influence = (height(z) for height in heights[chosen])
    top = 1.25 * loss.max()
    ups = (
        Axis(-0.035, 0.56, most_ticks=3),
        Axis(-0.08 * top, top, most_ticks=4),
        about_zero(1.45 * influence.max(), most_ticks=4),
    )
    backdrops = []
    for row, up in enumerate(ups):
        curves = {name: each[row](z) for name, each in heights.items()}
        own = curves.pop(chosen)
        marks: list[Mark] = [
            Line(z, curve, "muted", 1, 0.5, name="Other choices") for curve in curves.values()
        ]
        marks += [between(z, 0, own, role, 0.1), Line(z, own, role, dash=(), name="Yours")]
        if row == 1:
            marks += _names(z, curves, up)
        window = across if row == 2 else Axis(across.low, across.high, most_ticks=9), up
        backdrops.append(Backdrop(heights[chosen][row], window, tuple(marks)))
    return tuple(backdrops)


def _heights(shape: core.Noise) -> tuple[Callable[[Array], Array], ...]:
    return lambda z: np.exp(shape.log_density(z, 1.0)), shape.loss, shape.influence


def _names(z: Array, curves: dict[str, Array], up: Axis) -> Iterator[Label]:
    """Each name on its own curve, on alternate sides, where that curve is in view."""
    places = (0.75 * z[0], 0.86), (0.65 * z[-1], 0.86), (0.75 * z[0], 0.6)
    for (name, curve), (end, ceiling) in zip(curves.items(), places, strict=False):
        at = int(np.where(curve < ceiling * up.high, np.abs(z - end), np.inf).argmin())
        yield Label(z[at], curve[at], name)
