// Keeps a round's page equal to the server's draft. The forms work without this; here they work without a reload.

import { morph } from "../morph.js";
import { letters, outbox, post } from "../outbox.js";

const POLL_MS = 1000;

const main = document.querySelector("main");
const alerts = document.querySelector("#alerts");
const offline = document.querySelector("#offline");
const draft = () => document.querySelector("#draft").dataset;
const unsent = () => letters().some(({ url }) => url.startsWith(draft().url));
let sent = 0;

export const draftUrl = draft().url;
export const parse = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

function markBusy() {
  document.body.classList.toggle("busy", unsent());
}

export function send(url, fields) {
  sent += 1;
  alerts.replaceChildren();
  const answered = post(url, fields);
  markBusy();
  return answered;
}

/** Leaves the page once the server has every change, so that the next page shows them. */
export function leaveFor(url) {
  if (!unsent()) return location.assign(url);
  outbox.addEventListener("answer", ({ detail }) => detail.response.ok && leaveFor(url), { once: true });
}

export function showErrors(page) {
  alerts.replaceChildren(...page.querySelectorAll("main .notice.error"));
}

/** Says that the server cannot be reached, until the poll finds it again. */
export function showOffline() {
  offline.hidden = false;
  document.body.classList.add("busy");
}

async function show(response, sentBefore) {
  const page = await parse(response);
  if (unsent() || sent !== sentBefore) return; // a newer answer is on its way
  if (new URL(response.url).pathname !== location.pathname) return location.replace(response.url);
  morph(main, page.querySelector("main"));
  main.dispatchEvent(new Event("redrawn"));
  offline.hidden = true;
  markBusy();
}

export async function refresh() {
  const sentBefore = sent;
  const response = await fetch(location.pathname);
  if (response.ok) await show(response, sentBefore);
  else showErrors(await parse(response));
}

outbox.addEventListener("answer", async ({ detail: { letter, response } }) => {
  if (response.ok && !letter.url.startsWith(draftUrl)) return;
  if (response.ok && new URL(response.url).pathname === location.pathname) return show(response, sent);
  if (!response.ok) showErrors(await parse(response));
  refresh().catch(() => {}); // the poll tries again
});

outbox.addEventListener("stalled", ({ detail }) => {
  offline.hidden = !detail.stalled;
});

// Another phone, another tab, or the back button may have left this page behind the draft.
async function catchUp() {
  if (document.hidden || unsent()) return;
  try {
    const response = await fetch(`${draftUrl}/pulse`);
    const behind = document.body.classList.contains("busy");
    if (response.ok && (behind || (await response.text()) !== draft().pulse)) await refresh();
  } catch {
    // Nothing is waiting to be sent, so a lost connection needs no notice yet.
  }
}

async function poll() {
  if (draft().shared !== undefined || document.body.classList.contains("busy")) await catchUp();
  setTimeout(poll, POLL_MS);
}

alerts.addEventListener("click", () => alerts.replaceChildren());
addEventListener("pageshow", catchUp);
document.addEventListener("visibilitychange", catchUp);
setTimeout(poll, POLL_MS);
markBusy();
