// Sends the photos chosen in any <input type="file" data-upload="URL">, one at a time, and shows their progress.
// Each is tried again, from whichever page of ours is open, until it is read, refused or cancelled.

import { addMessage, showState, words } from "./messages.js";
import { post } from "./outbox.js";
import { newKey } from "./requests.js";
import { photosStayHere, shrink } from "./shrink.js";
import { contentsOf, forget, remember, unsentPhotos } from "./unsent-photos.js";
import { cameLate, tellLate } from "./waiting.js";

const RETRY_MS = 4000;
const SILENCE_MS = 90000;
// The server says these of an upload that lost its body on the way, which is no fault of the photo.
const WORTH_ANOTHER_TRY = ["photo-empty", "photo-missing", "bad-request", "busy"];

/**
 * Fires "chosen" when photos are chosen, "changed" when one begins or ceases to wait, and "read" ({photo, url, own})
 * when one was read. `own` is false for a photo that an earlier page left behind.
 */
export const uploads = new EventTarget();

const shown = new Set();
let turn = Promise.resolve();
let choosing = false;

const tell = (type, detail) => uploads.dispatchEvent(new CustomEvent(type, { detail }));
const waiting = () => [...shown].filter((upload) => upload.waits);

/** Whether a photo of this round has yet to be read. */
export const photoWaits = (round) => waiting().some(({ photo }) => photo.round === round);

/** Whether leaving the page now would lose a photo. */
export const photoAtRisk = () => waiting().some(({ stored }) => !stored);

/** Whether the camera or the gallery may be open. */
export const isChoosing = () => choosing;

class Upload {
  waits = true;

  /** `file` is given for a photo that was chosen on this page. Otherwise the photo comes from storage. */
  constructor(photo, file) {
    this.photo = photo;
    this.own = Boolean(file);
    this.stored = !file;
    this.view = addMessage("upload", { onDismiss: () => this.dismiss() });
    this.view.querySelector("[data-retry]").onclick = () => this.queue();
    this.storing = file && this.store(file);
    shown.add(this);
    if (photo.refusal) this.showRefusal();
    else this.queue();
    tell("changed");
  }

  async store(file) {
    Object.assign(this.photo, await contentsOf(file));
    this.stored = await remember(this.photo);
    this.view.querySelector("[data-kept]").hidden = !this.stored;
    this.view.querySelector("[data-unstored]").hidden = this.stored;
    tell("changed");
  }

  queue() {
    clearTimeout(this.timer);
    showState(this.view, photosStayHere ? "reading" : "sending");
    turn = turn.then(() => this.attempt()).catch(reportError);
  }

  async attempt() {
    await this.storing;
    if (!this.waits) return;
    const { bytes, type } = this.photo;
    if (!bytes.byteLength) return this.refuse(words.emptyPhoto);
    this.blob ??= await shrink(new Blob([bytes], { type }));
    if (!this.waits) return;
    const { status, response } = await this.transmit();
    if (!this.waits) return;
    if (status === 200 && response?.url) return this.arrive(response.url);
    const errors = response?.errors;
    if (errors && !errors.some(({ code }) => WORTH_ANOTHER_TRY.includes(code))) {
      return this.refuse(errors.map(({ message }) => message).join(" "));
    }
    showState(this.view, "failed");
    this.timer = setTimeout(() => this.queue(), RETRY_MS);
  }

  transmit() {
    const { url, key, name } = this.photo;
    const body = new FormData();
    body.append("photo", this.blob, name);
    const request = (this.request = new XMLHttpRequest()); // fetch cannot report an upload's progress.
    let silence;
    const heard = () => {
      clearTimeout(silence);
      silence = setTimeout(() => request.abort(), SILENCE_MS);
    };
    request.open("POST", url);
    request.responseType = "json";
    request.setRequestHeader("Accept", "application/json");
    request.setRequestHeader("Idempotency-Key", key);
    request.upload.onprogress = ({ loaded, total }) => {
      this.view.querySelector("progress").value = loaded / (total || 1);
      heard();
    };
    request.upload.onload = () => showState(this.view, "reading");
    request.send(body);
    heard();
    return new Promise((resolve) => (request.onloadend = () => resolve(request))).finally(() => clearTimeout(silence));
  }

