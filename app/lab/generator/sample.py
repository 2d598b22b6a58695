"""The generated points in the state, and whether their truth still applies."""

import math
from dataclasses import fields
from functools import lru_cache

import numpy as np

from app.lab import points
from app.lab.generator.world import World
from app.lab.kinds import Array
from app.lab.picture import NO_OVERLAY, Area, Label, Line, Mark, Overlay
from app.lab.scene import Scene
from app.lab.settings.source import SourceSettings
from app.lab.state import Changes, State

FITTED, TEST = 0, 1
# The first stream that the points on the plot do not use.
SPARE = 2
# Rounding keeps links short, and hides the last bit, in which two machines' sines may differ.
DECIMALS = 4
PROBES = 64
NAME_PLACES = (0.1, 0.05, 0.9, 0.95, 0.16)
_OF_THE_DATA = (
    *("x_label", "y_label", "other_labels", "sigma_unit", "gamma_unit"),
    *("first_center", "last_center", "width", "period"),
    *(each.name for each in fields(SourceSettings)),
)


@lru_cache(maxsize=2)
def _points(world: World, fitted: int, test: int) -> tuple[Array, Array]:
    xs = world.inputs(FITTED, fitted), world.inputs(TEST, test) + world.shift
    rounded = [x.round(DECIMALS) for x in xs]
    x = np.concatenate(rounded)
    errors = np.concatenate([world.scatter(FITTED, rounded[0]), world.scatter(TEST, rounded[1])])
    return x + 0.0, (world.heights(x) + errors).round(DECIMALS) + 0.0


@lru_cache(maxsize=2)
def _pairs(world: World, fitted: int, test: int) -> frozenset[tuple[float, float]]:
    x, y = _points(world, fitted, test)
    return frozenset(zip(x.tolist(), y.tolist(), strict=True))


def known_world(state: State) -> World | None:
    """The truth, while at least half of the points on the plot are as it generated them."""
    if state.truth == "none" or state.other_inputs or not len(state.x):
        return None
    world, at = World.of(state), points.drawn_points(len(state.x), PROBES)
    try:
        generated = _pairs(world, state.sample_size, state.test_size)
    except ValueError:
        return None
    pairs = zip(state.x[at].tolist(), state.y[at].tolist(), strict=True)
    return world if 2 * sum(pair in generated for pair in pairs) >= len(at) else None


def following(state: State, changes: Changes) -> Changes:
    after = state.changed(changes)
    if "x" in changes or "y" in changes:
        return changes if known_world(after) else {**changes, "truth": "none"}
    taking_over = {} if known_world(state) else _own_units(after)
    return {**taking_over, **generated(after), **changes}


def generated(state: State) -> Changes:
    """The points that the state's generator calls for, and a window that holds them."""
    world, fitted, test = World.of(state), state.sample_size, state.test_size
    world.heights(np.linspace(-1, 1 + world.shift, 201))
    x, y = _points(world, fitted, test)
    return {
        "x": x,
        "y": y,
        "other_inputs": (),
        "errors": world.scales(x).round(DECIMALS + 1) if world.growth > 1 else (),
        "held_out": np.repeat([0.0, 1.0], [fitted, test]) if test else (),
        # In whole steps, so that the window seldom moves under a slider.
        "x_min": -1.1,
        "x_max": 1.1 + math.ceil(2 * world.shift) / 2,
        "y_min": min(-2, math.floor(1.05 * y.min())),
        "y_max": max(2, math.ceil(1.05 * y.max())),
    }


def _own_units(state: State) -> Changes:
    """What other data left behind, put back to suit x from −1 to 1."""
    return {
        **State().values(_OF_THE_DATA),
        "sigma": None if state.sigma is None else state.true_sigma,
        **({} if 0.1 <= state.gamma_unit <= 10 else {"gamma": 1.0, "prior_mean": 0.0}),
    }


def overlay(scene: Scene) -> Overlay:
    world = known_world(scene.state)
    if world is None:
        return NO_OVERLAY
    curve, up = world.curve(scene.grid), scene.y_axis
    marks: list[Mark] = [Line(scene.grid, curve, "truth", width=2, name="The truth")]
    if world.shift and scene.state.test_size:
        left, right = world.shift - 1, world.shift + 1
        band = [left, right, right, left], [up.low, up.low, up.high, up.high]
        marks += [
            Area(*band, "test", 0.05, name="Test range"),
            Label(right, up.low, "test range", "test", "right", (-6, 12)),
        ]
    return Overlay(under=[*marks, *_name(scene, curve)])


def _name(scene: Scene, curve: Array) -> list[Label]:
    """Clear of the points, and near a side, since the fits' names keep to the middle."""
    at = np.round(np.array(NAME_PLACES * 2) * (len(curve) - 1)).astype(np.intp)
    sides = np.repeat([1, -1], len(NAME_PLACES))
    u, v = at / (len(curve) - 1), scene.y_axis.fraction(curve[at]) + 0.06 * sides
    some = points.drawn_points(len(scene.state.x), 200)
    across = scene.x_axis.fraction(scene.state.x[some]) - u[:, None]
    up = scene.y_axis.fraction(scene.state.y[some]) - v[:, None]
    room = np.where(np.abs(v - 0.5) < 0.47, np.minimum(np.hypot(across, up).min(axis=1), 0.08), -1)
    best = int(room.argmax())
    x, y, offset = scene.grid[at[best]], curve[at[best]], (0, 22 * int(sides[best]))
    return [Label(x, y, "truth", "truth", offset=offset, bold=True)] if room[best] >= 0 else []
