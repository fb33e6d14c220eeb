// Enlarges the photo in a [data-zoom] frame: by its key, by a tap beside the cards, or with two fingers.
// The frame keeps its size and scrolls, so nothing else on the page moves.

import { main } from "./screen.js";

const TAPPED = 2.5;
const MOST = 5;

const zooms = new WeakMap();
let pinch = null;

const zoomOf = (frame) => zooms.get(frame) ?? 1;

function show(frame) {
  const zoom = zoomOf(frame);
  frame.style.setProperty("--zoom", zoom);
  frame.classList.toggle("zoomed", zoom > 1);
  if (zoom > 1) frame.tabIndex = 0; // The arrow keys can then move the photo.
  else frame.removeAttribute("tabindex");
}

// The place at (x, y) on the screen stays where it is. That is the frame's middle, unless a place is given.
function zoomTo(frame, wanted, place) {
  const box = frame.getBoundingClientRect();
  const [x, y] = place ? [place.x - box.x, place.y - box.y] : [box.width / 2, box.height / 2];
  const zoom = Math.min(MOST, Math.max(1, wanted));
  const growth = zoom / zoomOf(frame);
  const [left, top] = [(frame.scrollLeft + x) * growth - x, (frame.scrollTop + y) * growth - y];
  zooms.set(frame, zoom);
  show(frame);
  frame.scrollTo(left, top);
}

function frameBeside(key) {
  let holder = key.parentElement;
  while (!holder.querySelector("[data-zoom]")) holder = holder.parentElement;
  return holder.querySelector("[data-zoom]");
}

document.addEventListener("click", (event) => {
  const key = event.target.closest("[data-zoom-key]");
  const frame = key ? frameBeside(key) : event.target.closest("[data-zoom]");
  if (!frame || (!key && event.target.closest("a, button, label"))) return;
  event.preventDefault();
  zoomTo(frame, zoomOf(frame) > 1 ? 1 : TAPPED, key ? null : { x: event.clientX, y: event.clientY });
});

const spread = ([a, b]) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
const middle = ([a, b]) => ({ x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 });

function beginPinch({ target, touches }) {
  const frame = touches.length === 2 && target.closest("[data-zoom]");
  pinch = frame && { frame, zoomPerPixel: zoomOf(frame) / spread(touches) };
}

function followPinch(event) {
  if (!pinch || event.touches.length !== 2) return;
  if (event.cancelable) event.preventDefault();
  zoomTo(pinch.frame, pinch.zoomPerPixel * spread(event.touches), middle(event.touches));
}

main.addEventListener("touchstart", beginPinch, { passive: true });
main.addEventListener("touchmove", followPinch, { passive: false });
main.addEventListener("redrawn", () => main.querySelectorAll("[data-zoom]").forEach(show));
