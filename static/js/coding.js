// The coding screen's form: its buttons and keys, and the warning of unsaved changes.
import { cite, take, uncite } from "./citing.js";
import { onKey } from "./keys.js";
import { backToQuotes } from "./quotes.js";

const FIELD_KEYS = {
  f: "motivation", b: "alternative_motivation", r: "rationale", x: "change", s: "figures", e: "date_effective",
};
const form = () => document.getElementById("shock");
const reader = () => document.querySelector(".reader");
const unsaved = () => [...document.querySelectorAll("[data-unsaved]")];

function changed() {
  form().dispatchEvent(new Event("input", { bubbles: true }));
}

function openPage() {
  const url = new URL(reader().dataset.url, location);
  const page = url.pathname.match(/(\d+)\/$/)[1];
  const at = url.searchParams.get("at");
  return { url, page, at: at?.startsWith(`${page}.`) ? at : "" };
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const button = target.closest("button");
  if (button?.matches("[data-tables]")) {
    const dialog = document.getElementById("tables");
    htmx.ajax("get", `${openPage().url.pathname}tables/`, dialog.lastElementChild)
      .then(() => dialog.showModal());
  }
  if (button?.matches("[data-shows-keys]")) document.getElementById("keys").showModal();
  const source = target.closest(".cited a");
  if (source) {
    event.preventDefault();
    htmx.ajax("get", source.href, "#reader");
  }
  if (!form() || !button?.matches(".offer, [data-uncite]")) return;
  if (button.matches("[data-uncite]")) {
    uncite(button.closest("li"));
  } else if (button.matches("[data-cite-page]")) {
    const { url, page, at } = openPage();
    const title = reader().querySelector(".source button").textContent;
    cite({ token: `${reader().dataset.document}:${page}:${at}`, label: `${title}, page ${page}`, url }, "");
  } else {
    document.getElementById("filled").textContent = take(button);
  }
  changed();
});

onKey((key, event, within) => {
  const { target } = event;
  if (within.matches("dialog, [data-panel]")) return false;
  const inField = target.matches("input:not([type=radio], [type=checkbox]), textarea, select");
  const command = event.ctrlKey || event.metaKey;
  if (key === "Escape" && (inField || within === document.body)) {
    backToQuotes();
  } else if (!form()?.checkVisibility()) {
    return false;
  } else if (key === "Enter" && command) {
    form().querySelector(`[name=do][value=${event.shiftKey ? "another" : "save"}]`).click();
  } else if (key in FIELD_KEYS && !inField && !command) {
    const named = `[name=${FIELD_KEYS[key]}]`;
    (form().querySelector(`${named}:checked`) ?? form().querySelector(named)).focus();
  } else {
    return false;
  }
  return true;
});

function showRule() {
  for (const rule of document.querySelectorAll("[data-motive]")) {
    rule.hidden = rule.dataset.motive !== form().elements.motivation.value;
  }
}
showRule();

document.addEventListener("input", ({ target }) => {
  target.closest("[data-typed]")?.setAttribute("data-unsaved", "");
  if (target.closest("#shock")) showRule();
});

// A form's own buttons save or cancel it. Any other control that replaces the pane asks first.
document.addEventListener("htmx:confirm", (event) => {
  const { elt, target } = event.detail;
  if (target?.id !== "coder" || unsaved().every((typed) => typed.contains(elt))) return;
  if (!confirm("Discard what you have typed and not saved?")) event.preventDefault();
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id !== "coder") return;
  showRule();
  const wanted = ["[aria-invalid=true]", "[data-focus]", "#id_date_effective"];
  const first = wanted.map((selector) => target.querySelector(selector)).find(Boolean) ?? target;
  first.closest("details")?.setAttribute("open", "");
  first.focus();
});

addEventListener("beforeunload", (event) => {
  if (unsaved().length) event.preventDefault();
});
