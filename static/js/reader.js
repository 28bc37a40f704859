// The page reader: brings the highlight into view, and zooms.
import { focusFirst } from "./panels.js";
import "./pickers.js";
import "./selecting.js";

const ZOOMS = [0.7, 0.85, 1, 1.25, 1.5, 2, 3];
const root = document.documentElement;
let zoom = Number(localStorage.getItem("shockbook-zoom")) || 1;
root.style.setProperty("--zoom", zoom);

// The normal image loads first, as it is usually cached. A larger one replaces it if it looks
// blurred.
function sharpen(image) {
  const dots = image.offsetWidth * devicePixelRatio;
  if (dots < image.naturalWidth * 1.2 || image.src.endsWith("huge")) return;
  const size = dots > image.naturalWidth * 1.8 || image.src.endsWith("large") ? "huge" : "large";
  image.src = `${image.src.split("?")[0]}?size=${size}`;
}

function centre(sheets) {
  const view = sheets.getBoundingClientRect();
  const image = sheets.querySelector(".image");
  if (image) {
    const middle = Number(image.style.getPropertyValue("--middle"));
    sheets.scrollLeft = image.offsetWidth * middle - sheets.clientWidth / 2;
  }
  const marks = [...sheets.querySelectorAll("mark.passage")];
  if (!marks.length) marks.push(...[...sheets.querySelectorAll("mark.hit")].slice(0, 1));
  if (!marks.length) return;
  const [first, last] = [marks[0], marks.at(-1)].map((mark) => mark.getBoundingClientRect());
  const spare = view.height - Math.max(last.bottom - first.top, first.height);
  sheets.scrollTop += first.top - view.top - Math.max(spare / 3, 24);
  if (first.left < view.left || first.right > view.right) {
    marks[0].scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

function settle() {
  const reader = document.querySelector(".reader:not([data-settled])");
  if (!reader) return;
  reader.dataset.settled = "";
  centre(reader.querySelector(".sheets"));
  if (reader.closest("[data-owns-url]")) history.replaceState(null, "", reader.dataset.url);
  reader.dispatchEvent(new Event("shockbook:page", { bubbles: true }));
}

let hadFocus = false;
document.addEventListener("htmx:beforeSwap", ({ detail: { target } }) => {
  hadFocus = target.matches(".reader") && target.contains(document.activeElement);
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  settle();
  if (hadFocus && document.activeElement === document.body) {
    document.querySelector(".sheets").focus({ preventScroll: true });
  }
  if (target.id === "selection-form" && target.querySelector("form")) focusFirst(target);
});
settle();

document.addEventListener("click", ({ target }) => {
  const step = Number(target.closest("[data-zoom]")?.dataset.zoom);
  if (!step) return;
  zoom = ZOOMS[ZOOMS.indexOf(zoom) + step] ?? zoom;
  localStorage.setItem("shockbook-zoom", zoom);
  root.style.setProperty("--zoom", zoom);
  centre(document.querySelector(".sheets"));
  sharpenLoaded();
});

function sharpenLoaded() {
  for (const image of document.querySelectorAll(".sheet img")) {
    if (image.complete && image.naturalWidth) sharpen(image);
  }
}

document.addEventListener("load", sharpenLoaded, true);
sharpenLoaded();

document.addEventListener("error", ({ target }) => {
  if (target.matches?.(".sheet img")) target.parentElement.classList.add("undrawn");
}, true);
