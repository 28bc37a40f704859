// Hotkeys, and type-ahead: a key typed while the screen is changing waits until it has changed.
//
// `data-key="a"` makes a key press a button or focus a field. Requests from within
// `[data-holds-keys]` delay keys until they finish. While a dialog, `[data-panel]` or
// `[data-scope]` is open, only its own hotkeys work.
import { imitate, isEditing, isTextField } from "./typing.js";

// After a failed request, keys are ignored until typing pauses this long, so the error is noticed.
const PAUSE_MS = 400;
const MODIFIERS = ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock", "Dead", "Process"];
const root = document.documentElement;
const handlers = [];
const waiting = [];
const requests = new Map();
let replaying = false;
let pause = null;

// Swapped-in controls must work before the next key is replayed.
htmx.config.defaultSettleDelay = 0;

/** `handler(key, event, scope)` returns true if it has dealt with the key. */
export function onKey(handler) {
  handlers.push(handler);
}

export function scope() {
  const open = (selector) => [...document.querySelectorAll(selector)].findLast(isShown);
  return open("dialog[open]") ?? open("[data-panel]") ?? open("[data-scope]") ?? document.body;
}

export function isShown(element) {
  return element.getClientRects().length > 0;
}

function halt() {
  clearTimeout(pause);
  root.dataset.halted = "";
  pause = setTimeout(() => delete root.dataset.halted, PAUSE_MS);
}

function mustWait(event) {
  // A live search replaces no field, so typing in a field need not wait for it.
  const onlySearches = [...requests.values()].every(Boolean);
  return requests.size > 0 && !(onlySearches && isEditing(event, document.activeElement));
}

function replay() {
  while (waiting.length && !mustWait(waiting[0])) {
    const { key, shiftKey, ctrlKey, metaKey } = waiting.shift();
    const options = { key, shiftKey, ctrlKey, metaKey, bubbles: true, cancelable: true };
    const event = new KeyboardEvent("keydown", options);
    replaying = true;
    const untaken = document.activeElement.dispatchEvent(event);
    replaying = false;
    if (untaken) imitate(event);
  }
  root.toggleAttribute("data-busy", requests.size > 0);
}

function isCommand(event) {
  // AltGr, with which many keyboards type brackets, arrives as Control and Alt together.
  return event.metaKey || event.ctrlKey !== event.altKey;
}

function press(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const within = scope();
  if (handlers.some((handler) => handler(key, event, within))) return true;
  if (isCommand(event) || isTextField(event.target) || event.target.matches("select")) return false;
  const control = [...within.querySelectorAll("[data-key]")].find(
    (each) => each.dataset.key.split(" ").includes(key) && (isShown(each) || "unseen" in each.dataset));
  if (!control) return false;
  if (isTextField(control) || control.matches("select, [tabindex]")) {
    control.focus();
    if (control.matches("input")) control.select();
  } else if (!event.repeat || "repeats" in control.dataset) {
    control.click();
  }
  return true;
}

addEventListener("keydown", (event) => {
  if (!event.key || event.isComposing || MODIFIERS.includes(event.key)) return;
  const forBrowser = /^F\d/.test(event.key) || (isCommand(event) && !["a", "Enter"].includes(event.key));
  if (forBrowser) return;
  if ("halted" in root.dataset) halt();
  else if (!replaying && (waiting.length || mustWait(event))) event.repeat || waiting.push(event);
  else if (!press(event)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}, true);

document.addEventListener("shockbook:typed", ({ detail: typed }) => {
  waiting.push(...typed);
  replay();
});

// The second half of a double click would land on the next act.
addEventListener("click", (event) => {
  const control = event.isTrusted && event.target.closest("[data-holds-keys] button");
  const changing = [...requests.values()].includes(false);
  if (control && (changing || (event.detail > 1 && control.matches("[data-once]")))) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}, true);

document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr } }) => {
  if (!elt.closest("[data-holds-keys]")) return;
  const isSearch = elt.matches("input[type=search], [data-background]");
  requests.set(xhr, isSearch);
  root.dataset.busy = "";
  let replaced = false;
  xhr.addEventListener("abort", () => (replaced = true));
  xhr.addEventListener("loadend", () => {
    requests.delete(xhr);
    if (replaced) return void queueMicrotask(replay);
    if (xhr.status === 0 || xhr.status >= 400) {
      // The waiting keys were meant for a screen that never loaded, so they are dropped.
      const keys = waiting.splice(0).map(({ key }) => (key.length > 1 ? ` ${key} ` : key));
      document.dispatchEvent(new CustomEvent("shockbook:halted", { detail: keys.join("") }));
      halt();
    }
    replay();
  });
});
