"""Runs inside Pyodide, whose Python alone can make the worker's bytecode and say what it imports.

Everything is read from /in and written to /out. It imports little at the top, since whatever is
imported before the tracing is taken to be needed for Python to start.
"""

import sys


def compile_tree(source: str, target: str, optimize: int) -> None:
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
        py_compile.compile(str(path), f"{made}c", str(relative), True, optimize, unchecked)


def _frozen(name: str) -> bool:
    """Whether the interpreter has its own copy."""
    return getattr(getattr(sys.modules[name], "__spec__", None), "origin", None) == "frozen"


def trace(bundles: dict[str, list[str]]) -> dict[str, list[str]]:
    """For each bundle, the modules that importing its roots adds to those before it."""
    from importlib import import_module

    # What these import must be there when they do run.
    for name in sys.modules["sitecustomize"].DEFERRED:
        hasattr(sys.modules[name], "__all__")
    seen: set[str] = set()
    found = {}
    for name, roots in bundles.items():
        for root in roots:
            import_module(root)
        found[name] = sorted(each for each in set(sys.modules) - seen if not _frozen(each))
        seen |= set(sys.modules)
    return found


def main(argument: str) -> None:
    import json

    job = json.loads(argument)
    for source, target, optimize in job.get("compile", ()):
        compile_tree(source, target, optimize)
    if "trace" in job:
        import marshal

        with open("/out/modules.json", "w") as report:  # noqa: PTH123
            json.dump(trace(job["trace"]), report)
        with open("/out/generated", "wb") as code:  # noqa: PTH123
            marshal.dump(sys.modules["sitecustomize"].generated, code)
