"""MLE and MAP closing in on the truth as the sample grows."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

import core
from app.lab import generator
from app.lab.axes import Axis
from app.lab.generator.sample import SPARE
from app.lab.generator.world import World
from app.lab.kinds import Array
from app.lab.notation import number, term
from app.lab.picture import Dots, Label, Line, Mark, Picture, Pointer
from app.lab.scene import Scene
from app.lab.sheet import Panel, Sheet
from app.lab.state import Changes, State
from app.lab.sweep import Sweep
from app.lab.views import sweeping
from app.lab.views.resamples import judged_at
from app.lab.views.rulers import log_axis
from core.variants import changed

SIZES = (2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048)
REPEATS = 5
# A distance this small is rounding.
NOTHING = 1e-9
MOST_DOTS = 80


class Distance(NamedTuple):
    role: str
    size: int
    typical: float


def _distance(fit: core.Fit, at: Array, truth: Array) -> float:
    """Root mean square."""
    return math.sqrt(float(((fit.predict(at) - truth) ** 2).mean()))


def _distances(scene: Scene, world: World) -> Iterator[Distance | None]:
    at = judged_at(world)
    truth = world.heights(at)
    xs = {SPARE + k: world.inputs(SPARE + k, SIZES[-1]) for k in range(REPEATS)}
    samples = [(x, world.heights(x) + world.scatter(stream, x)) for stream, x in xs.items()]
    for size in SIZES:
        for role, fit in scene.fits.items():
            distances = []
            for x, y in samples:
                noise = fit.noise
                if scene.state.error_bars:
                    noise = changed(noise, scale=world.scales(x[:size]))
                again = core.refit(fit, x=x[:size], y=y[:size], noise=noise)
                distances.append(_distance(again, at, truth))
                yield None
            yield Distance(role, size, float(np.median(distances)))


def _floor(basis: core.Basis, world: World) -> float:
    """The distance of the basis's nearest curve."""
    at = judged_at(world)
    truth = world.heights(at)
    return _distance(core.fit(at, truth, basis), at, truth)


def show(scene: Scene, world: World) -> Sheet:
    state, fit = scene.state, scene.fits[scene.leading]
    noise = type(fit.noise), state.df, state.error_bars or state.sigma, state.error_bars
    priors = tuple(each.prior for each in scene.fits.values())
    key = world, fit.basis, noise, priors, fit.standardize
    sweep = scene.sweep("growth", key, lambda: _distances(scene, world))
    floor = scene.steady("growth floor", (world, fit.basis), lambda: _floor(fit.basis, world))
    panels = [_by_size(scene, world, sweep, floor), _gaps(scene, world)]
    total = len(SIZES) * len(scene.fits)
    return Sheet(_caption(scene, sweep, floor), panels, progress=sweeping.progress(sweep, total))


def _caption(scene: Scene, sweep: Sweep[Distance], floor: float) -> str:
    if sweep.stale:
        return sweeping.CATCHING_UP
    if not sweep.done:
        return "Ever larger samples are being fitted."
    ends = " and ".join(
        f"the {term(row.role, row.role.upper())} {'is ' * (not at)}{number(row.typical, 2)}"
        for at, row in enumerate(sweep.found[-len(scene.fits) :])
    )
    limit = "which this basis can match exactly"
    if floor > NOTHING:
        limit = f"and no curve of this basis gets nearer than {number(floor, 2)}"
    return f"With {SIZES[-1]:,} points {ends} from the truth, {limit}; click to set n."


def _set_size(state: State, pointer: Pointer) -> Changes:
    size = min(max(round(pointer.x), SIZES[0]), SIZES[-1])
    return {} if size == state.sample_size else generator.following(state, {"sample_size": size})


def _by_size(scene: Scene, world: World, sweep: Sweep[Distance], floor: float) -> Panel:
    count, at = len(scene.training), judged_at(world)
    now = {role: _distance(fit, at, world.curve(at)) for role, fit in scene.fits.items()}

    def axes() -> tuple[Axis, Axis]:
        ticks = tuple((float(size), f"{size:,}") for size in (3, 10, 30, 100, 300, 1000))
        across = Axis(1.7, 2400, "points n", log=True, named=ticks)
        if not across.low < count < across.high:
            across = Axis(0.8, max(1.3 * count, 2400), "points n", log=True)
        seen = [
            each
            for each in (*now.values(), *(row.typical for row in sweep.found))
            if each > NOTHING
        ]
        least = min(seen, default=1.0)
        low = floor if least / 3 < floor < least else least
        return across, log_axis(low, min(max(seen, default=1.0), 1000 * least))

    across, up = scene.steady("growth axes", None, axes)
    marks: list[Mark] = [
        Line([count] * 2, [up.low, up.high], "muted", width=9, alpha=0.16, name="Your n")
    ]
    if up.low < floor < up.high:
        marks += [
            Line([across.low, across.high], [floor] * 2, "truth", width=1.5),
            Label(across.low, floor, "best in this basis", "truth", "left", (6, 10)),
        ]
    for role in reversed(scene.fits):
        rows = [row for row in sweep.found if row.role == role]
        sizes, typical = [row.size for row in rows], [row.typical for row in rows]
        marks.append(
            Line(
                sizes, typical, role, alpha=sweeping.STALE if sweep.stale else 1, name=role.upper()
            )
        )
    marks += [
        Dots([count], [distance], role, 10, name=role.upper()) for role, distance in now.items()
    ]
    title = f"RMS distance from the truth: median of {REPEATS} samples; dots are yours"
    description = "The distance of each fit from the truth, against the number of points"
    return Panel(title, Picture(across, up, marks, description, surface=_set_size))


def _gaps(scene: Scene, world: World) -> Panel:
    state, truth = scene.state, world.curve(scene.grid)
    index = sweeping.some_points(scene, MOST_DOTS)
    x = state.x[index]
    reach = 4 * world.sigma * math.sqrt(world.growth)
    up = scene.steady("growth gaps", None, lambda: Axis(-reach, reach, most_ticks=4))
    marks: list[Mark] = [
        Dots(x, state.y[index] - world.curve(x), "data", 5, 0.45, index=index),
        Line([state.x_min, state.x_max], [0, 0], "truth", width=2),
        *(
            Line(scene.grid, curve - truth, role, name=role.upper())
            for role, curve in reversed(scene.curves.items())
        ),
    ]
    whose = " and ".join(term(role, role.upper()) for role in scene.fits)
    picture = Picture(
        replace(scene.x_axis, label=""), up, marks, "Each fit less the truth, along x"
    )
    return Panel(f"Your points, {whose}, less {term('truth', 'the truth')}", picture)
