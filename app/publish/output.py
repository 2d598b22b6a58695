"""Writes a site into a folder, replacing and removing only files that a build wrote there."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

RECORD = ".likelihood-lab.json"


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _written_before(out: Path) -> set[str]:
    """The files in `out` that are still as the last build left them."""
    record = out / RECORD
    try:
        hashes = dict(json.loads(record.read_text())) if record.exists() else {}
    except (ValueError, TypeError):
        raise ValueError(f"{record} is damaged. Remove the old site, or build elsewhere.") from None
    return {
        name
        for name, expected in hashes.items()
        if (path := out / name).is_file()
        and path.resolve().is_relative_to(out.resolve())
        and _hash(path.read_bytes()) == expected
    }


def write(files: Mapping[str, bytes], out: Path) -> None:
    ours = _written_before(out)
    for name, content in files.items():
        path = out / name
        if name not in ours and path.exists() and path.read_bytes() != content:
            raise ValueError(
                f"{path} was not written by a build, or was edited since. "
                "Move it, or build elsewhere with --out."
            )
    for name, content in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)
    (out / RECORD).write_text(json.dumps({name: _hash(data) for name, data in files.items()}))
    for name in ours - set(files):
        (out / name).unlink()
        folder = (out / name).parent
        if not any(folder.iterdir()):
            folder.rmdir()
