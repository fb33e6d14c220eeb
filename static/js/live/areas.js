// Lets people draw one area for each player: [left, top, right, bottom], as fractions of the picture.

const STORED = "areas.1";
const SMALLEST = 0.03;
const KEY_STEP = 0.02;
const ARROWS = { ArrowLeft: [-1, 0], ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1] };

const sheet = document.querySelector("#areas");
const seats = [...document.querySelectorAll("[name=seat]")];
const chosen = () => seats.find((seat) => seat.checked).value;
const clamp = (value) => Math.min(1, Math.max(0, value));
const isArea = (area) =>
  Array.isArray(area) &&
  area.length === 4 &&
  area.every((value) => value === clamp(value)) &&
  Math.min(area[2] - area[0], area[3] - area[1]) >= SMALLEST;

let areas = {};
let owners = {}; // the stored form: an area for each name
let shelf = null;
let corner = null;

export const areaEvents = new EventTarget();
export const areaFields = () => ({ areas: JSON.stringify(areas) });

/** A fixed camera keeps its areas from round to round, by name. A photo has its own. */
export function beginAreas({ kept }) {
  [areas, owners, shelf] = [{}, {}, null];
  try {
    if (kept) shelf = localStorage;
    owners = { ...JSON.parse(shelf?.getItem(STORED) ?? "{}") };
  } catch {
    // Without storage, or with damaged storage, the areas are drawn anew.
  }
  for (const { dataset, textContent: name } of sheet.children) if (isArea(owners[name])) areas[dataset.seat] = owners[name];
  chooseNext();
}

function draw(shown = areas) {
  for (const box of sheet.children) {
    const area = shown[box.dataset.seat];
    box.hidden = !area;
    box.classList.toggle("chosen", box.dataset.seat === chosen());
    if (!area) continue;
    const [left, top, right, bottom] = area;
    box.classList.toggle("at-top", top < 0.08);
    box.style.inset = [top, 1 - right, 1 - bottom, left].map((part) => `${part * 100}%`).join(" ");
  }
}

function chooseNext() {
  const next = seats.find((seat) => !areas[seat.value]);
  if (next) next.checked = true;
  draw();
}

function change(changed) {
  areas = changed;
  for (const { dataset, textContent: name } of sheet.children) owners = { ...owners, [name]: areas[dataset.seat] };
  try {
    shelf?.setItem(STORED, JSON.stringify(owners));
  } catch {
    // They still hold for this page.
  }
  draw();
  areaEvents.dispatchEvent(new Event("change"));
}

function pointOf({ clientX, clientY }) {
  const { left, top, width, height } = sheet.getBoundingClientRect();
  return [clamp((clientX - left) / width), clamp((clientY - top) / height)];
}

function stretchedTo(event) {
  const [[x, y], [toX, toY]] = [corner, pointOf(event)];
  return [Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)];
}

sheet.addEventListener("pointerdown", (event) => {
  sheet.setPointerCapture(event.pointerId);
  corner ??= pointOf(event);
});

for (const type of ["pointerdown", "pointermove"]) {
  sheet.addEventListener(type, (event) => corner && draw({ ...areas, [chosen()]: stretchedTo(event) }));
}

sheet.addEventListener("pointerup", (event) => {
  const area = corner && stretchedTo(event);
  if (!isArea(area)) return; // a tap sets the first corner, and the next sets the other
  corner = null;
  change({ ...areas, [chosen()]: area });
  chooseNext();
});

sheet.addEventListener("keydown", (event) => {
  const arrow = ARROWS[event.key];
  if (!arrow) return;
  event.preventDefault();
  const before = areas[chosen()] ?? [0.3, 0.3, 0.7, 0.7];
  const area = before.map((value, side) => clamp(value + arrow[side % 2] * KEY_STEP * (side > 1 || !event.shiftKey)));
  if (isArea(area)) change({ ...areas, [chosen()]: area });
});

function letGo() {
  corner = null;
  draw();
}

sheet.addEventListener("pointercancel", letGo);
for (const seat of seats) seat.addEventListener("change", letGo);
document.querySelector("#clear").addEventListener("click", () => {
  corner = null;
  change({});
  chooseNext();
});
