"""Numbers as people type them: 0,5 and .5 and 1/2 and 5e-1 and −0.5 and 1 000 and 2×10⁻³."""

import math
import re

LONGEST = 100

_PLAIN = str.maketrans("−–—‐⁄∕÷×·⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "----///xx0123456789-+")
_RAISED = re.compile("(?<=10)(?=[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+$)")
_SIGNED = re.compile(
    r"(?P<sign>[-+]?) ?(?P<digits>[\d.,][\d.,' ]*?)"
    r"(?: ?(?:e|[x*] ?10 ?(?:\^|\*\*)) ?(?P<power>[-+]? ?\d+))?",
    re.ASCII,
)
# Digits, perhaps in threes; then a decimal mark, which is not what parted the threes.
_DIGITS = re.compile(
    r"(?P<whole>\d*|[1-9]\d{0,2}(?P<gap>[,.' ])\d{3}(?:(?P=gap)\d{3})*)"
    r"(?:(?!(?P=gap))[.,](?P<part>(?:\d{3} )*\d*))?"
)


def read_number(text: str) -> float:
    """Raises ValueError, in plain text for the typist, if it is unreadable or ambiguous."""
    typed = " ".join(text.split())
    if not typed:
        raise ValueError("no number was typed")
    if len(typed) > LONGEST:
        raise ValueError(f"a number can have at most {LONGEST} characters")
    tidy = _RAISED.sub("^", typed)
    if re.search(r"(?<![\^⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹])[⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹]", tidy):
        raise _unreadable(typed)
    tidy = tidy.translate(_PLAIN).lower().replace("’", "'")
    top, slash, bottom = tidy.removesuffix("%").partition("/")
    if slash and re.search(r"\d \d", top):
        raise ValueError(f"“{typed}” can be read in two ways; write one fraction, such as 3/2")
    divisor = _decimal(bottom, typed) if slash else 1.0
    if divisor == 0:
        raise ValueError(f"“{typed}” divides by zero")
    value = _decimal(top, typed) / divisor / (100 if tidy.endswith("%") else 1)
    if not math.isfinite(value):
        raise ValueError(f"“{typed}” is too large")
    return value + 0.0


def _decimal(text: str, typed: str) -> float:
    signed = _SIGNED.fullmatch(text.strip())
    digits = signed and _DIGITS.fullmatch(signed["digits"])
    if not (signed and digits and (digits["whole"] or digits["part"])):
        raise _unreadable(typed)
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits[0]) and not signed["power"]:
        readings = digits[0].replace(",", "."), digits[0].replace(",", "")
        raise ValueError(f"“{digits[0]}” could mean {' or '.join(readings)}; write one of those")
    whole, part, power = digits["whole"], digits["part"] or "", signed["power"] or "0"
    whole = re.sub(r"\D", "", whole)
    return float(f"{signed['sign']}0{whole}.{part}e{power}".replace(" ", ""))


def _unreadable(typed: str) -> ValueError:
    return ValueError(f"“{typed}” is not a number such as 0.5, 1/2 or 5e-1")
