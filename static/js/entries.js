// A list beside the page reader. j and k move through it, and the current entry's page opens.
// Hotkeys (`data-entry-key`) press only the current entry's controls.
import { onKey } from "./keys.js";
import { isTextField } from "./typing.js";

const entries = () => [...document.querySelectorAll("[data-entry]")];
let currentId = null;

function mark() {
  for (const entry of entries()) {
    const isCurrent = entry.id === currentId;
    entry.ariaCurrent = isCurrent ? "true" : null;
    for (const control of entry.querySelectorAll("[data-entry-key]")) {
      if (isCurrent) control.dataset.key = control.dataset.entryKey;
      else delete control.dataset.key;
    }
  }
}

function show(link) {
  // The promise rejects when a later request replaces this one; requests.js reports real failures.
  if (link) htmx.ajax("GET", link.href, { source: "#source", target: "#source" }).catch(() => {});
}

function choose(entry, link = entry.querySelector("[data-shows]")) {
  currentId = entry.id;
  mark();
  show(link);
}

function moveTo(entry) {
  choose(entry);
  entry.focus({ preventScroll: true });
  entry.scrollIntoView({ block: "nearest" });
}

onKey((key, event, scope) => {
  const step = { j: 1, k: -1 }[key];
  const typing = isTextField(event.target) || event.target.matches("select");
  if (!step || typing || event.ctrlKey || event.metaKey || scope !== document.body) return false;
  const all = entries();
  const next = all[all.findIndex((entry) => entry.id === currentId) + step];
  if (next) moveTo(next);
  else if (step > 0) document.querySelector("a[rel=next]")?.click();
  return true;
});

document.addEventListener("click", (event) => {
  const entry = event.target.closest("[data-entry]");
  if (!entry || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const link = event.target.closest("[data-shows]");
  if (link) {
    event.preventDefault();
    choose(entry, link);
  } else if (entry.id !== currentId) {
    choose(entry);
  }
});

// The current entry follows the focus, or a key would act on one entry while another has focus.
document.addEventListener("focusin", ({ target }) => {
  const entry = target.closest("[data-entry]");
  if (entry && entry.id !== currentId) choose(entry);
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  mark();
  if (target.id === currentId) document.getElementById(currentId).focus({ preventScroll: true });
});

// Escape moves the focus from a field back to the list, so that hotkeys work again.
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape" && target.closest(".beside")) document.getElementById(currentId)?.focus();
});

const first = entries()[0];
if (first) {
  choose(first);
  if (!document.querySelector("[aria-invalid]")) first.focus({ preventScroll: true });
}
