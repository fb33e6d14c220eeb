// Sends each change as it is made. A form marked data-send="whole" sends all its fields; one marked
// data-send="change" sends only what changed, so that two phones never undo each other's work.

import "../stepper.js";
import { draftUrl, leaveFor, parse, refresh, send, showErrors, showOffline } from "./page.js";

const sheet = document.querySelector("#sheet");
const address = (form) => form.getAttribute("action");

document.addEventListener("change", ({ target }) => {
  const { form, name, type } = target;
  if (!form?.dataset.send || !name || type === "file") return;
  const fields = new FormData(form);
  if (form.dataset.send === "whole") return send(address(form), fields);
  send(address(form), [["only", name], ...fields.getAll(name).map((value) => [name, value])]);
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.dataset.send) return;
  event.preventDefault();
  if (!submitter?.name) return document.activeElement.blur();
  const { name, value } = submitter;
  if (name !== "then") {
    sheet.close();
    send(submitter.getAttribute("formaction") ?? address(form), { [name]: value });
    if (submitter.hasAttribute("formaction")) leaveFor(draftUrl);
  } else if (submitter.hasAttribute("data-sheet")) {
    openSheet(draftUrl + value);
  } else {
    if (form.dataset.send === "whole") send(address(form), new FormData(form)); // what it shows may be unchanged
    leaveFor(draftUrl + value);
  }
});

async function openSheet(url) {
  const response = await fetch(url).catch(() => null);
  if (!response) return showOffline();
  const page = await parse(response);
  if (!response.ok) return showErrors(page);
  const content = page.querySelector("#sheet-content");
  if (!content) return location.assign(response.url);
  sheet.replaceChildren(content);
  if (!sheet.open) sheet.showModal();
  sheet.scrollTop = 0;
}

document.addEventListener("click", (event) => {
  const mark = event.target.closest("[data-opens]");
  if (mark) openSheet(draftUrl + mark.dataset.opens);
  if (event.target === sheet || event.target.closest("#sheet [data-close]")) {
    event.preventDefault();
    sheet.close();
  }
});

const isEdited = (input) =>
  ["checkbox", "radio"].includes(input.type) ? input.checked !== input.defaultChecked : input.value !== input.defaultValue;

if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") {
  // A browser fills in what the page held when it was left, which the draft may have moved on from.
  addEventListener("pageshow", () => refresh().catch(showOffline), { once: true });
} else {
  // On a slow network a thumb can be quicker than this script.
  for (const input of [...document.querySelectorAll("[data-send] input")].filter(isEdited)) {
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }
}
