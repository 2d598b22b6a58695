// Runs a Python script in Pyodide under Node: node pyodide_run.mjs '<settings as JSON>'
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { pyodide: folder, mounts, script, argument, env } = JSON.parse(process.argv[2]);
try {
  const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
  function fsInit(FS) {
    for (const [inside, root] of Object.entries(mounts)) {
      FS.mkdirTree(inside);
      FS.mount(FS.filesystems.NODEFS, { root }, inside);
    }
  }
  const pyodide = await loadPyodide({ env, fsInit });
  pyodide.runPython(readFileSync(script, "utf8"));
  pyodide.globals.get("main")(JSON.stringify(argument));
} catch (error) {
  // Left uncaught, Node would print the whole of Pyodide's source with it.
  console.error(error.message);
  process.exit(1);
}
