// Downloads and starts Python, then hands each request to the lab's session.
import { LoadError, addressOf, bytesOf, download } from "./download.js";
import { startPython, unpack } from "./python.js";

// Milliseconds without a request, after which the worker gets ready for what may be asked next.
const IDLE = 700;

let config, pyodide, handle, unloaded, idle;
let arriving = null;
let requests = 0;

function install(bundle) {
  unpack(pyodide.FS, bundle);
  pyodide.runPython("import sys; sys.path_importer_cache.clear()");
}

function installNext() {
  arriving ??= bytesOf(download(unloaded[0], config))
    .then((bundle) => {
      install(bundle);
      unloaded.shift();
    })
    .finally(() => (arriving = null));
  return arriving;
}

async function start() {
  unloaded = [...config.bundles];
  const needed = unloaded.splice(0, config.needs);
  const total = [config.wasm, config.loader, config.glue, ...needed].reduce((sum, { size }) => sum + size, 0);
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  let received = 0;
  let reportedAt = -Infinity;
  const count = (bytes) => {
    received += bytes;
    // Each report makes the page paint, which holds Python up on a small machine.
    if (received < total && performance.now() < reportedAt + 200) return;
    reportedAt = performance.now();
    const text = received < total ? `Loading Python: ${megabytes(received)} of ${megabytes(total)} MB` : "Starting Python";
    postMessage({ progress: [text, received / total] });
  };
  count(0);
  const fetched = (file) => bytesOf(download(file, config, count));
  const [loader, glue] = [config.loader, config.glue].map(async (file) => import(addressOf(await fetched(file))));
  const wasm = download(config.wasm, config, count);
  const [bundle, ...others] = needed.map(fetched);
  const python = startPython({ loader, glue, bundle, wasm: wasm.readable, lock: config.lock });
  [pyodide] = await Promise.all([python, wasm.done, loader, glue, bundle, ...others]);
  for (const other of others) install(await other);
  pyodide.pyimport("sitecustomize").load("/generated");
  handle = pyodide.pyimport(config.session).Session().handle;
  pyodide.runPython("import gc; gc.freeze(); gc.enable()");
  postMessage({ started: true });
}

/** Rarely used modules are in later bundles; a request that misses one is simply made again. */
async function answer(request) {
  for (;;) {
    try {
      const reply = handle(request);
      const [text, arrays] = reply.toJs();
      reply.destroy();
      return postMessage({ text, buffer: arrays.buffer }, [arrays.buffer]);
    } catch (error) {
      if (!/^(ModuleNotFound|Import)Error$/.test(error.type) || !unloaded.length) throw error;
      postMessage({ downloading: true });
      await installNext();
      postMessage({ downloading: false });
    }
  }
}

async function answerWithFiles({ text, files }) {
  const written = [];
  try {
    for (const [path, file] of Object.entries(files)) {
      const bytes = await file.arrayBuffer().catch(() => {
        throw new LoadError("The browser could not read it: it may be a folder, or have been moved.");
      });
      pyodide.FS.writeFile(path, new Uint8Array(bytes), { canOwn: true });
      written.push(path);
    }
    await answer(text);
  } finally {
    written.forEach((path) => pyodide.FS.unlink(path));
  }
}

/** Fetches and imports the views, a module at a time, for as long as nothing else is asked. */
async function prepare() {
  const since = requests;
  while (config.likely.length && requests === since) {
    if (unloaded[0]?.likely) await installNext();
    else pyodide.pyimport(config.likely.shift()).destroy();
    await new Promise(setTimeout);
  }
}

onmessage = async ({ data }) => {
  try {
    if (!data.request) return await start((config = data.config));
    requests++;
    clearTimeout(idle);
    await answerWithFiles(data.request);
    // What fails here is tried again, and reported, when it is needed.
    idle = setTimeout(() => prepare().catch(() => {}), IDLE);
  } catch (error) {
    const line = String(error.message).trim().split("\n").findLast((each) => each.includes(error.type ?? ""));
    const cause = error instanceof LoadError ? error.message : `Python stopped: ${line?.slice(0, 300)}`;
    // After an exception in Python or a failed download, the session is as it was.
    const survived = handle && (error.type || error instanceof LoadError);
    postMessage(survived ? { error: cause, trace: error.type && error.message } : { failed: cause });
  }
};
