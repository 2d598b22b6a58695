"""A lesson page inside a SCORM package."""

from collections.abc import Mapping
from typing import Any

from app.lab.desk import Desk
from app.lab.lessons import closing, page
from app.lab.quiz import assigned


class Session(assigned.Session, page.Session):
    def task(self, lms: Mapping[str, Any]) -> assigned.Task:
        round = closing.sitting(lms["questions"]).round
        *steps, self._closing_step = lms["steps"]
        return assigned.Task(round.families if round else (), steps)

    def place(self, desk: Desk) -> dict[str, str]:
        step = desk.ongoing.get("step")
        return {"place": step.id if step else self._closing_step}
