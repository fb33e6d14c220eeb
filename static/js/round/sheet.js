// Opens the #sheet-content of an <a data-sheet>'s page over this one. The sheet has an entry of its own in the
// history, so that Back closes it and stays in the round.

import { showMessage, words } from "../messages.js";
import { pageIn, request } from "../requests.js";
import { shield } from "../taps.js";
import { leaveFor, showRefusal, stay } from "./screen.js";

const sheet = document.querySelector("#sheet");
let closing = null;
let opening = 0;

export const isSheetOpen = () => sheet.open;

/** Resolves once the sheet has left the history too, since a page that opened sooner would be undone by that. */
export function closeSheet() {
  opening += 1;
  if (sheet.open) {
    sheet.close();
    shield();
  }
  if (history.state?.sheet && !closing) {
    closing = new Promise((resolve) => addEventListener("popstate", resolve, { once: true }));
    closing.then(() => (closing = null));
    history.back();
  }
  return closing ?? Promise.resolve();
}

async function openSheet(url) {
  const mine = ++opening;
  stay();
  shield();
  const response = await request(url);
  if (mine !== opening) return;
  if (!response) return showMessage("refused", { text: words.noConnection });
  if (!response.ok) return showRefusal(response);
  const content = (await pageIn(response)).querySelector("#sheet-content");
  if (!content) return leaveFor(response.url, { reached: true });
  await closing;
  sheet.replaceChildren(content);
  if (!history.state?.sheet) history.pushState({ sheet: true }, "");
  if (!sheet.open) sheet.showModal();
  sheet.scrollTop = 0;
  shield();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-sheet]");
  if (!link && event.target !== sheet && !event.target.closest("#sheet [data-close]")) return;
  event.preventDefault();
  if (link) openSheet(link.getAttribute("href"));
  else closeSheet();
});

// Escape, and Back on Android, close a dialog without touching the history.
sheet.addEventListener("close", () => sheet.open || closeSheet());
addEventListener("popstate", () => {
  if (history.state?.sheet && !sheet.open) history.replaceState(null, ""); // Forward has no sheet to return to.
  closeSheet();
});
if (history.state?.sheet) history.replaceState(null, ""); // A reload has closed it.
