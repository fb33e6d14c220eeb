// Shows an answer: the marks over the picture, and the piles beside it.

import { morph } from "../morph.js";

const SVG = "http://www.w3.org/2000/svg";
const TAG_PX = 13;
const SMALLEST_TAG_PX = 8;

const stage = document.querySelector("#stage");
const marks = document.querySelector("#marks");
const blank = document.querySelector("#piles").outerHTML;

export const finishButton = document.querySelector("#finish");

function element(name, attributes, ...children) {
  const made = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

/** `pixel` is the size of a screen pixel in the picture. The kind shows only where there is room for it. */
function tag({ corners, tag: [month, kind] }, pixel) {
  const [x, y] = [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / 4);
  const xs = corners.map(([x]) => x);
  const room = (Math.max(...xs) - Math.min(...xs)) / pixel;
  const size = Math.max(SMALLEST_TAG_PX, Math.min(TAG_PX, room * 0.6));
  const small = size * 0.8;
  const lines = [element("text", { x, y, "font-size": size * pixel }, month)];
  if (room > kind.length * small * (kind.charCodeAt(0) > 255 ? 1.05 : 0.72)) {
    lines.push(element("text", { x, y: y + size * 1.1 * pixel, "font-size": small * pixel }, kind));
  }
  return lines;
}

export function shapeStage(width, height) {
  if (width && height) stage.style.setProperty("--shape", width / height);
}

export function display({ size = [1, 1], marks: found = [], piles = blank, usable = false } = {}) {
  const pixel = size[0] / (stage.clientWidth || 1);
  marks.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  marks.replaceChildren(
    ...found.map(({ state, corners }) => element("g", { class: state }, element("polygon", { points: corners.join(" ") }))),
    ...found.map((mark) => element("g", { class: mark.state }, ...tag(mark, pixel))),
  );
  morph(document.querySelector("#piles"), new DOMParser().parseFromString(piles, "text/html").querySelector("#piles"));
  finishButton.disabled = !usable;
}

document.querySelector("video").addEventListener("resize", ({ target }) => shapeStage(target.videoWidth, target.videoHeight));
