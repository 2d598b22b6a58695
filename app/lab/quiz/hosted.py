"""The quiz in a frame, or kept to one round: what it allows, and what the host may know of it."""

from typing import Any

from app.lab.buttons import button
from app.lab.desk import Desk
from app.lab.events import Event
from app.lab.quiz import rounds
from app.lab.quiz.rounds import Round
from app.lab.quiz.sitting import Sitting
from app.lab.visit import Visit

_ANSWERS = ("quiz-answer", "quiz-give-up")


def set_round(visit: Visit) -> Round | None:
    """The round that the page was opened on."""
    try:
        return rounds.read(visit.set_up)[0]
    except ValueError:
        return None


def allows(visit: Visit, event: Event) -> bool:
    leaving = event["type"] in ("quiz-home", "quiz-resume", "quiz-begin")
    return not (leaving and event.get("on") != "again" and visit.options.only and set_round(visit))


def _is_set(sitting: Sitting, chosen: Round | None) -> bool:
    """Any other round was drawn by what the student has missed before, so its questions tell."""
    return bool(sitting.round and chosen and sitting.round.families == chosen.families)


def noting(before: Desk, after: Desk, visit: Visit, event: Event, chosen: Round | None) -> Visit:
    """Counts an answer that this event has just given."""
    if event["type"] not in _ANSWERS:
        return visit
    was, now = before.ongoing["quiz"], after.ongoing["quiz"]
    record = now.record(was.at)
    if record is None or was.record(was.at):
        return visit
    named = _is_set(now, chosen)
    return visit.answered(
        f"{now.round.id}/{was.at}",
        question=record.family if named else None,
        right=record.right,
        hints=record.hints,
        total=len(now.round.families) if named else None,
    )


def shares(sitting: Sitting, visit: Visit, chosen: Round | None) -> bool:
    """Whether the screen, whose height the host hears, owes nothing to saved progress."""
    known = sitting.progress
    earlier = (known.records.keys() | known.unreadable) - {key for key, _ in visit.answers}
    if not earlier:
        return True
    if not (sitting.round and sitting.question and _is_set(sitting, chosen)):
        return False
    return not known.unreadable and f"{sitting.round.id}/{sitting.at}" not in earlier


def warning(sitting: Sitting, usual: dict[str, Any]) -> dict[str, Any]:
    """A frame may have no first screen, so the way to keep unsaved answers comes along."""
    if not (sitting.progress.blocked and sitting.progress.records and "warning" in usual):
        return {}
    return {"warning": {"html": usual["warning"]["html"] + button("Export", "quiz-export")}}


def parts(sitting: Sitting, visit: Visit, usual: dict[str, Any]) -> dict[str, Any]:
    chosen = set_round(visit)
    moved = chosen is not None and sitting.round != chosen
    return {
        **visit.parts(shares(sitting, visit, chosen), moved),
        **warning(sitting, usual),
        "link": {"fragment": visit.address(sitting.fragment)},
        "limits": {"absent": "other-rounds" if visit.options.only and chosen else ""},
    }
