// Starts Pyodide on our packed files. The worker uses it, and so do the tests.

const EMPTY_ZIP = new Uint8Array([0x50, 0x4b, 5, 6, ...Array(18).fill(0)]);

/** Writes a bundle (see app/publish/bundles.py) into Python's file system. */
export function unpack(FS, bundle) {
  const indexLength = new DataView(bundle).getUint32(0, true);
  const index = JSON.parse(new TextDecoder().decode(new Uint8Array(bundle, 4, indexLength)));
  let offset = 4 + indexLength;
  const folders = new Set();
  for (const [path, size] of index) {
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    if (!folders.has(folder)) FS.mkdirTree(folder);
    folders.add(folder);
    FS.writeFile(path, new Uint8Array(bundle, offset, size), { canOwn: true });
    offset += size;
  }
}

/** `wasm` is a stream of the runtime's bytes; the others are promises. */
export async function startPython({ loader, glue, wasm, bundle, lock }) {
  // Pyodide fetches these two itself, and hangs if the host gives the wrong type or too few bytes.
  const packed = {
    "pyodide.asm.wasm": new Response(wasm, { headers: { "Content-Type": "application/wasm" } }),
    "python_stdlib.zip": new Response(EMPTY_ZIP),
  };
  const { fetch } = globalThis;
  globalThis.fetch = async (url, ...rest) =>
    packed[String(url).split("packed://runtime/")[1]] ?? fetch(url, ...rest);
  const { instantiateStreaming } = WebAssembly;
  const broken = new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (...parts) =>
      instantiateStreaming(...parts).catch((error) => new Promise(() => reject(error)));
  });
  const { loadPyodide } = await loader;
  const started = loadPyodide({
    indexURL: "packed://runtime/",
    stdLibURL: "packed://runtime/python_stdlib.zip",
    lockFileContents: lock,
    createPyodideModule: async (settings) => (await glue).default(settings),
    fsInit: async (FS) => unpack(FS, await bundle),
    env: { PYTHONPATH: "/lib/python3.14", PYTHONOPTIMIZE: "2", PYTHONDONTWRITEBYTECODE: "1" },
  });
  return Promise.race([started, broken, bundle.then(() => started)]);
}
