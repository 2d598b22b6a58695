"""Everything on the page, as a pure function of the desk: {name: {property: value}}."""

from dataclasses import dataclass
from typing import Any

from app.lab import link, readout
from app.lab.data_plot import data_plot
from app.lab.desk import Desk
from app.lab.layers import layers
from app.lab.objective import objective
from app.lab.picture import Picture
from app.lab.quiz.card import card
from app.lab.scene import Scene
from app.lab.widgets import widgets

HINTS = {
    "draw": "Drag a point, or add one, and watch both curves.",
    "brush": "Sweep across the plot to sketch many points.",
    "erase": "Touch or sweep over points to delete them.",
}


@dataclass(frozen=True)
class Presentation:
    parts: dict[str, Any]
    pictures: dict[str, Picture]

    def frame(self) -> dict[str, Any]:
        return self.parts | {name: layers(picture) for name, picture in self.pictures.items()}


def present(desk: Desk, scene: Scene) -> Presentation:
    state, quiz = desk.state, card(scene)
    parts = {
        **widgets(scene, hide_estimate="scores" in quiz.masks),
        "objective": {"html": objective(scene, quiz.masks)},
        "scores": {"html": readout.scores(scene, quiz.masks)},
        "weights": {"html": readout.weights(scene, quiz.masks)},
        "remarks": {"html": readout.remarks(scene, quiz.masks)},
        "quiz": {"html": quiz.html},
        "hint": {"text": _hint(desk)},
        "banner": {"hidden": not desk.message},
        "message": {"text": desk.message},
        "undo": {"disabled": not desk.past},
        "redo": {"disabled": not desk.future},
        "delete": {"disabled": desk.selected is None},
        "clear": {"disabled": not len(state.x)},
        "held": {"index": desk.selected},
        "state": state.values(),
        "result": readout.result(scene),
    }
    if desk.gesture is None:
        parts["link"] = {"fragment": link.write(state)}
    return Presentation(parts, {"plot": data_plot(scene, quiz.masks, quiz.marks)})


def _hint(desk: Desk) -> str:
    state = desk.state
    if state.tool != "draw":
        return HINTS[state.tool]
    if not len(state.x):
        return "Click or tap anywhere to draw your first point."
    if desk.past or desk.gesture:
        return ""
    return (
        HINTS["draw"] if state.prior != "none" else HINTS["draw"].replace("both curves", "the fit")
    )
