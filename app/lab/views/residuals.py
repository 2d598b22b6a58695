"""Residuals: against x, and ranked against the quantiles of the assumed noise."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

import core
from app.lab import points
from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.notation import counted, number, term
from app.lab.picture import Dots, Line, Mark, Picture, segments
from app.lab.scene import Scene
from app.lab.sheet import Panel, Sheet
from app.lab.views.common import about_zero, between, noise_name, nothing_fitted, point_dots
from app.lab.views.quantiles import quantiles, rank_range
from core.noise import HeavyTailed
from core.variants import changed, common_scale, row_scales

LEVEL = 0.95
MOST_DOTS = 1000
MOST_STEMS = 60
# With fewer residuals than this, their runs of one sign say nothing.
FEWEST_FOR_RUNS = 10
# Tails with at most this ν reach so far that the QQ plot needs compressed axes.
WILD_TAILS = 2.0


class Expected(NamedTuple):
    """What the noise expects of some of n ranked residuals, at unit scale."""

    ranks: points.Indices
    middle: Array
    low: Array
    high: Array


def show(scene: Scene) -> Sheet:
    fit = scene.fits.get(scene.leading)
    if fit is None:
        return nothing_fitted(scene, "Draw some points to see what the curve leaves unexplained.")
    shape = changed(fit.noise, scale=None)
    reach = _reach(shape) * common_scale(fit)
    residuals = fit.residuals / row_scales(fit)
    along = fit.x if scene.one_input else fit.y - fit.residuals
    first = _against_x(scene, fit, along, residuals, reach)
    if not reach:
        on = np.count_nonzero(residuals == 0)
        caption = (
            f"The curve passes exactly through {on:,} of {counted(len(along), 'point')} and σ is "
            "estimated as 0, which leaves no noise to compare them with."
        )
        return Sheet(caption, [first])
    ranked = _against_noise(scene, shape, fit.residuals / fit.scale)
    return Sheet(_caption(scene, along, residuals, reach), [first, ranked])


@lru_cache(maxsize=8)
def _reach(shape: core.Noise) -> float:
    return float(shape.quantile((1 + LEVEL) / 2))


def _against_x(scene: Scene, fit: core.Fit, along: Array, residuals: Array, reach: float) -> Panel:
    state, role = scene.state, scene.leading
    tests = _held_out(scene, fit)

    def window() -> tuple[Axis, Axis]:
        largest = float(np.abs(np.concatenate([residuals, tests.y])).max())
        # A Cauchy band is 25σ wide, and need not squeeze the residuals to be seen whole.
        size = max(largest, min(reach, 4 * common_scale(fit)), 1e-9 * scene.y_axis.span)
        up = about_zero(1.25 * size, "residual / σᵢ" if state.error_bars else "residual")
        return Axis.around(np.concatenate([along, tests.x]), "predicted y"), up

    across, up = scene.steady("residuals", None, window)
    across = replace(scene.x_axis, most_ticks=6) if scene.one_input else across
    rows, ends = points.drawn_points(len(along), MOST_DOTS), [across.low, across.high]
    marks: list[Mark] = [
        between(ends, -reach, reach, role, 0.11, "Noise band"),
        Line(ends, [0, 0], role, 2),
    ]
    if len(along) <= MOST_STEMS:
        marks.append(Line(*segments(along, 0, along, residuals), role, 1.2, 0.55, dash=()))
    marks += point_dots(
        along[rows], residuals[rows], scene.training[rows], (across, up), "Residuals"
    )
    title = f"Residuals of the {term(role, role.upper())}"
    title += ", in its 95% noise band (exact if the fit is true)" if reach else ""
    title += f"; {term('test', '◇ held out')}" if np.size(tests.x) else ""
    description = f"{counted(len(along), 'residual')} against {across.label}"
    return Panel(title, Picture(across, up, [*marks, tests], description))


def _held_out(scene: Scene, fit: core.Fit) -> Dots:
    state = scene.state
    index = np.flatnonzero(state.held_out)
    if not len(index):
        return Dots(np.zeros(0), np.zeros(0), "test")
    index = index[points.drawn_points(len(index), MOST_DOTS)]
    predicted = fit.predict(points.inputs(state)[index])
    index, predicted = index[np.isfinite(predicted)], predicted[np.isfinite(predicted)]
    residuals = (state.y[index] - predicted) / (
        points.errors(state)[index] if state.error_bars else 1
    )
    along = state.x[index] if scene.one_input else predicted
    return Dots(along, residuals, "test", 11, shape="diamond", hollow=True, index=index)


@lru_cache(maxsize=4)
def _expected(shape: core.Noise, count: int) -> Expected:
    ranks = np.arange(count)
    if count > MOST_DOTS:
        # The tails are what a QQ plot is for, so it keeps all of them and thins the middle.
        tail = MOST_DOTS // 4
        middle = np.linspace(tail, count - tail - 1, 2 * tail).astype(np.intp)
        ranks = np.concatenate([ranks[:tail], middle, ranks[-tail:]])
    chances = (ranks + 0.5) / count, *rank_range(ranks + 1.0, count)
    return Expected(ranks, *quantiles(shape, np.array(chances)))


def _against_noise(scene: Scene, shape: core.Noise, z: Array) -> Panel:
    role, name = scene.leading, noise_name(scene.state)
    expected = _expected(shape, len(z))
    order = z.argsort(kind="stable")[expected.ranks]
    wild = isinstance(shape, HeavyTailed) and shape.df <= WILD_TAILS
    columns = np.array([z[order], *expected[1:]])
    found, middle, low, high = np.arcsinh(columns) if wild else columns

    def window() -> tuple[Axis, Axis]:
        across = about_zero(1.1 * max(middle[-1], 1.5), f"quantile of {name} noise", 7)
        up = about_zero(1.15 * max(across.high, -found[0], found[-1]), "residual / σ")
        return (_compressed(across), _compressed(up)) if wild else (across, up)

    across, up = scene.steady("quantiles", wild, window)
    ends = [across.low, across.high]
    marks: list[Mark] = [
        between(middle, low, high, role, 0.11, "Noise band"),
        Line(ends, ends, role, 2),
        *point_dots(middle, found, scene.training[order], (across, up), "Residuals"),
    ]
    title = "QQ plot, with each rank’s 95% noise band (approximate)" + ", asinh axes" * wild
    return Panel(title, Picture(across, up, marks, f"Ranked residuals against {name} noise"))


def _compressed(axis: Axis) -> Axis:
    """The same axis, labelled with the values whose asinh it holds."""

    def ticks() -> Iterator[tuple[float, str]]:
        yield 0.0, "0"
        decades = int(math.log10(math.sinh(min(axis.high, 700))))
        stride = decades // 3 + 1
        for power in range(0 if decades < 2 else stride, decades + 1, stride):
            for value in (-(10.0**power), 10.0**power):
                yield math.asinh(value), number(value, 1).replace("1×", "")

    return replace(
        axis, named=tuple(ticks()), meaning=lambda at: math.sinh(min(max(at, -700), 700))
    )


def _caption(scene: Scene, along: Array, residuals: Array, reach: float) -> str:
    count, outside = len(residuals), np.count_nonzero(np.abs(residuals) > reach)
    told = (
        f"{outside:,} of {counted(count, 'residual')} {'lies' if outside == 1 else 'lie'} outside "
        f"the band, where {noise_name(scene.state)} noise would put about "
        f"{number((1 - LEVEL) * count, 2, trim=True)}"
    )
    # Points that share an x are taken in a scrambled order: a file's own may be sorted by y.
    order = np.lexsort((np.arange(count) * points.GOLDEN % 1, along))
    signs = np.sign(residuals[order])[np.abs(residuals[order]) > 1e-9 * reach]
    if (n := len(signs)) < FEWEST_FOR_RUNS:
        return f"{told}."
    # Wald and Wolfowitz's runs test, given how many residuals lie on each side.
    changes, above = np.count_nonzero(signs[1:] != signs[:-1]), np.count_nonzero(signs > 0)
    usual = 2 * above * (n - above) / n
    told += f"; from left to right they change sign {counted(int(changes), 'time')}"
    if changes < usual - 2 * math.sqrt(max(usual * (usual - 1), 0) / (n - 1)):
        return f"{told}, too few for chance (about {usual:,.0f}): the curve may be missing a shape."
    return f"{told}, and chance would give about {usual:,.0f}."
