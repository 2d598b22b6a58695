"""Hashing and zipping of the site's files."""

import gzip
import hashlib
from pathlib import Path

from app.publish.downloads import cached_folder


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def zipped(content: bytes) -> bytes:
    """Zipped here, since many hosts compress nothing; and only once, since it is slow."""

    def make(out: Path) -> None:
        (out / "zipped").write_bytes(gzip.compress(content, mtime=0))

    return (cached_folder(f"zipped-{digest(content)}", make) / "zipped").read_bytes()
