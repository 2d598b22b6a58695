"""Work too slow for one frame, done in slices between frames."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from time import perf_counter

# Seconds. An event that arrives during a slice waits no longer than this and one step.
SLICE = 0.04


@dataclass
class Sweep[T]:
    key: Hashable
    steps: Iterator[T]
    found: list[T] = field(default_factory=list)
    done: bool = False
    # Whether `found` belongs to the state before the drag under way.
    stale: bool = False

    def advance(self) -> None:
        deadline = perf_counter() + SLICE
        while not self.done and perf_counter() < deadline:
            try:
                self.found.append(next(self.steps))
            except StopIteration:
                self.done = True
