"""The worker's side of the quiz page."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from app.lab import session
from app.lab.desk import Desk
from app.lab.events import Event
from app.lab.options import LIMITS
from app.lab.present import Presentation
from app.lab.quiz import hosted, posing, screens, working
from app.lab.quiz.sitting import HANDLERS, Sitting, draft_of
from app.lab.scene import Scene
from app.lab.visit import Visit


def present(sitting: Sitting) -> Presentation:
    round, question, known = sitting.round, sitting.question, sitting.progress
    html, picture, legend = posing.posed(sitting, question) if question else ("", None, "")
    report = ""
    if round and not question:
        report = screens.key(round) if sitting.key else screens.summary(sitting, round)
    answered = bool(question and sitting.record(sitting.at))
    keyed = question and not answered and working.takes_keys(question)
    parts: dict[str, Any] = {
        "warning": {"html": screens.warning(sitting)},
        "home": {"hidden": round is not None},
        "track": {"html": screens.track(sitting, round) if round and not sitting.key else ""},
        "asking": {"hidden": question is None},
        "question": {"html": html},
        "stage": {"hidden": picture is None},
        # Only a plot that takes keys is a stop for the Tab key.
        "area": {"tabIndex": 0, "role": "application"}
        if keyed
        else {"tabIndex": -1, "role": "img"},
        "legend": {"html": legend},
        "report": {"html": report},
        "banner": {"hidden": not sitting.message},
        "message": {"text": sitting.message},
        "link": {"fragment": sitting.fragment},
        "screen": {"showing": [sitting.fragment, answered]},
        "glide": {"waiting": answered and sitting.glide == 0},
        "save": {"records": known.to_save, "draft": draft_of(sitting)},
        "download": {"file": sitting.export},
        "work": {"unfinished": question is not None and not sitting.prepared},
    }
    if round is None:
        parts |= {
            "invitation": {"html": screens.invitation(sitting)},
            "chooser": {"html": screens.chooser(sitting)},
            "sharing": {"html": screens.sharing(sitting)},
            "history": {"html": screens.history(sitting)},
            "news": {"text": sitting.news},
            "export": {"disabled": not known.records},
        }
    return Presentation(parts, {"plot": picture} if picture else {})


class Session(session.Session):
    unused_options: Collection[str] = LIMITS

    def update(self, desk: Desk, event: Event) -> Desk:
        details = dict(event)
        handler, sitting = HANDLERS[details.pop("type")], desk.ongoing.get("quiz") or Sitting()
        try:
            sitting = handler(sitting, **details)
        except ValueError as cause:
            sitting = replace(sitting, message=f"That changed nothing: {cause}.")
        return desk.keeping("quiz", sitting)

    def present(self, desk: Desk, scene: Scene) -> Presentation:
        return present(desk.ongoing["quiz"])

    def guide(self, desk: Desk, visit: Visit, event: Event, by_host: bool) -> tuple[Desk, Visit]:
        if event["type"] == "reset":
            event = {"type": "open", "fragment": visit.set_up}
        if not hosted.allows(visit, event):
            told = "That changed nothing: only this round is offered here."
            return desk.keeping("quiz", replace(desk.ongoing["quiz"], message=told)), visit
        after = self.update(desk, event)
        return after, hosted.noting(desk, after, visit, event, hosted.set_round(visit))

    def guidance(
        self, desk: Desk, visit: Visit, scene: Scene, usual: dict[str, Any]
    ) -> dict[str, Any]:
        return hosted.parts(desk.ongoing["quiz"], visit, usual)
