"""The lab as an instructor has set it up: arriving, going back, and the host's own changes."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from app.lab import link, offered, privacy
from app.lab.desk import Desk
from app.lab.events import Event, update
from app.lab.scene import Scene
from app.lab.state import Changes
from app.lab.visit import Visit

ARRIVALS = ("start", "open", "restore")


def _arrive(desk: Desk, visit: Visit, event: Event) -> tuple[Desk, Visit]:
    opening = offered.opening(visit.options)
    desk = update(desk, event)
    if event["type"] != "restore":
        desk = replace(desk, past=(), future=())
    if any(getattr(desk.state, name) != value for name, value in opening.items()):
        desk = replace(desk, state=desk.state.changed(opening))
    # Points from this browser's storage were not in the link, so the host has not seen them.
    private = visit.private or link.storage_key(event.get("fragment", "")) is not None
    home, private_home = desk.state, private
    if visit.set_up != event.get("fragment"):
        with suppress(ValueError):
            home, private_home = link.read(visit.set_up).changed(opening), False
    return desk, visit._replace(
        set_up=link.write(home),
        home=home,
        private_home=private_home,
        private=private,
        private_past=private or visit.private_past,
    )


def _set_by_host(desk: Desk, visit: Visit, event: Event) -> tuple[Desk, Visit]:
    """The host is not held to the limits, and what it sets joins the set-up."""
    after = update(desk, event)
    names = after.state.differences(desk.state).union(event["values"])
    if visit.private or not names:
        return after, visit
    if names.intersection(link.COLUMNS):
        names.update(link.COLUMNS)
    changes: Changes = after.state.values(names)
    try:
        home = visit.home.changed(changes)
    except ValueError:
        home = after.state
    return after, visit._replace(home=home, set_up=link.write(home))


def advance(desk: Desk, visit: Visit, event: Event, by_host: bool) -> tuple[Desk, Visit]:
    kind = event["type"]
    if kind in ARRIVALS:
        return _arrive(desk, visit, event)
    if kind == "reset":
        desk = replace(desk.released().changed(visit.home.values()), message="", selected=None)
        return desk, visit._replace(private=visit.private_home)
    if by_host:
        return _set_by_host(desk, visit, event)
    try:
        offered.admit(visit.options, kind)
    except ValueError as cause:
        return replace(desk, message=f"That changed nothing: {cause}."), visit
    after = update(desk, event)
    if visit.options.limited:
        after = offered.within(visit, desk, after, kind)
    state = after.state
    if state is not desk.state:
        visit = privacy.after_change(visit, kind)
    marked = kind == "quiz-answer" and state.stage != desk.state.stage
    if marked and not visit.private:
        key, right = f"card/{len(visit.answers)}", state.stage == "right"
        visit = visit.answered(
            key, question=state.question, right=right, hints=state.hints, total=None
        )
    return after, visit


def parts(desk: Desk, visit: Visit, scene: Scene, usual: dict[str, Any]) -> dict[str, Any]:
    found = offered.shown(visit, desk, scene, usual)
    if "link" in usual:
        # After a reload, a set-up in the address is taken to be the host's.
        known = visit._replace(set_up="") if visit.private_home else visit
        address = known.address(usual["link"]["fragment"], visit.private)
        found["link"] = {**usual["link"], "fragment": address}
    moved = bool(desk.gesture or visit.private > visit.private_home) or (
        "link" in usual and usual["link"]["fragment"] != visit.set_up
    )
    return found | visit.parts(not visit.private, moved)
