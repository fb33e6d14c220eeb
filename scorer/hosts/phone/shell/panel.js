// The panel about this phone: backup, restore, and adding the app to the home screen.

import { element, saveFile, show } from "./screen.js";
import { APP } from "./site.js";

const BACKUP = `${APP}backup`;
const JSON_PLEASE = [["Accept", "application/json"], ["Sec-Fetch-Site", "same-origin"]];

/** Asks the browser not to clear the site's data when space is short. */
export async function askToPersist() {
  show({ persistent: Boolean(await navigator.storage?.persist?.().catch(() => false)) });
}

/** `ask` sends a request to the app. `onRestored` is called when all its data has been replaced. */
export function setUpPanel(ask, onRestored) {
  const [panel, chooser] = [element("panel"), element("backup-file")];
  let chosen;

  function tell(result, refusal) {
    for (const each of panel.querySelectorAll("[data-result]")) each.hidden = each.dataset.result !== result;
    panel.querySelector(`[data-result="${result}"]`)?.scrollIntoView({ block: "nearest" });
    const { errors = [] } = refusal ? JSON.parse(new TextDecoder().decode(refusal.body)) : {};
    element("refusal").textContent = errors.map(({ message }) => message).join(" ");
  }

  element("open-panel").onclick = () => {
    tell(null);
    panel.showModal();
  };

  element("back-up").onclick = async () => {
    const answer = await ask({ method: "GET", url: BACKUP, headers: JSON_PLEASE });
    if (answer.status !== 200) return tell("refused", answer);
    saveFile(answer);
    tell("backed-up");
  };

  chooser.onchange = async () => {
    const [file] = chooser.files;
    if (!file) return;
    chosen = await file.arrayBuffer();
    element("chosen-name").textContent = file.name;
    chooser.value = "";
    tell("confirm");
  };

  element("keep").onclick = () => tell(null);

  element("restore").onclick = async () => {
    tell(null);
    const answer = await ask({ method: "POST", url: BACKUP, headers: JSON_PLEASE, body: chosen });
    if (answer.status !== 204) return tell("refused", answer);
    tell("restored");
    onRestored();
  };

  // Chromium lets a page offer the home screen itself. Elsewhere the panel says where the browser offers it.
  addEventListener("beforeinstallprompt", (offer) => {
    element("install").hidden = false;
    element("install").onclick = () => {
      element("install").hidden = true;
      offer.prompt();
    };
  });
  addEventListener("appinstalled", askToPersist);
}
