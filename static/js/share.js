// <button data-share-text="#id" data-copied="Copied"> shares or copies the text of that element.

async function shareText(text, button) {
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
    return copyBySelection(text, button) ? "copied" : "failed";
  }
}

// On plain HTTP a browser offers neither sharing nor the clipboard, but still has this.
function copyBySelection(text, button) {
  const area = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, className: "spoken" });
  area.style.whiteSpace = "pre"; // Safari copies text as it is laid out, and the class would collapse its indents.
  button.after(area);
  area.select();
  area.setSelectionRange(0, text.length);
  const copied = document.execCommand("copy");
  area.remove();
  button.focus();
  return copied;
}

/** Says below a button's row what became of a share. */
export function announce(button, ...content) {
  const holder = button.closest(".columns, .row") ?? button;
  if (!holder.nextElementSibling?.matches(".shared")) {
    holder.insertAdjacentHTML("afterend", '<p class="notice shared" role="status"></p>');
  }
  holder.nextElementSibling.replaceChildren(...content);
  holder.nextElementSibling.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-share-text]");
  if (!button) return;
  const source = document.querySelector(button.dataset.shareText);
  const outcome = await shareText((source.value ?? source.textContent).trim(), button);
  if (outcome === "copied" && button.dataset.copied) announce(button, button.dataset.copied);
  if (outcome === "failed") {
    source.hidden = false;
    source.closest("details")?.setAttribute("open", "");
    getSelection().selectAllChildren(source);
  }
});
