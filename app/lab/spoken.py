"""What a screen reader is told: the thing selected, and the result. Nothing, during a drag."""

from dataclasses import replace

from app.lab import points, readout, steering
from app.lab.desk import Cursor, Desk
from app.lab.masks import Masks
from app.lab.notation import counted, exact, number, subscript
from app.lab.picture import Picture, ring
from app.lab.scales import Scale
from app.lab.scene import Scene
from app.lab.state import CONTROLS, State

# More weights than this are no longer a sentence; they are in the table.
MOST_WEIGHTS = 3


def outcome(scene: Scene, masks: Masks) -> str:
    """Whole sentences, of which the page reads out those that are new."""
    if scene.focus.dragging:
        return ""
    told = [f"{counted(len(scene.state.x), 'point')}."]
    if masks:
        return told[0]
    for role, fit in scene.estimates.items():
        facts = []
        if role in scene.fits and len(fit.weights) <= MOST_WEIGHTS:
            numbered = enumerate(scene.fits[role].prior_weights.tolist(), not scene.state.intercept)
            kind = "standardised " * scene.state.standardize
            facts += [f"{kind}w{subscript(int(j))} {number(weight)}" for j, weight in numbered]
        facts.append(f"log-likelihood {number(fit.log_likelihood, 4)}")
        told.append(f"{scene.name_of(role)}: {', '.join(facts)}.")
    return " ".join([*told, *readout.notes(scene)])


def place(picture: Picture, x: float, y: float) -> str:
    return f"{Scale(picture.x, 'across').named(x)}, {Scale(picture.y, 'up').named(y)}"


def with_selection(desk: Desk, pictures: dict[str, Picture]) -> dict[str, Picture]:
    """The pictures, saying what is selected, with a ring on a handle that the keys hold."""
    if desk.cursor and desk.cursor.figure in pictures:
        name = desk.cursor.figure
        return pictures | {name: _with_cursor(desk, desk.cursor, pictures[name])}
    if desk.selected is None or desk.gesture:
        return pictures
    return pictures | {"plot": replace(pictures["plot"], in_hand=_point(desk.state, desk.selected))}


def _point(state: State, index: int) -> str:
    rank = 1 + int((state.x < state.x[index]).sum() + (state.x[:index] == state.x[index]).sum())
    names = [*points.input_labels(state), state.y_label]
    columns = zip(names, (state.x, *state.other_inputs, state.y), strict=True)
    facts = [f"{name} {exact(column[index])}" for name, column in columns]
    if state.error_bars:
        facts.append(f"σ {exact(points.errors(state)[index])}")
    if len(state.held_out) and state.held_out[index]:
        facts.append("held out")
    return f"Point {rank:,} of {len(state.x):,}: {', '.join(facts)}."


def _with_cursor(desk: Desk, cursor: Cursor, picture: Picture) -> Picture:
    if not (stops := steering.stops(picture)):
        return picture
    at = cursor.stop % len(stops)
    name, _, where = stops[at]
    if where:
        picture = replace(picture, marks=[*picture.marks, ring(*where)])
    if desk.gesture:
        return picture
    if where:
        count = f", {at + 1} of {len(stops)}" * (len(stops) > 1)
        return replace(picture, in_hand=f"{name}{count}, at {place(picture, *where)}.")
    settings = [
        f"{CONTROLS[each].label or each.replace('_', ' ')} {exact(value)}"
        for each, value in desk.state.values(cursor.moved).items()
        if isinstance(value, int | float)
    ]
    return replace(picture, in_hand=f"{', '.join(settings) or f'{name}: the arrows move it'}.")
