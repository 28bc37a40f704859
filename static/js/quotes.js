// Moves through the coding screen's quotes. Only the current one's buttons are Tab stops.
import { onKey } from "./keys.js";

const side = document.querySelector(".coding-evidence");
const found = document.getElementById("found");
const current = () => side.querySelector(".quote[aria-current]");
const shown = (within, selector) => [...within.querySelectorAll(selector)].filter((each) => each.checkVisibility());

function setTabStops() {
  for (const quote of side.querySelectorAll(".quote")) {
    const index = quote.hasAttribute("aria-current") ? 0 : -1;
    for (const stop of [quote, ...quote.querySelectorAll("a, button")]) stop.tabIndex = index;
  }
}

function number(within) {
  document.querySelectorAll("[data-digit]").forEach((button) => delete button.dataset.digit);
  const buttons = [...within.querySelectorAll(".offer:not([data-sign])")];
  buttons.slice(0, 9).forEach((button, index) => (button.dataset.digit = index + 1));
}

function makeCurrent(quote) {
  current()?.removeAttribute("aria-current");
  quote.setAttribute("aria-current", "true");
  setTabStops();
}

function showPage(quote) {
  const link = quote.querySelector("a");
  if (document.querySelector(".reader")?.dataset.url !== link.getAttribute("href")) link.click();
}

/** Shows all of a quote, with all of its buttons. */
function unfold(quote) {
  side.querySelector("[data-unfolded]")?.removeAttribute("data-unfolded");
  quote.dataset.unfolded = "";
  makeCurrent(quote);
  number(quote);
  quote.scrollIntoView({ block: "nearest" });
}

function visit(stop) {
  if (!stop) return;
  if (stop.matches(".quote")) {
    unfold(stop);
    showPage(stop);
  }
  stop.focus({ preventScroll: true });
  stop.scrollIntoView({ block: "nearest" });
}

/** Takes the focus out of a field, so that hotkeys work. */
export function backToQuotes() {
  const quote = current();
  (quote?.checkVisibility() ? quote : side.querySelector("nav a")).focus();
}

side.addEventListener("click", (event) => {
  const { target } = event;
  const [quote, jump] = [target.closest(".quote"), target.closest("nav a[href^='#']")];
  if (quote && target.closest("a")) {
    makeCurrent(quote);
  } else if (quote) {
    // A button stays under the pointer, as the next click is often on its neighbour.
    if (target.closest("button")) makeCurrent(quote);
    else unfold(quote);
    showPage(quote);
  } else if (jump) {
    event.preventDefault();
    const list = side.querySelector(jump.hash);
    if (list?.matches("details")) list.open = true;
    visit(list?.querySelector(".quote"));
    list?.scrollIntoView({ block: list.matches("details") ? "start" : "nearest" });
  } else if (target.closest("[data-ends-search]")) {
    found.replaceChildren();
    backToQuotes();
  }
});

onKey((key, event, within) => {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || target.matches("textarea, select, input:not([type=radio], [type=checkbox])")) return false;
  const holder = within.id === "selection" ? within : within === document.body && target.closest(".quote");
  if (holder && /^[1-9c]$/.test(key)) {
    if (!holder.querySelector("[data-digit]")) number(holder);
    if (!event.repeat) shown(holder, key === "c" ? "[data-cite]" : `[data-digit="${key}"]`).at(-1)?.click();
    return true;
  }
  const digit = event.shiftKey && event.code.match(/^Digit([1-9])$/)?.[1];
  const add = holder && digit && holder.querySelector(`[data-digit="${digit}"] + [data-sign="+"]`);
  if (add) {
    if (!event.repeat) add.click();
    return true;
  }
  if (within !== document.body) return false;
  const across = { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (holder && across) {
    const stops = [holder, ...shown(holder, ".offer")];
    stops.at((Math.max(stops.indexOf(target), 0) + across) % stops.length).focus();
    return true;
  }
  const here = target.closest(".quote, .more > *");
  const down = { j: 1, k: -1, ...(here && { ArrowDown: 1, ArrowUp: -1 }) }[key];
  if (!down) return false;
  const stops = shown(side, ".quote, .more > *");
  visit(stops[Math.max(stops.indexOf(here ?? current()) + down, 0)]);
  return true;
});

// Where the quotes that were asked for will begin: in this list, at this index.
let growing = null;
side.addEventListener("htmx:beforeSwap", ({ detail: { target } }) => {
  if (target.matches(".more")) growing = [target.parentElement, target.parentElement.children.length - 1];
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id === "selection-offers") number(target);
  if (!side.contains(target)) return;
  setTabStops();
  if (growing) visit(growing[0].children[growing[1]]);
  growing = null;
  if (target === found) {
    visit(found.querySelector(".quote"));
    found.scrollIntoView({ block: "start" });
  }
});

document.addEventListener("shockbook:selected", ({ target: bar }) => {
  const offers = document.getElementById("selection-offers");
  // The last selection's buttons must not be pressed for this one.
  offers.replaceChildren();
  if (!document.getElementById("shock")) return;
  const query = new URLSearchParams({
    document: bar.closest(".reader").dataset.document,
    at: bar.querySelector("[name=at]").value,
  });
  offers.setAttribute("hx-sync", "this:replace");
  htmx.ajax("get", `${side.dataset.selectionUrl}?${query}`, { source: offers, target: offers, swap: "innerHTML" })
    // It is rejected when a newer selection replaces it. Failures have their banner.
    .catch(() => {});
});

setTabStops();
