"""Runs a module of cases in Chromium, inside the runtime that the site ships."""

import json
import re
import zipfile
from pathlib import Path

from app.publish.downloads import PYODIDE
from app.publish.scripts import SOURCES
from tests.support.host import Host

TESTS = Path(__file__).parents[1]
RUN = """async ({config, files, script}) => {
    const stream = async ({url}) =>
        (await fetch(url)).body.pipeThrough(new DecompressionStream("gzip"));
    const bytes = async (file) => new Response(await stream(file)).arrayBuffer();
    const {startPython, unpack} = await import(new URL("python.js", location));
    const [bundle, ...later] = config.bundles.map(bytes);
    const run = async (file) =>
        import(URL.createObjectURL(new Blob([await bytes(file)], {type: "text/javascript"})));
    const parts = {loader: run(config.loader), glue: run(config.glue), lock: config.lock};
    const pyodide = await startPython({...parts, wasm: await stream(config.wasm), bundle});
    for (const each of later) unpack(pyodide.FS, await each);
    for (const [path, text] of Object.entries(files)) {
        pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
        pyodide.FS.writeFile(path, text);
    }
    return pyodide.runPython(script);
}"""
SCRIPT = """
import gc, importlib, json, pathlib, sys
gc.enable()
sys.path_importer_cache.clear()
sys.path.append("/project")
reference = pathlib.Path("/reference")
module = importlib.import_module({module!r})
json.dumps(module.answers(reference if reference.exists() else None, {full}))
"""


def _texts(top, inside, *patterns):
    paths = [path for pattern in patterns for path in top.rglob(pattern)]
    return {f"{inside}/{p.relative_to(top).as_posix()}": p.read_text("utf-8") for p in paths}


def config_of(site):
    return json.loads(re.search(rb'id="config">(.*?)</script>', site["index.html"])[1])


def answers_inside(browser, site, module, reference, full):
    files = _texts(TESTS, "/project/tests", "*.py")
    files |= _texts(reference, "/reference", "*.json", "*.csv") if reference else {}
    # The cases read their data with csv, which is theirs alone and need not be in the site.
    with zipfile.ZipFile(PYODIDE.folder() / "python_stdlib.zip") as library:
        files["/project/csv.py"] = library.read("csv.py").decode()
    script = SCRIPT.format(module=module, full=full)
    job = {"config": config_of(site), "files": files, "script": script}
    starter = {"index.html": b"", "python.js": (SOURCES / "python.js").read_bytes()}
    with Host(site | starter) as host, browser.new_context() as context:
        page = context.new_page()
        page.goto(host.url)
        return json.loads(page.evaluate(RUN, job))
