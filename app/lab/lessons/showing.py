"""What the page shows for one step, and the events that do its task."""

from dataclasses import replace
from html import escape

from app.content.data import SETS
from app.lab import companion, generator, readout, spoken
from app.lab.data_plot import data_plot
from app.lab.desk import Desk
from app.lab.events import Event, update
from app.lab.lessons.exhibits import exhibit
from app.lab.lessons.quantities import Quantities
from app.lab.lessons.step import Action, Step
from app.lab.masks import NO_MASKS
from app.lab.notation import number
from app.lab.objective import objective
from app.lab.picture import NO_OVERLAY, Picture
from app.lab.present import Presentation, desk_parts, ringed
from app.lab.scene import Scene
from app.lab.widgets import widgets

READOUTS = {
    "objective": objective,
    "scores": readout.scores,
    "weights": readout.weights,
    "equations": readout.remarks,
}


def _quantities(step: Step, scene: Scene) -> tuple[Quantities, Presentation]:
    if step.exhibit:
        picture, numbers, sheet = exhibit(scene, step.exhibit[0], step.exhibit[1:])
    else:
        sheet, numbers = companion.sheet_of(scene, hidden=False), {}
        overlay = generator.overlay(scene) | (sheet.overlay if sheet else NO_OVERLAY)
        picture = data_plot(scene, NO_MASKS, overlay)
    pictures = {"plot": picture, **companion.pictures(sheet)}
    return Quantities(scene, numbers), Presentation(companion.parts(sheet), pictures)


def quantities(step: Step, desk: Desk) -> Quantities:
    return _quantities(step, Scene(desk.state))[0]


def written(value: float | None) -> str:
    """Counts in full, rounding error as 0, and anything else to three digits."""
    value = 0.0 if value is not None and abs(value) < 1e-12 else value
    whole = value is not None and abs(value) < 1e9 and value.is_integer()
    return (
        f"{value:,.0f}".replace("-0", "0").replace("-", "−") if whole else number(value, trim=True)
    )


def _credit(step: Step) -> str:
    real = SETS.get(step.data) if isinstance(step.data, str) else None
    return escape(f"Data: {real.credit}.") if real else ""


def present(step: Step, desk: Desk, scene: Scene) -> Presentation:
    known, drawn = _quantities(step, scene)
    controls = {
        name: part if offered else {"hidden": True}
        for name, part in widgets(scene, hide_estimate=False).items()
        if (offered := name.partition(":")[0] in step.controls) or name.endswith(":row")
    }
    for name, (start, end) in step.ranges.items():
        controls[name] = {**controls.get(name, {}), "start": start, "end": end}
    exhibited = drawn.pictures["plot"].description
    parts = {
        **desk_parts(desk, scene),
        **controls,
        **drawn.parts,
        **{
            name: {"hidden": False, "html": write(scene, NO_MASKS)}
            if name in step.show
            else {"hidden": True}
            for name, write in READOUTS.items()
        },
        "outcome": {"text": exhibited if step.exhibit else spoken.outcome(scene, NO_MASKS)},
        "stage": {"hidden": False},
        "legend": {"html": _credit(step)},
        "editing": {"hidden": not step.points},
        "lesson": {
            "step": step.id,
            "met": all(map(known.holds, step.done)),
            "numbers": [written(known.value(formula)) for formula in step.numbers],
        },
    }
    return Presentation(parts, ringed(desk, drawn.pictures))


def _place(picture: Picture, x: float, y: float) -> dict[str, float]:
    return {"u": float(picture.x.fraction(x)), "v": float(picture.y.fraction(y))}


def events_of(action: Action, step: Step, desk: Desk) -> list[Event]:
    """What the page would send if the student did this."""
    ((kind, details),) = action.items()
    if kind == "set":
        return [{"type": "set", "values": details}]
    pictures = _quantities(step, Scene(desk.state))[1].pictures
    if kind == "add":
        gesture = [{"type": "add", **_place(pictures["plot"], *details)}]
    elif kind == "move":
        index, *to = details
        at = _place(pictures["plot"], desk.state.x[index], desk.state.y[index])
        gesture = [{"type": "grab", **at}, {"type": "move", **_place(pictures["plot"], *to)}]
    elif kind == "press":
        name, *where = details
        at = _place(pictures[name], *where)
        gesture = [{"type": "pull", "picture": pictures[name], "handle": None, **at}]
    elif kind == "stretch":
        index, sigma = details
        state, plot = desk.state, pictures["plot"]
        x, y = state.x[index], state.y[index]
        grip = _place(plot, x, y + (state.errors[index] if len(state.errors) else state.sigma))
        gesture = [
            {"type": "pull", "picture": plot, "handle": 0, **grip},
            {"type": "move", **_place(plot, x, y + sigma)},
        ]
    else:
        raise ValueError(f'"{kind}" is not one of set, add, move, press and stretch')
    return [*gesture, {"type": "release"}]


def solved(step: Step) -> Desk:
    """The step with its task done for the student."""
    desk = Desk(step.state())
    for action in step.solve:
        for event in events_of(action, step, desk):
            desk = update(desk, event)
    return replace(desk, selected=None)
