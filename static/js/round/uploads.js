// Sends photos one at a time, showing progress, and tries again until each is read, refused or given up.

import { newKey } from "../outbox.js";
import { draftUrl, refresh } from "./page.js";
import { shrink } from "./shrink.js";
import { forget, remember, unsentPhotos } from "./unsent-photos.js";

const RETRY_MS = 4000;
const SILENCE_MS = 90000;

const shown = new Set();
const waiting = new Set();
let turn = Promise.resolve();

class Upload {
  constructor(photo) {
    this.photo = photo;
    this.view = document.querySelector("#upload").content.firstElementChild.cloneNode(true);
    this.view.querySelector("[data-retry]").onclick = () => this.queue();
    for (const button of this.view.querySelectorAll("[data-discard]")) button.onclick = () => this.discard();
    for (const earlier of shown) if (earlier.photo.seat === photo.seat && !waiting.has(earlier)) earlier.hide();
    shown.add(this);
    this.place();
    this.view.scrollIntoView({ block: "nearest" });
    this.count(true);
    this.queue();
  }

  place() {
    const tray = document.querySelector(`#uploads-${this.photo.seat}`) ?? document.querySelector("#uploads");
    if (this.view.parentElement !== tray) tray.append(this.view);
  }

  hide() {
    shown.delete(this);
    this.view.remove();
  }

  // While a photo is missing from its pile, the page shows no amount.
  count(isWaiting) {
    waiting[isWaiting ? "add" : "delete"](this);
    document.body.classList.toggle("uploading", waiting.size > 0);
  }

  show(state) {
    this.view.dataset.state = state;
    for (const part of this.view.querySelectorAll("[data-in]")) part.hidden = !part.dataset.in.includes(state);
  }

  queue() {
    clearTimeout(this.timer);
    this.show("sending");
    turn = turn.then(() => waiting.has(this) && this.attempt());
  }

  async attempt() {
    this.shrunk ??= await shrink(this.photo.file);
    const { status, response } = await this.transmit();
    if (!waiting.has(this)) return;
    if (status === 200) return this.arrived();
    if (!response?.errors || status === 503) {
      this.show("failed");
      this.timer = setTimeout(() => this.queue(), RETRY_MS);
      return;
    }
    this.view.querySelector("[data-reason]").textContent = response.errors.map(({ message }) => message).join(" ");
    this.show("refused");
    await forget(this.photo);
    this.count(false);
  }

  transmit() {
    const { seat, key, file } = this.photo;
    const body = new FormData();
    body.append("photo", this.shrunk, file.name);
    const request = (this.request = new XMLHttpRequest()); // fetch cannot report an upload's progress
    let silence;
    const heard = () => {
      clearTimeout(silence);
      silence = setTimeout(() => request.abort(), SILENCE_MS);
    };
    request.open("POST", `${draftUrl}/${seat}/photos`);
    request.responseType = "json";
    request.setRequestHeader("Accept", "application/json");
    request.setRequestHeader("Idempotency-Key", key);
    request.upload.onprogress = ({ loaded, total }) => {
      this.view.querySelector("progress").value = loaded / (total || 1);
      heard();
    };
    request.upload.onload = () => this.show("reading");
    request.send(body);
    heard();
    return new Promise((resolve) => (request.onloadend = () => resolve(request))).finally(() => clearTimeout(silence));
  }

  async arrived() {
    document.body.classList.add("busy"); // until the page shows the new cards
    await forget(this.photo);
    await refresh().catch(() => {});
    this.hide();
    this.count(false);
    (document.querySelector("#checks") ?? document.querySelector(`#seat-${this.photo.seat}`))?.scrollIntoView();
  }

  async discard() {
    clearTimeout(this.timer);
    this.count(false);
    this.request?.abort();
    await forget(this.photo);
    this.hide();
  }
}

document.addEventListener("change", async ({ target }) => {
  if (target.type !== "file") return;
  const { seat } = target.dataset;
  const photos = [...target.files].map((file) => ({ key: newKey(), draftUrl, seat, file, taken: Date.now() }));
  target.value = "";
  document.body.classList.toggle("uploading", waiting.size + photos.length > 0);
  await Promise.all(photos.map(remember));
  for (const photo of photos) new Upload(photo);
});

// A new winner moves the seats, and a tray goes with its seat.
document.querySelector("main").addEventListener("redrawn", () => shown.forEach((upload) => upload.place()));

for (const photo of await unsentPhotos(draftUrl)) new Upload(photo);
