"""`python3 build.py bench` rewrites docs/performance.md; with section names it only prints them."""

import sys
from importlib import import_module
from pathlib import Path

from app.publish.site import site_files
from tests.benchmark import core_speed
from tests.benchmark.measuring import hardware
from tests.support.chromium import chromium, ensure

PAGE_SECTIONS = ("starting", "dragging", "views", "sweeps", "data", "quiz", "lessons", "teaching")

ensure()
site = site_files()
with chromium() as browser:
    parts = [f"# Performance\n\nWritten by `python3 build.py bench`, on {hardware(browser)}."]
    for name in sys.argv[1:] or PAGE_SECTIONS:
        parts.append(import_module(f"tests.benchmark.{name}").section(browser, site))
        print(parts[-1], flush=True)
if not sys.argv[1:]:
    parts.append(core_speed.section())
    text = "\n\n".join(part.strip() for part in parts) + "\n"
    (Path(__file__).parents[2] / "docs/performance.md").write_text(text, encoding="utf-8")
