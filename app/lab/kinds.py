"""The kinds of value that a control can hold: how each is checked, and spelled in a link."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol
from urllib.parse import quote, unquote

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]

LARGEST = 1e15
MAX_POINTS = 200_000
MAX_INPUTS = 12


class Kind(Protocol):
    def check(self, value: Any) -> Any:
        """The value as the state holds it; a ValueError completes "<name> must be …"."""

    def read(self, text: str) -> Any: ...

    def write(self, value: Any) -> str: ...

    def describe(self) -> str: ...


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _shortest(value: float) -> str:
    return repr(value).removesuffix(".0").replace("e+", "e")


@dataclass(frozen=True)
class Choice:
    labels: Mapping[str, str]

    def check(self, value: Any) -> str:
        if not isinstance(value, str) or value not in self.labels:
            raise ValueError
        return value

    def read(self, text: str) -> str:
        return text

    def write(self, value: str) -> str:
        return value

    def describe(self) -> str:
        return "one of " + ", ".join(f'"{name}"' for name in self.labels)


class Switch:
    def check(self, value: Any) -> bool:
        if not isinstance(value, bool):
            raise ValueError
        return value

    def read(self, text: str) -> bool | None:
        return {"1": True, "0": False}.get(text)

    def write(self, value: bool) -> str:
        return str(int(value))

    def describe(self) -> str:
        return "true or false (1 or 0 in a link)"


@dataclass(frozen=True)
class Whole:
    low: int
    high: int

    def check(self, value: Any) -> int:
        if not (_is_number(value) and self.low <= value <= self.high and value == int(value)):
            raise ValueError
        return int(value)

    def read(self, text: str) -> float:
        return float(text)

    def write(self, value: int) -> str:
        return str(value)

    def describe(self) -> str:
        return f"a whole number from {self.low} to {self.high}"


@dataclass(frozen=True)
class Number:
    low: float = -10 * LARGEST
    high: float = 10 * LARGEST
    null_means: str = ""

    def check(self, value: Any) -> float | None:
        if value is None and self.null_means:
            return None
        if not (_is_number(value) and self.low <= value <= self.high and math.isfinite(value)):
            raise ValueError
        return float(value)

    def read(self, text: str) -> float | None:
        return None if text == "null" else float(text)

    def write(self, value: float | None) -> str:
        return "null" if value is None else _shortest(value)

    def describe(self) -> str:
        null = f", or null ({self.null_means})" if self.null_means else ""
        return f"a number from {self.low:g} to {self.high:g}{null}"


@dataclass(frozen=True)
class Text:
    longest: int

    def check(self, value: Any) -> str:
        if not isinstance(value, str) or len(value) > self.longest:
            raise ValueError
        # A lone surrogate is no text, and could not be written into a link.
        return value.encode().decode()

    def read(self, text: str) -> str:
        return text

    def write(self, value: str) -> str:
        return value

    def describe(self) -> str:
        return f"text of at most {self.longest} characters"


@dataclass(frozen=True)
class Numbers:
    most: int = MAX_POINTS

    def check(self, value: Any) -> Array:
        if not isinstance(value, list | tuple | np.ndarray) or len(value) > self.most:
            raise ValueError
        if not isinstance(value, np.ndarray) and not set(map(type, value)) <= {int, float}:
            raise ValueError
        numbers = np.array(value, dtype=float)
        if numbers.ndim != 1 or not (np.abs(numbers) <= LARGEST).all():
            raise ValueError
        numbers.flags.writeable = False
        return numbers

    def read(self, text: str) -> list[float]:
        try:
            return list(map(float, text.split(","))) if text else []
        except ValueError:
            raise ValueError("that is not a list of numbers") from None

    def write(self, value: Array) -> str:
        return ",".join(map(_shortest, value.tolist()))

    def describe(self) -> str:
        return f"a list of at most {self.most:,} numbers, none beyond ±{LARGEST:g}"


@dataclass(frozen=True)
class Several:
    """A list of values of another kind."""

    each: Kind
    most: int

    def check(self, value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple) or len(value) > self.most:
            raise ValueError
        return tuple(map(self.each.check, value))

    def read(self, text: str) -> list[Any]:
        return [self.each.read(unquote(part)) for part in text.split(";")[:-1]]

    def write(self, value: tuple[Any, ...]) -> str:
        return "".join(f"{quote(self.each.write(part), safe=',')};" for part in value)

    def describe(self) -> str:
        return f"a list of at most {self.most}, each {self.each.describe()}"


POSITIVE = Number(1e-50, 1e50)
NO_NUMBERS = Numbers().check([])
