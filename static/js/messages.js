// The notices at the top of every page. Their words are in templates/parts/messages.html.

import { shield } from "./taps.js";

const holder = document.querySelector("#messages");

export const words = holder.dataset;

/** Shows only those parts of `view` whose data-in names this state. */
export function showState(view, state) {
  view.dataset.state = state;
  for (const part of view.querySelectorAll("[data-in]")) part.hidden = !part.dataset.in.split(" ").includes(state);
}

/** Adds a copy of the template `message-<name>`. Any [data-dismiss] in it calls `onDismiss`, and takes it away. */
export function addMessage(name, { text, url, onDismiss } = {}) {
  const view = document.querySelector(`#message-${name}`).content.firstElementChild.cloneNode(true);
  view.dataset.message = name;
  if (text) view.querySelector("[data-text]").textContent = text;
  for (const link of view.querySelectorAll("a")) {
    if (url) link.href = url;
    else link.remove();
  }
  view.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-dismiss]")) return;
    shield();
    view.remove();
    onDismiss?.();
  });
  holder.append(view);
  return view;
}

export const messageNamed = (name) => holder.querySelector(`[data-message="${name}"]`);

export function removeMessages(...names) {
  for (const view of [...holder.children]) if (names.includes(view.dataset.message)) view.remove();
}

/** Shows a message in place of any other of its name. */
export function showMessage(name, options) {
  removeMessages(name);
  return addMessage(name, options);
}
