// A phone's photo has far more pixels than the reader uses, and they would only slow the upload.

const LONGEST_SIDE = 2400;
const QUALITY = 0.9;

/** Only the phone build frames a page. Nothing is uploaded there, so no upload reports its progress either. */
export const photosStayHere = Boolean(window.frameElement);

/** A smaller JPEG, or the file itself where it is small already or the browser cannot decode it. */
export async function shrink(file) {
  if (photosStayHere) return file; // A second decoding would only cost time and memory.
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  try {
    await image.decode();
    const scale = LONGEST_SIDE / Math.max(image.naturalWidth, image.naturalHeight);
    if (scale >= 1) return file;
    const [width, height] = [image.naturalWidth, image.naturalHeight].map((side) => Math.round(side * scale));
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const pen = canvas.getContext("2d");
    pen.fillStyle = "white";
    pen.fillRect(0, 0, width, height);
    pen.imageSmoothingQuality = "high";
    pen.drawImage(image, 0, 0, width, height);
    return (await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY))) ?? file;
  } catch {
    return file;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}
