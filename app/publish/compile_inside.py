"""Runs inside Pyodide, whose Python alone can make the worker's bytecode and say what it imports.

Everything is read from /in and written to /out. It imports little at the top, since whatever is
imported before the tracing is taken to be needed for Python to start.
"""

import sys


def compile_tree(source: str, target: str) -> None:
    import py_compile
    import shutil
    from pathlib import Path

    for path in Path(source).rglob("*"):
        relative = path.relative_to(source)
        if "tests" in relative.parts or path.suffix not in (".py", ".so"):
            continue
        made = Path(target, relative)
        made.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".so":
            shutil.copyfile(path, made)
            continue
        unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
        py_compile.compile(str(path), f"{made}c", str(relative), True, 2, unchecked)


def _origin(name: str) -> str | None:
    """None for a stand-in, and "frozen" where the interpreter has its own copy."""
    return getattr(getattr(sys.modules[name], "__spec__", None), "origin", None)


def trace(bundles: dict[str, list[str]]) -> dict[str, list[str]]:
    """For each bundle, the modules that importing its roots adds to those before it."""
    from importlib import import_module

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
    import json

    job = json.loads(argument)
    if "compile" in job:
        compile_tree(*job["compile"])
    if "trace" in job:
        import marshal

        with open("/out/modules.json", "w") as report:  # noqa: PTH123
            json.dump(trace(job["trace"]), report)
        with open("/out/generated", "wb") as code:  # noqa: PTH123
            marshal.dump(sys.modules["sitecustomize"].generated, code)
