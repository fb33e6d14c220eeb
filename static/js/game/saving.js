// Sends a game's forms through the outbox, so that a save made with no connection waits and is sent once.

import { letters, outbox, post } from "../outbox.js";
import { pageIn } from "./follow.js";

const part = (id) => document.getElementById(id);
const sentFromHere = new Set();

async function showRefusal(response, withForm) {
  const fresh = await pageIn(response);
  // A proxy's error page has no notice of ours, but must not pass for a save.
  part("refused").replaceChildren(fresh.querySelector("#refused > *, main > .notice.error") ?? fresh.title);
  if (withForm && fresh.getElementById("page")) part("page").replaceWith(fresh.getElementById("page"));
  part("refused").scrollIntoView({ block: "center" });
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-outbox]")) return;
  event.preventDefault();
  const key = form.elements.key.value;
  if (sentFromHere.has(key)) return;
  sentFromHere.add(key);
  const button = form.querySelector("button:not([type=button])");
  const fields = new FormData(form);
  button.disabled = true;
  const response = await post(form.action, fields, key);
  if (response.ok) return location.replace(response.url);
  await showRefusal(response, true);
  sentFromHere.delete(key);
  button.disabled = false;
});

outbox.addEventListener("stalled", ({ detail }) => {
  if (part("waiting")) part("waiting").hidden = !(detail.stalled && letters().length);
});

// A save that waited since another page may be refused too.
outbox.addEventListener("answer", ({ detail: { letter, response } }) => {
  if (!response.ok && !sentFromHere.has(letter.key) && part("refused")) showRefusal(response, false);
});

// With four at the table the server knows who plays. With more, whoever sells does not.
document.addEventListener("change", ({ target }) => {
  if (target.name !== "player" || !target.form.elements.gwang) return;
  for (const box of target.form.querySelectorAll("[name=players]")) box.checked &&= box.value !== target.value;
});
