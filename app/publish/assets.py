"""The files that pages share. Each name holds a hash, so no cache can mix old with new."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from app.lab.teach.scorm.package import LAUNCHER
from app.publish import bundles
from app.publish.bokeh_script import bokeh_script
from app.publish.downloads import PYODIDE
from app.publish.fonts import FONTS
from app.publish.scripts import scripts
from app.publish.zipping import digest, zipped

WEB = Path(__file__).parent.parent / "web"
# Milliseconds without a byte, after which a download is taken to have stalled.
PATIENCE = 15_000
_SOURCE_MAP = re.compile(rb"^//# sourceMappingURL=.*", re.MULTILINE)


@dataclass
class Assets:
    # Its script is in every page, so that Python's downloads wait for no other.
    worker: str
    files: dict[str, bytes] = field(default_factory=dict)
    # The path in the site of each file, by its plain name.
    paths: dict[str, str] = field(default_factory=dict)
    bundle_names: list[str] = field(default_factory=list)

    def add(self, name: str, content: bytes) -> None:
        stem, _, suffix = name.rpartition(".")
        self.put(name, f"assets/{stem}-{digest(content)}.{suffix}", content)

    def put(self, name: str, path: str, content: bytes) -> None:
        self.paths[name], self.files[path] = path, content

    def config(self, root: str) -> dict[str, Any]:
        """What boot.js and the worker need to know, for a page that reaches the site by `root`."""

        def entry(name: str, title: str, **more: object) -> dict[str, Any]:
            path = self.paths[name]
            return {"url": root + path, "title": title, "size": len(self.files[path]), **more}

        lock = json.loads((PYODIDE.folder() / "pyodide-lock.json").read_text())
        return {
            "patience": PATIENCE,
            "session": bundles.SESSION,
            "worker": self.worker,
            "loader": entry("pyodide.bin", "Python’s loader"),
            "glue": entry("pyodide-glue.bin", "Python’s script"),
            "lock": {"info": lock["info"], "packages": {}},
            "wasm": entry("python.bin", "Python"),
            "bundles": [
                entry(f"{name}.bin", "NumPy and the lab", likely=name in bundles.LIKELY)
                for name in self.bundle_names
            ],
            "needs": self.bundle_names.index("start") + 1,
            "likely": bundles.likely_modules(),
            "bokeh": entry("bokeh.bin", "Bokeh and Panel"),
        }


def _bokeh() -> bytes:
    """With our figure and widgets. Panel takes seconds to import, which Node can use."""
    from app.ui.documents import documents, models

    return bokeh_script(models()) + f"Bokeh.described = {json.dumps(documents())};".encode()


def assets() -> Assets:
    with ThreadPoolExecutor() as pool:
        packing, joining = pool.submit(bundles.bundles), pool.submit(scripts)
        bokeh = _bokeh()
    ours = joining.result()
    made = Assets(worker=ours.pop("worker.js").decode())
    wasm, glue = bundles.runtime()
    programs = {
        "python": wasm,
        "pyodide": (PYODIDE.folder() / "pyodide.mjs").read_bytes(),
        "pyodide-glue": glue,
        "bokeh": bokeh,
    }
    for name, program in programs.items():
        made.add(f"{name}.bin", zipped(_SOURCE_MAP.sub(b"", program)))
    for name, bundle in packing.result().items():
        made.add(f"{name}.bin", bundle)
        made.bundle_names.append(name)
    for font in FONTS:
        made.add(f"{font.name}.woff2", font.woff2())
    for name, script in ours.items():
        made.add(name, script)
    launcher = (WEB / "js" / LAUNCHER).read_bytes()
    made.put(LAUNCHER, f"assets/{digest(launcher)}/{LAUNCHER}", launcher)
    return made
