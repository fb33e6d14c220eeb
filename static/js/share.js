// <button data-share-text="#id" data-copied="Copied"> shares or copies the text of that element.

async function shareText(text) {
  if (navigator.share) {
    try {
      await navigator.share({ text });
      return "shared";
    } catch (error) {
      if (error.name === "AbortError") return "cancelled";
    }
  }
  try {
    await navigator.clipboard.writeText(text);
    return "copied";
  } catch {
    return copyBySelection(text) ? "copied" : "failed";
  }
}

// On plain HTTP a browser offers neither sharing nor the clipboard, but still has this.
function copyBySelection(text) {
  const focused = document.activeElement;
  const area = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, className: "spoken" });
  focused.after(area);
  area.select();
  area.setSelectionRange(0, text.length);
  const copied = document.execCommand("copy");
  area.remove();
  focused.focus();
  return copied;
}

/** Says below a button's row what became of a share. */
export function announce(button, ...content) {
  const holder = button.closest(".columns, .row") ?? button;
  if (!holder.nextElementSibling?.matches(".shared")) {
    holder.after(Object.assign(document.createElement("p"), { className: "notice shared", role: "status" }));
  }
  holder.nextElementSibling.replaceChildren(...content);
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-share-text]");
  if (!button) return;
  const source = document.querySelector(button.dataset.shareText);
  const outcome = await shareText((source.value ?? source.textContent).trim());
  if (outcome === "copied" && button.dataset.copied) announce(button, button.dataset.copied);
  if (outcome === "failed") {
    source.hidden = false;
    source.closest("details")?.setAttribute("open", "");
    getSelection().selectAllChildren(source);
  }
});
