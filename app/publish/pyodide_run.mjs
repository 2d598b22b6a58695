// Runs a Python script in Pyodide under Node: node pyodide_run.mjs '<settings as JSON>'
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { pyodide: folder, mounts, script, argument, env } = JSON.parse(process.argv[2]);
try {
  const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
  const pyodide = await loadPyodide({ env });
  for (const [inside, root] of Object.entries(mounts)) {
    pyodide.FS.mkdirTree(inside);
    pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root }, inside);
  }
  pyodide.runPython(readFileSync(script, "utf8"));
  pyodide.globals.get("main")(JSON.stringify(argument));
} catch (error) {
  // Left uncaught, Node would print the whole of Pyodide's source with it.
  console.error(error.message);
  process.exit(1);
}
