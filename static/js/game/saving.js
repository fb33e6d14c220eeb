// Sends a game's forms through the outbox, so that a save made with no connection waits and is sent once.

import { post } from "../outbox.js";
import { pageIn } from "../requests.js";
import { shield } from "../taps.js";

const part = (id) => document.getElementById(id);
const sending = new Set();

async function showRefusal(response) {
  const fresh = await pageIn(response);
  // A proxy's error page has no notice of ours, but must not pass for a save.
  part("refused").replaceChildren(fresh.querySelector("#refused > *, main > .notice.error") ?? fresh.title);
  if (fresh.getElementById("page")) part("page").replaceWith(fresh.getElementById("page"));
  part("refused").scrollIntoView({ block: "center" });
  shield();
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  shield(); // A form that starts or imports a game has no key, so a double tap would make two games.
  if (!form.matches("[data-outbox]") || submitter?.formMethod === "get") return;
  event.preventDefault();
  const key = form.elements.key.value;
  if (sending.has(key)) return;
  sending.add(key);
  const fields = new FormData(form);
  if (submitter?.name) fields.append(submitter.name, submitter.value);
  const buttons = [...form.querySelectorAll("button:enabled")];
  for (const button of buttons) button.disabled = true;
  const response = await post(form.action, fields, key);
  if (response.ok) return location.replace(response.url);
  await showRefusal(response);
  sending.delete(key);
  for (const button of buttons) button.disabled = false;
});
