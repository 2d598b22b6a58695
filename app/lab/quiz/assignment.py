"""A round or a lesson that an LMS has set: the student's attempts, their score and their status."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from app.lab.quiz import suspended
from app.lab.quiz.bank import VERSION
from app.lab.quiz.progress import Progress, Record
from app.lab.quiz.rounds import SEEDS, Round
from app.lab.quiz.suspended import Answer, Suspended, checksum, step_mark


@dataclass(frozen=True)
class Assignment:
    families: tuple[str, ...]
    # The ids of a lesson's steps; a round has none.
    steps: Sequence[str]
    pass_mark: float | None
    work: Suspended
    # For the student, on what has changed since the work was saved.
    notice: str = ""

    @property
    def round(self) -> Round:
        return Round(self.work.seed, self.families)

    @property
    def progress(self) -> Progress:
        round, link = self.round, self.round.link()
        return Progress(
            {
                f"{round.id}/{at}": Record(self.families[at], *answer, at, link)
                for at, answer in enumerate(self.work.answers)
            }
        )

    @property
    def all_answered(self) -> bool:
        return len(self.work.answers) == len(self.families)

    @property
    def steps_done(self) -> list[str]:
        return [step for step in self.steps if step_mark(step) in self.work.steps]

    @property
    def status(self) -> str:
        if not self.work.finished:
            return "incomplete"
        if self.pass_mark is None:
            return "completed"
        return "passed" if (self.work.best or 0) >= self.pass_mark else "failed"

    def answered(self, known: Progress) -> "Assignment":
        """With what the page now knows of this attempt. An answer is never taken back."""
        answers = self.work.answers
        while record := known.records.get(f"{self.round.id}/{len(answers)}"):
            answers += (Answer(record.right, record.hints, record.response),)
        return self._with(answers=answers)

    def having_done(self, steps: Collection[str]) -> "Assignment":
        done = [step for step in self.steps if step in steps] + self.steps_done
        return self._with(steps=frozenset(map(step_mark, done)))

    def again(self) -> "Assignment":
        fresh = self._with(seed=_new_seed(), attempt=self.work.attempt + 1, answers=())
        return replace(fresh, notice="")

    def _with(self, **changes: Any) -> "Assignment":
        """An attempt counts as far as it has come, so that leaving halfway loses nothing."""
        now = replace(self, work=self.work._replace(**changes))
        work, done = now.work, len(now.steps_done)
        scores = [] if work.best is None else [work.best]
        if work.answers:
            scores.append(100 * sum(answer.right for answer in work.answers) / len(self.families))
        elif done and not self.families:
            scores.append(100 * done / len(self.steps))
        best = round(max(scores), 2) if scores else None
        finished = work.finished or (now.all_answered and done == len(self.steps))
        return replace(now, work=work._replace(best=best, finished=finished))

    def report(self) -> dict[str, Any]:
        """For the package's launcher. Released launchers read these fields: see docs/scorm.md."""
        return {
            "saved": suspended.write(self.work),
            "score": self.work.best,
            "status": self.status,
            "summary": self._summary(),
            "notice": self.notice,
        }

    def _summary(self) -> str:
        work, told = self.work, []
        if self.steps:
            told.append(f"{len(self.steps_done)} of {len(self.steps)} steps")
        if self.families:
            attempt = f"Attempt {work.attempt}: " * (work.attempt > 1)
            told.append(f"{attempt}{len(work.answers)} of {len(self.families)} answered")
        if work.best is not None:
            told.append(f"{'Best score' if work.attempt > 1 else 'Score'} {work.best:g}%")
        if self.pass_mark is not None and self.status != "passed":
            told.append(f"{self.pass_mark:g}% to pass")
        if self.status in ("passed", "completed"):
            told.append(self.status.title())
        return " · ".join(told)


def _new_seed() -> int:
    return Random().randrange(SEEDS)


def resumed(saved: str, score: str, status: str, afresh: bool) -> Suspended:
    """From what the LMS holds. Raises ValueError, naming the cause, if that is unreadable."""
    work = suspended.read(saved) if saved and not afresh else suspended.salvaged(saved)
    with suppress(ValueError):
        if (work.best or 0) < float(score) <= 100:
            work = work._replace(best=float(score))
    return work._replace(finished=work.finished or status in ("completed", "passed", "failed"))


def opened(
    work: Suspended,
    families: tuple[str, ...],
    steps: Sequence[str],
    pass_mark: float | None,
    first_seed: int | None,
) -> Assignment:
    """Without `first_seed`, even the first attempt has numbers of its own."""
    questions, notice = checksum(families), ""
    if not work.questions:
        seed = first_seed if work.best is None else None
        work = work._replace(seed=_new_seed() if seed is None else seed)
    elif work.questions != questions:
        if work.answers:
            notice = "The questions have changed since your last visit. Your score stands."
        work = work._replace(seed=_new_seed(), attempt=work.attempt + bool(notice), answers=())
    elif work.bank != VERSION and work.answers:
        notice = (
            "The questions have been revised since your last visit. Your marks stand, but "
            "those that you answered may now show other numbers."
        )
        work = work._replace(answers=tuple(each._replace(response="") for each in work.answers))
    work = work._replace(bank=VERSION, questions=questions)
    return Assignment(families, steps, pass_mark, work, notice)
