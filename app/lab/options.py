"""The query string: how a page is shown, and what an instructor lets students do in it.

`options=1&embed=1&controls=degree,gamma&views=weights&parts=objective&points=move`. A list that is
left out offers everything; an empty one offers nothing.
"""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from app.lab.settings.view import VIEWS
from app.lab.state import CONTROLS

VERSION = "1"
# The places whose controls are offered one by one. The others come with their view or menu.
PLACES = ("basis", "noise", "noise-more", "prior", "prior-more", "layers")
PARTS = {
    "objective": "The objective",
    "numbers": "Scores and weights",
    "quiz": "Check yourself",
    "zoom": "Pan and zoom",
    "share": "Share menu",
    "data": "Data menu",
    "sample": "Sample menu",
}
# These replace the points, so they come only where points may be added and deleted.
SOURCES = ("data", "sample")
LISTS: dict[str, Collection[str]] = {
    "controls": [name for name, each in CONTROLS.items() if each.widget and each.place in PLACES],
    "views": [name for name in VIEWS.labels if name != "none"],
    "parts": PARTS,
}
_SWITCH = {"1": True, "0": False}
_WORDS: dict[str, Mapping[str, Any]] = {
    "embed": _SWITCH,
    "projector": _SWITCH,
    "theme": {name: name for name in ("system", "light", "dark")},
    "only": _SWITCH,
    "points": {name: name for name in ("edit", "move", "fixed")},
}
LIMITS = (*LISTS, "points")


class Options(NamedTuple):
    embed: bool = False
    projector: bool = False
    theme: str = "system"
    # Whether a lesson keeps to one step, and the quiz to one round.
    only: bool = False
    controls: frozenset[str] = frozenset(LISTS["controls"])
    views: frozenset[str] = frozenset(LISTS["views"])
    parts: frozenset[str] = frozenset(PARTS)
    points: str = "edit"

    @property
    def limited(self) -> bool:
        return any(getattr(self, name) != self._field_defaults[name] for name in LIMITS)

    def has(self, part: str) -> bool:
        return part in self.parts and (part not in SOURCES or self.points == "edit")

    def query(self) -> str:
        pairs = []
        for name, value in self._asdict().items():
            if value == self._field_defaults[name]:
                continue
            if name in LISTS:
                value = ",".join(each for each in LISTS[name] if each in value)
            pairs.append(f"{name}={1 if value is True else value}")
        return "&".join([f"options={VERSION}", *pairs]) if pairs else ""


def read(query: str, unused: Collection[str] = ()) -> tuple[Options, list[str]]:
    """The options that are good, and what is wrong with the rest. `unused` don't suit this page."""
    given = dict(parse_qsl(query, keep_blank_values=True))
    if given.pop("options", VERSION) != VERSION:
        return Options(), [f"this version of Likelihood Lab knows only options={VERSION}"]
    values, faults = {}, []
    for name, text in given.items():
        if name in unused:
            faults.append(f"“{name}” does not apply to this page")
        elif name in LISTS:
            named = frozenset(filter(None, map(str.strip, text.split(","))))
            values[name] = named.intersection(LISTS[name])
            if unknown := sorted(named - values[name]):
                known = ", ".join(LISTS[name])
                faults.append(f"{name} has no “{unknown[0][:40]}”, only {known}")
        elif name in _WORDS and text in _WORDS[name]:
            values[name] = _WORDS[name][text]
        elif name in _WORDS:
            faults.append(f"{name} must be {' or '.join(_WORDS[name])}, not “{text[:40]}”")
        else:
            # Hosts and mailers add names of their own, so only a near miss counts as a mistake.
            stem = name.lower().removeprefix("amp;").rstrip("s")
            meant = [each for each in Options._fields if each.rstrip("s") == stem]
            faults += [f"“{name[:40]}” should be “{each}”" for each in meant]
    return Options()._replace(**values), faults  # type: ignore[arg-type]
