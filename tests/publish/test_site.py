import subprocess
import sys
from pathlib import PurePosixPath

import pytest


@pytest.mark.parametrize(
    ("module", "forbidden"),
    [
        ("core", {"app", "panel", "bokeh", "scipy"}),
        ("app.lab.session", {"panel", "bokeh", "scipy"}),
    ],
)
def test_what_runs_in_the_worker_imports_nothing_that_stays_behind(module, forbidden):
    script = f"import sys, {module}; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert not forbidden & set(imported.stdout.decode().split())


def test_file_names_suit_every_host(site):
    paths = [PurePosixPath(path) for path in site]
    names = [path.name for path in paths if path.name != "index.html"]
    assert len(names) == len(set(names))
    assert not {".mjs", ".wasm", ".whl"} & {path.suffix for path in paths}


def test_the_notices_cover_every_bundled_part(site):
    notices = site["notices.txt"].decode()
    for part in (
        "Pyodide 314",
        "CPython",
        "NumPy 2",
        "bokeh 3",
        "panel 1",
        "morphdom",
        "Inter",
        "STIX",
    ):
        assert part in notices
