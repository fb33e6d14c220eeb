// Form posts that outlast a lost connection, a reload and a closed tab. They are sent in order, from whichever
// page of ours is open, each with an Idempotency-Key, so that the server can tell a retry from a new post.

const STORE = "outbox-1";
const RETRY_MS = 1500;
const TIMEOUT_MS = 20000;
const UNREACHABLE = [408, 429, 502, 504];
const TRIES_WHILE_BUSY = 4; // after these, the reason for a 503 is shown, since it may never pass

/** Fires "answer" ({letter, response}) for every delivery, and "stalled" ({stalled}) after every attempt. */
export const outbox = new EventTarget();

const waiting = new Map();
let unstored = null; // the letters, where the browser refuses to store them
let flushing = false;
let retry;
let busyAnswers = 0;

export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The posts that still wait: [{url, body, key}]. */
export function letters() {
  try {
    return unstored ?? JSON.parse(localStorage.getItem(STORE)) ?? [];
  } catch {
    return [];
  }
}

function keep(list) {
  try {
    localStorage.setItem(STORE, JSON.stringify(list));
    unstored = null;
  } catch {
    unstored = list;
  }
}

/** Resolves to the Response, redirects followed, once the server has answered. `fields` may be a FormData. */
export function post(url, fields, key = newKey()) {
  keep([...letters(), { url, body: new URLSearchParams(fields).toString(), key }]);
  const answered = new Promise((resolve) => waiting.set(key, resolve));
  flush();
  return answered;
}

const tell = (type, detail) => outbox.dispatchEvent(new CustomEvent(type, { detail }));

async function deliver({ url, body, key }) {
  try {
    const response = await fetch(url, {
      method: "POST",
      body: new URLSearchParams(body),
      headers: { "Idempotency-Key": key },
      signal: AbortSignal.timeout?.(TIMEOUT_MS),
    });
    await response.clone().arrayBuffer(); // an answer that breaks off is no answer
    if (response.status === 503 && ++busyAnswers < TRIES_WHILE_BUSY) return null;
    busyAnswers = 0;
    return UNREACHABLE.includes(response.status) ? null : response;
  } catch {
    return null;
  }
}

async function flush() {
  if (flushing) return;
  flushing = true;
  clearTimeout(retry);
  for (let letter; (letter = letters()[0]); ) {
    const response = await deliver(letter);
    tell("stalled", { stalled: !response });
    if (!response) {
      retry = setTimeout(flush, RETRY_MS);
      break;
    }
    keep(letters().filter(({ key }) => key !== letter.key));
    tell("answer", { letter, response: response.clone() });
    waiting.get(letter.key)?.(response);
    waiting.delete(letter.key);
  }
  flushing = false;
}

addEventListener("online", flush);
setTimeout(flush); // once the page's own modules are listening