  async arrive(url) {
    await forget(this.photo);
    if (!this.waits) return; // It was cancelled at the last moment.
    if (cameLate(url)) tellLate(url);
    this.close();
    tell("read", { photo: this.photo, url, own: this.own });
    tell("changed");
  }

  // The reason takes the place of the bytes, so that it is still shown if this page closes first.
  async refuse(refusal) {
    this.photo = { ...this.photo, bytes: null, refusal };
    await remember(this.photo);
    this.showRefusal();
    tell("changed");
  }

  showRefusal() {
    this.waits = false;
    this.view.querySelector("[data-text]").textContent = this.photo.refusal;
    showState(this.view, "refused");
  }

  close() {
    this.waits = false;
    clearTimeout(this.timer);
    shown.delete(this);
    this.view.remove();
  }

  async dismiss() {
    const { key, round } = this.photo;
    // The server may have the photo already, and would count its cards unless it is told.
    if (this.waits) post(`${round}/cancel`, { key }, newKey(), { round, saves: false });
    this.close();
    this.request?.abort();
    tell("changed");
    await this.storing;
    await forget(this.photo);
  }
}

const roundOf = (input) => input.closest("[data-round]")?.dataset.round ?? document.querySelector("#draft").dataset.url;

function take(input, round, url) {
  const files = [...input.files];
  if (!files.length) return;
  tell("chosen");
  for (const earlier of [...shown]) if (!earlier.waits) earlier.dismiss();
  const taken = files.map((file, place) => new Upload({ key: newKey(), round, url, taken: Date.now() + place }, file));
  // Emptying the input lets the same file be chosen again. Safari may drop the file with it, so that comes last.
  Promise.all(taken.map(({ storing }) => storing)).then(() => input.files[0] === files[0] && (input.value = ""));
}

const isPhotoInput = (target) => target.matches?.("input[type=file][data-upload]");

// The input itself listens, and knows whose pile it was opened for, whatever becomes of the page meanwhile.
document.addEventListener("click", ({ target }) => {
  if (!isPhotoInput(target)) return;
  choosing = true;
  const [round, url] = [roundOf(target), target.dataset.upload];
  target.onchange = (event) => {
    event.stopPropagation();
    target.onchange = null;
    choosing = false;
    take(target, round, url);
  };
});
for (const type of ["cancel", "pointerdown", "keydown"]) addEventListener(type, () => (choosing = false), true);

// On a slow network the camera may have been opened, or even closed again, before this script arrived.
const takeUnannounced = (input) => isPhotoInput(input) && take(input, roundOf(input), input.dataset.upload);
document.addEventListener("change", ({ target }) => takeUnannounced(target));
if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward") {
  document.querySelectorAll("input[type=file]").forEach(takeUnannounced);
}

addEventListener("beforeunload", (event) => photoAtRisk() && event.preventDefault());
addEventListener("online", () => waiting().forEach((upload) => upload.view.dataset.state === "failed" && upload.queue()));

async function resume() {
  const photos = await unsentPhotos();
  const isKept = ({ photo }) => photos.some(({ key }) => key === photo.key);
  for (const upload of [...shown]) if (upload.stored && !isKept(upload)) upload.close(); // Another page dealt with it.
  for (const photo of photos) if (![...shown].some((upload) => upload.photo.key === photo.key)) new Upload(photo);
  tell("changed");
}

addEventListener("pageshow", ({ persisted }) => persisted && resume());

/** Resolves once the photos that earlier pages left behind are known. */
export const resumed = resume();
