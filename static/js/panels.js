// Opens and closes inline forms (panels), and handles the keys in searchable lists (pickers).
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

document.addEventListener("click", ({ target, detail }) => {
  const opener = target.closest("[data-opens-panel]");
  if (opener) openPanel(document.getElementById(opener.dataset.opensPanel));
  if (target.closest("[data-closes]")) {
    const dialog = target.closest("dialog");
    if (dialog) dialog.close();
    else closePanel(target.closest("[data-panel]"));
  }
  // Arrow keys also fire a click on a radio button, but its `detail` (the click count) is 0.
  if (detail) target.closest(".choices label")?.control.dispatchEvent(new Event("chosen"));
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
  const picker = event.target.closest(".picker");
  const options = [...(picker?.querySelectorAll("[type=radio]") ?? [])];
  const chosen = options.findIndex((option) => option.checked);
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step && options.length) {
    options.at((chosen + step) % options.length).click();
    picker.querySelector(":checked").scrollIntoView({ block: "nearest" });
    return true;
  }
  if (key === "Enter" && event.target.matches("input") && options[chosen]?.form === null) {
    options[chosen].dispatchEvent(new Event("chosen"));
    return true;
  }
  return false;
});
