// Downloads and starts Python, then hands each request to the lab's session.
import { startPython, unpack } from "./python.js";

let config, base, pyodide, handle, unloaded;

class LoadError extends Error {}

/** The unzipped bytes of a packed file. Fails by name if it is missing, cut short or stalled. */
function download({ url, title }, onbytes = () => {}) {
  const abort = new AbortController();
  const { readable, writable } = new TransformStream();
  let timer;
  const stillAlive = () => {
    clearTimeout(timer);
    timer = setTimeout(() => abort.abort(new Error("the download stalled")), config.patience);
  };
  const counter = new TransformStream({
    transform(chunk, out) {
      stillAlive();
      onbytes(chunk.length);
      out.enqueue(chunk);
    },
  }, {}, { highWaterMark: Infinity });
  stillAlive();
  const done = (async () => {
    try {
      const response = await fetch(new URL(url, base), { signal: abort.signal });
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      const unzipped = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
      await unzipped.pipeTo(writable, { preventAbort: true });
    } catch (error) {
      const cause = error instanceof TypeError ? "it arrived damaged or not at all" : error.message;
      throw new LoadError(`${title} (${url}) could not be loaded: ${cause}.`);
    } finally {
      clearTimeout(timer);
    }
  })();
  return { readable, done };
}

async function bytesOf({ readable, done }) {
  return (await Promise.all([new Response(readable).arrayBuffer(), done]))[0];
}

function script(url) {
  const stalled = new Promise((_, reject) => setTimeout(reject, 6 * config.patience));
  return Promise.race([import(new URL(url, base).href), stalled]).catch(() => {
    throw new LoadError(`Python’s script (${url}) could not be loaded.`);
  });
}

function install(bundle) {
  unpack(pyodide.FS, bundle);
  pyodide.runPython("import sys; sys.path_importer_cache.clear()");
}

async function start() {
  unloaded = [...config.bundles];
  const needed = unloaded.splice(0, config.needs ?? 1);
  const total = needed.reduce((sum, { size }) => sum + size, config.wasm.size);
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  let received = 0;
  let reported;
  const count = (bytes) => {
    received += bytes;
    if (received < total && megabytes(received) === reported) return;
    reported = megabytes(received);
    const loading = [`Loading Python: ${reported} of ${megabytes(total)} MB`, received / total];
    postMessage({ progress: received < total ? loading : ["Starting Python"] });
  };
  count(0);
  const wasm = download(config.wasm, count);
  const [bundle, ...others] = needed.map((each) => bytesOf(download(each, count)));
  const parts = {
    bundle,
    loader: script(config.loader),
    glue: script(config.glue),
  };
  const python = startPython({ ...parts, wasm: wasm.readable, lock: config.lock });
  [pyodide] = await Promise.all([python, wasm.done, ...Object.values(parts), ...others]);
  for (const other of others) install(await other);
  handle = pyodide.pyimport(config.session).Session().handle;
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
      install(await bytesOf(download(unloaded[0])));
      unloaded.shift();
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

onmessage = async ({ data }) => {
  try {
    if (data.request) return await answerWithFiles(data.request);
    ({ config, base } = data);
    await start();
  } catch (error) {
    const lastLine = String(error.message).trim().split("\n").pop().slice(0, 300);
    const cause = error instanceof LoadError ? error.message : `Python stopped: ${lastLine}`;
    // After an exception in Python or a failed download, the session is as it was.
    const survived = handle && (error.type || error instanceof LoadError);
    postMessage(survived ? { error: cause, trace: error.type && error.message } : { failed: cause });
  }
};
