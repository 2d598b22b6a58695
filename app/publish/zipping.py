"""Hashing and zipping of the site's files."""

import hashlib
from pathlib import Path

import deflate

from app.publish.downloads import cached_folder


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def zipped(content: bytes) -> bytes:
    """Zipped here, since many hosts compress nothing. libdeflate saves 4% on zlib, slowly."""

    def make(out: Path) -> None:
        (out / "zipped").write_bytes(deflate.gzip_compress(content, 12))

    return (cached_folder(f"zipped-{digest(content)}", make) / "zipped").read_bytes()
