// Downloads builds. Each has a cache of its own, and the oldest cache holds the installed one, so deleting
// that cache brings in an update whole. A file enters a cache only when it is complete and its checksum is right.

import { SITE } from "./site.js";

const LISTING = `${SITE}packed/build.json`;
const AT_ONCE = 6;
const SILENCE_MS = 30000;

/** The host no longer has a file of this build, because a newer one was published. */
export class Withdrawn extends Error {}

export class Build {
  /** A listing has an id, and files: [{path, group, type, sha256, bytes}], where bytes counts them packed. */
  constructor(listing) {
    this.listing = listing;
    this.id = listing.id;
    this.cacheName = `${SITE} ${listing.id}`;
  }

  /** The builds on this phone: the installed one, then any update. */
  static async stored() {
    const builds = [];
    for (const cacheName of await caches.keys()) {
      if (!cacheName.startsWith(`${SITE} `)) continue;
      const listing = await caches.match(LISTING, { cacheName });
      if (listing) builds.push(new Build(await listing.json()));
      else await caches.delete(cacheName);
    }
    return builds;
  }

  static async published() {
    const response = await fetch(LISTING, { cache: "no-store", signal: AbortSignal.timeout(SILENCE_MS) });
    if (!response.ok) throw new Error(`${LISTING} gave status ${response.status}.`);
    return new Build(await response.json());
  }

  async store() {
    await (await caches.open(this.cacheName)).put(LISTING, new Response(JSON.stringify(this.listing)));
    return this;
  }

  remove() {
    return caches.delete(this.cacheName);
  }

  files(groups) {
    return groups.flatMap((group) => this.listing.files.filter((file) => file.group === group));
  }

  async missing(groups) {
    const held = new Set((await (await caches.open(this.cacheName)).keys()).map(({ url }) => url));
    return this.files(groups).filter(({ path }) => !held.has(SITE + path));
  }

  /** Gets the files that are still missing, from `earlier` builds where they are the same. */
  async download(groups, { earlier = [], onProgress = () => {} } = {}) {
    const cache = await caches.open(this.cacheName);
    const waiting = await this.missing(groups);
    if (!waiting.length) return;
    const total = bytesOf(this.files(groups));
    let arrived = total - bytesOf(waiting);
    const count = (bytes) => onProgress((arrived += bytes), total);
    count(0);
    const work = async () => {
      for (let file; (file = waiting.shift()); ) {
        const copy = await copyOf(file, earlier);
        if (copy) count(file.bytes);
        await cache.put(SITE + file.path, copy ?? (await fetchFile(file, count)));
      }
    };
    // Files on their way may finish even if another fails, so that the next try need not fetch them.
    const ends = await Promise.allSettled(Array.from({ length: AT_ONCE }, work));
    const failure = ends.find(({ status }) => status === "rejected");
    if (failure) throw failure.reason;
  }
}

const bytesOf = (files) => files.reduce((sum, { bytes }) => sum + bytes, 0);

async function copyOf(file, builds) {
  for (const { listing, cacheName } of builds) {
    const same = listing.files.find(({ sha256, type }) => sha256 === file.sha256 && type === file.type);
    const copy = same && (await caches.match(SITE + same.path, { cacheName }));
    if (copy) return copy;
  }
}

/** Files are gzipped by the build, since not every host compresses WebAssembly. */
async function fetchFile({ path, sha256, type }, count) {
  const packed = await fetchCounting(`${SITE}packed/${sha256}.bin`, count);
  const content = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", content));
  if (Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") !== sha256) {
    throw new Error(`${path} arrived damaged.`);
  }
  return new Response(content, { headers: { "Content-Type": type } });
}

async function fetchCounting(url, count) {
  const stop = new AbortController();
  let silence;
  const heard = () => {
    clearTimeout(silence);
    silence = setTimeout(() => stop.abort(), SILENCE_MS);
  };
  try {
    heard();
    const response = await fetch(url, { cache: "no-store", signal: stop.signal });
    if (!response.ok) throw new (response.status === 404 ? Withdrawn : Error)(`${url} gave status ${response.status}.`);
    const pieces = [];
    for (let reader = response.body.getReader(), piece; (piece = (await reader.read()).value); heard()) {
      pieces.push(piece);
      count(piece.length);
    }
    return new Blob(pieces);
  } finally {
    clearTimeout(silence);
  }
}
