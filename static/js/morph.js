// Makes a part of the page equal to fresh HTML, keeping focus, scroll, loaded pictures and open folds.
// An element marked data-keep belongs to a script, and is left as it is.

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.localName === "noscript" || (old.hasAttribute("data-keep") && fresh.hasAttribute("data-keep"))) return;
  const typed = old === document.activeElement && old.dataset.typing !== undefined ? old.value : null;
  copyAttributes(old, fresh);
  morphChildren(old, fresh);
  if (old instanceof HTMLInputElement && old.type !== "file") {
    old.checked = old.defaultChecked;
    if (typed !== null) old.dataset.typing = "";
    else if (old.value !== old.defaultValue && !["checkbox", "radio"].includes(old.type)) old.value = old.defaultValue;
  }
}

function copyAttributes(old, fresh) {
  const ours = (name) => name === "open" && old instanceof HTMLDetailsElement;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !ours(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !ours(name)) old.setAttribute(name, value);
  }
}

const identity = (node) => `${node.nodeName}#${node.getAttribute?.("id") ?? ""}`;

function morphChildren(old, fresh) {
  const wanted = [...fresh.childNodes];
  const wantedIds = new Set(wanted.map(identity));
  for (const child of [...old.childNodes]) if (!wantedIds.has(identity(child))) child.remove();
  let next = old.firstChild;
  for (const child of wanted) {
    let match = next;
    // Only an element with an id is looked for further on; skipped ones are dropped, never moved, as moving loses focus.
    if (child.getAttribute?.("id")) while (match && identity(match) !== identity(child)) match = match.nextSibling;
    if (match && identity(match) === identity(child)) {
      while (next !== match) next = dropped(next);
      next = match.nextSibling;
      morph(match, child);
    } else {
      old.insertBefore(child, next);
    }
  }
  while (next) next = dropped(next);
}

function dropped(node) {
  const following = node.nextSibling;
  node.remove();
  return following;
}

// Text that is being typed is not overwritten.
document.addEventListener("input", ({ target }) => {
  if (target.matches("input[type=text], input[type=number]")) target.dataset.typing = "";
});
document.addEventListener("change", ({ target }) => delete target.dataset.typing);
