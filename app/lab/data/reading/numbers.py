"""A column of numbers as spreadsheets write them: 1,5 and 1 234.5 and (12) and $3 and 4 kg."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

_PLAIN = str.maketrans("−–－＋．，’\u00a0\u202f\u2009", "---+.,'   ")
_MONEY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽]|(?:CHF|EUR|USD|GBP) )"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+]?) ?(?P<money>{_MONEY}?) ?(?P<later_sign>-?)"
    r"(?P<digits>[.,]\d+|\d(?:[\d.,' ]{0,40}\d)?\.?)(?P<power>[eE][-+]?\d+)?(?P<last_sign>-?)"
    r" ?(?P<unit>(?:[%‰°€£¥₹₽$]|[^\W\d_²³])(?:[^\W\d_]|[/²³°]){0,9})?(?(open)\))"
)
# Digits, perhaps in threes (or the twos of India); then a decimal mark of another kind.
_DIGITS = re.compile(
    r"(?P<whole>\d*|[1-9]\d{0,2}(?P<gap>[,.' ])(?:\d{2,3}(?P=gap))*\d{3})"
    r"(?:(?!(?P=gap))[.,](?P<part>\d*))?"
)
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def _decimal_by(mark: str, other: str) -> re.Pattern[str]:
    """Finds a number that can be read only with `mark` as its decimal mark."""
    return re.compile(
        rf"[{mark}](?:\d{{1,2}}(?![\d.,])|\d{{4}}|\d+[eE][-+\d]|(?<=\d{{4}}.)\d"
        rf"|(?<=[{other}' ]\d{{3}}.)\d|(?<![1-9].)(?<![\d.,]0.)\d)"
        rf"|[{other}]\d{{2,3}}[{other}]\d{{3}}"
    )


# A cell is read again for each mark in it.
_LONGEST_PROOF = 100
_PROOFS = {".": _decimal_by(".", ","), ",": _decimal_by(",", ".")}


def _match(cell: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch(cell.translate(_PLAIN).strip())


def is_number(cell: str) -> bool:
    found = _match(cell)
    return bool(found and _DIGITS.fullmatch(found["digits"]))


def proven_marks(cells: Sequence[str]) -> set[str]:
    """The decimal marks that some number among the cells leaves no doubt about."""
    short = (cell for cell in cells if len(cell) <= _LONGEST_PROOF)
    joined = "\n".join(short).replace("．", ".").replace("，", ",")

    def proves(found: re.Match[str]) -> bool:
        start, end = joined.rfind("\n", 0, found.start()) + 1, joined.find("\n", found.end())
        return is_number(joined[start : None if end < 0 else end])

    return {mark for mark, proof in _PROOFS.items() if any(map(proves, proof.finditer(joined)))}


def doubtful(cells: Sequence[str]) -> int | None:
    """The first cell that, like 1,234, has two readings."""
    for at, cell in enumerate(cells):
        found = ("," in cell or "." in cell) and _match(cell)
        if found and not found["power"] and _EITHER_WAY.fullmatch(found["digits"]):
            return at
    return None


def _spelled(cell: str, mark: str) -> tuple[float, str]:
    """The value and its unit. `mark` settles only what the cell itself leaves open."""
    found = _match(cell)
    if not found:
        return math.nan, ""
    digits = found["digits"]
    if _EITHER_WAY.fullmatch(digits) and mark not in digits and not found["power"]:
        digits = re.sub(r"\D", "", digits)
    parts = _DIGITS.fullmatch(digits)
    signs = [s for s in found.group("open", "sign", "later_sign", "last_sign") if s]
    if not parts or len(signs) > 1:
        return math.nan, ""
    whole = re.sub(r"\D", "", parts["whole"])
    size = float(f"0{whole}.{parts['part'] or ''}{found['power'] or ''}")
    unit = found["money"].strip() + (found["unit"] or "")
    return -size if signs and signs != ["+"] else size, unit


def read_numbers(cells: Sequence[str], mark: str, plain: int = 0) -> tuple[list[float], str]:
    """Each value, or NaN, and the column's unit. A cell in another unit is NaN too.

    `plain` counts the column's other cells, which are bare numbers.
    """
    other, joined = "," if mark == "." else ".", "\0".join(cells)
    if other not in joined and "_" not in joined and joined.count("\0") == len(cells) - 1:
        with suppress(ValueError):
            return list(map(float, joined.replace(",", ".").split("\0"))), ""
    values, units = [], {}
    for at, cell in enumerate(cells):
        try:
            # Nearly every cell is plain, and float() is many times quicker than a pattern.
            if other in cell or "_" in cell:
                raise ValueError
            values.append(float(cell.replace(",", ".")))
        except ValueError:
            value, unit = _spelled(cell, mark)
            values.append(value)
            if unit:
                units[at] = unit
    usual, count = (Counter(units.values()).most_common(1) or [("", 0)])[0]
    if count and count < plain + sum(not math.isnan(value) for value in values) - len(units):
        usual = ""
    for at, unit in units.items():
        if unit != usual:
            values[at] = math.nan
    if usual in ("%", "‰"):
        # Among percentages, a bare 0.5 may mean a half.
        values = [v if at in units or v == 0 else math.nan for at, v in enumerate(values)]
    return values, usual
