// Sends the newest frame as soon as the one before is answered.

import { takeFrame } from "./camera.js";
import { ask, openSource, pause, showTrouble } from "./source.js";

const RETRY_MS = 1000;
const NOTICE_MS = 4000;

let filming = 0;

export function stopFilming() {
  filming += 1;
}

/** Starts from nothing. `show` gets each answer, and may return a promise to hold the next frame back. */
export async function film({ longestSide, leastMs, fields = () => ({}), show }) {
  const mine = ++filming;
  let open = false;
  let noticeUntil = 0;
  while (mine === filming) {
    const next = pause(leastMs);
    try {
      open ||= Boolean(await openSource(location.pathname));
      const frame = mine === filming && (await takeFrame(longestSide));
      const answer = frame && mine === filming && (await ask("/frame", { ...frame, ...fields() }));
      if (answer && mine === filming) {
        if (performance.now() > noticeUntil) showTrouble(null);
        await show(answer);
      }
    } catch (error) {
      if (mine !== filming) return;
      showTrouble(error);
      if (error.code === "feed-ended") [open, noticeUntil] = [false, performance.now() + NOTICE_MS];
      await pause(RETRY_MS);
    }
    await next;
  }
}
