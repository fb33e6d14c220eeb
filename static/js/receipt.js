// The receipt's two share buttons.

import { inApp, offerRealBrowser } from "./in-app.js";
import { words } from "./messages.js";
import { pictureOf } from "./picture.js";
import { announce } from "./share.js";

function dataUrlOf(blob) {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  return new Promise((resolve) => (reader.onload = () => resolve(reader.result)));
}

async function sharePicture(button) {
  const blob = await pictureOf(document.querySelector(button.dataset.sharePicture));
  if (!blob) return announce(button, words.noPicture);
  const file = new File([blob], "go-stop.png", { type: blob.type });
  if (navigator.canShare?.({ files: [file] })) {
    try {
      return await navigator.share({ files: [file] });
    } catch (error) {
      if (error.name === "AbortError") return;
    }
  }
  // An app's own browser hands the address to the app, which cannot open a blob.
  const url = inApp ? await dataUrlOf(file) : URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href: url, download: file.name }).click();
  // A page is never told whether a download worked, so the words do not claim it.
  announce(button, words.picture, Object.assign(new Image(), { src: url, alt: button.dataset.alt }));
  offerRealBrowser();
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-share-picture]");
  if (!button || button.hasAttribute("aria-busy")) return;
  button.setAttribute("aria-busy", "true");
  await sharePicture(button).finally(() => button.removeAttribute("aria-busy"));
});
