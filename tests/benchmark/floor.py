"""The floor: an empty page whose worker only starts the packed Pyodide and imports NumPy."""

import json
import re

from app.publish.scripts import SOURCES
from tests.support.packed_runtime import config_of

_WORKER = """
onmessage = async ({data: config}) => {
    const fetched = (file) => bytesOf(download(file, config));
    const run = async (file) => import(addressOf(await fetched(file)));
    self.python = await startPython({
        loader: run(config.loader), glue: run(config.glue), lock: config.lock,
        wasm: download(config.wasm, config).readable, bundle: fetched(config.bundles[0]),
    });
    python.pyimport("numpy");
    postMessage("ready");
};
"""
_PAGE = """<link rel="icon" href="data:,"><script>
const source = new Blob([{source}], {{type: "text/javascript"}});
const worker = new Worker(URL.createObjectURL(source), {{type: "module"}});
worker.onmessage = () => (window.started = true);
worker.postMessage({{...{config}, base: location.href}});
</script>"""


def floor_files(site):
    """Its worker is in the page, as ours is."""
    shared = "".join((SOURCES / name).read_text("utf-8") for name in ("download.js", "python.js"))
    source = re.sub(r"^export ", "", shared, flags=re.MULTILINE) + _WORKER
    page = _PAGE.format(source=json.dumps(source), config=json.dumps(config_of(site)))
    return {**site, "index.html": page.encode()}
