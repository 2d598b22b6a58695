"""Just enough MathML to set the formulas. Parts are MathML; the page ships no typesetter."""

import re
from html import escape

from app.lab import notation


def var(name: str) -> str:
    return f"<mi>{escape(name)}</mi>"


def op(sign: str) -> str:
    return f"<mo>{escape(sign)}</mo>"


def num(value: float | None, digits: int = 3) -> str:
    return f"<mn>{notation.number(value, digits, trim=True)}</mn>"


def yours(value: float | None, digits: int = 3) -> str:
    """One of the student's own numbers, which stands out from the formula around it."""
    return num(value, digits).replace("<mn>", '<mn class="yours">')


def row(*parts: str) -> str:
    return f"<mrow>{''.join(parts)}</mrow>"


def sub(base: str, index: str) -> str:
    return f"<msub>{base}{index}</msub>"


def raised(base: str, power: str) -> str:
    # A sum, or a number like 2×10⁻⁵, needs brackets before it can take a power.
    bare = not base.startswith("<mrow><mo stretchy") and re.search("[×+−]", base)
    return f"<msup>{bracketed(base) if bare else base}{power}</msup>"


def squared(base: str) -> str:
    return raised(base, "<mn>2</mn>")


def over(top: str, bottom: str) -> str:
    return f"<mfrac>{top}{bottom}</mfrac>"


def bracketed(*parts: str, pair: str = "()") -> str:
    tall = "true" if any("<mfrac>" in part for part in parts) else "false"
    left, right = (f'<mo stretchy="{tall}" lspace="0" rspace="0">{sign}</mo>' for sign in pair)
    return row(left, *parts, right)


def magnitude(part: str) -> str:
    return bracketed(part, pair="||")


def log(part: str) -> str:
    return row('<mo lspace="0.17em" rspace="0.17em">log</mo>', part)


def total(index: str, *parts: str) -> str:
    return row(f'<munder><mo largeop="false" rspace="0.1em">∑</mo>{var(index)}</munder>', *parts)


def math(*parts: str, large: bool = False) -> str:
    return f'<math displaystyle="{str(large).lower()}">{"".join(parts)}</math>'
