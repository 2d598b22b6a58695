"""A fit tested twice: on every fourth house of its own market, and on the held-out market."""

import numpy as np

import core
from app.lab import model
from app.lab.lessons.exhibits import Exhibit
from app.lab.picture import Dots, Label, Line, Mark, Picture
from app.lab.scene import Scene


def show(scene: Scene, _: frozenset[str]) -> Exhibit:
    state, home = scene.state, scene.training
    x, y = state.x, state.y
    tests = {"same": home[3::4], "other": np.flatnonzero(state.held_out)}
    fitted, tested = np.delete(home, np.s_[3::4]), tests[state.market]
    fit = core.fit(x[fitted], y[fitted], model.basis_of(state))
    marks: list[Mark] = [
        Line(scene.grid, fit.predict(scene.grid), "mle"),
        Dots(x[fitted], y[fitted], "data", 7, 0.6),
        Dots(x[tested], y[tested], "test", 11, shape="diamond", hollow=True),
        Label(state.x_min, state.y_max, "● fitted houses", "data", "left", (10, -14), True),
        Label(state.x_min, state.y_max, "◇ test houses", "test", "left", (10, -34), True),
    ]
    numbers = {"train": core.score(fit).rmse}
    for name, rows in tests.items():
        numbers[f"{name}_error"] = core.score(fit, x[rows], y[rows]).rmse
        numbers[f"{name}_bias"] = float((y[rows] - fit.predict(x[rows])).mean())
    return Exhibit(
        Picture(scene.x_axis, scene.y_axis, marks, "House prices with a fitted line"), numbers
    )
