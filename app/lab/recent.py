"""Spares work on large columns that have not changed since the last frame."""

from collections.abc import Callable
from operator import is_


def remembered[*Arguments, T](function: Callable[[*Arguments], T]) -> Callable[[*Arguments], T]:
    """Gives the last result again for the very same objects, which must be immutable."""
    last: list[tuple[tuple[*Arguments], T]] = []

    def again(*arguments: *Arguments) -> T:
        if not (last and all(map(is_, arguments, last[0][0]))):
            last[:] = [(arguments, function(*arguments))]
        return last[0][1]

    return again
