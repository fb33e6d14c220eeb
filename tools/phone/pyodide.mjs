// Runs a Python file under Pyodide: node pyodide.mjs FOLDER FILE ARGUMENT...
// FOLDER holds pyodide/ and packages/. The packages appear where they are on a phone.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, file, ...args] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide", "pyodide.mjs")));
const python = await loadPyodide({ env: { PYTHONPATH: "/packages", PYTHONHASHSEED: "0" } });
python.mountNodeFS("/packages", join(folder, "packages"));
python.pyimport("importlib").invalidate_caches();
python.pyimport("sys").argv.extend(args);
try {
  python.runPython(readFileSync(file, "utf8"), { filename: file });
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
