// Selects whole words in the page reader, by pointer or keyboard, and puts their place in the form.
import { onKey } from "./keys.js";

let words = [];
let range = null;
let dragStart = null;
// The selection to restore after the reader is redrawn with the next page added below.
let carried = null;

const bar = () => document.getElementById("selection");
const pointOf = (word, edge) => {
  const { page, reading } = word.closest(".sheet").dataset;
  return `${page}.${reading}.${word.dataset[edge]}`;
};

function choose(first, last) {
  words.forEach((word, index) => word.classList.toggle("chosen", first <= index && index <= last));
  range = [first, last];
  if (!bar()) return;
  bar().hidden = false;
  const at = `${pointOf(words[first], "start")}-${pointOf(words[last], "end")}`;
  document.querySelectorAll(".reader footer [name=at]").forEach((field) => (field.value = at));
  const text = words.slice(first, last + 1).map((word) => word.textContent).join(" ");
  bar().querySelector("[aria-live]").textContent = text;
  document.querySelector("#selection-form blockquote")?.replaceChildren(text.slice(0, 220));
  document.querySelector("#selection-form .success")?.remove();

  const act = bar().closest("[data-act]")?.dataset.act;
  const attach = bar().querySelector("[data-to-current]");
  attach.hidden = !act;
  attach.setAttribute("hx-vals", JSON.stringify({ do: "attach", other: act }));
  const overlaps = words.slice(first, last + 1).some(isInPassage);
  attach.firstChild.textContent = overlaps ? "Extend the passage" : "Attach to this act";
  announce();
}

/** Tells the screen of the selection, once the pointer has let go of it. */
function announce() {
  if (range && !dragStart) bar()?.dispatchEvent(new Event("shockbook:selected", { bubbles: true }));
}

function unselect() {
  words.forEach((word) => word.classList.remove("chosen"));
  range = null;
  if (bar()) bar().hidden = true;
}

function isInPassage(word) {
  return "inPassage" in word.dataset;
}

function sentenceAt(index) {
  const opens = (at) => "opens" in words[at].dataset;
  let [first, last] = [index, index];
  while (first > 0 && !opens(first)) first -= 1;
  while (last < words.length - 1 && !opens(last + 1)) last += 1;
  return [first, last];
}

/** Begins with the highlighted passage, or else a search hit, or else the first sentence in view. */
export function startSelecting() {
  if (!words.length) return;
  const sheets = document.querySelector(".sheets");
  const top = sheets.getBoundingClientRect().top;
  const hit = words.findIndex((word) => "inHit" in word.dataset);
  const inView = words.findIndex((word) => word.getBoundingClientRect().top >= top);
  if (words.some(isInPassage)) choose(words.findIndex(isInPassage), words.findLastIndex(isInPassage));
  else choose(...sentenceAt(hit >= 0 ? hit : Math.max(inView, 0)));
  sheets.focus({ preventScroll: true });
}

function moved(key, shift) {
  const [first, last] = range;
  const [above, below] = [Math.max(first - 1, 0), Math.min(last + 1, words.length - 1)];
  switch (key) {
    case "ArrowDown": case "j": return shift ? [first, sentenceAt(below)[1]] : sentenceAt(below);
    case "ArrowUp": case "k": return shift ? [sentenceAt(above)[0], last] : sentenceAt(above);
    case "ArrowRight": return shift ? [Math.min(first + 1, last), last] : [first, below];
    case "ArrowLeft": return shift ? [above, last] : [first, Math.max(last - 1, first)];
    default: return null;
  }
}

onKey((key, event, within) => {
  if (within !== bar() || event.target.matches("input, textarea, select")) return false;
  const readerKey = document.querySelector(`.reader header [data-key~="${CSS.escape(key)}"]`);
  if (readerKey?.matches("button")) return readerKey.click(), true;
  const next = moved(key, event.shiftKey);
  if (!next) return false;
  const forward = ["ArrowDown", "j", "ArrowRight"].includes(key);
  const longer = document.querySelector("[data-longer]");
  if (forward && range[1] === words.length - 1 && longer) {
    carried = { key, shift: event.shiftKey };
    longer.click();
  } else {
    getSelection().removeAllRanges();
    choose(...next);
    words[next[forward ? 1 : 0]].scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  return true;
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-select]")) startSelecting();
  if (target.closest("[data-unselect]")) unselect();
  if (target.closest("[data-longer]")) {
    carried = { ...carried, range, top: document.querySelector(".sheets").scrollTop };
  }
}, true);

function readPage() {
  const wasSelecting = range !== null;
  words = [...document.querySelectorAll(".sheet [data-start]")];
  range = null;
  if (carried) {
    document.querySelector(".sheets").scrollTop = carried.top;
    range = carried.range;
    if (range) choose(...(moved(carried.key, carried.shift) ?? range));
    words[range?.[1]]?.scrollIntoView({ block: "nearest" });
  } else if (wasSelecting && turning) {
    startSelecting();
  }
  carried = null;
}

// Selection mode continues when a page is turned, but not when another passage is opened.
let turning = false;
document.addEventListener("htmx:beforeSend", ({ detail }) => {
  turning = Boolean(detail.elt.closest(".reader header"));
});
document.addEventListener("shockbook:page", readPage);
document.addEventListener("shockbook:evidence", unselect);

function nearestWord({ clientX: x, clientY: y }) {
  const distances = words.map((word) => {
    const { left, right, top, bottom } = word.getBoundingClientRect();
    // Vertical distance counts for more, so that words on the pointer's own line win.
    return Math.max(left - x, x - right, 0) + 20 * Math.max(top - y, y - bottom, 0);
  });
  return distances.indexOf(Math.min(...distances));
}

// Dragging on a page image is handled here, as native selection jumps about among positioned words.
document.addEventListener("pointerdown", (event) => {
  if (event.button || !event.target.closest(".sheet")) return;
  if (!document.querySelector("#selection-form form")) unselect();
  if (event.pointerType === "touch" || !event.target.closest(".image") || !words.length) return;
  dragStart = { word: nearestWord(event), x: event.clientX, y: event.clientY };
});

document.addEventListener("pointermove", (event) => {
  if (!dragStart || Math.hypot(event.clientX - dragStart.x, event.clientY - dragStart.y) < 4) return;
  const ends = [dragStart.word, nearestWord(event)];
  choose(Math.min(...ends), Math.max(...ends));
});

document.addEventListener("pointerup", ({ target }) => {
  if (dragStart) {
    dragStart = null;
    announce();
  }
  const selection = getSelection();
  if (selection.isCollapsed || !selection.anchorNode.parentElement.closest(".sheet.text")) return;
  if (target.closest("button, a, input")) return;
  const selected = selection.getRangeAt(0);
  const touched = ({ firstChild: text }) => selected.intersectsNode(text)
    && !(selected.endContainer === text && selected.endOffset === 0)
    && !(selected.startContainer === text && selected.startOffset === text.length);
  if (words.some(touched)) choose(words.findIndex(touched), words.findLastIndex(touched));
});

document.addEventListener("dblclick", (event) => {
  if (event.target.closest(".sheet") && words.length) choose(...sentenceAt(nearestWord(event)));
});

document.addEventListener("copy", (event) => {
  if (!range || !getSelection().isCollapsed || event.target.closest("input, textarea")) return;
  const text = words.slice(range[0], range[1] + 1).map((word) => word.textContent).join(" ");
  event.clipboardData.setData("text/plain", text);
  event.preventDefault();
});
