// Counts that follow a tick at once, with or without a connection. Points are left to the server.

import { main } from "./screen.js";

// Adds up the ticked boxes whose attribute reads "<kind> <number>".
function total(attribute, kind) {
  const boxes = [...main.querySelectorAll(`[${attribute}^="${kind} "]:checked`)];
  return boxes.reduce((sum, box) => sum + Number(box.getAttribute(attribute).split(" ")[1]), 0);
}

function showTallies() {
  for (const tally of main.querySelectorAll("[data-tally]")) tally.textContent = total("data-counts", tally.dataset.tally);
}

// Hongdan is three tti, so ticking it raises the tti to three.
function raiseCount(box) {
  const [kind] = box.dataset.raises.split(" ");
  const [count, least] = [box.form.elements[kind], total("data-raises", kind)];
  if (Number(count.value) >= least) return;
  count.value = least;
  count.dispatchEvent(new Event("change", { bubbles: true }));
}

document.addEventListener("change", ({ target }) => {
  if (target.dataset.counts) showTallies();
  if (target.dataset.raises && target.checked) raiseCount(target);
});
