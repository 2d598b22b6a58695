"""A student's work on an assignment, as an LMS keeps it in SCORM's `cmi.suspend_data`.

`v1|best|finished|bank|questions|seed|attempt|steps|answers|checksum`. Every later version starts
with the same three fields, so that an older reader can still keep the score.
"""

import re
import zlib
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, unquote

LONGEST = 4096
_STEP = 6
_HEAD = r"v(\d{1,4})\|(100|\d\d?(?:\.\d\d?)?|)\|([01])\|"
_ANSWER = r"([RW])(\d)([^;|]*);"
_WHOLE = re.compile(
    _HEAD + r"(\d{1,6})\|(\w{8})\|(\d{1,9})\|(\d{1,9})\|(\w*)\|([^|]*)\|\w{8}", re.ASCII
)


class Answer(NamedTuple):
    right: bool
    hints: int
    # Empty if the student asked to be shown, or if it could not be kept.
    response: str


class Suspended(NamedTuple):
    # The highest score of any attempt, from 0 to 100.
    best: float | None = None
    # Whether any attempt has reached its end.
    finished: bool = False
    # The latest attempt: the version of the bank, the checksum of its families, and its seed.
    bank: int = 0
    questions: str = ""
    seed: int = 0
    attempt: int = 1
    # The `step_mark` of each step of the lesson that is done.
    steps: frozenset[str] = frozenset()
    answers: tuple[Answer, ...] = ()


def checksum(parts: Iterable[str]) -> str:
    return f"{zlib.crc32(','.join(parts).encode()):08x}"


def step_mark(step: str) -> str:
    return checksum([step])[:_STEP]


def write(work: Suspended) -> str:
    """Every verdict is kept. Where the responses are too long, the longest are left out, whole."""
    best = "" if work.best is None else f"{work.best:g}"
    steps = "".join(sorted(work.steps))
    head = (
        f"v1|{best}|{work.finished:d}|{work.bank}|{work.questions}|{work.seed}|{work.attempt}|"
        f"{steps}|"
    )
    verdicts = [f"{'R' if right else 'W'}{min(hints, 9)}" for right, hints, _ in work.answers]
    responses = [quote(each.response, safe=",:/", errors="replace") for each in work.answers]
    room = LONGEST - len(head) - len("R0;") * len(verdicts) - len("|checksum")
    while sum(map(len, responses)) > max(room, 0):
        responses[responses.index(max(responses, key=len))] = ""
    text = head + "".join(f"{a}{b};" for a, b in zip(verdicts, responses, strict=True))
    return f"{text}|{checksum([text])}"


def salvaged(text: str) -> Suspended:
    """The score alone, from data that is otherwise unreadable."""
    head = re.match(_HEAD, text, re.ASCII)
    return Suspended(float(head[2]) if head[2] else None, head[3] == "1") if head else Suspended()


def read(text: str) -> Suspended:
    """Raises ValueError, naming the cause."""
    if re.match(r"v(?!1\|)\d+\|", text):
        raise ValueError("it was saved by a newer version of Likelihood Lab")
    found = _WHOLE.fullmatch(text)
    if not found or checksum([text[:-9]]) != text[-8:]:
        raise ValueError("it is damaged, or belongs to another activity")
    bank, questions, seed, attempt, steps, answers = found.groups()[3:]
    return salvaged(text)._replace(
        bank=int(bank),
        questions=questions,
        seed=int(seed),
        attempt=int(attempt),
        steps=frozenset(steps[at : at + _STEP] for at in range(0, len(steps), _STEP)),
        answers=tuple(
            Answer(verdict == "R", int(hints), unquote(response))
            for verdict, hints, response in re.findall(_ANSWER, answers)
        ),
    )
