// Photos that the server has not read yet, kept in the browser so that a reload or a failed upload loses none.
// A photo is {key, round, url, name, type, bytes, taken}. Its bytes are an ArrayBuffer, because Safari cannot
// always store a File, and uploads one that it has read back as an empty body (WebKit bug 319985).

const KEPT_MS = 14 * 24 * 3600 * 1000;

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

async function withStore(use) {
  try {
    const opening = indexedDB.open("unsent-photos", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("photos", { keyPath: "key" });
    const database = await finished(opening);
    const transaction = database.transaction("photos", "readwrite");
    const request = use(transaction.objectStore("photos"));
    await finished(transaction).finally(() => database.close());
    return request.result;
  } catch {
    return null; // A private window may refuse. The photo is then held only while the page is open.
  }
}

/** Resolves to whether the photo was stored. */
export const remember = async (photo) => (await withStore((store) => store.put(photo))) !== null;
export const forget = (photo) => withStore((store) => store.delete(photo.key));

/** Resolves to what is kept of a file. It has no bytes if the browser can no longer read them. */
export async function contentsOf(file) {
  const bytes = await file.arrayBuffer().catch(() => new ArrayBuffer(0));
  return { name: file.name, type: file.type, bytes };
}

// The first release kept a File, and the seat in place of the address.
async function upgraded({ key, draftUrl, seat, file, taken }) {
  return { key, round: draftUrl, url: `${draftUrl}/${seat}/photos`, taken, ...(await contentsOf(file)) };
}

/** Resolves to the photos of one round, or of all rounds, oldest first. */
export async function unsentPhotos(round) {
  const kept = (await withStore((store) => store.getAll())) ?? [];
  const photos = [];
  for (const photo of kept.sort((a, b) => a.taken - b.taken)) {
    if (Date.now() - photo.taken > KEPT_MS) forget(photo);
    else photos.push(photo.file ? await upgraded(photo) : photo);
  }
  return photos.filter((photo) => !round || photo.round === round);
}
