// Every pile at once, from one photo or from a fixed camera.

import { shrink } from "../shrink.js";
import { areaEvents, areaFields, beginAreas } from "./areas.js";
import { closeCamera, openCamera, video } from "./camera.js";
import { display, finishButton, shapeStage } from "./display.js";
import { film, stopFilming } from "./filming.js";
import { ask, leave, openSource, showTrouble } from "./source.js";

const live = document.querySelector("#live");
const picture = document.querySelector("#stage img");
const reading = document.querySelector("#reading");
const cameras = document.querySelector("#cameras");
const choice = cameras.querySelector("select");
let photo = null;

function showNothing() {
  stopFilming();
  showTrouble(null);
  display();
  photo = null;
  live.hidden = true;
}

function showStage({ filmed }) {
  [live.hidden, video.hidden, picture.hidden] = [false, !filmed, filmed];
  document.querySelector("#introduction").hidden = true;
  beginAreas({ kept: filmed });
}

async function useCamera() {
  showNothing();
  const wishes = { width: 1920, height: 1080, ...(choice.value && { deviceId: { exact: choice.value } }) };
  const lost = () => {
    showNothing();
    choice.value = ""; // the chosen one may have been unplugged
  };
  if (!(await openCamera(wishes, lost))) return;
  showStage({ filmed: true });
  film({ longestSide: 1920, leastMs: 250, fields: areaFields, show: display });
  const found = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  const inUse = video.srcObject?.getVideoTracks()[0].getSettings().deviceId;
  choice.replaceChildren(...found.map(({ label, deviceId }) => new Option(label, deviceId, false, deviceId === inUse)));
  cameras.hidden = found.length < 2;
}

const sendPhoto = () => openSource(`${location.pathname}/photo`, { photo });

async function usePhoto({ target }) {
  const [file] = target.files;
  if (!file) return;
  target.value = "";
  closeCamera();
  showNothing();
  [reading.hidden, cameras.hidden] = [false, true];
  try {
    photo = new File([await shrink(file)], file.name);
    picture.src = (await sendPhoto()).picture;
    await picture.decode();
    shapeStage(picture.naturalWidth, picture.naturalHeight);
    showStage({ filmed: false });
    await splitPhoto();
  } catch (error) {
    showTrouble(error);
  }
  reading.hidden = true;
}

/** The server forgets a photo after a while, and is then sent it again. */
async function askWithAreas(path) {
  try {
    return await ask(path, areaFields());
  } catch (error) {
    if (!photo || error.code !== "feed-ended") throw error;
    await sendPhoto();
    return ask(path, areaFields());
  }
}

async function splitPhoto() {
  if (!photo) return;
  display(await askWithAreas(""));
  showTrouble(null);
}

areaEvents.addEventListener("change", () => splitPhoto().catch(showTrouble));
finishButton.addEventListener("click", () => askWithAreas("/finish").then(({ url }) => leave(url), showTrouble));
document.querySelector("#photos").addEventListener("change", usePhoto);
choice.addEventListener("change", useCamera);
for (const button of document.querySelectorAll("#film, #retry")) button.addEventListener("click", useCamera);
if (location.hash === "#camera") useCamera();
