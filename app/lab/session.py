"""The worker's side of the conversation: a batch of events in, one patch out."""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from app.lab import guided, privacy
from app.lab.desk import Desk
from app.lab.events import Event, update
from app.lab.picture import Picture
from app.lab.present import Presentation, present
from app.lab.scene import Scene
from app.lab.state import State
from app.lab.visit import Visit, split
from app.lab.wire import Wire

# What goes with the pictures when the page is in a hurry, and asks for the text later.
_NEVER_LATE = ("state", "result", "held", "work")


class Session:
    # The options that mean nothing on this page.
    unused_options: Collection[str] = ("only",)

    def __init__(self) -> None:
        self.desk = Desk(State())
        self.visit = Visit()
        self._scene: Scene | None = None
        self._pictures: dict[str, Picture] = {}
        self._wire = Wire()

    def update(self, desk: Desk, event: Event) -> Desk:
        """Pages other than the lab add their own events here."""
        return update(desk, event)

    def present(self, desk: Desk, scene: Scene) -> Presentation:
        """Pages other than the lab add their own parts here."""
        return present(desk, scene)

    def guide(self, desk: Desk, visit: Visit, event: Event, by_host: bool) -> tuple[Desk, Visit]:
        """`update`, in a frame or under an instructor's options."""
        return guided.advance(desk, visit, event, by_host)

    def guidance(
        self, desk: Desk, visit: Visit, scene: Scene, usual: dict[str, Any]
    ) -> dict[str, Any]:
        """What is then added to the usual parts, or takes their place."""
        return guided.parts(desk, visit, scene, usual)

    def handle(self, request: str) -> tuple[str, bytes]:
        """The reply as JSON, and the bytes of its arrays. If it raises, nothing has changed."""
        desk, visit = self.desk, self.visit
        refusals, described, hurried = {}, None, False
        for event in json.loads(request):
            # A caller of the page's API waits under this number, and hears of a refusal itself.
            ticket = event.pop("ticket", None)
            if "touched" in event:
                self._wire.forget(event.pop("touched"))
            if event["type"] == "describe":
                described = event["figure"]
                continue
            if event["type"] == "hurry":
                hurried = True
                continue
            # "script" is the page's own `lab` object, and "message" the page that frames it.
            by = event.pop("by", None)
            try:
                desk, visit = self._advance(desk, visit, self._with_picture(event), by)
            except ValueError as cause:
                if ticket is None:
                    desk = replace(desk, message=f"That changed nothing: {cause}.")
                else:
                    refusals[ticket] = privacy.FOR_THE_HOST * (by == "message") + str(cause)
        # Pictures alone will do only while a drag goes on, and nothing else is new.
        hurried &= bool(desk.gesture and self.desk.gesture) and not refusals
        hurried &= visit == self.visit and desk.message == self.desk.message
        scene = Scene(desk.state, replace(desk.focus, hurried=hurried), self._scene)
        shown = self.present(desk, scene)
        frame = shown.frame(described)
        if hurried:
            frame = {name: frame[name] for name in (*_NEVER_LATE, *shown.pictures) if name in frame}
        else:
            frame |= self._of_the_visit(desk, visit, scene, shown.parts)
        patch, arrays = self._wire.patch(frame)
        self.visit = visit
        self.desk, self._scene, self._pictures = desk, scene, shown.pictures
        return f'{{"refusals":{json.dumps(refusals)},"patch":{patch}}}', arrays

    def _of_the_visit(
        self, desk: Desk, visit: Visit, scene: Scene, usual: dict[str, Any]
    ) -> dict[str, Any]:
        if visit.guided:
            found = self.guidance(desk, visit, scene, usual)
        else:
            found = visit.parts(shares=False, moved=False)
        return found | visit.banner((usual | found).get("message", {}).get("text", ""))

    def _advance(
        self, desk: Desk, visit: Visit, event: dict[str, Any], by: str | None
    ) -> tuple[Desk, Visit]:
        restoring = event["type"] == "restore"
        if arrival := (event["values"] if restoring else event).pop("visit", None):
            visit = visit.arriving(self.unused_options, **arrival)
        for part in (event, event["values"]) if restoring else (event,):
            if "fragment" in part:
                part["fragment"] = split(part["fragment"])[0]
        if event["type"] == "dismiss":
            visit = visit._replace(faults=())
        # Even the reason for a refusal could tell of the points.
        if by == "message" and visit.private:
            raise ValueError(privacy.WITHHELD)
        if visit.guided:
            return self.guide(desk, visit, event, by is not None)
        return self.update(desk, event), visit

    def _with_picture(self, event: dict[str, Any]) -> dict[str, Any]:
        """Swaps the name of a plot for the picture that the student saw in it."""
        if "picture" not in event:
            return event
        if event["picture"] not in self._pictures:
            raise ValueError("that plot was not ready")
        return event | {"picture": self._pictures[event["picture"]]}
