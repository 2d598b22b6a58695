"""A fit tested twice: on every fourth house of its own market, and on the held-out market."""

import numpy as np

import core
from app.lab import model
from app.lab.lessons.exhibits import Exhibit
from app.lab.notation import number
from app.lab.picture import Dots, Label, Line, Mark, Picture, segments
from app.lab.scene import Scene


def show(scene: Scene, _: frozenset[str]) -> Exhibit:
    state, home = scene.state, scene.training
    x, y = state.x, state.y
    tests = {"same": home[3::4], "other": np.flatnonzero(state.held_out)}
    fitted, tested = np.delete(home, np.s_[3::4]), tests[state.market]
    fit = core.fit(x[fitted], y[fitted], model.basis_of(state))
    numbers = {"train": core.score(fit).rmse}
    for name, rows in tests.items():
        numbers[f"{name}_error"] = core.score(fit, x[rows], y[rows]).rmse
        numbers[f"{name}_bias"] = float((y[rows] - fit.predict(x[rows])).mean())
    marks: list[Mark] = [
        Line(
            *segments(x[tested], y[tested], x[tested], fit.predict(x[tested])),
            "test",
            1,
            0.35,
            name="Errors",
        ),
        Dots(x[fitted], y[fitted], "data", 6, 0.6, name="Fitted houses"),
        Dots(x[tested], y[tested], "test", 10, shape="diamond", hollow=True, name="Tested houses"),
        Line(scene.grid, fit.predict(scene.grid), "mle", name="Fit"),
    ]
    for text, error, role, down in (
        ("● fitted", "train", "data", -12),
        (f"◇ {state.market} market", f"{state.market}_error", "test", -30),
    ):
        key = f"{text}: error {number(numbers[error])}"
        marks.append(Label(state.x_min, state.y_max, key, role, "left", (10, down), True))
    return Exhibit(
        Picture(scene.x_axis, scene.y_axis, marks, "House prices with a fitted curve"), numbers
    )
