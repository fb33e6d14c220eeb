// The receipt's two share buttons.

import { pictureOf } from "./picture.js";
import { announce } from "./share.js";

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-share-picture]");
  if (!button) return;
  const blob = await pictureOf(document.querySelector(button.dataset.sharePicture));
  const file = new File([blob], "go-stop.png", { type: blob.type });
  if (navigator.canShare?.({ files: [file] })) {
    try {
      return await navigator.share({ files: [file] });
    } catch (error) {
      if (error.name === "AbortError") return;
    }
  }
  const url = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href: url, download: file.name }).click();
  announce(button, button.dataset.saved, Object.assign(new Image(), { src: url, alt: button.dataset.alt }));
});
