"""Keeps a student to what the instructor offers: what an event may change, and what is shown.

Events are judged by their effect on the state, so no key, button or view has a way round.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from html import escape, unescape
from typing import Any

from app.lab import generator, link
from app.lab.desk import Desk
from app.lab.kinds import Choice
from app.lab.notation import number
from app.lab.options import LISTS, PARTS, PLACES, Options
from app.lab.quiz import card
from app.lab.quiz.situation import NotNowError
from app.lab.scene import Scene
from app.lab.settings.view import VIEWS
from app.lab.state import CONTROLS, Changes, State
from app.lab.visit import Visit
from app.lab.widgets import ESTIMATE

CARDS = ("basis", "noise", "prior")
# The part of the page that an event comes from, by the first word of its name.
_PART_OF = {
    **dict.fromkeys(("example", "real", "file", "table"), "data"),
    **dict.fromkeys(("window", "fit"), "zoom"),
    **dict.fromkeys(("export", "script"), "share"),
    "resample": "sample",
    "quiz": "quiz",
}
_MISSING = {"data": "other data can’t be loaded here", "zoom": "the plot’s window is fixed here"}
# These go ahead, with what is fixed put back. A drag must, or its next move would take a point.
_DRAGS, _HISTORY = ("pull", "move"), ("undo", "redo")
_HINTS = {"move": "Drag a point. The fit follows.", "fixed": ""}
_BUTTON = re.compile(r'<button [^>]*data-event="([^"]+)"[^>]*>.*?</button>')


def opening(options: Options) -> Changes:
    """What a link may hold that a student could not get out of."""
    return {
        **({} if options.points == "edit" else {"tool": "draw"}),
        **({} if options.has("quiz") else {"stage": "offered"}),
    }


def _views(visit: Visit) -> list[str]:
    offered = {visit.home.view, *visit.options.views, *["none"] * bool(visit.options.views)}
    return [name for name in VIEWS.labels if name in offered]


def _bars_are_fixed(options: Options) -> bool:
    return not options.controls & {"sigma", "error_bars"}


def _fixed(visit: Visit, before: State, after: State) -> dict[str, str]:
    """Each setting that has changed and should not have, with the reason."""
    options, changed = visit.options, after.differences(before)
    found = {
        name: f"“{CONTROLS[name].label}” is fixed here"
        for name in LISTS["controls"]
        if name in changed and name not in options.controls
    }
    if "view" in changed and after.view not in _views(visit):
        found["view"] = "that view is not offered here"
    # Undo may bring back the instructor's own sample, and other points may end it.
    drawn = after.truth != "none" and changed & generator.SETTINGS
    sampling = drawn and drawn & after.differences(visit.home)
    points = {"edit": (), "move": ("other_inputs", "held_out", "tool")}.get(
        options.points, ("x", "y", "other_inputs", "held_out", "tool")
    )
    recounted = options.points != "edit" and len(after.x) != len(before.x)
    if recounted or changed.intersection(points) or (sampling and not options.has("sample")):
        why = "points can only be moved" if options.points == "move" else "the points are fixed"
        why = "no new sample can be drawn" if options.points == "edit" else why
        found |= dict.fromkeys((*link.COLUMNS, *generator.SETTINGS, "tool"), f"{why} here")
    elif "errors" in changed and not changed & {"x", "y"} and _bars_are_fixed(options):
        found["errors"] = "the error bars are fixed here"
    return found


def admit(options: Options, kind: str) -> None:
    """Refuses an event from a part of the page that is not offered."""
    part = _PART_OF.get(kind.partition("-")[0])
    if part and not options.has(part):
        raise ValueError(_MISSING.get(part, f"“{PARTS[part]}” is not offered here"))


def within(visit: Visit, before: Desk, after: Desk, kind: str) -> Desk:
    """The desk that an event of this kind may leave. Raises ValueError if it must be refused."""
    if after.state is before.state:
        return after
    other_points = bool(after.state.differences(before.state) & {"x", "y"})
    if kind == "quiz-cure" and other_points:
        admit(visit.options, "example")
    fixed = _fixed(visit, before.state, after.state)
    if not fixed:
        return after
    why = next(iter(fixed.values()))
    # New data come with settings to suit them, which yield to the instructor's.
    new_data = other_points and "x" not in fixed and kind != "quiz-cure"
    if not (new_data or kind in _DRAGS + _HISTORY):
        raise ValueError(why)
    held = replace(after, state=replace(after.state, **before.state.values(fixed)))
    return replace(held, message=f"That changed nothing: {why}.") if kind in _DRAGS else held


def _allows(visit: Visit, scene: Scene, state: State, event: dict[str, Any]) -> bool:
    kind, options = event["type"], visit.options
    if kind == "quiz-cure" and isinstance(why := card.ask(scene), NotNowError):
        if "x" in why.changes and not options.has("data"):
            return False
        return not _fixed(visit, state, state.changed(why.changes))
    if kind == "set":
        changes = generator.following(state, event["values"])
        return not _fixed(visit, state, state.changed(changes))
    return kind != "hold-share" or options.points == "edit"


def _without_buttons(html: str, allows: Callable[[dict[str, Any]], bool]) -> str:
    return _BUTTON.sub(lambda found: found[0] * allows(json.loads(unescape(found[1]))), html)


def _given(options: Options, state: State) -> Iterator[str]:
    """The assumptions that the student can't change, and must still know."""
    for name in LISTS["controls"]:
        control, value = CONTROLS[name], getattr(state, name)
        if name in options.controls or control.place == "layers" or not control.shown(state):
            continue
        usual = value == getattr(State(), name)
        if usual and (control.widget == "checkbox" or control.place not in CARDS):
            continue
        if isinstance(control.kind, Choice):
            value = control.kind.labels[value]
        elif isinstance(value, bool):
            value = "on" if value else "off"
        elif not isinstance(value, str):
            value = "estimated" if value is None else number(value, 3, trim=True)
        if value:
            yield f"<span>{control.label} <b>{escape(value)}</b></span>"


