// Lasting storage, in IndexedDB. The store "files" holds the data folder, by path. The store "notes" holds
// "revision", which counts the writes to that folder, and "place", which is where the person was.

import { SITE } from "./site.js";

const VERSION = 1;
const STORES = ["files", "notes"];

/** Another tab has written since these files were read. */
export class Overtaken extends Error {}

let connection;

function connect() {
  const opening = indexedDB.open(SITE, VERSION);
  opening.onupgradeneeded = () => STORES.forEach((name) => opening.result.createObjectStore(name));
  return new Promise((resolve, reject) => {
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      opening.result.onversionchange = () => opening.result.close();
      resolve(opening.result);
    };
  });
}

/** Resolves when all of `work` is on the disk. `work` returns a function that gives the result. */
async function transact(mode, work, durability = "strict") {
  const attempt = async () => {
    const transaction = (await (connection ??= connect())).transaction(STORES, mode, { durability });
    return new Promise((resolve, reject) => {
      const abort = (error) => {
        reject(error);
        transaction.abort();
      };
      transaction.onabort = () => reject(transaction.error ?? new Error("The browser gave up on storing."));
      const result = work(...STORES.map((name) => transaction.objectStore(name)), abort);
      transaction.oncomplete = () => resolve(result?.());
    });
  };
  try {
    return await attempt();
  } catch (error) {
    if (error instanceof Overtaken || error.name === "QuotaExceededError") throw error;
    connection = null; // iOS drops the connections of pages in the background
    return attempt();
  }
}

/** Resolves to {revision, files}, where files maps each path to {content, modified}. */
export const readFiles = () =>
  transact("readonly", (files, notes) => {
    const [revision, paths, records] = [notes.get("revision"), files.getAllKeys(), files.getAll()];
    return () => ({
      revision: revision.result ?? 0,
      files: new Map(paths.result.map((path, index) => [path, records.result[index]])),
    });
  });

/** Stores all of `changes` or none. They map paths to files, or to null for those that are gone. */
export const writeFiles = (changes, revision) =>
  transact("readwrite", (files, notes, abort) => {
    notes.get("revision").onsuccess = ({ target }) => {
      if ((target.result ?? 0) !== revision) return abort(new Overtaken());
      try {
        notes.put(revision + 1, "revision");
        for (const [path, file] of changes) file ? files.put(file, path) : files.delete(path);
      } catch (error) {
        abort(error);
      }
    };
  });

export const readPlace = () =>
  transact("readonly", (_, notes) => {
    const place = notes.get("place");
    return () => place.result;
  });

export const writePlace = (place) => transact("readwrite", (_, notes) => void notes.put(place, "place"), "relaxed");
