"""The worker's side of a lesson page. The page says which step is showing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from app.lab import session
from app.lab.desk import Desk
from app.lab.events import HANDLERS as LAB_EVENTS
from app.lab.events import Event
from app.lab.lessons import closing, showing
from app.lab.lessons.step import Step
from app.lab.present import Presentation
from app.lab.quiz import hosted
from app.lab.quiz import page as quiz
from app.lab.quiz.sitting import HANDLERS as QUIZ_EVENTS
from app.lab.scene import Scene
from app.lab.state import State
from app.lab.visit import Visit


def _entered(
    step: Mapping[str, Any] | None = None,
    questions: Sequence[Any] = (),
    values: Mapping[str, Any] | None = None,
    **situation: Any,
) -> Desk:
    """`values` are the settings that a lost worker had reached."""
    if step is None:
        return Desk(State()).keeping("quiz", closing.sitting(questions, **situation))
    entered = Step(**step)
    return Desk(entered.state().changed(values or {})).keeping("step", entered)


class Session(quiz.Session):
    def update(self, desk: Desk, event: Event) -> Desk:
        details = dict(event)
        kind, step = details.pop("type"), desk.ongoing.get("step")
        if kind in ("start", "restore", "step"):
            return _entered(**(details["values"] if kind == "restore" else details))
        if kind == "solve" and step:
            return replace(
                showing.solved(step), past=(*desk.past, desk.state), ongoing=desk.ongoing
            )
        # An event may still be on its way from the step before.
        if step is None:
            return super().update(desk, event) if kind in QUIZ_EVENTS else desk
        return session.Session.update(self, desk, event) if kind in LAB_EVENTS else desk

    def present(self, desk: Desk, scene: Scene) -> Presentation:
        if step := desk.ongoing.get("step"):
            return showing.present(step, desk, scene)
        return closing.present(desk.ongoing["quiz"])

    def guide(self, desk: Desk, visit: Visit, event: Event, by_host: bool) -> tuple[Desk, Visit]:
        """A lesson takes no data of the student's, and its questions are the same for all."""
        after = self.update(desk, event)
        if "quiz" not in desk.ongoing or "quiz" not in after.ongoing:
            return after, visit._replace(private=False)
        return after, hosted.noting(desk, after, visit, event, desk.ongoing["quiz"].round)

    def guidance(
        self, desk: Desk, visit: Visit, scene: Scene, usual: dict[str, Any]
    ) -> dict[str, Any]:
        if "step" in desk.ongoing:
            return visit.parts(shares=True, moved=bool(desk.past))
        sitting = desk.ongoing["quiz"]
        shares = hosted.shares(sitting, visit, sitting.round)
        return visit.parts(shares, moved=False) | hosted.warning(sitting, usual)
