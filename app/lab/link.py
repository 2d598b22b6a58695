"""The URL fragment: `v=1&name=value&…&end`, holding whatever differs from the defaults.

Where the points would make it too long, `points=<count>-<digest>` stands for their columns, and the
page keeps them in the browser's storage under that key.
"""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, unquote

from app.lab.kinds import Array
from app.lab.recent import remembered
from app.lab.state import CONTROLS, Changes, State, control_named, refusal

VERSION = 1
# Browsers carry more, but past this a link no longer survives being sent to anyone.
LONGEST = 100_000
COLUMNS = ("x", "y", "other_inputs", "errors", "held_out")
_DEFAULTS = State()
_KEY = re.compile(r"&points=(\d{1,6}-[0-9a-f]{32})(?=&)")


class MissingPointsError(ValueError):
    """The link is whole, but its points are not at hand. `state` has everything else."""

    def __init__(self, state: State, count: int) -> None:
        super().__init__("its points are not in this browser")
        self.state, self.count = state, count


def write(state: State) -> str:
    different = state.differences(_DEFAULTS)
    names = [name for name in CONTROLS if name in different and name not in COLUMNS]
    settings = _pairs(state.values(names).items())
    columns = state.values(COLUMNS).values()
    # The closing word tells a whole link from one that lost its tail.
    opening, closing = f"v={VERSION}", f"{settings}&end"
    points = _written(*columns)
    if points is None or len(opening) + len(points) + len(closing) > LONGEST:
        points = f"&points={_key(*columns)}"
    return opening + points + closing


def storage_key(fragment: str) -> str | None:
    found = _KEY.search(fragment)
    return found[1] if found else None


def _pairs(values: Iterable[tuple[str, Any]]) -> str:
    written = ((name, CONTROLS[name].kind.write(value)) for name, value in values)
    return "".join(f"&{name}={quote(text, safe=',;')}" for name, text in written)


def _arrays(columns: tuple[Any, ...]) -> list[Array]:
    return [part for each in columns for part in (each if isinstance(each, tuple) else [each])]


@remembered
def _written(*columns: Any) -> str | None:
    """None where they could not fit, even at one digit and a comma each."""
    if 2 * sum(map(len, _arrays(columns))) > LONGEST:
        return None
    return _pairs(pair for pair in zip(COLUMNS, columns, strict=True) if len(pair[1]))


@remembered
def _key(*columns: Any) -> str:
    from hashlib import sha256

    digest = sha256(repr([len(each) for each in columns]).encode())
    for array in _arrays(columns):
        # Adding 0 turns −0 into 0, as the way back from storage does.
        digest.update((array + 0.0).astype("<f8").tobytes())
    return f"{len(columns[0])}-{digest.hexdigest()[:32]}"


def read(fragment: str, stored: Changes | None = None) -> State:
    """`stored` holds the columns that the browser has under the link's key, if it has any."""
    if len(fragment) > LONGEST:
        raise ValueError(f"it is longer than {LONGEST:,} characters")
    version, *pairs = _KEY.sub("", fragment, count=1).split("&")
    number = version.removeprefix("v=")
    if number == version or not (number.isdecimal() and len(number) < 6 and int(number) > 0):
        raise ValueError("it is not a link to the lab")
    if int(number) > VERSION:
        raise ValueError("it was made by a newer version of Likelihood Lab")
    if pairs[-1:] != ["end"]:
        raise ValueError("it was cut short")
    values = {}
    for pair in pairs[:-1]:
        name, _, text = pair.partition("=")
        kind = control_named(name).kind
        try:
            values[name] = kind.read(unquote(text, errors="strict"))
        except ValueError:
            raise refusal(name) from None
    state, key = _DEFAULTS.changed(values), storage_key(fragment)
    return state if key is None else _completed(state, key, stored or {})


def _completed(state: State, key: str, stored: Changes) -> State:
    empty = state.changed(_DEFAULTS.values(COLUMNS))
    try:
        whole = empty.changed({name: stored.get(name, ()) for name in COLUMNS})
    except ValueError:
        whole = empty
    if _key(*whole.values(COLUMNS).values()) != key:
        raise MissingPointsError(empty, int(key.partition("-")[0]))
    return whole
