// Keeps a page equal to its game: asks for the game's pulse, and fetches the page again when that changes.

import { morph } from "../morph.js";
import { pageIn } from "../requests.js";
import { shield } from "../taps.js";

const EVERY_MS = 900;
const TIMEOUT_MS = 6000;

const part = (id) => document.getElementById(id);
const get = (url) => fetch(url, { signal: AbortSignal.timeout?.(TIMEOUT_MS) });

let timer;
let asking = false;

async function catchUp() {
  const page = part("page");
  const { pulse, pulseUrl, url } = page.dataset;
  const response = await get(pulseUrl);
  const answer = await response.json();
  part("trouble").hidden = response.ok;
  if (answer.errors?.[0].code === "game-deleted") return location.reload();
  if (!response.ok) {
    const holder = part("trouble").querySelector(".stack");
    const text = answer.errors.map((error) => error.message).join(" ");
    if (holder.textContent !== text) holder.textContent = text;
  } else if (answer.pulse !== pulse) {
    const fresh = await pageIn(await get(url));
    if (!fresh.getElementById("page") || !page.isConnected) return; // A refusal may have replaced it meanwhile.
    morph(page, fresh.getElementById("page"));
    shield(); // Paid or Undo may now stand for something else, under a thumb that was already on its way.
    document.title = fresh.title;
  }
}

async function follow() {
  clearTimeout(timer);
  if (asking || document.hidden || !part("page")?.dataset.pulse) return;
  asking = true;
  try {
    await catchUp();
    part("offline").hidden = true;
  } catch {
    part("offline").hidden = false;
  }
  asking = false;
  timer = setTimeout(follow, EVERY_MS);
}

document.addEventListener("visibilitychange", follow);
addEventListener("pageshow", follow);
addEventListener("online", follow);
follow();
