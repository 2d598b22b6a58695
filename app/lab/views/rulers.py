"""Axes for quantities that span many powers of ten, and for counts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from app.lab.axes import Axis
from app.lab.kinds import Array
from app.lab.notation import number

# On a linear axis, bars this many times shorter than the longest can hardly be compared.
DWARFED = 20


def _power_of_ten(power: int) -> str:
    return number(10.0**power, 1).removeprefix("1×")


def log_axis(low: float, high: float, label: str = "") -> Axis:
    """From the half decade below `low` to the one above `high`."""
    first, last = math.floor(2 * math.log10(low) - 0.1), math.ceil(2 * math.log10(high) + 0.1)
    axis = Axis(10 ** (first / 2), 10 ** (last / 2), label, log=True, most_ticks=5)
    if last - first > 4:
        return axis
    powers = range(first // 2, last // 2 + 1)
    leads = (1, 2, 5) if last - first < 4 else (1, 3)
    values = (lead * 10.0**power for power in powers for lead in leads)
    inside = (at for at in values if axis.low <= at <= axis.high)
    return replace(axis, named=tuple((at, number(at, 1)) for at in inside))


def count_axis(values: Sequence[int], label: str = "") -> Axis:
    step = 1 if len(values) <= 16 else 2 if len(values) <= 32 else len(values) // 10
    named = tuple((float(at), str(at)) for at in values[::step])
    return Axis(values[0] - 0.6, values[-1] + 0.6, label, named=named)


@dataclass(frozen=True)
class WeightRuler:
    """Linear; or where some weights dwarf the rest, logarithmic away from zero."""

    axis: Axis
    # The size at which linear gives way to logarithmic; None if it never does.
    knee: float | None = None

    @classmethod
    def around(cls, weights: Array, small: Array) -> "WeightRuler":
        """Holds all the `weights`, and keeps the `small` ones readable."""
        largest, typical = float(np.abs(weights).max()), float(np.abs(small).max())
        if not typical or largest < DWARFED * typical:
            return cls(replace(Axis.around(np.append(weights, 0.0)), most_ticks=5))
        top = math.ceil(math.log10(largest))
        bottom = max(math.floor(math.log10(typical)), top - 12)
        knee = 10.0**bottom / 3
        places = np.arcsinh(np.append(weights, 0.0) / knee)
        low, high = float(places.min()), float(places.max())
        room = 0.08 * (high - low)
        named = [(0.0, "0")]
        step = (top - bottom) // 4 + 1
        for power in range(bottom + step - 1, top + 1, step):
            at = math.asinh(10.0**power / knee)
            named += [(at, _power_of_ten(power)), (-at, f"−{_power_of_ten(power)}")]
        inside = tuple(tick for tick in sorted(named) if low - room <= tick[0] <= high + room)
        axis = Axis(low - room, high + room, named=inside, meaning=lambda at: knee * math.sinh(at))
        return cls(axis, knee)

    def place(self, weights: ArrayLike) -> Array:
        values = np.asarray(weights, float)
        return values if self.knee is None else np.arcsinh(values / self.knee)

    @property
    def remark(self) -> str:
        return "" if self.knee is None else ", on a signed log scale"
