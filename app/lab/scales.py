"""Reading a value off an axis, as closely as the eye could and no closer."""

import math
from dataclasses import dataclass
from functools import cached_property

from app.lab.axes import Axis, snap
from app.lab.notation import number

# A place is given to a power of ten that is at most this share of its axis.
FINEST = 1 / 200
_PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--", ",")


def _tick_value(text: str) -> float | None:
    """The number that a tick's text stands for, if it is one."""
    plain = text.replace("×10", "e")
    if "e" not in plain and plain[-1:] in "⁰¹²³⁴⁵⁶⁷⁸⁹":
        plain = plain.replace("10", "1e", 1)
    try:
        return float(plain.translate(_PLAIN))
    except ValueError:
        return None


@dataclass(frozen=True)
class Scale:
    axis: Axis
    # "across" or "up".
    way: str

    @property
    def bare(self) -> bool:
        return self.axis.named == ()

    @property
    def title(self) -> str:
        """The axis's title, less any remark that follows its name."""
        name = self.axis.label.partition(",")[0].partition(":")[0]
        return name if name and not self.bare else {"across": "position", "up": "height"}[self.way]

    @cached_property
    def _literal(self) -> bool:
        """Whether its ticks stand at their own values, as they do not on a squeezed scale."""
        ticks = [(at, _tick_value(text)) for at, text in self.axis.named or ()]
        return all(value is not None and math.isclose(at, value) for at, value in ticks)

    def text(self, value: float) -> str:
        axis, along = self.axis, float(self.axis.fraction(value))
        if math.isnan(along):
            return "none"
        if not -1e-6 <= along <= 1 + 1e-6:
            ends = ("off the left", "off the right", "off the bottom", "off the top")
            return ends[2 * (self.way == "up") + (along > 0)]
        if self.bare:
            return f"{abs(along):.0%}"
        if axis.meaning:
            return number(axis.meaning(value), 3, trim=True)
        if not self._literal:
            return self._among_ticks(value)
        if axis.log:
            return number(value, 3, trim=True)
        step = 10.0 ** math.floor(math.log10(axis.span * FINEST))
        return number(snap(float(value), step), 14, trim=True)

    def named(self, value: float) -> str:
        return f"{self.title} {self.text(value)}"

    def between(self, low: float, high: float) -> str:
        first, last = self.text(low), self.text(high)
        return first if first == last else f"{first} to {last}"

    def _among_ticks(self, value: float) -> str:
        ticks = sorted(self.axis.ticks())
        at, nearest = min(ticks, key=lambda tick: abs(tick[0] - value))
        # Names stand one apart, each for the width of its bar.
        reach = 0.5 if _tick_value(ticks[-1][1]) is None else self.axis.span * FINEST
        if abs(at - value) <= reach:
            return nearest
        below = [text for at, text in ticks if at < value]
        above = [text for at, text in ticks if at > value]
        if below and above:
            return f"between {below[-1]} and {above[0]}"
        return f"{'past' if below else 'before'} {nearest}"
