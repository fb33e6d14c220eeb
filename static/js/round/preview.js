// Shows what a <form data-preview="URL"> would come to, before it is sent. The server works it out: this script
// asks for that page with the form's fields, and takes from it each element that is marked data-previewed.

import { morph } from "../morph.js";
import { pageIn, request } from "../requests.js";
import { isEdited, main } from "./screen.js";

const RETRY_MS = 1500;

let asked = 0;
let previewed = false;

async function preview() {
  const form = main.querySelector("form[data-preview]");
  if (!form || !(previewed || [...form.querySelectorAll("input")].some(isEdited))) return;
  const mine = ++asked;
  previewed = true;
  document.body.classList.add("previewing");
  const url = new URL(form.dataset.preview, location.href);
  for (const [name, value] of new FormData(form)) url.searchParams.append(name, value);
  const response = await request(url);
  const page = response && (await pageIn(response));
  if (mine !== asked) return;
  if (!page) return setTimeout(() => mine === asked && preview(), RETRY_MS);
  const parts = [...main.querySelectorAll("[data-previewed]")].map((part) => [part, page.getElementById(part.id)]);
  if (parts.some(([, fresh]) => !fresh)) return; // The entries were refused, so there is no amount to show.
  for (const [part, fresh] of parts) morph(part, fresh);
  document.body.classList.remove("previewing");
}

// Of two controls that give the same number, the one that was used last counts.
function clearRival({ form, dataset, value }) {
  if (!dataset.clears || value === "") return;
  for (const rival of form.querySelectorAll(`[name="${dataset.clears}"]`)) {
    if (rival.type === "radio") rival.checked = false;
    else rival.value = "";
  }
}

function changed({ target, type }) {
  // A text field fires "change" only when it is left, and by then "input" has shown the amount.
  const isTyped = ["text", "number"].includes(target.type);
  if (!target.form?.dataset.preview || (type === "input" && !isTyped)) return;
  clearRival(target);
  preview();
}

document.addEventListener("input", changed);
document.addEventListener("change", changed);
main.addEventListener("redrawn", preview);
addEventListener("pageshow", preview);
preview();
