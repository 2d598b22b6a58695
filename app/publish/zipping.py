"""Hashing and zipping of the site's files."""

import hashlib
from importlib.metadata import version
from pathlib import Path

import deflate

from app.publish.downloads import cached_folder

_LEVEL = 12
# Part of every cache key, so that what another compressor made is never taken for this one's.
RECIPE = f"deflate {version('deflate')}, level {_LEVEL}".encode()


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def zipped(content: bytes) -> bytes:
    """Zipped here, since many hosts compress nothing. libdeflate saves 4% on zlib, slowly."""

    def make(out: Path) -> None:
        (out / "zipped").write_bytes(deflate.gzip_compress(content, _LEVEL))

    return (cached_folder(f"zipped-{digest(RECIPE, content)}", make) / "zipped").read_bytes()
