"""The list of the site's files, and the service worker that keeps them for use offline."""

import base64
import hashlib
import json
from collections.abc import Mapping

from app.publish.assets import WEB
from app.publish.zipping import digest


def integrity(content: bytes) -> str:
    """The hash as `fetch` and a Content-Security-Policy take it."""
    return "sha256-" + base64.b64encode(hashlib.sha256(content).digest()).decode()


def offline_files(files: Mapping[str, bytes]) -> dict[str, bytes]:
    # Hosts refuse to serve hidden files.
    hashes = {path: integrity(data) for path, data in sorted(files.items()) if path[0] != "."}
    script = (WEB / "js/keeper.js").read_bytes()
    version = digest(json.dumps(hashes).encode(), script)
    listing = json.dumps({"version": version, "files": hashes})
    return {
        "files.json": listing.encode(),
        "version.txt": version.encode(),
        "keeper.js": f"const SITE = {listing};\n".encode() + script,
    }
