"""The address of the instructors' page, and links to the other pages, each read as a choice.

`v=1&kind=lesson&lesson=ridge&…&end` holds what differs from the defaults; `from=…` holds a link.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from html import unescape
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from app.lab import link, options, visit
from app.lab.examples import opening_state
from app.lab.notation import counted
from app.lab.quiz import rounds
from app.lab.quiz.topics import TOPICS
from app.lab.teach.choice import KINDS, Choice

LONGEST_TITLE = 120
HEIGHTS = range(300, 2001)
# Quoting can make the lab's own link three times as long.
_LONGEST = 4 * link.LONGEST
_FIELDS = (
    *("kind", "lesson", "step", "topics", "seed", "questions", "roam"),
    *("options", "name", "height", "lab"),
)


def _whole(text: str, allowed: range, what: str) -> int:
    text = text.strip()
    if not (re.fullmatch(r"[0-9]{1,10}", text) and int(text) in allowed):
        raise ValueError(f"{what} is a whole number from {allowed[0]:,} to {allowed[-1]:,}")
    return int(text)


def _one_of(text: str, known: Mapping[str, Any], what: str) -> str:
    if text not in known:
        raise ValueError(f"this site has no {what} “{text[:40]}”")
    return text


def _set_up(fragment: str) -> str:
    """The lab's fragment as students should get it."""
    fragment = visit.split(fragment)[0]
    try:
        state = link.read(fragment) if fragment else opening_state()
    except link.MissingPointsError as lack:
        raise ValueError(
            f"its {counted(lack.count, 'point')} are too many for a link. Use fewer, or give "
            "students the file and the Data menu"
        ) from None
    if state.stage in ("right", "wrong"):
        state = replace(state, stage="offered", answer="", hints=0, changed_since=False)
    return link.write(state) if state.differences(opening_state()) else ""


def _options(query: str) -> options.Options:
    chosen, faults = options.read(query)
    if faults:
        raise ValueError(faults[0])
    return chosen


def with_field(choice: Choice, name: str, text: str) -> Choice:
    """Raises ValueError, naming the cause, if the text is bad."""
    named = tuple(filter(None, text.split(",")))
    match name:
        case "kind":
            return replace(choice, kind=_one_of(text, KINDS, "kind of page"))
        case "lab":
            return replace(choice, lab=_set_up(text))
        case "lesson":
            return replace(choice, lesson=_one_of(text, choice.lessons, "lesson"), step="")
        case "step":
            steps = choice.lessons[choice.lesson]["steps"]
            return replace(choice, step=text and _one_of(text, steps, "step"))
        case "topics":
            topics = frozenset(_one_of(each, TOPICS, "topic") for each in named)
            return replace(choice, topics=topics, questions=())
        case "seed":
            return replace(choice, seed=_whole(text, range(rounds.SEEDS), "a seed"))
        case "questions":
            round, _ = rounds.read(rounds.Round(choice.seed, named).link())
            return replace(choice, questions=round.families)
        case "roam":
            return replace(choice, roam=text == "1")
        case "options":
            chosen = _options(text)._replace(embed=False, projector=False, only=False)
            return replace(choice, options=chosen)
        case "name":
            if len(text) > LONGEST_TITLE:
                raise ValueError(f"a title has at most {LONGEST_TITLE} characters")
            return replace(choice, name=" ".join(text.encode(errors="replace").decode().split()))
        case "height":
            return replace(choice, height=_whole(text, HEIGHTS, "a height"))
    raise ValueError(f"there is no choice called “{name[:40]}”")


def _text(value: Any) -> str:
    if isinstance(value, options.Options):
        return value.query()
    if isinstance(value, frozenset | tuple):
        return ",".join(sorted(value) if isinstance(value, frozenset) else value)
    return str(int(value) if isinstance(value, bool) else value)


def write(choice: Choice) -> str:
    usual = Choice()
    names = [name for name in _FIELDS if getattr(choice, name) != getattr(usual, name)]
    # The site's first lesson may change, so a lesson that is in use is always named.
    if choice.kind != "lesson" and not choice.step:
        names = [name for name in names if name != "lesson"]
    pairs = [("v", "1"), *((name, _text(getattr(choice, name))) for name in names)]
    return f"{urlencode(pairs, safe=',', quote_via=quote)}&end"


def read(blank: Choice, fragment: str) -> Choice:
    """Raises ValueError, naming the cause."""
    if len(fragment) > _LONGEST:
        raise ValueError(f"it is longer than {_LONGEST:,} characters")
    if fragment.startswith("from="):
        return pasted(blank, unquote(fragment.removeprefix("from=")))
    if not fragment:
        return blank
    if not fragment.startswith("v=1&"):
        newer = re.match(r"v=\d", fragment)
        raise ValueError(
            "it was made by a newer version of Likelihood Lab" if newer else "it holds no choices"
        )
    if not fragment.endswith("&end"):
        raise ValueError("it was cut short")
    for name, text in parse_qsl(fragment, keep_blank_values=True)[1:-1]:
        blank = with_field(blank, name, text)
    return blank


def pasted(choice: Choice, text: str) -> Choice:
    """What a link to any page, or its embed code, shows."""
    if len(text) > _LONGEST:
        raise ValueError(f"it is longer than {_LONGEST:,} characters")
    if found := re.search(r'<iframe\s[^<>]*?src="([^"]*)"', text):
        text = unescape(found[1])
    parts = urlsplit(text.strip())
    path, fragment = parts.path.removesuffix("index.html").rstrip("/"), parts.fragment
    if path.endswith("/teach") and not fragment.startswith("from="):
        return read(Choice(choice.site, choice.lessons, lesson=choice.lesson), fragment)
    only = _options(parts.query).only
    if parts.query:
        choice = with_field(choice, "options", parts.query)
    if lesson := re.search(r"/lessons/([^/]+)$", path):
        choice = with_field(replace(choice, kind="lesson"), "lesson", lesson[1])
        return with_field(choice, "step", unquote(fragment) * only)
    if path.endswith("/quiz"):
        if not (fragment := visit.split(fragment)[0]):
            return replace(choice, kind="quiz")
        round, _ = rounds.read(fragment)
        return replace(
            choice, kind="quiz", seed=round.seed, questions=round.families, topics=frozenset()
        )
    if not fragment and f"{parts.scheme}://{parts.netloc}{path}/" != choice.site:
        raise ValueError("it is not a link to the lab, a lesson or a quiz")
    return with_field(replace(choice, kind="lab"), "lab", fragment)
