// Brings the installed build to completion, and fetches updates beside it.

import { Build, Withdrawn } from "./builds.js";
import { show, showBytes } from "./screen.js";

const EVERYTHING = ["pages", "python", "vision"];
const RETRY_MS = 3000;
const BETWEEN_CHECKS_MS = 10 * 60 * 1000;

let installed;
let update;
let checking;
let lastCheck = -Infinity;

const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY_MS));

/** Repeats `attempt` until it works, and says why it waits. */
async function persist(attempt) {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      console.warn(error);
      show({ step: error.name === "QuotaExceededError" ? "no-room" : "offline" });
      await pause();
    }
  }
}

function download(groups, step) {
  const onProgress = (arrived, total) => {
    show({ step });
    showBytes(arrived, total);
  };
  return installed.download(groups, { onProgress });
}

export async function findBuild() {
  installed = (await Build.stored())[0] ?? (await persist(async () => (await Build.published()).store()));
}

/** Resolves when typed points and games can work. */
export async function installCore() {
  await persist(async () => {
    try {
      await download(["pages", "python"], "downloading");
    } catch (error) {
      if (!(error instanceof Withdrawn) || !(await replaceUnfinished())) throw error;
    }
  });
  // The site may have been published anew between this page's arrival and its build's.
  if (installed.id !== document.documentElement.dataset.build) await restart();
}

/** A build that never ran has no round in hand, so a newer one may take its place at once. */
async function replaceUnfinished() {
  const published = await Build.published();
  if (published.id === installed.id) return false;
  show({ step: "downloading" });
  await (await published.store()).download(["pages", "python"], { earlier: [installed], onProgress: showBytes });
  await keepOnly(published);
  return restart();
}

export function installVision() {
  return persist(async () => {
    try {
      await download(["vision"], "downloading-vision");
    } catch (error) {
      if (error instanceof Withdrawn) {
        show({ withdrawn: true });
        await checkForUpdate({ now: true });
      }
      throw error;
    }
  });
}

export function checkForUpdate({ now = false } = {}) {
  if (!now && performance.now() - lastCheck < BETWEEN_CHECKS_MS) return;
  // A failed check needs no notice: the phone is often offline, and the next check goes on from here.
  return (checking ??= fetchUpdate()
    .catch(console.warn)
    .finally(() => (checking = null)));
}

async function fetchUpdate() {
  const stored = await Build.stored();
  const published = await Build.published().catch(() => null);
  const newest = published ?? stored.at(-1);
  if (newest.id !== update?.id) offer(null);
  if (newest.id !== installed.id) {
    await (await newest.store()).download(EVERYTHING, { earlier: stored });
    offer(newest);
  }
  for (const build of stored) if (![installed.id, newest.id].includes(build.id)) await build.remove();
  if (published) lastCheck = performance.now();
}

function offer(build) {
  update = build;
  show({ update: Boolean(build) });
}

export async function applyUpdate() {
  if ((await update.missing(EVERYTHING)).length === 0) await keepOnly(update);
  await restart();
}

/** The installed build goes last, so that no unfinished one is ever the oldest. */
async function keepOnly(kept) {
  for (const build of (await Build.stored()).reverse()) if (build.id !== kept.id) await build.remove();
}

function restart() {
  location.reload();
  return new Promise(() => {});
}
