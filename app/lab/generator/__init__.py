"""Seeded points around a known curve, and holding points out.

This much runs at start-up. The rest is imported when it is first used.
"""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

from app.lab.desk import Desk
from app.lab.notation import counted
from app.lab.picture import NO_OVERLAY, Overlay
from app.lab.scene import Scene
from app.lab.settings.generator import TRUTHS, GeneratorSettings
from app.lab.state import Changes, State

SETTINGS = frozenset(each.name for each in fields(GeneratorSettings))


def parts(scene: Scene) -> dict[str, dict[str, Any]]:
    state, selected = scene.state, scene.focus.selected
    count, held = len(state.x), len(state.x) - len(scene.training)
    is_held = selected is not None and held and state.held_out[selected]
    return {
        **{
            f"truth:{name}": {"ariaPressed": str(name == state.truth).lower()}
            for name in TRUTHS.labels
            if name != "none"
        },
        "sample-actions": {"hidden": state.truth == "none"},
        "held-count": {"text": f"{held:,} of {counted(count, 'point')}"},
        "hold-shares": {"disabled": count < 2},
        "hold-point": {
            "disabled": selected is None,
            "text": "Fit the selected point again" if is_held else "Hold out the selected point",
        },
    }


def following(state: State, changes: Changes) -> Changes:
    """The changes, with the points that they call for."""
    if changes.get("truth", state.truth) == "none" or not changes.keys() & {"x", "y", *SETTINGS}:
        return changes
    from app.lab.generator import sample

    return sample.following(state, changes)


def overlay(scene: Scene) -> Overlay:
    if scene.state.truth == "none":
        return NO_OVERLAY
    from app.lab.generator import sample

    return sample.overlay(scene)


def _resample(desk: Desk) -> Desk:
    seed = desk.state.seed + 1
    return desk.changed(following(desk.state, {"seed": seed % 2**31}))


def _hold_share(desk: Desk, share: float) -> Desk:
    from app.lab.generator import holding

    return desk.changed(holding.at_random(desk.state, share))


def _hold_point(desk: Desk) -> Desk:
    from app.lab.generator import holding

    if desk.selected is None:
        return desk
    return desk.changed(holding.toggled(desk.state, desk.selected))


HANDLERS: dict[str, Callable[..., Desk]] = {
    "resample": _resample,
    "hold-share": _hold_share,
    "hold-point": _hold_point,
}
