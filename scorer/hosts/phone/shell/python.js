// Starts Python with the app's code, and later adds vision to it.

import { SITE } from "./site.js";

const PARTS = `${SITE}parts/`;
const PACKAGES = "/packages";

async function part(name) {
  const response = await fetch(PARTS + name);
  if (!response.ok) throw new Error(`${name} gave status ${response.status}.`);
  return response.arrayBuffer();
}

/** A bundle is the length of its index, the index ([[path, size]] as JSON), and then the files. */
function unpack(FS, bundle) {
  let at = 4 + new DataView(bundle).getUint32(0);
  for (const [path, size] of JSON.parse(new TextDecoder().decode(bundle.slice(4, at)))) {
    const file = `${PACKAGES}/${path}`;
    FS.mkdirTree(file.slice(0, file.lastIndexOf("/")));
    FS.writeFile(file, new Uint8Array(bundle, at, size), { canOwn: true });
    at += size;
  }
}

export async function startPython() {
  const { loadPyodide } = await import(`${PARTS}pyodide.mjs`);
  const [python, ...bundles] = await Promise.all([
    loadPyodide({ indexURL: PARTS, env: { PYTHONPATH: PACKAGES, PYDANTIC_DISABLE_PLUGINS: "__all__" } }),
    part("libraries.bundle"),
    part("app.bundle"),
  ]);
  for (const bundle of bundles) unpack(python.FS, bundle);
  python.pyimport("importlib").invalidate_caches();
  return python;
}

/** Resolves to the decoder of pictures, which must be given a request's uploads before Python is. */
export async function addVision(python) {
  const [networks, pictures, opencv, ...bundles] = await Promise.all([
    import("./networks.js").then(({ loadNetworks }) => loadNetworks(PARTS)),
    import("./pictures.js").then(({ loadPictures }) => loadPictures(PARTS)),
    import(`${PARTS}opencv.js`).then(() => globalThis.cv),
    part("numpy.bundle"),
    part("models.bundle"),
  ]);
  for (const bundle of bundles) unpack(python.FS, bundle);
  python.registerJsModule("browser_networks", networks);
  python.registerJsModule("browser_pictures", pictures);
  python.registerJsModule("browser_opencv", opencv);
  python.pyimport("scorer.hosts.phone.start").admit_vision();
  return pictures;
}

/**
 * Frees a large buffer now, by sending it to nobody. The collector would let many of them pile up first, and in
 * Chromium `buffer.transfer(0)` frees none that the browser made.
 */
export function release(buffer) {
  if (!buffer.byteLength) return;
  const { port1, port2 } = new MessageChannel();
  port2.close();
  port1.postMessage(buffer, [buffer]);
  port1.close();
}

/** Calls `use` with the bytes and the shape of a Python buffer, which are lent without a copy. */
export function withBuffer(proxy, use) {
  const buffer = proxy.getBuffer("u8");
  try {
    return use(buffer.data, buffer.shape);
  } finally {
    buffer.release();
  }
}