def can_be_asked(options: Options, state: State) -> bool:
    """Whether the student can ever have the MAP that each of the card's questions is about."""
    if state.prior == "none" and "prior" not in options.controls:
        return False
    return state.basis != "formula" or "basis" in options.controls


def _absent(visit: Visit, state: State) -> list[str]:
    """The parts of the page that embed.css takes out."""
    options = visit.options
    filled = {CONTROLS[name].place for name in options.controls if CONTROLS[name].shown(state)}
    filled |= {place.removesuffix("-more") for place in filled}
    absent = [place for place in PLACES if place not in filled]
    absent += [part for part in PARTS if not options.has(part)]
    absent += ["quiz"] * (options.has("quiz") and not can_be_asked(options, state))
    absent += {"edit": [], "move": ["editing"], "fixed": ["editing", "moving"]}[options.points]
    if options.points == "fixed" and not filled.intersection(CARDS):
        absent.append("history")
    if len(_views(visit)) < 2:
        absent.append("chooser")
    if {"objective", "numbers", "quiz"}.issubset(absent):
        absent += ["side", "column"] if set(CARDS).issubset(absent) else ["side"]
    if {"editing", "history", "share", "layers", "chooser"}.issubset(absent):
        absent.append("toolbar")
    return absent


def shown(visit: Visit, desk: Desk, scene: Scene, parts: dict[str, Any]) -> dict[str, Any]:
    """What must differ from the lab's ordinary `parts`."""
    options, state = visit.options, desk.state
    views = [[name, VIEWS.labels[name]] for name in _views(visit)]
    found: dict[str, Any] = {
        "limits": {"absent": " ".join(_absent(visit, state)), "points": options.points},
        "given": {"html": " ".join(_given(options, state))},
        "view": {"options": views, **parts["view"]},
    }
    if not options.limited:
        return found
    rows = [name for name in LISTS["controls"] if name not in options.controls]
    found |= {f"{name}:row": {"hidden": True} for name in rows + [ESTIMATE] * ("sigma" in rows)}
    if not options.has("zoom"):
        found["window-tools"] = {"hidden": True}
    if _bars_are_fixed(options):
        found["bars:fixed"] = {"hidden": True}
    if options.points != "edit" and not state.other_inputs:
        untouched = len(state.x) and not (desk.past or desk.gesture)
        found["hint"] = {"text": _HINTS[options.points] if untouched else ""}
    for name in parts.keys() & {"quiz", "view-text", "caption"}:
        html = _without_buttons(parts[name]["html"], lambda e: _allows(visit, scene, state, e))
        found[name] = {**parts[name], "html": html}
    return found
