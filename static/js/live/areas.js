// Lets people draw one area for each player: [left, top, right, bottom], as fractions of the picture.
// The picture takes strokes only while a player is chosen. At other times a finger on it scrolls the page.

const STORED = "areas.1";
const SMALLEST = 0.03;
const TAP_PX = 12;
const KEY_STEP = 0.02;
const ARROWS = { ArrowLeft: [-1, 0], ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1] };

const sheet = document.querySelector("#areas");
const seats = [...document.querySelectorAll("[name=seat]")];
const chosen = () => seats.find((seat) => seat.checked)?.value;
const clamp = (value) => Math.min(1, Math.max(0, value));
const isArea = (area) =>
  Array.isArray(area) &&
  area.length === 4 &&
  area.every((value) => value === clamp(value)) &&
  Math.min(area[2] - area[0], area[3] - area[1]) >= SMALLEST;

let areas = {};
let owners = {}; // This is the stored form, which has an area for each name.
let storage = null;
let corner = null;
let pressed = null;

export const areaEvents = new EventTarget();
export const areaFields = () => ({ areas: JSON.stringify(areas) });

/** A player's area is stored under the first of these names, which is the same in every language. */
const namesOf = (box) => JSON.parse(box.dataset.names);

/** A fixed camera keeps its areas from round to round. A photo starts with those in `drawn`, by seat. */
export function beginAreas({ kept, drawn = {} }) {
  [areas, owners, storage] = [drawn, {}, null];
  try {
    if (kept) storage = localStorage;
    owners = { ...JSON.parse(storage?.getItem(STORED) ?? "{}") };
  } catch {
    // Without storage, or with damaged storage, the areas are drawn anew.
  }
  for (const box of sheet.children) {
    const area = namesOf(box).map((name) => owners[name]).find(isArea);
    if (area) areas[box.dataset.seat] = area;
  }
  chooseNext();
}

function draw(shown = areas) {
  sheet.classList.toggle("drawing", Boolean(chosen()));
  for (const hint of document.querySelectorAll("[data-drawing]")) hint.hidden = hint.dataset.drawing !== String(Boolean(chosen()));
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

function letGo() {
  corner = pressed = null;
  draw();
}

/** Once every player has an area, nobody is chosen. */
function chooseNext() {
  const next = seats.find((seat) => !areas[seat.value]);
  for (const seat of seats) seat.checked = seat === next;
  letGo();
}

function change(changed) {
  areas = changed;
  for (const box of sheet.children) {
    const [name, ...former] = namesOf(box);
    owners = { ...owners, [name]: areas[box.dataset.seat] };
    for (const other of former) delete owners[other];
  }
  try {
    storage?.setItem(STORED, JSON.stringify(owners));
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

function between([x, y], [toX, toY]) {
  return [Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)];
}

const isTap = ({ clientX, clientY }) => Math.hypot(clientX - pressed.clientX, clientY - pressed.clientY) < TAP_PX;

/** A drag spans its own area. A tap ends the area that an earlier tap began. */
const spannedBy = (event) => between((isTap(event) && corner) || pointOf(pressed), pointOf(event));

sheet.addEventListener("pointerdown", (event) => {
  if (!chosen() || !event.isPrimary) return letGo();
  sheet.setPointerCapture(event.pointerId);
  pressed = event;
});

sheet.addEventListener("pointermove", (event) => pressed && draw({ ...areas, [chosen()]: spannedBy(event) }));

sheet.addEventListener("pointerup", (event) => {
  if (!pressed) return;
  const area = spannedBy(event);
  if (isArea(area)) {
    change({ ...areas, [chosen()]: area });
    chooseNext();
  } else if (isTap(event)) {
    [corner, pressed] = [pointOf(event), null];
    draw({ ...areas, [chosen()]: between(corner, corner) });
  } else letGo();
});

sheet.addEventListener("keydown", (event) => {
  const arrow = ARROWS[event.key];
  if (!arrow || !chosen()) return;
  event.preventDefault();
  const before = areas[chosen()] ?? [0.3, 0.3, 0.7, 0.7];
  const area = before.map((value, side) => clamp(value + arrow[side % 2] * KEY_STEP * (side > 1 || !event.shiftKey)));
  if (isArea(area)) change({ ...areas, [chosen()]: area });
});

sheet.addEventListener("pointercancel", letGo);
for (const seat of seats) seat.addEventListener("change", letGo);
document.querySelector("#keep").addEventListener("click", () => {
  for (const seat of seats) seat.checked = false;
  letGo();
});
document.querySelector("#clear").addEventListener("click", () => {
  change({});
  chooseNext();
});
