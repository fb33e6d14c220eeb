// Runs Python, and answers requests one at a time. An answer leaves only when its changes are in lasting storage.
//
// Each message is {call, argument} and comes with a port, which gets {result} or {error}.

import { DATA_DIR, DataFolder } from "./data-folder.js";
import { addVision, release, startPython } from "./python.js";
import { APP } from "./site.js";
import { Overtaken } from "./storage.js";

const COOKIES = "cookies.json";

let python, entry, host, folder, pictures;
let turn = Promise.resolve();

const calls = {
  async start() {
    python = await startPython();
    folder = new DataFolder(python.FS);
    await folder.load();
    entry = python.pyimport("scorer.hosts.phone.start");
    host = entry.start(APP.slice(0, -1), DATA_DIR);
  },

  async addVision() {
    pictures ??= await addVision(python);
  },

  /** Resolves to {status, headers, body}, or to undefined if the request needs vision first. */
  async answer(request) {
    if (!pictures) return answerAndStore(request);
    try {
      return await pictures.withUploads(await filesIn(request), () => answerAndStore(request));
    } finally {
      release(request.body);
    }
  },
};

self.onmessage = ({ data: { call, argument }, ports: [port] }) => {
  turn = turn.then(async () => {
    try {
      port.postMessage({ result: await calls[call](argument) });
    } catch (error) {
      console.error(error);
      port.postMessage({ error: { name: error?.name, message: String(error?.message ?? error) } });
    }
  });
};

async function filesIn({ headers, body }) {
  if (!new Headers(headers).get("Content-Type")?.startsWith("multipart/form-data")) return [];
  const fields = await new Response(body, { headers }).formData().catch(() => new Map());
  return [...fields.values()].filter((value) => value instanceof Blob);
}

async function answerAndStore(request) {
  const answer = askPython(request);
  const changes = folder.changes();
  if (!changes.size) return answer;
  try {
    await folder.store(changes);
    return answer;
  } catch (error) {
    if (error instanceof Overtaken) {
      await folder.load();
      host.reopen();
      return answerAndStore(request);
    }
    // A full phone must still show its games and give a backup, and a cookie can be stored later.
    if (changes.size === 1 && changes.has(COOKIES)) return answer;
    folder.undo();
    host.reopen();
    return askPython(request, error.name === "QuotaExceededError" ? "storage-full" : "storage-unwritable");
  }
}

function askPython(request, notStored) {
  const answer = entry.answer(host, request, notStored);
  if (!answer) return undefined;
  const [status, headers, body] = answer.toJs({ create_pyproxies: false });
  answer.destroy();
  return { status, headers, body };
}
