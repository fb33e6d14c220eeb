// Form posts that outlast a lost connection, a reload and a closed tab. They are sent in order, from whichever
// page of ours is open, each with an Idempotency-Key, so that the server can tell a retry from a new post.

import { newKey, request } from "./requests.js";
import { StoredList } from "./stored-list.js";

const RETRY_MS = 1500;
const UNREACHABLE = [408, 429, 502, 504];
const TRIES_WHILE_BUSY = 4; // After these the reason for a 503 is shown, since it may never pass.

/**
 * Fires "posted" for a new letter, "stalled" ({stalled}) after every attempt, and "answer" ({letter, response, own})
 * for every delivery. `own` is false for a letter that an earlier page left behind.
 */
export const outbox = new EventTarget();

const stored = new StoredList("outbox-1");
const own = new Map(); // This page's letters by key, each with the function that takes its answer.
let flushing = false;
let retry;
let busyAnswers = 0;

const tell = (type, detail) => outbox.dispatchEvent(new CustomEvent(type, { detail }));

/** The posts that still wait, oldest first: [{url, body, key, round, saves}]. */
export function letters() {
  const kept = stored.items;
  // Another tab may have delivered a letter of this page, which asks again because it still needs the answer.
  const taken = [...own.values()].map(({ letter }) => letter).filter(({ key }) => !kept.some((one) => one.key === key));
  return [...taken, ...kept];
}

export const lettersLast = () => stored.lasts;

/**
 * Resolves to the Response, redirects followed, once the server has answered. `fields` may be a FormData.
 * `round` is the address of the round that the post changes, and `saves` says whether it books anything.
 */
export function post(url, fields, key = newKey(), { round, saves = true } = {}) {
  const letter = { url, body: new URLSearchParams(fields).toString(), key, round, saves };
  stored.add(letter);
  const answered = new Promise((resolve) => own.set(key, { letter, resolve }));
  tell("posted");
  flush();
  return answered;
}

async function deliver({ url, body, key, round }) {
  // A game's form is refused with its own page, filled in again. A round needs only the reasons.
  const headers = { "Idempotency-Key": key, Accept: round ? "application/json" : "text/html" };
  const response = await request(url, { method: "POST", body: new URLSearchParams(body), headers });
  if (!response || UNREACHABLE.includes(response.status)) return null;
  if (response.status === 503 && ++busyAnswers < TRIES_WHILE_BUSY) return null;
  busyAnswers = 0;
  return response;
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
    const sender = own.get(letter.key);
    own.delete(letter.key);
    stored.remove(({ key }) => key === letter.key);
    tell("answer", { letter, response: response.clone(), own: Boolean(sender) });
    sender?.resolve(response);
  }
  flushing = false;
}

addEventListener("online", flush);
addEventListener("pageshow", flush);
setTimeout(flush); // By then the page's own modules are listening.
