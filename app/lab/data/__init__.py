"""Data in and out: built-in sets, the student's files, the table of points, export and links."""

from collections.abc import Callable
from typing import Any

from app.lab import link
from app.lab.desk import Desk


def parts(desk: Desk) -> dict[str, dict[str, Any]]:
    return {} if desk.gesture else {"link": {"fragment": link.write(desk.state)}}


HANDLERS: dict[str, Callable[..., Desk]] = {}
