"""What a student has answered, as the browser keeps it.

Each answer is a record of its own, under its own key, written once and never changed. So two tabs
cannot undo each other's work, and a record that cannot be read is simply left alone.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from app.lab.quiz.bank import bank
from app.lab.quiz.rounds import MISSED, UNMET

FORMAT = 1
KIND = "likelihood-lab quiz progress"
LARGEST_FILE = 10_000_000
_KEY = re.compile(r"[\w/-]{1,60}", re.ASCII)


class Record(NamedTuple):
    family: str
    right: bool
    hints: int
    # As app.lab.quiz.marking reads it; empty if the student asked to be shown.
    response: str
    # Milliseconds since 1970.
    time: int
    # The link to its round.
    round: str

    def fields(self) -> dict[str, Any]:
        return {"format": FORMAT, **self._asdict()}


def _record(fields: Any) -> Record:
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise ValueError("one of its answers is in a format that this version does not know")
    values: list[Any] = [fields.get(name) for name in Record._fields]
    if list(map(type, values)) != [str, bool, int, str, int, str]:
        raise ValueError("one of its answers is damaged")
    return Record(*values)


class Tally(NamedTuple):
    right: int
    asked: int
    # How much it should be asked about: see rounds.choose.
    need: float


@dataclass(frozen=True)
class Progress:
    records: Mapping[str, Record] = field(default_factory=dict)
    # The keys of records that the browser has yet to confirm, and of those that make no sense.
    unsaved: frozenset[str] = frozenset()
    unreadable: frozenset[str] = frozenset()
    blocked: bool = False

    def with_stored(self, stored: Mapping[str, str | None]) -> "Progress":
        """After news of what the browser holds under some keys; None is nothing."""
        records, read, unreadable = dict(self.records), set(), set()
        for key, text in stored.items():
            if text is None:
                records.pop(key, None)
                continue
            try:
                records[key] = _record(json.loads(text))
                read.add(key)
            except (ValueError, RecursionError):
                unreadable.add(key)
        unsaved = frozenset(key for key in self.unsaved - read if key in records)
        # Once everything is saved, whatever stood in the way has gone.
        blocked = self.blocked and bool(unsaved or not self.unsaved)
        return Progress(records, unsaved, self.unreadable - set(stored) | unreadable, blocked)

    def adding(self, records: Mapping[str, Record]) -> "Progress":
        new = {key: record for key, record in records.items() if key not in self.records}
        return replace(self, records={**self.records, **new}, unsaved=self.unsaved | set(new))

    @cached_property
    def to_save(self) -> dict[str, str]:
        keys = sorted(self.unsaved - self.unreadable)
        return {key: json.dumps(self.records[key].fields(), separators=(",", ":")) for key in keys}

    def exported(self) -> str:
        answers = {key: record.fields() for key, record in self.records.items()}
        return json.dumps({"kind": KIND, "format": FORMAT, "answers": answers})

    @cached_property
    def in_order(self) -> list[Record]:
        return sorted(self.records.values(), key=lambda record: record.time)

    @cached_property
    def concepts(self) -> dict[str, Tally]:
        return tallies(self.in_order)


def tallies(records: Iterable[Record]) -> dict[str, Tally]:
    """By concept. A miss raises the need, each right answer lowers it, and a hint holds it up."""
    found: dict[str, Tally] = {}
    for record in records:
        if family := bank().get(record.family):
            right, asked, need = found.get(family.concept, (0, 0, UNMET))
            need = max(need / 2, UNMET if record.hints else 0.25) if record.right else MISSED
            found[family.concept] = Tally(right + record.right, asked + 1, need)
    return found


def imported(text: str) -> dict[str, Record]:
    """The records of an exported file. Raises ValueError, naming the cause, if any is bad."""
    if len(text) > LARGEST_FILE:
        raise ValueError(f"the file is larger than {LARGEST_FILE // 10**6} MB")
    try:
        file = json.loads(text)
    except (ValueError, RecursionError):
        file = None
    if not isinstance(file, dict) or file.get("kind") != KIND:
        raise ValueError("that is not a file of quiz progress, or it was cut short")
    if file.get("format") != FORMAT:
        raise ValueError("that file is from a newer version of Likelihood Lab")
    answers = file.get("answers")
    if not isinstance(answers, dict) or not all(map(_KEY.fullmatch, answers)):
        raise ValueError("that file is damaged")
    return {key: _record(fields) for key, fields in answers.items()}
