"""A column of dates, as numbers that suit an axis: years, or days or hours from the start."""

import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import numpy as np

from app.lab.kinds import Array

_DAY = 86_400
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MONTH_NAMES = "january february march april may june july august september october november"
_MONTHS = {
    name[:length]: number
    for number, name in enumerate([*_MONTH_NAMES.split(), "december"], 1)
    for length in (3, 4, None)
}
_TIME = (
    r"(?:[T ,]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:Z|UTC|GMT)?(?P<zone>[-+]\d\d(?::?\d\d)?)?)?"
)
_NAME, _YEAR = r"(?P<month>[a-z]{3,9})\.?", r"(?P<year>\d{4}|\d\d)"
_FORMS = [
    re.compile(form + _TIME, re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})(?P<gap>[-/.])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)",
        r"(?P<year>\d{4})[-/](?P<month>\d\d)",
        r"(?P<month>\d\d?)/(?P<year>\d{4})",
        rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
        rf"(?P<first>\d\d?)(?P<gap>[-/])(?P<next>\d\d?)(?P=gap){_YEAR}",
        rf"(?P<day>\d\d?)\.?[- /]{_NAME}[- /,]+{_YEAR}",
        rf"{_NAME} (?P<day>\d\d?),? (?P<year>\d{{4}})",
        rf"{_NAME}[- ](?P<year>\d{{4}})",
    )
]
_SLASHED = re.compile(r"^ *(\d\d?)[-/](\d\d?)[-/]\d\d", re.MULTILINE)


def _moment(cell: str, order: str) -> datetime | None:
    cell = cell.strip()
    try:
        if cell[4:5] == cell[7:8] == "-" and len(cell) != 8:
            return datetime.fromisoformat(cell)
    except ValueError:
        pass
    found = next(filter(None, (form.fullmatch(cell) for form in _FORMS)), None)
    if not found:
        return None
    part = found.groupdict()
    day, month = part.get("day", "1"), part.get("month", "")
    if "first" in part:
        day, month = (part["first"], part["next"])[:: 1 if order == "day" else -1]
    year, hour = int(part["year"]), int(part["hour"] or 0)
    if len(part["year"]) == 2:
        # As spreadsheets read it.
        year += 2000 if year < 30 else 1900
    if part["half"]:
        hour = hour % 12 + 12 * (part["half"].lower() == "pm")
    try:
        zone = datetime.fromisoformat(f"2000-01-01T00:00{part['zone'] or 'Z'}").tzinfo
        number = _MONTHS.get(month.lower()) or int(month)
        start = datetime(year, number, int(day), hour, int(part["minute"] or 0), tzinfo=zone)
        return start + timedelta(seconds=float(part["second"] or 0))
    except (ValueError, OverflowError):
        return None


def is_date(cell: str) -> bool:
    return bool(_moment(cell, "day") or _moment(cell, "month"))


def possible_orders(cells: Sequence[str]) -> tuple[set[str], str]:
    """Whether "day" or "month" comes first, as far as the column shows, and a doubtful date."""
    pairs = {(int(a), int(b)) for a, b in _SLASHED.findall("\n".join(cells))}
    proven = {"day" for a, _ in pairs if a > 12} | {"month" for _, b in pairs if b > 12}
    if len(proven) == 1 or all(a == b for a, b in pairs):
        return proven or {"day"}, ""
    examples = (c for c in cells if (m := _SLASHED.match(c)) and int(m[1]) != int(m[2]))
    return {"day", "month"}, next(examples, "")


def _seconds(moment: datetime | None) -> float:
    if moment is None:
        return math.nan
    return ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH).total_seconds()


def read_dates(cells: Sequence[str], order: str) -> tuple[Array, str]:
    """Each date as a number, or NaN, and the unit of those numbers."""
    known = {cell: _seconds(_moment(cell, order)) for cell in set(cells)}
    seconds = np.array([known[cell] for cell in cells])
    valid = seconds[np.isfinite(seconds)]
    if not len(valid):
        return seconds, ""
    first, span = float(valid.min()), float(valid.max() - valid.min())
    if span > 730 * _DAY:
        # Years of equal length keep equal times equally far apart.
        return (1970 + seconds / (365.2425 * _DAY)).round(9), "year"
    midnight = first // _DAY * _DAY
    hourly = span < 3 * _DAY and bool((valid % _DAY).any())
    unit, length = ("hours", 3600) if hourly else ("days", _DAY)
    start = np.datetime64(int(midnight // _DAY), "D")
    return (seconds - midnight) / length, f"{unit} from {start}"
