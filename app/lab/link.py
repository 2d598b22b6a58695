"""The URL fragment: `v=1&name=value&…&end`, holding whatever differs from the defaults."""

from urllib.parse import quote, unquote

from app.lab.state import CONTROLS, State, control_named, refusal

VERSION = 1
# Browsers carry more, but past this a link no longer survives being sent to anyone.
LONGEST = 100_000
_DEFAULTS = State()


def write(state: State) -> str:
    different = state.differences(_DEFAULTS)
    pairs = [
        f"{name}={_escaped(control.kind.write(getattr(state, name)))}"
        for name, control in CONTROLS.items()
        if name in different
    ]
    # The closing word tells a whole link from one that lost its tail.
    return "&".join([f"v={VERSION}", *pairs, "end"])


def _escaped(text: str) -> str:
    return quote(text, safe=",;")


def read(fragment: str) -> State:
    if len(fragment) > LONGEST:
        raise ValueError(f"it is longer than {LONGEST:,} characters")
    version, *pairs = fragment.split("&")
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
    return _DEFAULTS.changed(values)
