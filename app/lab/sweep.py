"""The clock for slow work: it runs in slices between frames. `core.Sweep` decides the steps."""

from collections.abc import Generator, Hashable, Iterator
from dataclasses import dataclass, field
from time import perf_counter

import core

# Seconds from the start of a frame. An event that arrives waits no longer than this and one step.
SLICE = 0.04

# Results as they come. None is a pause, at which the slice may end.
type Steps[T] = Iterator[T | None]


def end_of_slice() -> float:
    return perf_counter() + SLICE


@dataclass
class Sweep[T]:
    key: Hashable
    steps: Steps[T]
    found: list[T] = field(default_factory=list)
    done: bool = False
    # Whether `found` belongs to the state before the drag under way.
    stale: bool = False
    _refusal: str = ""

    def advance(self, deadline: float, at_least_once: bool) -> None:
        """Work that was refused is refused again, so that a part never passes for the whole."""
        while not (self.done or self._refusal) and (perf_counter() < deadline or at_least_once):
            at_least_once = False
            try:
                if (result := next(self.steps)) is not None:
                    self.found.append(result)
            except StopIteration:
                self.done = True
            except ValueError as cause:
                self._refusal = str(cause)
        if self._refusal:
            raise ValueError(self._refusal)


def outcome[T](work: "core.Sweep[T]") -> Generator[None, None, T]:
    """`yield from` this for the last result of a sweep of `core`, pausing after each fit."""
    while work.advance():
        yield
    return work.results[-1]
