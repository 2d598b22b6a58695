"""The floor: an empty page whose worker only starts the packed Pyodide and imports NumPy."""

import json
import re

from app.publish.scripts import SOURCES
from tests.support.packed_runtime import config_of

_WORKER = """
onmessage = async ({data: {config}}) => {
    const fetched = (file) => bytesOf(download(file, config));
    const run = async (file) => import(addressOf(await fetched(file)));
    self.python = await startPython({
        loader: run(config.loader), glue: run(config.glue), lock: config.lock,
        wasm: download(config.wasm, config).readable, bundle: fetched(config.bundles[0]),
    });
    python.pyimport("numpy");
    postMessage({started: true});
};
"""
_PAGE = """<link rel="icon" href="data:,"><script>
const source = new Blob([{source}], {{type: "text/javascript"}});
const worker = new Worker(URL.createObjectURL(source), {{type: "module"}});
worker.onmessage = ({{data}}) => (window.started ||= data.started);
worker.postMessage({{config: {{...{config}, base: location.href}}}});
</script>"""


def floor_files(site):
    """Its worker is in the page, as ours is. `alone.html` is as empty, with the lab's worker."""
    shared = "".join((SOURCES / name).read_text("utf-8") for name in ("download.js", "python.js"))
    source = re.sub(r"^export ", "", shared, flags=re.MULTILINE) + _WORKER
    config = config_of(site)
    lab = config.pop("worker")

    def page(worker):
        return _PAGE.format(source=json.dumps(worker), config=json.dumps(config)).encode()

    return {**site, "index.html": page(source), "alone.html": page(lab)}
