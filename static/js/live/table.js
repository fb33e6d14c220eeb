// Reads every pile at once, from one photo or from a fixed camera.

import { shrink } from "../shrink.js";
import { areaEvents, areaFields, beginAreas } from "./areas.js";
import { closeCamera, openCamera, video } from "./camera.js";
import { display, finishButton, shapeStage } from "./display.js";
import { film, stopFilming } from "./filming.js";
import { ask, leave, openSource, resumeSource, showTrouble } from "./source.js";

const SHOWING = `showing:${location.pathname}`;

const live = document.querySelector("#live");
const picture = document.querySelector("#stage img");
const reading = document.querySelector("#reading");
const cameras = document.querySelector("#cameras");
const choice = cameras.querySelector("select");
let photo = null;
let photoSource = null;

/** Another language or another player loads the page again, which then goes on with what it was showing. */
function remember(showing) {
  try {
    sessionStorage.setItem(SHOWING, JSON.stringify(showing));
  } catch {
    // The page will then start afresh.
  }
}

function remembered() {
  try {
    return JSON.parse(sessionStorage.getItem(SHOWING)) ?? {};
  } catch {
    return {};
  }
}

function showNothing() {
  stopFilming();
  showTrouble(null);
  display();
  remember({});
  photo = photoSource = null;
  live.hidden = true;
}

function showStage({ filmed, drawn }) {
  [live.hidden, video.hidden, picture.hidden] = [false, !filmed, filmed];
  document.querySelector("#introduction").hidden = true;
  beginAreas({ kept: filmed, drawn });
  document.querySelector("#drawing").scrollIntoView();
}

async function useCamera() {
  showNothing();
  const wishes = { width: 1920, height: 1080, ...(choice.value && { deviceId: { exact: choice.value } }) };
  const lost = () => {
    showNothing();
    choice.value = ""; // The chosen one may have been unplugged.
  };
  if (!(await openCamera(wishes, lost))) return;
  showStage({ filmed: true });
  film({ longestSide: 1920, leastMs: 250, fields: areaFields, show: display });
  const found = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  const inUse = video.srcObject?.getVideoTracks()[0].getSettings().deviceId;
  choice.replaceChildren(...found.map(({ label, deviceId }) => new Option(label, deviceId, false, deviceId === inUse)));
  cameras.hidden = found.length < 2;
  if (video.srcObject) remember({ camera: inUse ?? "" });
}

async function sendPhoto() {
  photoSource = await openSource(`${location.pathname}/photo`, { photo });
}

async function showPhoto(drawn) {
  picture.src = `${photoSource.url}/picture`;
  await picture.decode();
  shapeStage(picture.naturalWidth, picture.naturalHeight);
  showStage({ filmed: false, drawn });
  await splitPhoto();
}

async function usePhoto({ target }) {
  const [file] = target.files;
  if (!file) return;
  closeCamera();
  showNothing();
  [reading.hidden, cameras.hidden] = [false, true];
  try {
    photo = new File([await (await shrink(file)).arrayBuffer()], file.name);
    await sendPhoto();
    await showPhoto();
  } catch (error) {
    showTrouble(error);
  }
  target.value = ""; // Safari may drop the file with this, so it comes last.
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
  if (!photoSource) return;
  display(await askWithAreas(""));
  showTrouble(null);
  remember({ source: photoSource, ...areaFields() });
}

async function finish() {
  const { url } = await askWithAreas("/finish");
  remember({});
  leave(url);
}

function resume() {
  const { camera, source, areas } = remembered();
  if (source) {
    photoSource = resumeSource(source);
    showPhoto(JSON.parse(areas)).catch(showNothing);
  } else if (camera !== undefined || location.hash === "#camera") {
    if (camera) choice.append(new Option("", camera, false, true));
    useCamera();
  }
}

areaEvents.addEventListener("change", () => splitPhoto().catch(showTrouble));
finishButton.addEventListener("click", () => finish().catch(showTrouble));
document.querySelector("#photos").addEventListener("change", usePhoto);
choice.addEventListener("change", useCamera);
for (const button of document.querySelectorAll("#film, .retry")) button.addEventListener("click", useCamera);
addEventListener("pageshow", ({ persisted }) => persisted && resume());
resume();
