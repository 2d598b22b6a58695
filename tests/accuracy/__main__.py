"""`python -m tests.accuracy` measures `core` beside its peers and writes docs/accuracy.md."""

import os
import platform
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from tests.core.exact_inference import REFERENCE

ROOT = Path(__file__).parents[2]
# Each is a module of this package with `section() -> str`, which returns Markdown.
SECTIONS = ("linear", "browser", "nonlinear")
LIBRARIES = ("numpy", "scipy", "scikit-learn", "statsmodels")


def processor():
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text(encoding="utf-8").splitlines() if listing.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(models, platform.processor() or platform.machine())


def introduction():
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return f"""# Accuracy

One run of `python3 build.py accuracy` wrote this page, the peers' figures included. It reads NIST's
Statistical Reference Datasets and the published cases from `../shared/reference`.

Hardware: {processor()}, {os.cpu_count()} cores, {platform.system()} {platform.machine()}.
Software: Python {platform.python_version()}, {libraries}."""


def main():
    if not REFERENCE.is_dir():
        raise SystemExit("The reference data are missing: ../shared/reference is needed.")
    parts = [introduction()]
    for name in SECTIONS:
        print(f"Measuring: {name}", flush=True)
        parts.append(import_module(f"tests.accuracy.{name}").section().strip())
    (ROOT / "docs" / "accuracy.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    print("Wrote docs/accuracy.md")


if __name__ == "__main__":
    main()
