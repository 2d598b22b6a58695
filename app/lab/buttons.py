"""HTML that sends an event to the worker when it is pressed."""

import json
from html import escape
from typing import Any


def sends(kind: str, **details: Any) -> str:
    """The attribute that makes a button or a form send this event."""
    return f'data-event="{escape(json.dumps({"type": kind, **details}))}"'


def button(html: str, kind: str, look: str = "", **details: Any) -> str:
    return f'<button type="button" class="{look}" {sends(kind, **details)}>{html}</button>'
