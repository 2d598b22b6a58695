"""Each figure and widget as a Bokeh document of its own, for the page to build on first use."""

from functools import cache
from typing import Any

from bokeh.document import Document
from bokeh.models import UIElement

from app.ui.figure import figure
from app.ui.widgets import widgets


def _serialised(root: UIElement) -> dict[str, Any]:
    """As `bokeh.embed.json_item` has it, less its warning that no Python will be listening."""
    document = Document()
    document.config.notifications = None
    document.add_root(root)
    # The definitions are of Panel's scripted components, which would come again with every widget.
    unused = {"title": "", "defs": []}
    return {**document.to_json(deferred=False), **unused}


@cache
def _roots() -> dict[str, UIElement]:
    roots = {"figure": figure()} | {name: each.get_root() for name, each in widgets().items()}
    for root in roots.values():
        # Panel's own sheets are links to its CDN. The bridge gives every widget ours instead.
        root.stylesheets = []
    return roots


@cache
def documents() -> dict[str, dict[str, Any]]:
    return {name: _serialised(root) for name, root in _roots().items()}


def models() -> set[type]:
    return {type(model) for root in _roots().values() for model in root.references()}
