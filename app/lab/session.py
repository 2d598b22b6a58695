"""The worker's side of the conversation: a batch of events in, one patch out."""

import json
from dataclasses import replace
from typing import Any

from app.lab.desk import Desk
from app.lab.events import Event, update
from app.lab.picture import Picture
from app.lab.present import Presentation, present
from app.lab.scene import Scene
from app.lab.state import State
from app.lab.wire import Wire


class Session:
    def __init__(self) -> None:
        self.desk = Desk(State())
        self._scene: Scene | None = None
        self._pictures: dict[str, Picture] = {}
        self._wire = Wire()

    def update(self, desk: Desk, event: Event) -> Desk:
        """Pages other than the lab add their own events here."""
        return update(desk, event)

    def present(self, desk: Desk, scene: Scene) -> Presentation:
        """Pages other than the lab add their own parts here."""
        return present(desk, scene)

    def handle(self, request: str) -> tuple[str, bytes]:
        """The reply as JSON, and the bytes of its arrays. If it raises, nothing has changed."""
        desk = self.desk
        refusals = {}
        for event in json.loads(request):
            # A caller of the page's API waits under this number, and hears of a refusal itself.
            ticket = event.pop("ticket", None)
            if "touched" in event:
                self._wire.forget(event.pop("touched"))
            try:
                desk = self.update(desk, self._with_picture(event))
            except ValueError as cause:
                if ticket is None:
                    desk = replace(desk, message=f"That changed nothing: {cause}.")
                else:
                    refusals[ticket] = str(cause)
        scene = Scene(desk.state, desk.focus, self._scene)
        shown = self.present(desk, scene)
        patch, arrays = self._wire.patch(shown.frame())
        self.desk, self._scene, self._pictures = desk, scene, shown.pictures
        return f'{{"refusals":{json.dumps(refusals)},"patch":{patch}}}', arrays

    def _with_picture(self, event: dict[str, Any]) -> Event:
        """Swaps the name of a plot for the picture that the student saw in it."""
        if "picture" not in event:
            return event
        if event["picture"] not in self._pictures:
            raise ValueError("that plot was not ready")
        return event | {"picture": self._pictures[event["picture"]]}
