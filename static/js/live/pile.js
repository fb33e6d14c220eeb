// Reads one player's pile from a camera in the hand.

import { photoWaits, uploads } from "../uploads.js";
import { openCamera } from "./camera.js";
import { display, finishButton } from "./display.js";
import { film, stopFilming } from "./filming.js";
import { ask, leave, showTrouble } from "./source.js";

const live = document.querySelector("#live");
const photos = document.querySelector("#photos");
const advice = document.querySelector("#advice");
const progress = document.querySelector("#progress");
const automatic = document.querySelector("[name=automatic]");
let finishing = null;

function finish() {
  finishing ??= ask("/finish")
    .then(({ url }) => {
      navigator.vibrate?.(60);
      return leave(url);
    })
    .catch((error) => {
      // A steady pile would be offered again with every frame, and be refused again.
      if (error.status) stopFilming();
      showTrouble(error, Boolean(error.status));
    })
    .finally(() => (finishing = null));
  return finishing;
}

function show(answer) {
  display(answer);
  if (!answer) return (progress.value = 0);
  progress.value = answer.progress;
  if (advice.textContent !== answer.advice) advice.textContent = answer.advice;
  return answer.locked && automatic.checked ? finish() : finishing;
}

function startAgain() {
  display();
  showTrouble(null);
  film({ longestSide: 1280, leastMs: 120, show });
}

function offerPhotos() {
  stopFilming();
  [live.hidden, photos.hidden] = [true, false];
}

async function start() {
  [live.hidden, photos.hidden] = [false, true];
  if (await openCamera({ width: 1280, height: 960 }, offerPhotos)) startAgain();
}

uploads.addEventListener("read", ({ detail: { url, own } }) => own && !photoWaits(photos.dataset.round) && leave(url));
finishButton.addEventListener("click", finish);
document.querySelector("#again").addEventListener("click", startAgain);
for (const button of document.querySelectorAll(".retry")) button.addEventListener("click", start);
addEventListener("pageshow", ({ persisted }) => persisted && start());
start();
