// Photos that the server has not read yet, kept in the browser so that a reload or a failed upload loses none.

const KEPT_MS = 14 * 24 * 3600 * 1000;

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

async function withShelf(use) {
  try {
    const opening = indexedDB.open("unsent-photos", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("photos", { keyPath: "key" });
    const database = await finished(opening);
    const transaction = database.transaction("photos", "readwrite");
    const request = use(transaction.objectStore("photos"));
    await finished(transaction).finally(() => database.close());
    return request.result;
  } catch {
    return null; // a private window may refuse; the photo is then held only while the page is open
  }
}

export const remember = (photo) => withShelf((shelf) => shelf.put(photo));
export const forget = (photo) => withShelf((shelf) => shelf.delete(photo.key));

export async function unsentPhotos(draftUrl) {
  const photos = (await withShelf((shelf) => shelf.getAll())) ?? [];
  for (const photo of photos) if (Date.now() - photo.taken > KEPT_MS) forget(photo);
  return photos.filter((photo) => photo.draftUrl === draftUrl).sort((a, b) => a.taken - b.taken);
}
