// Opens and closes inline forms (panels).
import { onKey } from "./keys.js";

export function focusFirst(panel) {
  const first = panel.querySelector("[data-first]") ?? panel;
  first.focus();
  if (first.matches("input[name=name]")) first.select();
}

export function openPanel(panel) {
  document.querySelectorAll("[data-panel]:not([hidden])").forEach(closePanel);
  panel.hidden = false;
  focusFirst(panel);
  panel.dispatchEvent(new Event("shockbook:opened", { bubbles: true }));
}

export function closePanel(panel) {
  const home = panel.closest(".reader")?.querySelector(".sheets") ?? panel.closest("[tabindex]:not([data-panel])");
  if ("transient" in panel.dataset) panel.remove();
  else panel.hidden = true;
  home?.focus({ preventScroll: true });
}

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens-panel]");
  if (opener) openPanel(document.getElementById(opener.dataset.opensPanel));
  if (target.closest("[data-closes]")) {
    const dialog = target.closest("dialog");
    if (dialog) dialog.close();
    else closePanel(target.closest("[data-panel]"));
  }
});

onKey((key, event, within) => {
  if (key === "Escape" && within.matches("dialog, [data-panel]")) {
    if (within.matches("dialog")) within.close();
    else closePanel(within);
    return true;
  }
  if (key === "Enter" && event.target.matches("[data-enter-sends]") && !event.shiftKey) {
    event.target.form.requestSubmit();
    return true;
  }
  return false;
});
