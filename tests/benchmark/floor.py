"""The floor: an empty page whose worker only starts the packed Pyodide and imports NumPy."""

import json

from tests.support.packed_runtime import config_of

_WORKER = """
import {{ addressOf, bytesOf, download }} from "./{scripts}/download.js";
import {{ startPython }} from "./{scripts}/python.js";
const config = {{ ...{config}, base: location.href }};
const fetched = (file) => bytesOf(download(file, config));
const run = async (file) => import(addressOf(await fetched(file)));
const python = await startPython({{
    loader: run(config.loader), glue: run(config.glue), lock: config.lock,
    wasm: download(config.wasm, config).readable, bundle: fetched(config.bundles[0]),
}});
python.pyimport("numpy");
postMessage("ready");
"""
_PAGE = b"""<link rel="icon" href="data:,"><script>
new Worker("floor.js", {type: "module"}).onmessage = () => (window.started = true);
</script>"""


def floor_files(site):
    config = config_of(site)
    worker = _WORKER.format(scripts=config["worker"].rpartition("/")[0], config=json.dumps(config))
    return {**site, "index.html": _PAGE, "floor.js": worker.encode()}
