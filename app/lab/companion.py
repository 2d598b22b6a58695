"""The companion view beside the data plot: finds the chosen one, and names its parts."""

from html import escape
from importlib import import_module
from typing import Any

from app.lab.masks import HIDDEN
from app.lab.picture import Picture
from app.lab.scene import Scene
from app.lab.sheet import Sheet

PANELS = ("view1", "view2", "view3")


def sheet_of(scene: Scene, hidden: bool) -> Sheet | None:
    view = scene.state.view
    if view == "none":
        return None
    if hidden:
        return Sheet(f"{HIDDEN} This view could give the answer away. It returns once you answer.")
    if scene.state.basis == "formula" and view != "optimiser":
        return Sheet("This view needs a curve that is linear in its weights. Try Optimiser.")
    try:
        sheet: Sheet = import_module(f"app.lab.views.{view}").show(scene)
    except ValueError as refusal:
        return Sheet(f"This cannot be shown: {escape(str(refusal))}.")
    return sheet


def parts(sheet: Sheet | None) -> dict[str, dict[str, Any]]:
    if sheet is None:
        return {"companion": {"hidden": True}}
    return {
        "companion": {"hidden": False},
        "caption": {"html": sheet.caption},
        "view-text": {"html": sheet.html},
        "view-progress": {"hidden": sheet.progress is None, "value": sheet.progress or 0},
        **{f"{name}:panel": {"hidden": at >= len(sheet.panels)} for at, name in enumerate(PANELS)},
        **{f"{n}:title": {"html": p.title} for n, p in zip(PANELS, sheet.panels, strict=False)},
    }


def pictures(sheet: Sheet | None) -> dict[str, Picture]:
    panels = sheet.panels if sheet else ()
    return {name: panel.picture for name, panel in zip(PANELS, panels, strict=False)}
