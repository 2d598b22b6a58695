"""The cards of the instructors' page that make files for an LMS."""

from collections.abc import Callable
from typing import Any

from app.lab.desk import Desk

HANDLERS: dict[str, Callable[..., Desk]] = {}


def parts(desk: Desk) -> dict[str, dict[str, Any]]:
    return {}
