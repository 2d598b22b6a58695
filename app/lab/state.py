"""Everything that decides what is on screen, and the one way to change it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from app.lab.controls import Control
from app.lab.kinds import NO_NUMBERS, POSITIVE
from app.lab.settings.data import DataSettings
from app.lab.settings.design_views import DesignViewSettings
from app.lab.settings.exhibits import ExhibitSettings
from app.lab.settings.generator import GeneratorSettings
from app.lab.settings.inference_views import InferenceViewSettings
from app.lab.settings.model import ModelSettings
from app.lab.settings.quiz import QuizSettings
from app.lab.settings.source import SourceSettings
from app.lab.settings.view import ViewSettings

type Changes = Mapping[str, Any]

# Closer edges than this share too many digits to tell the pixels between them apart.
NARROWEST = 1e-12
# Below these, the fifteenth power of x, or the square of σ, is lost to underflow.
LEAST_SPREAD = {"x": 1e-15, "y": 1e-40}


@dataclass(frozen=True, eq=False, repr=False)
class State(
    ExhibitSettings,
    QuizSettings,
    DesignViewSettings,
    InferenceViewSettings,
    ViewSettings,
    GeneratorSettings,
    SourceSettings,
    ModelSettings,
    DataSettings,
):
    def changed(self, changes: Changes) -> "State":
        """This state with other values. Raises ValueError, naming the cause, if any is bad."""
        values = checked(changes)
        if len(values.get("x", self.x)) != len(self.x):
            # What belonged to the old points cannot belong to the new.
            values = {"other_inputs": (), "errors": NO_NUMBERS, "held_out": NO_NUMBERS} | values
        state = self.but(**values)
        optional = [(name, getattr(state, name)) for name in ("errors", "held_out")]
        columns = [("y", state.y), *(("other_inputs", each) for each in state.other_inputs)]
        for name, column in [*columns, *(pair for pair in optional if len(pair[1]))]:
            if len(column) != len(state.x):
                raise ValueError(f"x has {len(state.x)} values but {name} has {len(column)}")
        for name in values.keys() & LEAST_SPREAD.keys():
            if len(values[name]) and 0 < np.ptp(values[name]) < LEAST_SPREAD[name]:
                raise ValueError(
                    f"{name} spans less than {LEAST_SPREAD[name]:g}; use smaller units"
                )
        if (state.errors < POSITIVE.low).any():
            raise ValueError("errors must all be greater than 0")
        for low, high in (("x_min", "x_max"), ("y_min", "y_max"), ("first_center", "last_center")):
            start, end = getattr(state, low), getattr(state, high)
            if end - start <= max(NARROWEST * max(abs(start), abs(end)), 1e-90):
                raise ValueError(f"{high} must be greater than {low}")
        return state

    def but(self, **values: Any) -> "State":
        """`dataclasses.replace`, for values that need no check, at a tenth of its cost."""
        state = object.__new__(State)
        vars(state).update(vars(self), **values)
        return state

    def values(self, names: Iterable[str] | None = None) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (CONTROLS if names is None else names)}

    def differences(self, other: "State") -> set[str]:
        theirs = other.values()
        return {name for name, mine in self.values().items() if not _same(mine, theirs[name])}


CONTROLS: dict[str, Control] = {f.name: f.metadata["control"] for f in fields(State)}
UNDOABLE = frozenset(name for name, control in CONTROLS.items() if control.undoable)


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray):
        return one is other or np.array_equal(one, other)
    if isinstance(one, tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    return bool(one == other)


def control_named(name: str) -> Control:
    if name not in CONTROLS:
        raise ValueError(f'there is no setting called "{name[:40]}"')
    return CONTROLS[name]


def refusal(name: str) -> ValueError:
    return ValueError(f"{name} must be {CONTROLS[name].kind.describe()}")


def checked(changes: Changes) -> dict[str, Any]:
    values = {}
    for name, value in changes.items():
        kind = control_named(name).kind
        try:
            values[name] = kind.check(value)
        except (ValueError, OverflowError):
            raise refusal(name) from None
    return values
