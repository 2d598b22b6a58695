"""How a question is written down: its numbers, formulas, tables and ways of going wrong."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import SupportsFloat

from app.lab import mathml, notation
from app.lab.quiz.question import Misconception, Numeric, Option, Slip, Statement

# Two decimal places always pass.
WITHIN = 0.01

_TOKEN = re.compile(r"(\d[\d.]*|log|cov|var|RSS|\S\u0302?)([₀-₉ᵢ]*)([²³ᵀ]*)")
_PLAIN = str.maketrans("₀₁₂₃₄₅₆₇₈₉ᵢ²³ᵀ", "0123456789i23T")


def show(value: float) -> str:
    """Every digit of a short decimal, else three; the same whatever the last bits of `value`."""
    if abs(value - round(value, 4)) < 1e-10:
        return notation.exact(round(float(value), 4))
    return notation.number(value * (1 + 1e-9), 3, trim=True)


def factor(value: float) -> str:
    """A number that follows an operator."""
    return f"({show(value)})" if value < 0 else show(value)


def listed(values: Iterable[float]) -> str:
    return ", ".join(map(show, values))


def added(values: Iterable[float]) -> str:
    return " + ".join(map(show, values)).replace("+ −", "− ")


def _atom(text: str) -> str:
    if text[0].isdigit():
        return f"<mn>{text}</mn>"
    if text == "log":
        return mathml.log("")
    if text in "()[]|‖Σ":
        return f'<mo stretchy="false" lspace="0" rspace="0">{text}</mo>'
    return mathml.var(text) if text[0].isalpha() else mathml.op(text)


def _typeset(text: str) -> str:
    if text.startswith("<"):
        return text
    parts = []
    for base, below, above in _TOKEN.findall(text):
        part = _atom(base)
        if below:
            part = mathml.sub(part, _atom(below.translate(_PLAIN)))
        parts.append(f"<msup>{part}{_atom(above.translate(_PLAIN))}</msup>" if above else part)
    return mathml.row(*parts)


def over(top: str, bottom: str) -> str:
    """A fraction, as one side of an `equation`."""
    return mathml.over(_typeset(top), _typeset(bottom))


def matrix(rows: Iterable[Iterable[float]]) -> str:
    cells = ("".join(f"<mtd><mn>{show(each)}</mn></mtd>" for each in row) for row in rows)
    body = "".join(f"<mtr>{row}</mtr>" for row in cells)
    return mathml.row(mathml.op("["), f"<mtable>{body}</mtable>", mathml.op("]"))


def equation(*sides: str) -> str:
    """Equal things, each set on its own, since a line cannot break inside MathML."""
    return " = ".join(mathml.math(_typeset(side), large="<mfrac>" in side) for side in sides)


def table(rows: Mapping[str, Iterable[float]]) -> str:
    lines = (
        f'<tr><th scope="row">{name}</th>{"".join(f"<td>{show(v)}</td>" for v in values)}</tr>'
        for name, values in rows.items()
    )
    return f'<table class="given">{"".join(lines)}</table>'


def slip(value: SupportsFloat, name: str, feedback: str) -> Slip[float]:
    return Slip(float(value), Misconception(name, feedback))


def claim(html: str, true: bool, name: str, feedback: str) -> Statement:
    """The feedback quotes its statement, since several may be shown together."""
    return Statement(html, true, Misconception(name, f"“{html}”: {feedback}"))


def options[K](key: K, offered: Mapping[K, tuple[str, str, str]]) -> list[Option]:
    """Each is its text, then the misconception and the feedback for when it is not the key."""
    return [
        Option(html, None if each == key else Misconception(name, feedback))
        for each, (html, name, feedback) in offered.items()
    ]


def numeric(
    value: float,
    label: str,
    slips: Sequence[Slip[float]],
    *,
    whole: bool = False,
    within: float = WITHIN,
) -> Numeric:
    """Keeps the slips that these numbers tell apart from the key, and from one another."""
    value = round(value) if whole else round(float(value), 10) + 0.0
    kept: list[Slip[float]] = []
    for wrong, misconception in slips:
        taken = [value, *(each.value for each in kept)]
        if all(abs(wrong - other) > 2.01 * within for other in taken):
            kept.append(Slip(round(wrong, 10) + 0.0, misconception))
    return Numeric(value, kept, within=None if whole else within, whole=whole, label=label)
