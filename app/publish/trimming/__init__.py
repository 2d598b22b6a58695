"""Takes out of the pinned runtime what it would import at start-up and the lab never uses."""

from pathlib import Path

# Libraries import these at once, for functions that the lab seldom or never calls.
DEFERRED = ("_colorize", "ctypes", "ipaddress", "pickle", "platform", "sysconfig", "threading")
_CUSTOMIZE = Path(__file__).with_name("customize.py").read_text(encoding="utf-8")
_STAND_INS = {
    # The worker awaits nothing in Python, and asyncio brings sockets, SSL and logging with it.
    "asyncio/__init__.py": "get_event_loop = None\nclass InvalidStateError(Exception): pass",
    "pyodide/webloop.py": "def _initialize_event_loop(): pass",
    # It installs no packages either.
    "pyodide/_package_loader.py": (
        "from collections import UserString\n"
        "SITE_PACKAGES = DSO_DIR = UserString('/lib/python3.14')\n"
        "def init_loaded_packages(): pass"
    ),
    # These only attach help texts, which no one can read in the worker.
    "_pyodide/docstring.py": "def get_cmeth_docstring(func): return func.__name__",
    "numpy/_core/_add_newdocs.py": "",
    "numpy/_core/_add_newdocs_scalars.py": "",
    # Without the legacy interface and the four other generators of bits.
    "numpy/random/__init__.py": (
        "from ._generator import Generator, default_rng\nclass RandomState: ..."
    ),
    # `median` and `unique` import it, only to ask this.
    "numpy/ma/__init__.py": "is_masked = isMaskedArray = lambda array: False",
    "sitecustomize.py": f"{_CUSTOMIZE}for name in {DEFERRED}: defer(name)",
}


def trim(library: Path) -> None:
    for name, source in _STAND_INS.items():
        (library / name).write_text(source, encoding="utf-8")
