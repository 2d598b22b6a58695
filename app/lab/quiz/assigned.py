"""The quiz page inside a SCORM package: it keeps to the round that was set, and reports on it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from app.lab.desk import Desk
from app.lab.events import Event
from app.lab.present import Presentation
from app.lab.quiz import assignment, page, rounds
from app.lab.quiz.assignment import Assignment
from app.lab.quiz.sitting import HANDLERS
from app.lab.scene import Scene

_ENTERING = ("start", "restore", "step")


class Task(NamedTuple):
    families: tuple[str, ...]
    steps: Sequence[str] = ()
    first_seed: int | None = None


class Session(page.Session):
    """Unless its first event has `lms` (see lms.js), it is the ordinary page."""

    def task(self, lms: Mapping[str, Any]) -> Task:
        round, _ = rounds.read(lms["terms"]["round"])
        # Whoever only browses must not see the answers to the numbers that will count.
        same = lms["terms"]["sameNumbers"] and lms["recording"]
        return Task(round.families, first_seed=round.seed if same else None)

    def update(self, desk: Desk, event: Event) -> Desk:
        event, lms = _without_lms(event)
        set_work = self._opened(lms) if lms else desk.ongoing.get("lms")
        if set_work is None:
            return super().update(desk, event)
        if not isinstance(set_work, Assignment):
            return super().update(desk, event).keeping("lms", set_work)
        if event["type"] == "steps-done":
            return desk.keeping("lms", set_work.having_done(event["steps"]))
        if event["type"] == "quiz-begin":
            if event["on"] != "again" or not set_work.all_answered:
                return desk
            return _seated(desk, set_work.again())
        after = super().update(desk, event)
        sitting = after.ongoing.get("quiz")
        if sitting is None or not set_work.families:
            return after.keeping("lms", set_work)
        if event["type"] in _ENTERING:
            return _seated(after, set_work)
        if sitting.round != set_work.round or sitting.key:
            return desk
        return after.keeping("lms", set_work.answered(sitting.progress))

    def _opened(self, lms: Mapping[str, Any]) -> Assignment | dict[str, Any]:
        """The assignment, or else what to tell the launcher."""
        try:
            task = self.task(lms)
        except ValueError as cause:
            return {"stopped": f"This activity cannot be opened: {cause}. Tell your instructor."}
        try:
            work = assignment.resumed(lms["saved"], lms["score"], lms["status"], lms["afresh"])
        except ValueError as cause:
            why = f"Your saved work cannot be read: {cause}. It has been left as it is."
            return {"stopped": why, "afresh": True}
        pass_mark = lms["terms"]["passMark"]
        opened = assignment.opened(work, task.families, task.steps, pass_mark, task.first_seed)
        return opened.having_done(lms.get("done", ()))

    def present(self, desk: Desk, scene: Scene) -> Presentation:
        shown, set_work = super().present(desk, scene), desk.ongoing.get("lms")
        if set_work is None:
            return shown
        part = {"report": set_work}
        if isinstance(set_work, Assignment):
            part = {"report": set_work.report() | self.place(desk), "done": set_work.steps_done}
        return replace(shown, parts={**shown.parts, "lms": part})

    def place(self, desk: Desk) -> dict[str, str]:
        """What else to report, so as to reopen here. A round finds its own place."""
        return {}


def _without_lms(event: Event) -> tuple[Event, Any]:
    details = dict(event)
    if event["type"] != "restore":
        return details, details.pop("lms", None)
    values = details["values"] = dict(event["values"])
    return details, values.pop("lms", None)


def _seated(desk: Desk, set_work: Assignment) -> Desk:
    """At the first unanswered question of the latest attempt."""
    sitting = replace(desk.ongoing["quiz"], progress=set_work.progress)
    sitting = HANDLERS["quiz-resume"](sitting, link=set_work.round.link())
    return desk.keeping("quiz", sitting).keeping("lms", set_work)
