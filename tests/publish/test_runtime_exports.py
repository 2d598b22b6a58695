"""V8 reads the modules, so that the pruning is not checked by its own parser."""

import json
import subprocess

from app.publish import bundles
from app.publish.downloads import PYODIDE, node

READ = """
const read = (path) => new WebAssembly.Module(require("fs").readFileSync(path));
const names = (list) => list.map(({name}) => name);
const [whole, pruned, ...extensions] = process.argv.slice(1).map(read);
const imported = [whole, ...extensions].flatMap((each) => names(WebAssembly.Module.imports(each)));
const exported = [whole, pruned].map((each) => names(WebAssembly.Module.exports(each)));
console.log(JSON.stringify([imported, ...exported]));
"""


def test_every_export_that_is_imported_is_kept_and_most_others_are_not(tmp_path):
    (tmp_path / "pruned").write_bytes(bundles.runtime()[0])
    modules = [PYODIDE.folder() / "pyodide.asm.wasm", tmp_path / "pruned", *bundles.extensions()]
    printed = subprocess.run([node(), "-e", READ, *modules], check=True, capture_output=True).stdout
    imported, whole, kept = map(set, json.loads(printed))
    assert {"PyTuple_New", "malloc"} < imported & whole <= kept < whole
    assert len(kept) < len(whole) / 5
