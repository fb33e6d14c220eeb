// Sends the photos of a laid-out deck as soon as they are chosen, and shows how far that has come.

import { photosStayHere, shrink } from "../shrink.js";

const form = document.querySelector("#photos");
const reason = form.querySelector("[data-reason]");
let chosen = [];

function show(state) {
  for (const part of form.querySelectorAll("[data-in]")) part.hidden = !part.dataset.in.split(" ").includes(state);
}

function fail(problems) {
  reason.textContent = problems?.map((problem) => problem.message).join(" ") ?? reason.dataset.reason;
  // Sending a photo again cannot mend what is wrong with it.
  form.querySelector("[data-retry]").hidden = Boolean(problems?.every(({ code }) => code !== "busy"));
  show("failed");
}

async function send() {
  const bar = form.querySelector("progress[value]");
  bar.value = 0;
  show(photosStayHere ? "reading" : "sending");
  const body = new FormData();
  for (const file of chosen) body.append("photo", await shrink(file), file.name);

  const request = new XMLHttpRequest(); // fetch does not report an upload's progress
  request.open("POST", form.action);
  request.setRequestHeader("Accept", "application/json");
  request.responseType = "json";
  request.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
  request.upload.onload = () => show("reading");
  request.onerror = () => fail();
  request.onload = () => (request.status === 200 ? location.assign(request.responseURL) : fail(request.response?.errors));
  request.send(body);
}

form.addEventListener("change", async ({ target }) => {
  if (!target.files.length) return;
  // Safari may drop the files when the input is emptied, so they are copied first.
  const copies = [...target.files].map(async (file) => new File([await file.arrayBuffer()], file.name, { type: file.type }));
  chosen = await Promise.all(copies);
  target.value = "";
  send();
});
form.querySelector("[data-retry]").addEventListener("click", send);
addEventListener("pageshow", (event) => event.persisted && show("idle"));
