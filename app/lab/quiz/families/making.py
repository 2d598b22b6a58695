"""What questions are made from: rounded draws, states of the lab, and small pictures."""

from collections.abc import Callable, Sequence
from itertools import combinations
from random import Random
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import core
from app.lab import framing
from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.model import Problem
from app.lab.picture import Dots, Label, Line, Mark, Picture
from app.lab.quiz.question import Misconception, Sketch, Slip, Target
from app.lab.state import State

_BLANK = State(show_densities=False, show_residuals=False)
# The line ŷ = wx.
ONE_WEIGHT: dict[str, Any] = {"degree": 1, "intercept": False}


def sign(draws: Random) -> int:
    return draws.choice((-1, 1))


def between(draws: Random, low: float, high: float, places: int = 1) -> float:
    return round(draws.uniform(low, high), places)


def noisy(draws: Random, heights: ArrayLike, sd: float) -> Array:
    return np.array([round(each + draws.gauss(0, sd), 2) for each in np.ravel(heights).tolist()])


def spread_out(draws: Random, count: int) -> Array:
    """Inputs over −1 to 1: one in each of `count` equal cells."""
    cells = (k + draws.uniform(0.2, 0.8) for k in range(count))
    return np.array([round(2 * cell / count - 1, 2) for cell in cells])


def wave(draws: Random) -> Callable[[Array], Array]:
    """A curve over −1 to 1 that a cubic follows and a line does not."""
    height, speed = sign(draws) * between(draws, 0.9, 1.3), between(draws, 2.9, 3.4)
    phase = between(draws, -0.3, 0.3)
    return lambda x: height * np.sin(speed * x + phase)


def few_points(draws: Random) -> tuple[Array, Array]:
    """Three points with small whole coordinates, near a line through the origin but not on one."""
    x, slope = sorted(draws.sample((-2, -1, 1, 2, 3, 4), 3)), sign(draws) * draws.randint(2, 3)
    misses = draws.sample((-1, 0, 1, 2), 3)
    return np.array(x, float), slope * np.array(x, float) + misses


def lab_state(x: ArrayLike, y: ArrayLike, **settings: Any) -> State:
    across, up = np.asarray(x, float), np.asarray(y, float)
    sliders = {f"{name}_unit": settings[name] for name in ("sigma", "gamma") if settings.get(name)}
    frame = {**framing.window(across, up), **framing.basis_span(across), **sliders}
    return _BLANK.changed({"x": across, "y": up, **frame, **settings})


def illustration(draws: Random, sigma: float, count: int = 12, **settings: Any) -> State:
    """Points about a line through the origin, for a question that prints none of its own."""
    x = spread_out(draws, count)
    return lab_state(x, noisy(draws, 2 * sigma * x, sigma), sigma=sigma, **settings)


def window(x_min: float, x_max: float, y_min: float, y_max: float) -> dict[str, Any]:
    return {"x_min": x_min, "x_max": x_max, "y_min": y_min, "y_max": y_max}


def fitted(state: State, **changes: Any) -> core.Fit:
    """What the lab fits in this state: the MAP if there is a prior, or else the MLE."""
    return Problem.of(state.changed(changes) if changes else state).solve()


def slope_of(state: State, **changes: Any) -> float:
    return float(fitted(state, **changes).weights[-1])


def named(
    x: Array, y: Array, role: str, text: str, at: float = 0.85, above: bool = True
) -> list[Mark]:
    """A curve, with its name a fraction `at` of the way along it."""
    k = round(at * (len(x) - 1))
    offset = (0, 16 if above else -16)
    return [Line(x, y, role), Label(float(x[k]), float(y[k]), text, role, offset=offset, bold=True)]


def curve(
    state: State, fit: core.Fit, role: str, text: str, at: float = 0.85, above: bool = True
) -> list[Mark]:
    grid = np.linspace(state.x_min, state.x_max, 121)
    return named(grid, fit.predict(grid), role, text, at, above)


def plot(state: State, marks: Sequence[Mark], description: str) -> Picture:
    """The state's points on its own axes, over `marks`. Those held out are hollow diamonds."""
    held = state.held_out > 0 if len(state.held_out) else np.zeros(len(state.x), bool)
    dots = [Dots(state.x[~held], state.y[~held], "data")]
    if held.any():
        dots.append(Dots(state.x[held], state.y[held], "test", 12, shape="diamond", hollow=True))
    across = Axis(state.x_min, state.x_max, state.x_label)
    return Picture(
        across,
        Axis(state.y_min, state.y_max, state.y_label, most_ticks=9),
        [*marks, *dots],
        description,
    )


def targets[K](key: K, offered: dict[K, tuple[ArrayLike, ArrayLike, str, str]]) -> list[Target]:
    """Each is its x and y, then the misconception and the feedback for when it is not the key."""
    return [
        Target(
            np.atleast_1d(np.asarray(x, float)),
            np.atleast_1d(np.asarray(y, float)),
            None if each == key else Misconception(name, feedback),
        )
        for each, (x, y, name, feedback) in offered.items()
    ]


def apart(places: Sequence[float | Sequence[float] | Array], gap: float) -> bool:
    """Whether every two differ by more than `gap` somewhere. A tie with `gap` counts as no."""
    gaps = (np.abs(np.subtract(one, other)).max() for one, other in combinations(places, 2))
    return all(each > gap * (1 + 1e-6) for each in gaps)


def misdrawn(heights: ArrayLike, name: str, feedback: str) -> Slip[Array]:
    return Slip(np.asarray(heights, float), Misconception(name, feedback))


def sketch(x: Array, y: Array, within: float, slips: Sequence[Slip[Array]]) -> Sketch:
    """Keeps the slips that no right sketch could be taken for."""
    return Sketch(x, y, within, [each for each in slips if apart([each.value, y], 2 * within)])
