"""Runs inside Pyodide, whose Python alone can make the worker's bytecode and say what it imports.

Everything is read from /in and written to /out. It imports only what Pyodide has already, since
whatever is imported before the tracing is taken to be needed for Python to start.
"""

# ruff: noqa: PTH103, PTH120, PTH123
# ruff: noqa: PTH103, PTH120, PTH123
import json
import marshal
import os
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER

# Bytecode that is never checked against its source (PEP 552).
_HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def _write(path: str, content: bytes) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(content)


def compile_tree(source: str, target: str) -> None:
    paths = [f"{folder}/{name}" for folder, _, names in os.walk(source) for name in names]
    for relative in (path.removeprefix(f"{source}/") for path in paths):
        if "tests" in relative.split("/") or not relative.endswith((".py", ".so")):
            continue
        with open(f"{source}/{relative}", "rb") as file:
            content = file.read()
        if relative.endswith(".so"):
            _write(f"{target}/{relative}", content)
        else:
            code = compile(content, relative, "exec", dont_inherit=True, optimize=2)
            _write(f"{target}/{relative}c", _HEADER + marshal.dumps(code))


def _origin(name: str) -> str | None:
    """None for a stand-in, and "frozen" where the interpreter has its own copy."""
    return getattr(getattr(sys.modules[name], "__spec__", None), "origin", None)


def trace(bundles: dict[str, list[str]]) -> dict[str, list[str]]:
    """For each bundle, the modules that importing its roots adds to those before it."""
    sys.path_importer_cache.clear()
    seen: set[str] = set()
    found = {}
    for name, roots in bundles.items():
        for root in roots:
            # Only a use imports a module that was deferred.
            hasattr(import_module(root), "anything")
        imported = {name for name in sys.modules if _origin(name) not in (None, "frozen")}
        found[name] = sorted(imported - seen)
        seen |= imported
    return found


def main(argument: str) -> None:
    job = json.loads(argument)
    compile_tree("/out/sources", "/out/compiled")
    if "trace" in job:
        _write("/out/modules.json", json.dumps(trace(job["trace"])).encode())
        _write("/out/generated", marshal.dumps(sys.modules["sitecustomize"].generated))
