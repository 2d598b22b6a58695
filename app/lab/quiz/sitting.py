"""Where a student stands on the quiz page, and what each event does to that."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from app.lab.notation import counted
from app.lab.quiz import marking, plots, progress, rounds, working
from app.lab.quiz.bank import bank
from app.lab.quiz.progress import Progress, Record
from app.lab.quiz.question import Question
from app.lab.quiz.rounds import Round
from app.lab.quiz.topics import TOPICS
from app.lab.quiz.working import Work


@dataclass(frozen=True)
class Sitting:
    progress: Progress = field(default_factory=Progress)
    # The slugs of the lessons that the site has.
    lessons: Sequence[str] = ()
    # The address of the page, for links to share.
    address: str = ""
    # Leads from the page to the top of the site.
    root: str = "../"
    # On the first screen: the topics ticked, and the round made for a class.
    topics: frozenset[str] = frozenset()
    shared: Round | None = None
    round: Round | None = None
    # The question on screen; one past the last is the summary.
    at: int = 0
    key: bool = False
    work: Work = field(default_factory=Work)
    # Why the last response could not be read.
    unread: str = ""
    glide: float = 1
    # Whether a challenge shows its solution in place of the student's try.
    solved: bool = False
    # Whether the next question has been made and fitted, ahead of need.
    prepared: bool = False
    # How many exports were asked for, and the text of the last.
    export: tuple[int, str] = (0, "")
    # Plain text, for the banner and for the panel on progress.
    message: str = ""
    news: str = ""

    @property
    def question(self) -> Question | None:
        if self.round is None or self.key or self.at >= len(self.round.families):
            return None
        return self.round.question(self.at)

    def record(self, at: int) -> Record | None:
        return self.progress.records.get(f"{self.round.id}/{at}") if self.round else None

    @property
    def open_question(self) -> Question | None:
        return None if self.record(self.at) else self.question

    @property
    def reached(self) -> int:
        """The first question without an answer."""
        size = len(self.round.families) if self.round else 0
        return next((at for at in range(size) if not self.record(at)), size)

    @property
    def fragment(self) -> str:
        if self.round is None:
            return ""
        return self.round.link("key" if self.key else str(self.at) if self.at else "")


def _go(sitting: Sitting, at: int) -> Sitting:
    at = min(at, sitting.reached)
    work = sitting.work if at == sitting.at else Work()
    return replace(sitting, at=at, work=work, unread="", glide=1, solved=False, prepared=False)


def _enter(sitting: Sitting, round: Round | None, place: str = "") -> Sitting:
    sitting = replace(sitting, round=round, key=place == "key", work=Work(), message="", news="")
    return _go(sitting, int(place) if place.isdecimal() else sitting.reached)


def _open(sitting: Sitting, fragment: str) -> Sitting:
    try:
        round, place = rounds.read(fragment) if fragment else (None, "")
    except ValueError as cause:
        return replace(_enter(sitting, None), message=f"This link could not be opened: {cause}.")
    return _enter(sitting, round, place or "0")


def _start(
    sitting: Sitting,
    fragment: str,
    stored: Mapping[str, str] | None = None,
    draft: Any = None,
    lessons: Sequence[str] = (),
    address: str = "",
    unsaved: Mapping[str, str] | None = None,
) -> Sitting:
    """`stored` is None where storage is blocked; `draft` is what `draft_of` last gave this tab.

    `unsaved` are the answers that only a lost worker held.
    """
    known = Progress(blocked=stored is None).with_stored(stored or {})
    known = known.adding(Progress().with_stored(unsaved or {}).records)
    sitting = _open(Sitting(known, lessons, address), fragment)
    with suppress(ValueError, TypeError):
        place, response, hints = draft
        if place == sitting.fragment and (question := sitting.open_question):
            if response:
                marking.mark(question, response)
            return replace(sitting, work=Work(str(response), int(hints)))
    return sitting


def draft_of(sitting: Sitting) -> list[Any]:
    return [sitting.fragment, sitting.work.response, sitting.work.hints]


def _new_seed() -> int:
    return Random().randrange(10**6)


def _begin(sitting: Sitting, on: str) -> Sitting:
    """`on` is "versus", "topics", "missed", or "again" for the same families with new numbers."""
    if on == "again" and sitting.round:
        return _enter(sitting, Round(_new_seed(), sitting.round.families))
    needs = {concept: tally.need for concept, tally in sitting.progress.concepts.items()}
    pool = rounds.pool(sitting.topics if on == "topics" else ())
    if on == "missed":
        pool = [family for family in bank().values() if needs.get(family.concept, 0) > rounds.UNMET]
    return _enter(sitting, rounds.choose(pool, _new_seed(), needs))


def _tick(sitting: Sitting, topics: list[str]) -> Sitting:
    """Ticks these topics, or unticks them if all are ticked."""
    named = set(topics) & set(TOPICS)
    ticked = sitting.topics - named if named <= sitting.topics else sitting.topics | named
    return replace(sitting, topics=ticked, shared=None)


def _share(sitting: Sitting, seed: str = "") -> Sitting:
    seed = seed.strip() or str(_new_seed())
    if not (seed.isdecimal() and len(seed) < len(str(rounds.SEEDS))):
        raise ValueError(f"a seed is a whole number from 0 to {rounds.SEEDS - 1}")
    return replace(sitting, shared=rounds.choose(rounds.pool(sitting.topics), int(seed), {}))


def _recorded(sitting: Sitting, question: Question, response: str, right: bool) -> Sitting:
    assert sitting.round is not None
    round, at, now = sitting.round, sitting.at, int(time.time() * 1000)
    record = Record(round.families[at], right, sitting.work.hints, response, now, round.link())
    known = sitting.progress.adding({f"{round.id}/{at}": record})
    glide = 0 if plots.glides(question) else 1
    return replace(sitting, progress=known, work=Work(), unread="", glide=glide)


def _answer(sitting: Sitting, seen: str, response: str | None = None) -> Sitting:
    """Without a response, what was done on the plot is handed in."""
    question = sitting.open_question
    if question is None or seen != sitting.fragment:
        return sitting
    response = sitting.work.response if response is None else response
    try:
        right = marking.mark(question, response).right
    except ValueError as cause:
        return replace(sitting, unread=str(cause))
    return _recorded(sitting, question, response, right)


def _give_up(sitting: Sitting, seen: str) -> Sitting:
    question = sitting.open_question
    if question is None or seen != sitting.fragment:
        return sitting
    return _recorded(sitting, question, "", right=False)


def _working(step: Callable[..., Work]) -> Callable[..., Sitting]:
    def handler(sitting: Sitting, **details: Any) -> Sitting:
        question = sitting.open_question
        if question is None:
            return sitting
        return replace(sitting, work=step(question, sitting.work, **details), unread="")

    return handler


def _prepare(sitting: Sitting) -> Sitting:
    if sitting.round and sitting.at + 1 < len(sitting.round.families):
        plots.asking(sitting.round.question(sitting.at + 1), Work())
    return replace(sitting, prepared=True)


def _export(sitting: Sitting) -> Sitting:
    return replace(sitting, export=(sitting.export[0] + 1, sitting.progress.exported()))


def _import(sitting: Sitting, text: str) -> Sitting:
    records = progress.imported(text)
    known = sitting.progress.adding(records)
    new = len(known.records) - len(sitting.progress.records)
    had = f" {len(records) - new:,} were here already." if new < len(records) else ""
    return replace(sitting, progress=known, news=f"Imported {counted(new, 'answer')}.{had}")


def _stored(sitting: Sitting, stored: Mapping[str, str | None]) -> Sitting:
    """Another tab may have answered, or erased, what this one shows."""
    sitting = replace(sitting, progress=sitting.progress.with_stored(stored))
    return sitting if sitting.at <= sitting.reached else _go(sitting, sitting.at)


def _erased(sitting: Sitting) -> Sitting:
    empty = Progress(blocked=sitting.progress.blocked)
    return _go(replace(sitting, progress=empty, news="Your progress was erased."), 0)


HANDLERS: dict[str, Callable[..., Sitting]] = {
    "start": _start,
    "restore": lambda sitting, values: _start(sitting, **values),
    "open": _open,
    "continue": _prepare,
    "dismiss": lambda sitting: replace(sitting, message=""),
    "quiz-begin": _begin,
    "quiz-resume": lambda sitting, link: _enter(sitting, rounds.read(link)[0]),
    "quiz-home": lambda sitting: _enter(sitting, None),
    "quiz-tick": _tick,
    "quiz-share": _share,
    "quiz-go": _go,
    "quiz-answer": _answer,
    "quiz-give-up": _give_up,
    "quiz-glide": lambda sitting, to, **_: replace(sitting, glide=max(0, min(to, 1))),
    "quiz-solution": lambda sitting: replace(sitting, solved=not sitting.solved),
    "quiz-hint": _working(lambda _, work: replace(work, hints=work.hints + 1)),
    "quiz-reset": _working(lambda _, work: Work(hints=work.hints)),
    "quiz-dial": _working(lambda q, work, name, value, **_: working.dial(q, work, name, value)),
    "pull": _working(lambda q, work, u, v, **_: working.press(q, work, u, v)),
    "move": _working(working.drag),
    "release": _working(lambda _, work: replace(work, stroke=())),
    "select": _working(working.select),
    "nudge": _working(working.nudge),
    "stored": _stored,
    "blocked": lambda sitting: replace(sitting, progress=replace(sitting.progress, blocked=True)),
    "erased": _erased,
    "quiz-import": _import,
    "quiz-export": _export,
    # The lab's plot sends these too; here they mean nothing.
    **dict.fromkeys(("hover", "insert", "delete"), lambda sitting, **_: sitting),
}
