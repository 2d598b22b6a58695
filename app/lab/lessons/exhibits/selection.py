"""Forward or backward selection, one step at a time."""

import numpy as np

import core
from app.lab.axes import Axis
from app.lab.data_plot import point_dots
from app.lab.equation import term_names
from app.lab.lessons.exhibits import Exhibit
from app.lab.model import Problem
from app.lab.notation import term
from app.lab.picture import Dots, Line, Mark, Picture
from app.lab.scene import Scene
from app.lab.sheet import Panel, Sheet
from app.lab.views.rulers import count_axis

FOLDS = 5


def show(scene: Scene, layers: frozenset[str]) -> Exhibit:
    state, backward = scene.state, "backward" in layers
    if scene.mle is None:
        raise ValueError("selection needs points to fit")
    fit, search = scene.mle, core.backward_selection if backward else core.forward_selection
    subject = Problem.of(state).key(), backward
    steps = scene.kept("selection", subject, lambda: list(search(fit, folds=FOLDS)))
    at = min(state.selection_steps, len(steps) - 1)
    now, names = steps[at], term_names(state)
    sizes = [len(step.kept) for step in steps]
    train = [step.trial.train.rmse for step in steps]
    validation = [step.trial.validation.score.rmse for step in steps if step.trial.validation]

    marks: list[Mark] = []
    for errors, role, name in ((train, "data", "Training"), (validation, "mle", "Cross-validated")):
        marks += [
            Line(sizes[: at + 1], errors[: at + 1], role, name=name),
            Dots(sizes[: at + 1], errors[: at + 1], role, name=name),
            Dots(sizes[at], errors[at], role, 17, hollow=True, name=f"{name}, now"),
        ]
    title = f"Error: {term('data', '━ training')} · {term('mle', '╌ cross-validated')}"
    axes = count_axis(sorted(sizes), "terms kept"), Axis(0, 1.2 * max(*train, *validation))
    errors_so_far = Picture(*axes, marks, "Training and validation error against the terms kept")
    caption = f"In the model: {term('mle', ', '.join(names[j] for j in now.kept))}."
    if now.term is not None:
        caption = f"{'Dropped' if backward else 'Added'} <b>{names[now.term]}</b>. {caption}"
    curve = Line(scene.grid, now.trial.fit.predict(scene.grid), "mle")
    picture = Picture(
        scene.x_axis,
        scene.y_axis,
        [curve, *point_dots(scene, state.x, state.y)],
        "The fit of the terms kept",
    )
    numbers = {
        "kept": sizes[at],
        "train": train[at],
        "validation": validation[at],
        "best_kept": sizes[int(np.argmin(validation))],
        "best_validation": min(validation),
    }
    return Exhibit(picture, numbers, Sheet(caption, [Panel(title, errors_so_far)]))
