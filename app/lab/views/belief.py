"""The posterior over curves: in closed form where it has one, else from draws between frames."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

import core
from app.lab.kinds import Array
from app.lab.scene import Scene
from app.lab.settings.inference_views import LEVELS
from app.lab.views import sampling
from core.bayes import posterior_of
from core.variants import changed, frame_at, is_gaussian

CURVES = 12
DRAWS = sampling.CHAINS * sampling.STEPS
# Up to here two weights get a grid, which unlike a chain cannot miss a second peak.
MOST_GRID_POINTS = 1000
# The steps of the sampler after which the bands are drawn again.
REPORTS = (6, sampling.WARM_UP + 20, sampling.WARM_UP + sampling.STEPS)


@dataclass(frozen=True)
class Belief:
    """Bands as a lower and an upper row, and some curves, along the inputs that were asked for."""

    credible: Array
    predictive: Array
    curves: Array
    # How far to trust it, as the page says it.
    method: str
    progress: float | None = None


@dataclass(frozen=True)
class _Spread:
    """Distances from the fitted curve, which can follow that curve through a drag."""

    fit: core.Fit
    at: Array
    # By level: the credible band and the predictive one.
    bands: dict[str, tuple[Array, Array]]
    curves: Array
    method: str


def belief(scene: Scene, fit: core.Fit, at: Array, scale: float) -> Belief | str:
    """`scale` is the σ of a new point. Where there is no belief to show, a clause says why."""
    percent, at_rest = scene.state.band_level, scene.steady("believed fit", None, lambda: fit)
    if fit.prior is None and fit.design.rank < len(fit.weights):
        return "The points do not determine every weight, so there is no posterior without a prior"
    if is_gaussian(fit.noise) and (fit.prior is None or fit.prior.power == 2):
        return _closed_form(fit, at, int(percent) / 100, scale)
    if not sampling.affordable(fit):
        return "This model has too many points or terms to sample its posterior here"
    work = scene.sweep("belief", (fit, at.tobytes()), lambda: _spreads(fit, at, scale))
    spread = work.found[-1] if work.found else None
    if isinstance(spread, str):
        return spread
    curve = fit.predict(at)
    progress = None if work.done or scene.focus.dragging else len(work.found) / REPORTS[-1]
    if spread is None or spread.fit is not at_rest or not np.array_equal(spread.at, at):
        edges = np.array([curve, curve])
        return Belief(edges, edges, edges[:0], "not sampled yet", progress)
    credible, predictive = spread.bands[percent]
    method = "widths from before this drag" if work.stale else spread.method
    return Belief(curve + credible, curve + predictive, curve + spread.curves, method, progress)


def _closed_form(fit: core.Fit, at: Array, level: float, scale: float) -> Belief:
    exact = posterior_of(fit)
    mean, sd = exact.curve(at)
    reach = core.critical_value(level) * np.array([[-1], [1]])
    return Belief(
        mean + reach * sd,
        mean + reach * np.hypot(sd, scale),
        exact.draw(CURVES).predict(at),
        "exact" if exact.exact else "approximate: σ̂ taken as known",
    )


def _spreads(fit: core.Fit, at: Array, scale: float) -> Iterator[_Spread | str | None]:
    """The best answer so far, after each step."""
    try:
        if len(fit.weights) <= 2 and len(fit.y) <= MOST_GRID_POINTS:
            draws = core.grid_posterior(fit, points=1).draw(5 * DRAWS)
            yield _summary(
                fit, at, draws.predict(at) - fit.predict(at), scale, "approximate: on a grid"
            )
        else:
            yield from _sampled(fit, at, scale)
    except ValueError as refusal:
        yield f"The posterior cannot be drawn ({refusal})"


def _sampled(fit: core.Fit, at: Array, scale: float) -> Iterator[_Spread | None]:
    columns, steps, spread = frame_at(fit, at), [], None
    for changes in sampling.sample(fit):
        steps.append(changes)
        if len(steps) in REPORTS:
            kept = np.concatenate(steps[min(sampling.WARM_UP, len(steps) // 2) :][::-1])
            method = f"approximate: {len(kept):,} draws"
            spread = _summary(fit, at, kept @ columns.T, scale, method)
            if len(steps) < REPORTS[-1]:
                spread = replace(spread, method="rough: still sampling")
        yield spread


@lru_cache(maxsize=2)
def _even_noise(shape: core.Noise) -> Array:
    """Draws of the noise, spread more evenly than chance would, in a random order."""
    rng = np.random.default_rng(1)
    return rng.permutation(np.sort(shape.sample(rng, 25 * DRAWS))[12::25])


def _summary(fit: core.Fit, at: Array, changes: Array, scale: float, method: str) -> _Spread:
    noise = scale * np.resize(_even_noise(changed(fit.noise, scale=None)), len(changes))
    ranked = np.sort(changes.T, axis=1), np.sort(changes.T + noise, axis=1)
    bands = {}
    for percent in LEVELS.labels:
        skipped = int((100 - int(percent)) / 200 * len(changes))
        credible, predictive = (each[:, [skipped, -1 - skipped]].T for each in ranked)
        bands[percent] = credible, predictive
    return _Spread(fit, at, bands, changes[:CURVES].copy(), method)
