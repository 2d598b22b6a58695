"""What one step of a lesson sets up and asks. It comes to the worker as JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from app.lab import framing, generator
from app.lab.examples import EXAMPLES
from app.lab.state import State

# One thing to do: {"set": {name: value}}, {"move": [index, x, y]}, {"add": [x, y]},
# {"press": [figure, x, y]} or {"stretch": [index, σ]}.
type Action = Mapping[str, Any]


@dataclass(frozen=True)
class Step:
    id: str
    # The name of an example or a real set, the columns of a table, or nothing.
    data: str | Mapping[str, Any] | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    controls: Sequence[str] = ()
    # Whether the student may add, move and delete points.
    points: bool = False
    # The parts of the lab beside the plot: objective, scores, weights, equations.
    show: Sequence[str] = ()
    # A picture of the lessons' own, then the layers of it to draw.
    exhibit: Sequence[str] = ()
    # Comparisons that all hold once the task is done.
    done: Sequence[str] = ()
    # Actions that do the task, or that play out a prediction.
    solve: Sequence[Action] = ()
    # Where a whole-number slider starts and ends, if not as in the lab.
    ranges: Mapping[str, Sequence[int]] = field(default_factory=dict)
    # The formulas of the live numbers in the text.
    numbers: Sequence[str] = ()

    def state(self) -> State:
        blank = State()
        if isinstance(self.data, str) and self.data in EXAMPLES:
            blank = blank.changed(EXAMPLES[self.data].changes())
        elif isinstance(self.data, str):
            from app.lab.data import sets

            blank = blank.changed(sets.changes(self.data))
        elif self.data:
            columns = [np.array(column, float) for column in self.data.values()]
            blank = blank.changed(framing.labelled(blank, list(self.data), columns))
        return blank.changed(generator.following(blank, self.settings))
