// Checkpoint 1: keeps focus and scroll across redraws, and steps through an act's passages.
import "./bulk.js";
import { isShown, onKey } from "./keys.js";
import "./merging.js";
import { focusFirst } from "./panels.js";
import { startSelecting } from "./selecting.js";
import { isTextField } from "./typing.js";

const $ = (selector) => document.querySelector(selector);
const passages = () => [...document.querySelectorAll(".passages > li")];
const currentPassage = () => $(".passages > [aria-current]");
const commentDrafts = new Map();
let before = {};

function focusAct() {
  ($("#act .body[tabindex]") ?? $("#act")).focus({ preventScroll: true });
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "panes") return;
  before = {
    act: $("#act").dataset.id,
    queue: $("#queue ol").scrollTop,
    body: $("#act .body").scrollTop,
    sheets: $(".sheets"),
    page: { top: $(".sheets")?.scrollTop, left: $(".sheets")?.scrollLeft },
  };
  const sent = detail.requestConfig.elt.id === "comment";
  commentDrafts.set(before.act, sent ? "" : $("#comment textarea")?.value);
});

function arrive() {
  const act = $("#act");
  const stayed = act.dataset.id === before.act;
  $("#queue ol").scrollTop = before.queue ?? 0;
  $("#queue [aria-current]")?.scrollIntoView({ block: "nearest" });
  if (stayed) $("#act .body").scrollTop = before.body;
  if (before.sheets?.isConnected) before.sheets.scrollTo(before.page);
  if (act.dataset.made === "comment") $("#comment").scrollIntoView({ block: "center" });
  else if (currentPassage() !== passages()[0]) currentPassage()?.scrollIntoView({ block: "nearest" });
  const comment = $("#comment textarea");
  if (comment) comment.value ||= commentDrafts.get(act.dataset.id) ?? "";

  const panel = $("#act [data-panel]:not([hidden])");
  if (panel?.id === "split" && !$("#act .problem")) startSplitting();
  else if (panel) focusFirst(panel);
  else if (!document.activeElement.closest("#filters")) focusAct();
  $("#announcer").textContent = `${$("#made").textContent} ${$("#act-name").textContent}`;
  document.title = `${$("#act-name").textContent} · Checkpoint 1 · Shockbook`;
  act.dispatchEvent(new Event("shockbook:act", { bubbles: true }));
}

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id === "panes") arrive();
  if (target.id !== "dialog") return;
  $("#dialog dialog").showModal();
  focusFirst($("#dialog dialog"));
});
arrive();

function openPassage(item) {
  item.closest("details")?.setAttribute("open", "");
  item.querySelector(".cite").click();
}

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  const item = detail.target.id === "reader" && detail.requestConfig.elt.closest(".passages > li");
  if (!item) return;
  currentPassage()?.removeAttribute("aria-current");
  item.setAttribute("aria-current", "true");
  item.scrollIntoView({ block: "nearest" });
});

function stepPassage(step) {
  const current = currentPassage();
  const next = passages()[passages().indexOf(current) + step];
  if (step > 0 && current && !current.nextElementSibling && $("#whole")) {
    redraw({ whole: "", passage: current.dataset.link }).then(() => stepPassage(step));
  } else if (next) {
    openPassage(next);
    if (isShown(next.firstElementChild) && next.firstElementChild.matches("input")) next.firstElementChild.focus();
  }
}

function redraw(values, path = $("#act").dataset.here) {
  return htmx.ajax("GET", path + $("#act").dataset.query, { source: "#act", target: "#panes", values });
}

// After a POST the page reader stays on its passage, or moves to the next if that one is dropped.
document.addEventListener("htmx:configRequest", ({ detail: { elt, parameters, verb } }) => {
  let item = currentPassage();
  if (verb !== "post" || !item) return;
  if (item.contains(elt) && !item.closest("#context")) {
    item = item.nextElementSibling ?? item.previousElementSibling ?? item;
  }
  parameters.passage = item.dataset.link;
});

document.addEventListener("shockbook:halted", ({ detail: keys }) => {
  $("#made").textContent = keys.trim() && `Not applied, as it was typed ahead: ${keys}`;
  $("#made").classList.add("ignored");
});

function startSplitting() {
  $("#context")?.setAttribute("open", "");
  currentPassage()?.querySelector("input").focus();
}

document.addEventListener("shockbook:opened", ({ target }) => target.id === "split" && startSplitting());

document.addEventListener("shockbook:evidence", ({ detail: { act, created, decision, link, url } }) => {
  const here = $("#act").dataset.id;
  if (created || !here || act === here) {
    redraw({ made: decision, passage: link }, url);
  } else {
    // Adding evidence to another act must not take the reviewer away from this act or its page.
    redraw({ made: decision, passage: currentPassage()?.dataset.link ?? "", keep_page: "" });
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-shows-keys]")) $("#keys").showModal();
  if (target.closest("[data-adds]")) startSelecting();
  const quote = target.closest(".passages blockquote");
  if (quote && getSelection().isCollapsed) openPassage(quote.parentElement);
});

$("#filters").addEventListener("submit", (event) => event.preventDefault());

// The filters are not redrawn, so they follow the way to the doubtful acts and back by themselves.
document.addEventListener("htmx:beforeSwap", ({ detail: { requestConfig: { elt }, shouldSwap } }) => {
  if (elt.id !== "crossing" || !shouldSwap) return;
  const wanted = new URL(elt.href).searchParams;
  for (const field of $("#filters").elements) {
    if (field.type === "checkbox") field.checked = wanted.has(field.name);
    else field.value = wanted.get(field.name) ?? "";
  }
});

$("#filters").addEventListener("input", ({ currentTarget: { elements: { status, sort } } }) => {
  if (status.value === "doubtful") sort.value ||= "confidence";
}, true);

// After a menu is set by mouse, focus returns to the act so that hotkeys work. A menu set by the
// arrow keys keeps the focus.
let pointing = false;
$("#filters").addEventListener("pointerdown", () => (pointing = true));
$("#filters").addEventListener("keydown", () => (pointing = false));
$("#filters").addEventListener("change", ({ target }) => pointing && target.matches("select") && focusAct());

function inField(key, { target, shiftKey }) {
  if (key === "Enter" && shiftKey && target.id === "find") $("#full-text")?.click();
  else if (key === "Enter" && target.matches("#reject input")) $("#reject").focus();
  else if (key === "Enter" && target.matches("#filters :is(input, select)")) focusAct();
  else if (key === "Escape" && target.closest("#filters, #comment, .reader header form")) focusAct();
  else return false;
  return true;
}

function whileSplitting(key, { target }) {
  if (key === "j" || key === "ArrowDown") stepPassage(1);
  else if (key === "k" || key === "ArrowUp") stepPassage(-1);
  else if (key === "x") (target.matches("[name=link]") ? target : currentPassage()?.querySelector("input"))?.click();
  else if (key === "Enter" && !target.matches("button, a")) $("#split-name").focus();
  else return false;
  return true;
}

onKey((key, event, within) => {
  if (event.ctrlKey || event.metaKey) return false;
  if (isTextField(event.target) || event.target.matches("select")) return inField(key, event);
  if (within.id === "split") return whileSplitting(key, event);
  if (within !== document.body || !["l", "h"].includes(key)) return false;
  stepPassage(key === "l" ? 1 : -1);
  return true;
});
