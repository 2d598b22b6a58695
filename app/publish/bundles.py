"""Packs the bytecode that the worker imports, and nothing else, into a few downloads.

A bundle is gzip of: the length of an index (4 bytes), the index as JSON `[[path, size], …]`,
and the files end to end.
"""

import json
import shutil
import subprocess
import time
import zipfile
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from app.lab.data.reading.source import ENCODINGS
from app.publish.downloads import CACHE, PYODIDE, WHEELS, cached_folder, node
from app.publish.trimming import DEFERRED, trim
from app.publish.trimming.exports import pruned
from app.publish.zipping import RECIPE, digest, zipped

HERE = Path(__file__).parent
PROJECT = HERE.parent.parent
_OURS = ("core", "app")
WORKER_PACKAGES = ("core", "app/lab", "app/content/data")
# The module that reads the data sets, whose files travel with it.
TABLES = "app.content.data.tables"
LIBRARY = "/lib/python3.14"
SESSION = "app.lab.session"
READERS = "app.lab.data.reading"
TEACHING = "app.lab.teach"
# The bundles that the worker fetches while it is idle.
LIKELY = ("quiz", "more", "random", "data")
# What functions import only when they are called.
_IMPORTED_LATE = ("hashlib", "heapq", "textwrap", "numpy.ma")
_USUAL_CODECS = ("cp1252", "cp437", "latin_1", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be")


# Without columns for tracebacks, bytecode is a sixth smaller.
_ENVIRONMENT = {"PYTHONOPTIMIZE": "2", "PYTHONNODEBUGRANGES": "1"}


def _worker_sources() -> list[Path]:
    found = [path for name in WORKER_PACKAGES for path in (PROJECT / name).rglob("*.py")]
    parents = [PROJECT / "app/__init__.py", PROJECT / "app/content/__init__.py"]
    return sorted(path.relative_to(PROJECT) for path in [*parents, *found])


def _tables() -> dict[str, Path]:
    found = sorted(PROJECT.glob("app/content/data/*.csv"))
    return {f"{LIBRARY}/{path.relative_to(PROJECT).as_posix()}": path for path in found}


@cache
def _modules() -> list[str]:
    return [".".join(p.with_suffix("").parts).removesuffix(".__init__") for p in _worker_sources()]


def likely_modules() -> list[str]:
    """What the worker imports while it is idle."""
    return [*(name for name in _modules() if name.startswith("app.lab.views.")), "numpy.random"]


def _roots() -> dict[str, list[str]]:
    """What each bundle must be able to import. The worker fetches them in this order, on need."""
    modules = _modules()
    readers = [name for name in modules if name.startswith(READERS)]
    teaching = [name for name in modules if name.startswith(TEACHING)]
    data = [f"app.lab.data.{name}" for name in ("editor", "export", "importing", "script")]
    others = [name for name in modules if name not in readers + teaching + data]
    # Python finds a codec by name, and reports a missing one as no ImportError.
    codecs = [f"encodings.{name}" for name in (*ENCODINGS, *_USUAL_CODECS) if name]
    return {
        # A traceback cannot wait for a download, and needs `_colorize`.
        "library": ["numpy", "_colorize"],
        "start": [SESSION],
        "quiz": [name for name in modules if name.startswith("app.lab.quiz")],
        "more": [*others, *_IMPORTED_LATE],
        "random": ["numpy.random"],
        "data": [*data, *DEFERRED],
        "teach": teaching,
        "readers": [*(name for name in readers if not name.endswith(".workbook")), *codecs],
        "workbooks": readers,
    }


def _in_pyodide(mounts: Mapping[str, Path], path: str = "", **job: Any) -> None:
    settings = {
        "pyodide": str(PYODIDE.folder()),
        "mounts": {inside: str(path) for inside, path in mounts.items()},
        "script": str(HERE / "compile_inside.py"),
        "argument": job,
        "env": _ENVIRONMENT | {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": "1"},
    }
    subprocess.run([node(), HERE / "pyodide_run.mjs", json.dumps(settings)], check=True)


def _compile_libraries(out: Path) -> None:
    print("Compiling Python's library and NumPy for the browser (once).", flush=True)
    sources = out / "sources"
    with zipfile.ZipFile(PYODIDE.folder() / "python_stdlib.zip") as library:
        library.extractall(sources)
    for wheel in WHEELS:
        shutil.copytree(wheel.folder(), sources, dirs_exist_ok=True)
    trim(sources)
    _in_pyodide({"/out": out})
    shutil.rmtree(sources)


def _libraries() -> Path:
    tools = [*sorted(HERE.glob("trimming/*.py")), HERE / "compile_inside.py"]
    key = digest(repr((PYODIDE, WHEELS, _ENVIRONMENT)).encode(), *map(Path.read_bytes, tools))
    return cached_folder(f"libraries-{key}", _compile_libraries) / "compiled"


def extensions() -> list[Path]:
    return sorted(_libraries().rglob("*.so"))


def runtime() -> tuple[bytes, bytes]:
    """Python's WebAssembly, and its script."""

    def make(out: Path) -> None:
        wasm, script = pruned(
            (PYODIDE.folder() / "pyodide.asm.wasm").read_bytes(),
            (PYODIDE.folder() / "pyodide.asm.mjs").read_text(encoding="utf-8"),
            (PYODIDE.folder() / "pyodide.mjs").read_text(encoding="utf-8"),
            map(Path.read_bytes, extensions()),
        )
        (out / "wasm").write_bytes(wasm)
        (out / "script").write_bytes(script.encode())

    folder = cached_folder(f"runtime-{_libraries().parent.name}", make)
    return (folder / "wasm").read_bytes(), (folder / "script").read_bytes()


def _files_of(module: str, tops: list[Path]) -> Iterator[tuple[str, Path]]:
    stem = module.replace(".", "/")
    for top in tops:
        for pattern in (f"{stem}.pyc", f"{stem}/__init__.pyc", f"{stem}.*.so"):
            for path in top.glob(pattern):
                yield f"{LIBRARY}/{path.relative_to(top).as_posix()}", path


def _pack(files: Mapping[str, Path]) -> bytes:
    contents = {inside: path.read_bytes() for inside, path in sorted(files.items())}
    index = json.dumps([[inside, len(data)] for inside, data in contents.items()]).encode()
    packed = b"".join([len(index).to_bytes(4, "little"), index, *contents.values()])
    return zipped(packed)


def _make_bundles(out: Path) -> None:
    # Every edit of the source makes new bundles, so old ones must not pile up.
    for old in (
        each for kind in ("bundles", "scripts", "zipped") for each in CACHE.glob(f"{kind}-*")
    ):
        if old.stat().st_mtime < time.time() - 24 * 3600:
            shutil.rmtree(old, ignore_errors=True)
    for source in _worker_sources():
        (out / "sources" / source).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(PROJECT / source, out / "sources" / source)
    libraries = _libraries()
    _in_pyodide({"/out": out, "/in": libraries}, "/out/compiled:/in", trace=_roots())
    traced = json.loads((out / "modules.json").read_text())
    # Apart from ours, this large part stays in the browser's cache from release to release.
    traced["library"] += [name for name in traced["start"] if name.split(".")[0] not in _OURS]
    traced["start"] = [name for name in traced["start"] if name not in traced["library"]]
    for name, modules in traced.items():
        files = dict(
            pair for each in modules for pair in _files_of(each, [libraries, out / "compiled"])
        )
        files |= _tables() if TABLES in modules else {}
        files |= {"/generated": out / "generated"} if name == "start" else {}
        (out / f"{name}.bin").write_bytes(_pack(files))
    shutil.rmtree(out / "sources")
    shutil.rmtree(out / "compiled")


def bundles() -> dict[str, bytes]:
    """Each bundle by name, in the order in which the worker needs them."""
    inputs = [*(PROJECT / path for path in _worker_sources()), Path(__file__), *_tables().values()]
    key = digest(
        RECIPE,
        json.dumps([_roots(), _libraries().parent.name]).encode(),
        *(path.read_bytes() for path in inputs),
    )
    folder = cached_folder(f"bundles-{key}", _make_bundles)
    return {name: (folder / f"{name}.bin").read_bytes() for name in _roots()}
