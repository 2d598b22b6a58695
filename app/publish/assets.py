"""The files that pages share. Each name holds a hash, so no cache can mix old with new."""

import json
import re
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

from app.publish import bundles
from app.publish.downloads import MORPHDOM, PYODIDE
from app.publish.fonts import FONTS
from app.publish.zipping import digest, zipped

WEB = Path(__file__).parent.parent / "web"
# Milliseconds without a byte, after which a download is taken to have stalled.
PATIENCE = 15_000
# These go into a page, or to the top of the site.
_NOT_MODULES = ("boot.js", "mode.js", "keeper.js")
_SOURCE_MAP = re.compile(rb"^//# sourceMappingURL=.*", re.MULTILINE)


@dataclass
class Assets:
    files: dict[str, bytes] = field(default_factory=dict)
    # The path in the site of each file, by its plain name.
    paths: dict[str, str] = field(default_factory=dict)
    bundle_names: list[str] = field(default_factory=list)

    def add(self, name: str, content: bytes) -> None:
        stem, _, suffix = name.rpartition(".")
        self.put(name, f"assets/{stem}-{digest(content)}.{suffix}", content)

    def put(self, name: str, path: str, content: bytes) -> None:
        self.paths[name], self.files[path] = path, content

    def modules_of(self, entry: str) -> list[str]:
        """A script of ours, with all that it imports."""
        found = [entry]
        for name in found:
            imported = re.findall(r'from "\./(.+?)"', self.files[self.paths[name]].decode())
            found += [each for each in dict.fromkeys(imported) if each not in found]
        return found

    def config(self, root: str) -> dict[str, Any]:
        """What boot.js and the worker need to know, for a page that reaches the site by `root`."""

        def entry(name: str, title: str, **more: object) -> dict[str, Any]:
            path = self.paths[name]
            return {"url": root + path, "title": title, "size": len(self.files[path]), **more}

        lock = json.loads((PYODIDE.folder() / "pyodide-lock.json").read_text())
        return {
            "patience": PATIENCE,
            "session": bundles.SESSION,
            "worker": root + self.paths["worker.js"],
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
            "scripts": [
                entry("morphdom.bin", "A script", provides="morphdom"),
                entry("bokeh-core.bin", "Bokeh", provides="Bokeh"),
                entry("bokeh-widgets.bin", "Bokeh’s widgets", provides="Bokeh.Widgets"),
                entry("panel.bin", "Panel", provides="Bokeh.Panel"),
            ],
        }


def assets() -> Assets:
    made = Assets()
    bokeh = files("bokeh") / "server/static/js"
    programs = {
        "python": PYODIDE.folder() / "pyodide.asm.wasm",
        "pyodide": PYODIDE.folder() / "pyodide.mjs",
        "pyodide-glue": PYODIDE.folder() / "pyodide.asm.mjs",
        "morphdom": MORPHDOM.folder() / "dist/morphdom-umd.min.js",
        "bokeh-core": bokeh / "bokeh.min.js",
        "bokeh-widgets": bokeh / "bokeh-widgets.min.js",
        "panel": files("panel") / "dist/panel.min.js",
    }
    for name, source in programs.items():
        made.add(f"{name}.bin", zipped(_SOURCE_MAP.sub(b"", source.read_bytes())))
    for name, bundle in bundles.bundles().items():
        made.add(f"{name}.bin", bundle)
        made.bundle_names.append(name)
    for font in FONTS:
        made.add(f"{font.name}.woff2", font.woff2())
    ours = {
        p.name: p.read_bytes() for p in sorted(WEB.glob("js/*.js")) if p.name not in _NOT_MODULES
    }
    folder = f"assets/scripts-{digest(*ours.values())}"
    for name, content in ours.items():
        made.put(name, f"{folder}/{name}", content)
    return made
