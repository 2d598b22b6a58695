"""The stock page: `panel convert --to pyodide-worker`, with its CDN addresses made local.

Its packages come as one zip, less static files and tests, in place of micropip's installs.
That is quicker than what `panel convert` does unaided, so the comparison errs in its favour.
"""

import io
import re
import subprocess
import sys
import tempfile
import zipfile
from importlib.metadata import version
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from app.publish.downloads import NUMPY, PYODIDE

PACKAGES = (
    *("panel", "bokeh", "param", "pyviz_comms", "jinja2", "markupsafe", "narwhals", "packaging"),
    *("yaml", "xyzservices", "markdown", "markdown_it", "mdit_py_plugins", "mdurl", "linkify_it"),
    *("typing_extensions", "tqdm"),
)
LOCAL_CDN = '{env: {PANEL_CDN_ROOT: new URL("panel/", location).href}}'
INSTALL = """
  for (const name of ["numpy.zip", "packages.zip"]) {
    const archive = await (await fetch(name)).arrayBuffer();
    self.pyodide.unpackArchive(archive, "zip", {extractDir: "/lib/python3.14/site-packages"});
  }
"""


def _zip(paths, top):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in paths:
            archive.write(path, path.relative_to(top))
    return buffer.getvalue()


def _packages():
    top = Path(str(files("panel"))).parent
    paths = [*top.glob("bokeh-*.dist-info/METADATA"), *top.glob("panel-*.dist-info/METADATA")]
    for name in PACKAGES:
        origin = Path(find_spec(name).origin)
        paths += origin.parent.rglob("*") if origin.name == "__init__.py" else [origin]

    def wanted(path):
        parts = set(path.relative_to(top).parts)
        static = parts & {"static", "dist"} and path.suffix not in (".css", ".json", ".svg")
        return path.is_file() and not (
            static or parts & {"tests", "__pycache__"} or path.suffix == ".so"
        )

    return _zip(filter(wanted, paths), top)


def stock_files():
    with tempfile.TemporaryDirectory() as out:
        app = Path(__file__).with_name("stock_app.py")
        convert = ["convert", app, "--to", "pyodide-worker", "--out", out]
        subprocess.run([sys.executable, "-m", "panel", *convert], check=True, capture_output=True)
        page, worker = (Path(out, f"stock_app.{kind}").read_text() for kind in ("html", "js"))

    worker = re.sub(r"https://cdn.jsdelivr.net/pyodide/[^/]+/full/", "./", worker)
    installing = (
        r'  await self.pyodide.loadPackage\("micropip"\);.*?(?=  console.log\("Environment)'
    )
    worker, replaced = re.subn(installing, INSTALL, worker, flags=re.DOTALL)
    assert replaced == 1
    # Stylesheet addresses also come from Python in the worker.
    worker = worker.replace("await loadPyodide()", f"await loadPyodide({LOCAL_CDN})")
    page = page.replace("https://cdn.holoviz.org/panel/", "panel/")
    page = re.sub(r"https://cdn.bokeh.org/bokeh/release/(.*?)-[\d.]+\.min", r"\1.min", page)

    panel, bokeh = (
        Path(str(files("panel") / "dist")),
        Path(str(files("bokeh") / "server/static/js")),
    )
    used = [*panel.glob("*.js"), *panel.glob("css/*"), *panel.glob("images/*")]
    used += [*panel.glob("bundled/theme/*"), *panel.glob("bundled/reactiveesm/**/*.js")]
    numpy = NUMPY.folder()
    return {
        "index.html": page.encode(),
        "stock_app.js": worker.encode(),
        "numpy.zip": _zip((p for p in numpy.rglob("*") if "tests" not in p.parts), numpy),
        "packages.zip": _packages(),
        **{path.name: path.read_bytes() for path in PYODIDE.folder().iterdir()},
        **{path.name: path.read_bytes() for path in bokeh.glob("*.min.js")},
        **{
            f"panel/{version('panel')}/dist/{p.relative_to(panel).as_posix()}": p.read_bytes()
            for p in used
            if p.is_file()
        },
    }
