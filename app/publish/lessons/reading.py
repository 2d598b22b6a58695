"""Reads a lesson file, and plays each step through to check what its text claims."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from markdown_it.token import Token

from app.content.data import SETS
from app.lab import kinds
from app.lab.desk import Desk
from app.lab.examples import EXAMPLES
from app.lab.kinds import Whole
from app.lab.lessons import showing
from app.lab.lessons.step import Step
from app.lab.state import CONTROLS
from app.lab.widgets import ESTIMATE
from app.publish.lessons import questions, tables
from app.publish.lessons.fields import Fields
from app.publish.lessons.prose import MARKDOWN, MistakeError, Prose, at_line, filled, line_of

LARGEST = 200_000
# Each is played through when the lesson is built.
MOST_STEPS = MOST_ACTIONS = 200
FRONT_MATTER = ("title", "part", "order", "aim", "discuss", "questions", "symbols")
LAB_BLOCK = (
    "data",
    "set",
    "controls",
    "ranges",
    "points",
    "show",
    "exhibit",
    "done",
    "solve",
    "starts",
    "ends",
)
WIDGETS = (*(name for name, control in CONTROLS.items() if control.widget), ESTIMATE)
# The id of the step that closes every lesson.
CLOSING = "check-yourself"
_NO_ACTION = "solve lists actions, such as set: {gamma: 0.1}"
_GESTURES = {
    "add": ("x", "y"),
    "move": ("index", "x", "y"),
    "press": ("figure", "x", "y"),
    "stretch": ("index", "σ"),
}
_OPTION = re.compile(r"\[([ x])\] (.*?)(?: :: (.*))?", re.DOTALL)


@dataclass(frozen=True)
class Option:
    html: str
    right: bool
    feedback: str


@dataclass(frozen=True)
class Section:
    """A step with its texts, as HTML: before the task, the task, and what follows it."""

    step: Step
    title: str
    before: str
    task: str
    options: Sequence[Option]
    after: str
    symbols: frozenset[str]


@dataclass(frozen=True)
class Lesson:
    slug: str
    title: str
    part: str
    order: float
    aim: str
    discuss: str
    # What each symbol means in this lesson, as HTML, where the glossary's meaning will not do.
    symbols: dict[str, str]
    sections: Sequence[Section]
    # The id of a family of the bank, or a question of the lesson's own.
    questions: Sequence[str | dict[str, Any]]


def read(path: Path) -> Lesson:
    """Raises ValueError as `file:line: cause`."""
    try:
        if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", path.stem):
            raise MistakeError(1, "name the file in lower-case letters, digits and hyphens")
        if path.stat().st_size > LARGEST:
            raise MistakeError(1, f"a lesson may have at most {LARGEST:,} bytes")
        try:
            text = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object[: error.start].count(b"\n") + 1
            raise MistakeError(line, "this is not UTF-8; save the file as UTF-8") from None
        return _lesson(path, MARKDOWN.parse(text))
    except MistakeError as mistake:
        raise ValueError(f"{path}:{mistake.line}: {mistake}") from None


def _fenced(tokens: Sequence[Token], kind: str) -> list[Token]:
    return [token for token in tokens if token.type == "fence" and token.info.strip() == kind]


def _lesson(path: Path, tokens: Sequence[Token]) -> Lesson:
    if not tokens or tokens[0].type != "front_matter":
        raise MistakeError(1, "a lesson starts with its title between two lines of ---")
    front, own = Fields(tokens[0].content, 2, FRONT_MATTER), _fenced(tokens, "question")
    body = [token for token in tokens[1:] if not _fenced([token], "question")]
    starts = [
        at for at, t in enumerate(body) if (t.type, t.tag, t.level) == ("heading_open", "h2", 0)
    ]
    if starts[:1] != [0]:
        raise MistakeError(line_of(body[0]) if body else 1, "start each step with a ## heading")
    if len(starts) > MOST_STEPS:
        raise MistakeError(
            line_of(body[starts[MOST_STEPS]]), f"a lesson may have at most {MOST_STEPS} steps"
        )
    sections: list[Section] = []
    for start, end in zip(starts, [*starts[1:], len(body)], strict=True):
        section = _section(
            body[start:end], sections[-1].step if sections else Step(""), path.parent
        )
        if section.step.id in (CLOSING, *(earlier.step.id for earlier in sections)):
            raise MistakeError(line_of(body[start]), "another step has this title")
        sections.append(section)
    line = front.line("symbols")
    return Lesson(
        path.stem,
        front.get("title", str),
        front.get("part", str, "More lessons"),
        front.get("order", float, 1000),
        front.get("aim", str, ""),
        front.get("discuss", str, ""),
        {str(k): Prose().line(str(v), line) for k, v in front.get("symbols", dict, {}).items()},
        sections,
        [*questions.of_the_bank(front), *map(questions.own, own)],
    )


def _section(tokens: Sequence[Token], previous: Step, folder: Path) -> Section:
    title, labs = tokens[1].content, _fenced(tokens, "lab")
    if len(labs) > 1:
        raise MistakeError(line_of(labs[1]), "a step has one lab block")
    line = line_of(labs[0]) + 1 if labs else line_of(tokens[0])
    lab = Fields(labs[0].content if labs else "", line, LAB_BLOCK)
    body = [token for token in tokens[3:] if token not in labs]
    quote = [at for at, t in enumerate(body) if t.type.startswith("blockquote") and not t.level]
    if len(quote) > 2:
        raise MistakeError(line_of(body[quote[2]]), "a step has one task")
    opens, closes = quote or (len(body), len(body))
    prose = Prose()
    before = prose.blocks(body[:opens])
    task, options = _task(body[opens + 1 : closes], prose)
    after = prose.blocks(body[closes + 1 :])
    if task and not options and not ("done" in lab and "solve" in lab):
        raise MistakeError(line, "a task needs done and solve in the lab block, or else options")

    name = re.sub(r"\W+", "-", title.lower()).strip("-") or "step"
    step = replace(_step(name, lab, previous, folder), numbers=list(prose.numbers))
    first, last = _played(step, lab, prose, asks=bool(options))
    options = [Option(filled(o.html, first), o.right, filled(o.feedback, last)) for o in options]
    texts = filled(before, first), filled(task, first), options, filled(after, last)
    return Section(step, title, *texts, frozenset(prose.symbols))


def _task(tokens: Sequence[Token], prose: Prose) -> tuple[str, list[Option]]:
    """A prediction ends in a list of `[x] right option` and `[ ] wrong option :: why not`."""
    listed = next((at for at, t in enumerate(tokens) if t.type == "bullet_list_open"), len(tokens))
    question, options = prose.blocks(tokens[:listed]), []
    for token in (token for token in tokens[listed:] if token.type == "inline"):
        if not (parts := _OPTION.fullmatch(token.content)):
            raise MistakeError(
                line_of(token), "start the right option with [x], and others with [ ]"
            )
        html, feedback = (prose.line(text or "", line_of(token)) for text in parts.group(2, 3))
        options.append(Option(html, parts[1] == "x", feedback))
    if options and sum(option.right for option in options) != 1:
        raise MistakeError(line_of(tokens[listed]), "mark exactly one option with [x]")
    return question, options


def _step(name: str, lab: Fields, previous: Step, folder: Path) -> Step:
    """Without data of its own, a step starts from the data and settings of the one before."""
    data, inherited = previous.data, previous.settings
    if "data" in lab:
        data, inherited = lab.get("data", str), {}
        if data == "none":
            data = None
        elif data not in (*EXAMPLES, *SETS):
            with at_line(lab.line("data")):
                data = tables.columns(folder, data)
    return Step(
        name,
        data,
        {**inherited, **_numbers_read(lab.get("set", dict, {}))},
        lab.names("controls", WIDGETS),
        lab.get("points", bool, False),
        lab.names("show", showing.READOUTS),
        lab.names("exhibit"),
        lab.names("done"),
        _numbers_read(lab.get("solve", list, [])),
        _ranges(lab),
    )


def _ranges(lab: Fields) -> dict[str, list[int]]:
    ranges = {}
    for name, ends in lab.get("ranges", dict, {}).items():
        kind = CONTROLS[name].kind if name in lab.names("controls") and name in CONTROLS else None
        pair = isinstance(ends, list) and list(map(type, ends)) == [int, int]
        if not (isinstance(kind, Whole) and pair and kind.low <= ends[0] < ends[1] <= kind.high):
            raise MistakeError(
                lab.line("ranges"),
                f"{name} needs a whole-number slider and two ends within its own",
            )
        ranges[name] = ends
    return ranges


def _numbers_read(value: Any) -> Any:
    """YAML takes 1e-3 for text."""
    if isinstance(value, dict):
        return {str(name): _numbers_read(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_numbers_read, value))
    exponent = isinstance(value, str) and re.fullmatch(r"-?(\d+(\.\d*)?|\.\d+)e[-+]?\d+", value)
    return float(value) if exponent else value


def _check_shape(action: Any) -> None:
    if not isinstance(action, dict) or len(action) != 1:
        raise ValueError(_NO_ACTION)
    ((kind, details),) = action.items()
    if names := _GESTURES.get(kind):
        whole = isinstance(details, list) and len(details) == len(names)
        numbers = details[kind == "press" :] if whole else [None]
        if not all(isinstance(n, int | float) and abs(n) <= kinds.LARGEST for n in numbers):
            raise ValueError(f"{kind} takes [{', '.join(names)}]")


def _played(step: Step, lab: Fields, prose: Prose, asks: bool) -> list[list[str]]:
    """The live numbers as the step starts, and once its task is done."""
    with at_line(lab.line("set")):
        desk = Desk(step.state())
    with at_line(lab.line("exhibit")):
        start = showing.quantities(step, desk)
    with at_line(lab.line("solve")):
        if len(step.solve) > MOST_ACTIONS:
            raise ValueError(f"solve may list at most {MOST_ACTIONS} actions")
        for action in step.solve:
            _check_shape(action)
        try:
            end = showing.quantities(step, showing.solved(step))
        except (AttributeError, TypeError, LookupError):
            raise ValueError(_NO_ACTION) from None
    with at_line(lab.line("done")):
        if step.done and not asks and all(map(start.holds, step.done)):
            raise ValueError("this is already true when the step starts")
    for name, known in (("starts", start), ("done", end), ("ends", end)):
        with at_line(lab.line(name)):
            for claim in lab.names(name):
                if not known.holds(claim):
                    when = "when the step starts" if known is start else "after solve"
                    raise ValueError(f'"{claim}" is not true {when}')
    numbers: list[list[str]] = [[], []]
    for formula, line in prose.numbers.items():
        with at_line(line):
            for texts, known in zip(numbers, (start, end), strict=True):
                texts.append(showing.written(known.value(formula)))
    return numbers
