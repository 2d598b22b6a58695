"""The patch that goes to the page: JSON for what changed, with its arrays in one buffer."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

type Frame = Mapping[str, Mapping[str, Any]]
type Encoded = tuple[str, bytes]
type Sent = dict[tuple[str, str], tuple[Any, Encoded]]

_PLAIN = frozenset((str, int, float))


def encode(value: Any) -> Encoded:
    """JSON in which each array is `{"$": [bytes per number, length]}`, and those arrays' bytes."""
    buffers = []

    def placeholder(array: Any) -> Any:
        if not isinstance(array, np.ndarray):
            return array.item()
        buffers.append(array.tobytes())
        # Every array starts on a multiple of eight, as a Float64Array must.
        buffers.append(bytes(-array.nbytes % 8))
        return {"$": [array.itemsize, array.size]}

    text = json.dumps(value, default=placeholder, allow_nan=False, separators=(",", ":"))
    return text, b"".join(buffers)


class Wire:
    """Remembers what the page was sent, so that only changed properties go again."""

    def __init__(self) -> None:
        self._sent: Sent = {}

    def forget(self, name: str) -> None:
        """Send all of `name` next time: the student has changed it on the page."""
        self._sent = {key: sent for key, sent in self._sent.items() if key[0] != name}

    def patch(self, frame: Frame) -> Encoded:
        """A JSON list of `[name, property, value]`, and its buffer."""
        fresh: Sent = {}
        same: Sent = {}
        for name, properties in frame.items():
            for prop, value in properties.items():
                old, old_encoded = self._sent.get((name, prop), (self, None))
                if value is old or (
                    type(value) in _PLAIN and type(old) is type(value) and value == old
                ):
                    continue
                encoded = encode([name, prop, value])
                # An equal value is remembered too: if it comes again, it need not be encoded.
                (same if encoded == old_encoded else fresh)[name, prop] = value, encoded
        self._sent |= fresh | same
        texts = [text for _, (text, _) in fresh.values()]
        return f"[{','.join(texts)}]", b"".join(data for _, (_, data) in fresh.values())
