"""Everything on the page, as a pure function of the desk: {name: {property: value}}."""

from dataclasses import dataclass
from typing import Any

from app.lab import companion, data, generator, readout, spoken
from app.lab.data_plot import data_plot
from app.lab.desk import Desk
from app.lab.layers import layers
from app.lab.objective import objective
from app.lab.picture import NO_OVERLAY, Picture, with_rings
from app.lab.quiz.card import Card, card
from app.lab.scene import Scene
from app.lab.state import State
from app.lab.widgets import widgets

HINTS = {
    "draw": "Drag a point, or add one. The fit follows.",
    "brush": "Sweep across the plot to sketch many points.",
    "erase": "Touch or sweep over points to delete them.",
}


@dataclass(frozen=True)
class Presentation:
    parts: dict[str, Any]
    pictures: dict[str, Picture]

    def frame(self, described: str | None = None) -> dict[str, Any]:
        """`described` names a figure that is wanted in words and numbers too."""
        frame = self.parts | {name: layers(picture) for name, picture in self.pictures.items()}
        frame["in-hand"] = {"text": " ".join(each.in_hand for each in self.pictures.values())}
        if described in self.pictures:
            from app.lab.describing import in_words

            title = self.parts.get(f"{described}:title", {}).get("html", "")
            state = State(**self.parts["state"]) if "state" in self.parts else None
            frame["described"] = {"html": in_words(self.pictures, described, title, state)}
        return frame


def present(desk: Desk, scene: Scene) -> Presentation:
    hurried = scene.focus.hurried
    # Until it is taken up, a question changes no picture.
    quiz = Card("") if hurried and scene.state.stage == "offered" else card(scene)
    sheet = companion.sheet_of(scene, hidden=quiz.taken)
    text = {} if hurried else _text(desk, scene, quiz) | companion.parts(sheet)
    parts = text | desk_parts(desk, scene)
    overlay = generator.overlay(scene) | (sheet.overlay if sheet else NO_OVERLAY) | quiz.overlay
    pictures = {"plot": data_plot(scene, quiz.masks, overlay), **companion.pictures(sheet)}
    return Presentation(parts, ringed(desk, pictures))


def _text(desk: Desk, scene: Scene, quiz: Card) -> dict[str, Any]:
    return {
        **widgets(scene, hide_estimate="scores" in quiz.masks),
        "objective": {"html": objective(scene, quiz.masks)},
        "scores": {"html": readout.scores(scene, quiz.masks)},
        "weights": {"html": readout.weights(scene, quiz.masks)},
        "remarks": {"html": readout.remarks(scene, quiz.masks)},
        "quiz": {"html": quiz.html},
        **data.parts(desk),
        **generator.parts(scene),
        "hint": {"text": _hint(desk)},
        "outcome": {"text": spoken.outcome(scene, quiz.masks)},
    }


def desk_parts(desk: Desk, scene: Scene) -> dict[str, Any]:
    """What every page with a live lab needs. Call it last: a view may leave work unfinished."""
    return {
        "banner": {"hidden": not desk.message},
        "message": {"text": desk.message},
        "undo": {"disabled": not desk.past},
        "redo": {"disabled": not desk.future},
        "delete": {"disabled": desk.selected is None},
        "clear": {"disabled": not len(desk.state.x)},
        "held": {"index": desk.selected},
        "work": {"unfinished": scene.unfinished},
        "state": desk.state.values(),
        "result": readout.result(scene),
    }


def ringed(desk: Desk, pictures: dict[str, Picture]) -> dict[str, Picture]:
    marked = {point for point in (desk.selected, desk.hovered) if point is not None}
    shown = {name: with_rings(picture, marked) for name, picture in pictures.items()}
    return spoken.with_selection(desk, shown)


def _hint(desk: Desk) -> str:
    state = desk.state
    if state.other_inputs:
        return "Drag to turn the surface." if len(state.other_inputs) == 1 else ""
    if state.tool != "draw":
        return HINTS[state.tool]
    if not len(state.x):
        return "Click or tap anywhere to draw your first point."
    if state.error_bars and not len(state.errors):
        return "Drag the end of a bar to change that point’s σ."
    if desk.past or desk.gesture:
        return ""
    return HINTS["draw"]
