"""The same model fitted to sample after sample from the truth: bias and variance."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

import core
from app.lab.generator.sample import SPARE
from app.lab.generator.world import World
from app.lab.kinds import Array
from app.lab.notation import MAP, MLE, number, term
from app.lab.picture import Dots, Line, Mark, Picture
from app.lab.scene import Scene
from app.lab.sheet import Panel, Sheet
from app.lab.views import sweeping

PAIRS = 20
DRAWN, JUDGED = 81, 200
MOST_DOTS = 60


class Pair(NamedTuple):
    """Fits to two samples whose noise is each other's mirror image: one row for each."""

    role: str
    x: Array
    drawn: Array
    judged: Array
    weights: Array
    training_errors: Array


class Budget(NamedTuple):
    """The parts of the expected squared error over the test range."""

    bias: float
    variance: float
    noise: float
    # If not, the bias and variance are rough estimates from the samples.
    exact: bool

    @property
    def total(self) -> float:
        return self.bias + self.variance + self.noise


def judged_at(world: World) -> Array:
    """The middles of equal steps across the test range."""
    return (np.arange(JUDGED) + 0.5) * 2 / JUDGED - 1 + world.shift


def _pairs(fits: dict[str, core.Fit], world: World) -> Iterator[Pair | None]:
    # Among independent samples, a wild model's variance would pass for bias. Mirrored noise
    # cancels in the mean, exactly so for least squares and ridge.
    x = next(iter(fits.values())).x
    truth, drawn = world.heights(x), np.linspace(-1.05, 1.05 + world.shift, DRAWN)
    at = np.concatenate([drawn, judged_at(world)])
    for stream in range(SPARE, SPARE + PAIRS):
        scatter = world.scatter(stream, x)
        for role, fit in fits.items():
            first = core.refit(fit, y=truth + scatter)
            yield None
            both = first, core.refit(fit, y=truth - scatter)
            curves = np.array([each.predict(at) for each in both])
            weights = np.array([each.weights for each in both])
            errors = np.array([each.residuals @ each.residuals for each in both]) / len(x)
            yield Pair(role, drawn, curves[:, :DRAWN], curves[:, DRAWN:], weights, errors)


def _budget(fit: core.Fit, pairs: Sequence[Pair], world: World) -> Budget:
    at = judged_at(world)
    curves, weights, errors = map(np.concatenate, list(zip(*pairs, strict=True))[3:])
    spread = core.BiasVariance(world.curve(at), curves, weights, errors, world.noise_variance(at))
    finite = math.isfinite(spread.noise_variance)
    exact = core.exact_variance(fit, world.noise_variances(fit.x), at) if finite else None
    variance = spread.mean_variance if exact is None else float(exact.mean())
    return Budget(_bias(spread), variance, spread.noise_variance, exact is not None)


def show(scene: Scene, world: World) -> Sheet:
    fit = scene.fits[scene.leading]
    models = tuple((each.basis, each.noise, each.prior) for each in scene.fits.values())
    key = world, fit.x.tobytes(), models, fit.standardize
    sweep = scene.sweep("resamples", key, lambda: _pairs(scene.fits, world))
    found = {role: [pair for pair in sweep.found if pair.role == role] for role in scene.fits}
    spreads: dict[str, Budget] = {}
    if sweep.done:
        spreads = scene.kept(
            "budgets", key, lambda: {r: _budget(scene.fits[r], p, world) for r, p in found.items()}
        )
    if sweep.stale:
        caption = sweeping.CATCHING_UP
    else:
        caption = _caption(world, spreads) if spreads else "Fresh samples are being fitted."
    return Sheet(
        caption,
        [_panel(scene, world, role, pairs, sweep.stale) for role, pairs in found.items()],
        _table(scene, spreads),
        progress=sweeping.progress(sweep, PAIRS * len(found)),
    )


def _caption(world: World, spreads: dict[str, Budget]) -> str:
    count = "" if all(each.exact for each in spreads.values()) else f"{2 * PAIRS} "
    start = f"Over {count}fresh samples at the same x"
    if any(math.isnan(each.total) for each in spreads.values()):
        return f"{start}, bias and variance are undefined, as is a curve in the test range."
    if math.isinf(world.noise_variance(np.zeros(1))):
        return f"{start}, these figures may never settle, since Cauchy noise has no variance."
    if len(spreads) == 2:
        mle, map_ = spreads["mle"], spreads["map"]
        variance = _compared(map_.variance, mle.variance)
        bias = _compared(map_.bias, mle.bias)
        return f"{start}, the {MAP} has {variance} variance and {bias} bias, beside the {MLE}."
    ((role, only),) = spreads.items()
    larger = "variance (the fits differ)"
    if only.bias > only.variance:
        larger = "bias (their mean misses the truth)"
    return f"{start}, the {term(role, role.upper())} strays mostly through {larger}."


def _compared(ours: float, theirs: float) -> str:
    if math.isclose(ours, theirs, rel_tol=0.02):
        return "about the same"
    return "less" if ours < theirs else "more"


def _bias(spread: core.BiasVariance) -> float:
    """Squared, and 0 where it is only the rounding of the curves."""
    size = float((spread.curves**2).mean())
    return 0.0 if spread.mean_squared_bias < 1e-18 * size else spread.mean_squared_bias


def _table(scene: Scene, spreads: dict[str, Budget]) -> str:
    heads = ("", "bias²", "+ variance", "+ noise", "= test error")
    rows = []
    for role in scene.fits:
        cells = ["…"] * 4
        if each := spreads.get(role):
            rough = "" if each.exact else "≈ "
            cells = [rough + number(part, 2) for part in (each.bias, each.variance, each.total)]
            cells.insert(2, number(each.noise, 2))
        row = "".join(f"<td>{cell}</td>" for cell in cells)
        rows.append(f'<tr><th scope="row">{term(role, role.upper())}</th>{row}</tr>')
    head = "".join(f'<th scope="col">{text}</th>' if text else "<td></td>" for text in heads)
    return (
        '<table class="budget" aria-label="Expected squared error over the test range">'
        f"<thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
    )


def _panel(scene: Scene, world: World, role: str, pairs: Sequence[Pair], stale: bool) -> Panel:
    state, fade = scene.state, sweeping.STALE if stale else 1.0
    # The canvas is repainted on every frame of a drag, and many curves would slow it.
    shown = 12 if scene.focus.dragging else None
    marks: list[Mark] = []
    if pairs:
        x, curves = pairs[0].x, np.concatenate([pair.drawn for pair in pairs])
        marks += [
            Line(*sweeping.bundle(x, curves[:shown]), role, width=1, alpha=0.28 * fade, dash=()),
            Line(x, curves.mean(axis=0), "data", width=2, alpha=fade),
        ]
    index = sweeping.some_points(scene, MOST_DOTS)
    marks += [
        Line(scene.grid, world.curve(scene.grid), "truth", width=2.4),
        Dots(state.x[index], state.y[index], "data", 5, 0.55, index=index),
    ]
    if stale:
        marks.append(Line(scene.grid, scene.curves[role], role))
    fits = term(role, f"{role.upper()} fits")
    title = f"{fits}, {term('data', 'their mean')} and {term('truth', 'the truth')}"
    across, up = replace(scene.x_axis, label=""), replace(scene.y_axis, label="", most_ticks=4)
    description = f"{2 * len(pairs)} {role.upper()} fits to fresh samples, around the truth"
    return Panel(title, Picture(across, up, marks, description))
