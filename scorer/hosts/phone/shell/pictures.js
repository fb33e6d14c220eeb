// Decodes and encodes pictures for scorer/vision/formats/browser.py, which cannot wait for a promise.

import { release, withBuffer } from "./python.js";

const CHROMA_420 = 2;
const LARGEST_CANVAS = 4096; // on iOS

export async function loadPictures(parts) {
  const { default: create } = await import(`${parts}libjpegturbowasm.js`);
  const jpeg = await create({ locateFile: (name) => parts + name });
  let uploads = [];

  return {
    /** Decodes the files of a request ahead of Python, and holds them while `work` runs. */
    async withUploads(files, work) {
      uploads = [];
      try {
        for (const file of files) uploads.push(await decoded(file));
        return await work();
      } finally {
        for (const { bitmap, spent } of uploads.splice(0)) {
          bitmap?.close();
          spent.forEach(release);
        }
      }
    },

    /** The upload that has these bytes, if any. Its width is 0 if the browser could not decode it. */
    upload(data) {
      const found = withBuffer(data, (bytes) => uploads.find((upload) => same(upload.bytes, bytes)));
      if (!found) return undefined;
      const { bitmap, spent } = found;
      const pixels = (factor) => pixelsOf(bitmap, factor, spent);
      return { width: bitmap?.width ?? 0, height: bitmap?.height ?? 0, pixels };
    },

    decodeJpeg: (data) =>
      using(new jpeg.JPEGDecoder(), (decoder) => {
        withBuffer(data, (bytes) => decoder.getEncodedBuffer(bytes.length).set(bytes));
        decoder.decode();
        const { width, height, componentCount } = decoder.getFrameInfo();
        return { width, height, channels: componentCount, data: new Uint8Array(decoder.getDecodedBuffer()) };
      }),

    encodeJpeg: (pixels, width, height, quality) =>
      using(new jpeg.JPEGEncoder(), (encoder) => {
        const frame = { width, height, bitsPerSample: 8, componentCount: 3, isSigned: false };
        withBuffer(pixels, (bytes) => encoder.getDecodedBuffer(frame).set(bytes));
        encoder.setProgressive(0);
        encoder.setSubSampling(CHROMA_420);
        encoder.setQuality(quality);
        encoder.encode();
        return new Uint8Array(encoder.getEncodedBuffer());
      }),
  };
}

function using(codec, work) {
  try {
    return work(codec);
  } catch (error) {
    // C++ throws a bare pointer.
    throw error instanceof Error ? error : new Error("libjpeg-turbo refused the picture.");
  } finally {
    codec.delete();
  }
}

/** The browser applies the EXIF rotation and the colour profile here, so Python does neither. */
async function decoded(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return { bytes, spent: [bytes.buffer], bitmap: await createImageBitmap(file).catch(() => null) };
}

function same(first, second) {
  if (first.length !== second.length) return false;
  for (let at = 0; at < first.length; at++) if (first[at] !== second[at]) return false;
  return true;
}

/** RGB pixels, on white, and `factor` times smaller. Their buffer is added to `spent`. */
function pixelsOf(bitmap, factor, spent) {
  const shrink = Math.max(factor, bitmap.width / LARGEST_CANVAS, bitmap.height / LARGEST_CANVAS);
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.max(Math.floor(side / shrink), 1));
  const canvas = new OffscreenCanvas(width, height);
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  pen.fillStyle = "white";
  pen.fillRect(0, 0, width, height);
  pen.imageSmoothingQuality = shrink > 2 ? "medium" : "low";
  pen.drawImage(bitmap, 0, 0, width, height);
  const { data } = pen.getImageData(0, 0, width, height);
  canvas.width = 0; // which frees its memory at once
  for (let from = 0, to = 0; from < data.length; from += 4, to += 3) {
    data[to] = data[from];
    data[to + 1] = data[from + 1];
    data[to + 2] = data[from + 2];
  }
  spent.push(data.buffer);
  return { width, height, channels: 3, data: new Uint8Array(data.buffer, 0, 3 * width * height) };
}
