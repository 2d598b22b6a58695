"""Numbers as a student should see them, and words coloured like the marks that they name."""

import math
from functools import lru_cache

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
MINUS = "−"


def superscript(whole: int) -> str:
    return str(whole).translate(_SUPERSCRIPTS)


def subscript(whole: int) -> str:
    return str(whole).translate(_SUBSCRIPTS)


def number(value: float | None, digits: int = 3, *, trim: bool = False) -> str:
    """`digits` significant digits, whatever the scale. `trim` drops trailing zeros."""
    return (
        "undefined" if value is None or math.isnan(value) else _number(float(value), digits, trim)
    )


# Most of the numbers on the page outlast a frame.
@lru_cache(maxsize=512)
def _number(value: float, digits: int, trim: bool) -> str:
    if value == 0:
        return "0"
    sign = MINUS if value < 0 else ""
    if math.isinf(value):
        return f"{sign}∞"
    mantissa, _, exponent = f"{abs(value):.{digits - 1}e}".partition("e")
    power = int(exponent)
    plain = -4 < power < (6 if trim else max(6, digits))
    if trim and power >= 6:
        # 1700000000 is a time that someone knows; 1.7×10⁹ is shorter only when it is round.
        plain = power < digits and len(mantissa.rstrip("0")) > 5
    text = f"{abs(value):.{max(0, digits - 1 - power)}f}" if plain else mantissa
    if trim and "." in text:
        text = text.rstrip("0").rstrip(".")
    return sign + text if plain else f"{sign}{text}×10{superscript(power)}"


def exact(value: float) -> str:
    """A value that the student set, with every digit that it has."""
    return number(value, 13, trim=True)


def rounded(value: float, digits: int = 2) -> float:
    return float(f"{value:.{digits}g}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def term(role: str, html: str) -> str:
    return f'<b class="{role}">{html}</b>'


MLE = term("mle", "MLE")
MAP = term("map", "MAP")
