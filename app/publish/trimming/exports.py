"""Drops the names that the runtime exports for extensions which the site does not ship.

They are nine in ten, and each would be linked at start-up. No code or data is changed.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

IMPORTS, EXPORTS = 2, 7
_HEADER = 8
# How Emscripten's script takes up an export: its name in the script, and in the runtime.
_TAKEN = re.compile(r'(?<=[;{])([\w$]+)=Module\["\1"\]=wasmExports\["([\w$]+)"\](?:\.value>>>0)?;')


def _number(data: bytes, at: int) -> tuple[int, int]:
    """An unsigned LEB128, and where it ends."""
    value = shift = 0
    while True:
        value |= (data[at] & 127) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 128:
            return value, at


def _written(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _written(value >> 7)


def sections(wasm: bytes) -> Iterator[tuple[int, bytes]]:
    at = _HEADER
    while at < len(wasm):
        size, start = _number(wasm, at + 1)
        yield wasm[at], wasm[start : start + size]
        at = start + size


def _entries(section: bytes) -> Iterator[tuple[str, bytes]]:
    count, at = _number(section, 0)
    for _ in range(count):
        length, start = _number(section, at)
        # After the name come its kind, in one byte, and its index.
        _, end = _number(section, start + length + 1)
        yield section[start : start + length].decode(), section[at:end]
        at = end


def pruned(wasm: bytes, script: str, loader: str, extensions: Iterable[bytes]) -> tuple[bytes, str]:
    """The runtime and its script, with the exports that they, the loader or an extension name."""
    imports = b"".join(dict(sections(each)).get(IMPORTS, b"") for each in (wasm, *extensions))
    words = Counter(re.findall(r"[\w$]+", _TAKEN.sub("", script) + loader))
    variables = {name: variable for variable, name in _TAKEN.findall(script)}

    def is_used(name: str) -> bool:
        imported = _written(len(name.encode())) + name.encode() in imports
        # One mention of its variable is the declaration.
        return imported or words[name] > 0 or words[variables.get(name, "")] > 1

    kept = {name: entry for name, entry in _entries(dict(sections(wasm))[EXPORTS]) if is_used(name)}
    exports = _written(len(kept)) + b"".join(kept.values())
    parts = [(kind, exports if kind == EXPORTS else body) for kind, body in sections(wasm)]
    joined = b"".join(bytes([kind]) + _written(len(body)) + body for kind, body in parts)
    return wasm[:_HEADER] + joined, _TAKEN.sub(lambda taken: taken[0] * (taken[2] in kept), script)
