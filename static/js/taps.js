// Keeps a tap from landing on something that was not there when the thumb set out.

const SHIELD_MS = 400; // As long as the shield of a new page, in messages.css.

let lowering;
let lastTouch = -Infinity;

/** Lets no tap through for a moment, so that the second half of a double tap presses nothing. */
export function shield() {
  document.documentElement.classList.add("shielded");
  clearTimeout(lowering);
  lowering = setTimeout(() => document.documentElement.classList.remove("shielded"), SHIELD_MS);
}

export const sinceLastTouch = () => performance.now() - lastTouch;

for (const type of ["pointerdown", "pointerup", "touchmove", "keydown"]) {
  addEventListener(type, () => (lastTouch = performance.now()), { capture: true, passive: true });
}
