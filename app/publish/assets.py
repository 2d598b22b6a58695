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

WEB = Path(__file__).parent.parent / "web"
# Milliseconds without a byte, after which a download is taken to have stalled.
PATIENCE = 15_000
INLINED = ("boot.js", "mode.js")
_SOURCE_MAP = re.compile(rb"^//# sourceMappingURL=.*", re.MULTILINE)


@dataclass
class Assets:
    files: dict[str, bytes] = field(default_factory=dict)
    # The path in the site of each file, by its plain name.
    paths: dict[str, str] = field(default_factory=dict)
    bundle_names: list[str] = field(default_factory=list)

    def add(self, name: str, content: bytes) -> None:
        stem, _, suffix = name.rpartition(".")
        self.put(name, f"assets/{stem}-{bundles.digest(content)}.{suffix}", content)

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

        def entry(name: str, title: str, **more: str) -> dict[str, Any]:
            path = self.paths[name]
            return {"url": root + path, "title": title, "size": len(self.files[path]), **more}

        lock = json.loads((PYODIDE.folder() / "pyodide-lock.json").read_text())
        return {
            "patience": PATIENCE,
            "session": bundles.SESSION,
            "worker": root + self.paths["worker.js"],
            "loader": root + self.paths["pyodide.js"],
            "glue": root + self.paths["pyodide-glue.js"],
            "lock": {"info": lock["info"], "packages": {}},
            "wasm": entry("python.bin", "Python"),
            "bundles": [entry(f"{name}.bin", "NumPy and the lab") for name in self.bundle_names],
            "scripts": [
                entry("morphdom.js", "A script", provides="morphdom"),
                entry("bokeh-core.js", "Bokeh", provides="Bokeh"),
                entry("bokeh-widgets.js", "Bokeh’s widgets", provides="Bokeh.Widgets"),
                entry("panel.js", "Panel", provides="Bokeh.Panel"),
            ],
        }


def assets() -> Assets:
    made = Assets()
    bokeh = files("bokeh") / "server/static/js"
    # Every script ends in .js: some hosts know no type for .mjs, and browsers then refuse it.
    scripts = {
        "pyodide.js": PYODIDE.folder() / "pyodide.mjs",
        "pyodide-glue.js": PYODIDE.folder() / "pyodide.asm.mjs",
        "morphdom.js": MORPHDOM.folder() / "dist/morphdom-umd.min.js",
        "bokeh-core.js": bokeh / "bokeh.min.js",
        "bokeh-widgets.js": bokeh / "bokeh-widgets.min.js",
        "panel.js": files("panel") / "dist/panel.min.js",
    }
    for name, source in scripts.items():
        made.add(name, _SOURCE_MAP.sub(b"", source.read_bytes()))
    made.add("python.bin", bundles.zipped_wasm())
    for name, bundle in bundles.bundles().items():
        made.add(f"{name}.bin", bundle)
        made.bundle_names.append(name)
    for font in FONTS:
        made.add(f"{font.name}.woff2", font.woff2())
    ours = {p.name: p.read_bytes() for p in sorted(WEB.glob("js/*.js")) if p.name not in INLINED}
    folder = f"assets/scripts-{bundles.digest(*ours.values())}"
    for name, content in ours.items():
        made.put(name, f"{folder}/{name}", content)
    return made
