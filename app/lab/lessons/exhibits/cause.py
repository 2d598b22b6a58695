"""x and y with a hidden common cause and no effect on each other: watched, then intervened on."""

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.lessons.exhibits import Exhibit
from app.lab.picture import Dots, Label, Line, Mark, Picture
from app.lab.scene import Scene

WORLD = core.CommonCause(effect=0)


def show(scene: Scene, _: frozenset[str]) -> Exhibit:
    watching = scene.state.experiment == "watch"
    watched = WORLD.observed().draw(200, seed=1).T
    x, y = watched if watching else WORLD.intervened().draw(200, seed=2).T
    learned, now, ends = core.fit(*watched), core.fit(x, y), np.array([-4, 4])
    marks: list[Mark] = [
        Dots(x, y, "data", 7, 0.55, name="Houses"),
        Line(ends, learned.predict(ends), "mle"),
        Label(
            3.3, learned.predict([3.3])[0], "learned by watching", "mle", "right", (-14, 10), True
        ),
    ]
    if not watching:
        marks += [
            Line(ends, now.predict(ends), "hand"),
            Label(3.4, now.predict([3.4])[0], "after acting", "hand", "right", (0, -14), True),
        ]
    axes = Axis(-4, 4, "garden x (0 is typical)"), Axis(-4, 4, "price y (0 is typical)")
    numbers = {"watched_slope": learned.weights[1], "slope": now.weights[1]}
    return Exhibit(Picture(*axes, marks, "Price against the size of the garden"), numbers)
