"""Runs a module of cases inside the runtime that the site ships, with nothing added to it."""

import json
import re
import subprocess
import tempfile
from pathlib import Path

from app.publish.bundles import node
from app.publish.downloads import PYODIDE
from app.publish.output import write

TESTS = Path(__file__).parents[1]
SCRIPT = """
import importlib, json, sys
sys.path_importer_cache.clear()
# The cases read their data with csv, which is theirs alone and need not be in the site.
sys.path.append("/pyodide/python_stdlib.zip")
import csv
sys.path[-1] = "/project"
from pathlib import Path
reference = Path("/reference") if Path("/reference").exists() else None
json.dumps(importlib.import_module({module!r}).answers(reference, {full}))
"""


def answers_inside(site, module, reference, full):
    config = re.search(rb'id="config">(.*?)</script>', site["index.html"])[1]
    mounts = {"/project/tests": TESTS, "/pyodide": PYODIDE.folder(), "/reference": reference}
    with tempfile.TemporaryDirectory() as folder:
        write({**site, "package.json": b'{"type": "module"}'}, Path(folder))
        job = {
            "site": folder,
            "config": json.loads(config),
            "mounts": {inside: str(path) for inside, path in mounts.items() if path},
            "script": SCRIPT.format(module=module, full=full),
            "out": f"{folder}/answers.json",
        }
        Path(folder, "job.json").write_text(json.dumps(job))
        script = Path(__file__).with_suffix(".mjs")
        subprocess.run([node(), script, f"{folder}/job.json"], check=True)
        return json.loads(Path(job["out"]).read_text(encoding="utf-8"))
