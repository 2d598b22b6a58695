// Runs `answers()` of test modules inside the site's own packed Python, under Node.
import { createReadStream, readFileSync, writeFileSync } from "node:fs";
import { Readable } from "node:stream";
import { pathToFileURL } from "node:url";
import { createGunzip, gunzipSync } from "node:zlib";

const { site, config, mounts, script, out } = JSON.parse(readFileSync(process.argv[2]));
const load = (path) => import(pathToFileURL(`${site}/${path}`));
const bytes = ({ url }) => new Uint8Array(gunzipSync(readFileSync(`${site}/${url}`))).buffer;
try {
  const { startPython, unpack } = await load(config.worker.replace("worker.js", "python.js"));
  const [first, ...later] = config.bundles.map(bytes);
  const pyodide = await startPython({
    loader: load(config.loader),
    glue: load(config.glue),
    wasm: Readable.toWeb(createReadStream(`${site}/${config.wasm.url}`).pipe(createGunzip())),
    bundle: Promise.resolve(first),
    lock: config.lock,
  });
  later.forEach((bundle) => unpack(pyodide.FS, bundle));
  for (const [inside, root] of Object.entries(mounts)) {
    pyodide.FS.mkdirTree(inside);
    pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root }, inside);
  }
  writeFileSync(out, pyodide.runPython(script));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
