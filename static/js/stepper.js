// The − and + keys beside a number. Until this script has arrived, a key may submit its form instead.

document.addEventListener("click", (event) => {
  const key = event.target.closest("button[data-step]");
  if (!key) return;
  event.preventDefault();
  const input = key.parentElement.querySelector("input");
  const stepped = Math.trunc(Number(input.value)) + Number(key.dataset.step);
  const next = String(Math.min(Number(input.max), Math.max(Number(input.min), stepped)));
  if (next === input.value) return;
  input.value = next;
  input.dispatchEvent(new Event("change", { bubbles: true }));
});

// Typing replaces the number, so that a 0 does not have to be deleted first.
document.addEventListener("focusin", ({ target }) => target.matches(".stepper input") && target.select());
