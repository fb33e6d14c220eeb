// Opens the camera, or says why it cannot, and takes frames from it.

import { unsentPhotos } from "../unsent-photos.js";

const REASONS = {
  NotAllowedError: "refused",
  SecurityError: "refused",
  NotFoundError: "missing",
  OverconstrainedError: "missing",
  NotSupportedError: "unsupported",
};
const QUALITY = 0.8;
// A cookie, because storage is not shared between HTTP and HTTPS. Browsers forget the exception in time.
const BEEN_SECURE = "been-secure=1";
const BEEN_SECURE_SECONDS = 12 * 3600;

const noCamera = document.querySelector("#no-camera");
const goSecure = document.querySelector("#go-secure");
const canvas = document.createElement("canvas");
let wakeLock;
let openings = 0;

export const video = document.querySelector("video");

if (location.protocol === "https:") document.cookie = `${BEEN_SECURE}; path=/; max-age=${BEEN_SECURE_SECONDS}; samesite=lax`;

function explain(reason) {
  for (const part of noCamera.querySelectorAll("[data-reason]")) part.hidden = !part.dataset.reason.split(" ").includes(reason);
  noCamera.hidden = false;
}

async function leadToHttps() {
  if (!goSecure) return explain("insecure");
  // What waits in this page's storage is out of the HTTPS page's reach.
  if ((await unsentPhotos(goSecure.dataset.round)).length) return explain("unsent");
  const link = goSecure.querySelector("a");
  link.onclick = (event) => {
    event.preventDefault();
    location.replace(link.href); // or Back would land here, and be sent on again
  };
  goSecure.hidden = false;
  if (document.cookie.split("; ").includes(BEEN_SECURE)) link.click();
}

async function stayAwake() {
  if (video.srcObject && !document.hidden) wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

/** Whether the camera now runs. `onLost` is called when it cannot be had, now or later. */
export async function openCamera(wishes, onLost) {
  closeCamera();
  const opening = openings;
  const fail = (reason) => {
    if (opening !== openings) return false;
    closeCamera();
    if (reason) explain(reason);
    else leadToHttps();
    onLost();
    return false;
  };
  if (!isSecureContext) return fail();
  if (!navigator.mediaDevices?.getUserMedia) return fail("unsupported");
  try {
    const uncropped = { facingMode: "environment", resizeMode: "none" };
    const stream = await navigator.mediaDevices.getUserMedia({ video: { ...uncropped, ...wishes } });
    const [track] = stream.getVideoTracks();
    if (opening !== openings) return track.stop() ?? false;
    track.onended = () => fail("failed");
    video.srcObject = stream;
    await video.play();
  } catch (error) {
    return fail(REASONS[error.name] ?? "failed");
  }
  stayAwake();
  return true;
}

export function closeCamera() {
  openings += 1;
  noCamera.hidden = true;
  if (goSecure) goSecure.hidden = true;
  for (const track of video.srcObject?.getTracks() ?? []) track.stop();
  video.srcObject = null;
  wakeLock?.release();
}

let lastShown;

/** The newest frame as form fields, or null if there is none: a frozen picture must not pass for a steady one. */
export async function takeFrame(longestSide) {
  if (document.hidden || !video.videoWidth || video.currentTime === lastShown) return null;
  lastShown = video.currentTime;
  const scale = Math.min(1, longestSide / Math.max(video.videoWidth, video.videoHeight));
  canvas.width = Math.round(video.videoWidth * scale);
  canvas.height = Math.round(video.videoHeight * scale);
  canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
  const at = performance.now() / 1000;
  const photo = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY));
  return photo && { photo, at };
}

document.addEventListener("visibilitychange", () => {
  if (!document.hidden && video.srcObject) video.play().catch(() => {}); // phones pause it behind another app
  stayAwake();
});
addEventListener("pagehide", closeCamera);
