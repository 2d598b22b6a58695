"""Seeded points around a known curve, and holding points out."""

from collections.abc import Callable
from typing import Any

from app.lab.desk import Desk
from app.lab.picture import NO_OVERLAY, Overlay
from app.lab.scene import Scene
from app.lab.state import Changes, State


def parts(scene: Scene) -> dict[str, dict[str, Any]]:
    return {}


def following(state: State, changes: Changes) -> Changes:
    """The changes, with the points that they call for."""
    return changes


def overlay(scene: Scene) -> Overlay:
    return NO_OVERLAY


HANDLERS: dict[str, Callable[..., Desk]] = {}
