"""An axis: its range, its title and its round-numbered ticks."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from app.lab.kinds import Array
from app.lab.notation import number


def round_step(at_least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is not below `at_least`."""
    power = math.floor(math.log10(at_least))
    return next(
        step for lead in (1, 2, 5, 10) if (step := float(f"{lead}e{power}")) >= at_least * 0.999999
    )


def snap(value: float, step: float) -> float:
    """The nearest multiple of a round step, without floating-point litter."""
    return round(round(value / step) * step, -math.floor(math.log10(step) + 1e-9)) + 0.0


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    label: str = ""
    log: bool = False
    most_ticks: int = 7
    # Ticks at these values with these texts, in place of round numbers.
    named: tuple[tuple[float, str], ...] | None = None
    # On a squeezed scale, the quantity that a place stands for.
    meaning: Callable[[float], float] | None = field(default=None, compare=False)

    @classmethod
    def around(cls, values: ArrayLike, label: str = "", margin: float = 0.08) -> "Axis":
        """An axis with round edges that holds every finite value with room to spare."""
        finite = np.asarray(values, dtype=float)
        finite = finite[np.isfinite(finite)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (-1.0, 1.0)
        size = max(abs(low), abs(high))
        spread = high - low > max(1e-10 * size, 1e-80)
        room = (high - low) * margin if spread else (size / 2 if size > 1e-80 else 1.0)
        step = round_step(room / 4)
        return cls(snap(low - room, step), snap(high + room, step), label)

    @property
    def span(self) -> float:
        return self.high - self.low

    def fraction(self, values: ArrayLike) -> Array:
        """How far along the axis each value lies: 0 at its low end, 1 at its high end."""
        at = np.asarray(values, dtype=float)
        if self.log:
            logs = np.log(np.maximum(at, 1e-300)) - math.log(self.low)
            return np.asarray(logs / math.log(self.high / self.low))
        return np.asarray((at - self.low) / self.span)

    def value(self, fraction: float) -> float:
        """The value under a pointer, rounded to less than a pixel so that links stay short."""
        if self.log:
            return float(f"{self.low * (self.high / self.low) ** fraction:.3g}")
        return snap(self.low + fraction * self.span, 10 ** math.floor(math.log10(self.span / 1000)))

    def grid(self, count: int) -> Array:
        if self.log:
            return np.geomspace(self.low, self.high, count)
        return np.linspace(self.low, self.high, count)

    def ticks(self) -> tuple[tuple[float, str], ...]:
        if self.named is not None:
            return self.named
        if self.log:
            first, last = math.ceil(math.log10(self.low)), math.floor(math.log10(self.high))
            powers = range(first, last + 1, (last - first) // self.most_ticks + 1 or 1)
            return tuple((10.0**p, number(10.0**p, 1).removeprefix("1×")) for p in powers)
        size = max(abs(self.low), abs(self.high))
        # Long labels need more room than short ones.
        crowded = size / self.span > 1e4
        step = round_step(self.span / (min(3, self.most_ticks) if crowded else self.most_ticks))
        multiples = range(math.ceil(self.low / step - 1e-9), math.ceil(self.high / step) + 1)
        values = [at for k in multiples if (at := snap(k * step, step)) <= self.high]
        return tuple((at, number(at, 14, trim=True)) for at in values)
