"""Between the state and the widgets: what each shows, and what a move of one means."""

import math
from typing import Any

from app.lab.axes import round_step, snap
from app.lab.kinds import Choice, Number, Whole
from app.lab.notation import number, rounded
from app.lab.objective import scale_in_use
from app.lab.scene import Scene
from app.lab.state import CONTROLS, Changes, State
from app.lab.wire import Frame

# The checkbox that sets σ to null.
ESTIMATE = "estimate"


def widgets(scene: Scene, hide_estimate: bool) -> Frame:
    state = scene.state
    frame: dict[str, dict[str, Any]] = {
        ESTIMATE: {"active": state.sigma is None},
        f"{ESTIMATE}:row": {"hidden": state.error_bars},
        "bars:fixed": {"hidden": not state.error_bars},
        "noise:fixed": {"hidden": state.linear},
        "prior:fixed": {"hidden": state.linear},
    }
    for name, control in CONTROLS.items():
        if control.widget is None:
            continue
        shown, value = control.shown(state), getattr(state, name)
        frame[f"{name}:row"] = {"hidden": not shown}
        if not shown:
            continue
        if value is None:
            value = (not hide_estimate and scale_in_use(scene)) or state.sigma_unit
        frame[name] = _properties(state, name, value)
        if control.widget in ("slider", "log-slider"):
            frame[f"{name}:value"] = {"text": number(value, 3, trim=True)}
    if state.sigma is None:
        frame["sigma:value"] = {"text": "fitted"}
    estimate = "?" if hide_estimate else number(scene.estimated_scale)
    frame["sigma:estimate"] = {"text": f"MLE’s σ̂ = {estimate}" if scene.estimates else ""}
    return frame


def _properties(state: State, name: str, value: Any) -> dict[str, Any]:
    control = CONTROLS[name]
    kind = control.kind
    if control.widget == "segments":
        assert isinstance(kind, Choice)
        return {"active": list(kind.labels).index(value)}
    if control.widget == "checkbox":
        return {"active": value}
    if control.widget in ("menu", "text"):
        return {"value": value}
    assert isinstance(kind, Whole | Number)
    low, high = control.travel(state) if control.travel else (kind.low, kind.high)
    place = math.log10 if control.widget == "log-slider" else float
    # A value from a link may lie past the usual ends; the slider stretches to hold it.
    ends = {"start": place(min(low, value)), "end": place(max(high, value)), "value": place(value)}
    linear = control.widget == "slider" and isinstance(kind, Number)
    return ends | ({"step": round_step((high - low) / 100)} if linear else {})


def meaning(scene: Scene, name: str, position: Any) -> Changes:
    """The change of state that the student means by putting a widget at `position`."""
    if name == ESTIMATE:
        if position:
            return {"sigma": None}
        return {"sigma": rounded(scale_in_use(scene) or scene.state.sigma_unit, 3)}
    control = CONTROLS[name]
    if control.widget == "segments":
        assert isinstance(control.kind, Choice)
        return {name: list(control.kind.labels)[position]}
    if control.widget == "log-slider":
        return {name: rounded(10**position, 3)}
    return {
        name: _on_a_stop(scene.state, name, position) if control.widget == "slider" else position
    }


def _on_a_stop(state: State, name: str, position: float) -> float:
    return snap(position, _properties(state, name, getattr(state, name)).get("step", 1))
