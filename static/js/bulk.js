// Tracks the acts selected in the queue, which stay selected across its pages and filters.
import { onKey } from "./keys.js";
import { isTextField } from "./typing.js";

const NAMED = 3;
const selected = new Map();
// The ledger's moment when the first act was selected. The user has not seen later changes.
let seen = null;

const boxes = () => [...document.querySelectorAll("#queue [type=checkbox]")];
const act = () => document.getElementById("act");

function set(id, name, on) {
  if (!selected.size) seen = act().dataset.seen;
  if (on) selected.set(id, name);
  else selected.delete(id);
}

function tick(box, on) {
  set(box.value, box.parentElement.querySelector(".name").textContent, on);
}

function show() {
  boxes().forEach((box) => (box.checked = selected.has(box.value)));
  const bar = document.getElementById("selected");
  if (!bar) return;
  const names = [...selected.values()];
  const more = names.length > NAMED ? ` and ${names.length - NAMED} more` : "";
  bar.hidden = !names.length;
  bar.firstChild.textContent =
    `${names.length} selected to accept, reject, defer or merge: ${names.slice(0, NAMED).join("; ")}${more}.`;
}

document.addEventListener("change", ({ target }) => {
  if (!boxes().includes(target)) return;
  tick(target, target.checked);
  show();
  // The buttons for a selection are drawn only with an act, so open this one if none is open.
  if (!act().dataset.id) target.nextElementSibling.click();
});

document.addEventListener("click", ({ target }) => {
  const { id } = act().dataset;
  if (target.closest("[data-ticks]")) set(id, document.getElementById("act-name").textContent, !selected.has(id));
  else if (target.closest("[data-clears]")) selected.clear();
  else return;
  show();
});

onKey((key, event, within) => {
  if (key !== "*" || within !== document.body || isTextField(event.target)) return false;
  const on = !boxes().every((box) => box.checked);
  boxes().forEach((box) => tick(box, on));
  show();
  return true;
});

document.addEventListener("htmx:configRequest", ({ detail: { elt, formData } }) => {
  if (!selected.size || !elt.matches("[data-bulk]")) return;
  selected.forEach((_, id) => formData.append("selected", id));
  formData.set("seen", seen);
});

document.addEventListener("shockbook:act", () => {
  const { made, conflict, seen: latest } = act().dataset;
  if (["accept", "reject", "defer", "merge"].includes(made)) selected.clear();
  if (conflict !== undefined) seen = latest;
  show();
});
