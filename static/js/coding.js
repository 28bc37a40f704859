// The coding screen: copies a figure or a citation into the form, and warns of unsaved changes.
const form = () => document.getElementById("shock");
const reader = () => document.querySelector(".reader");
const unsaved = () => [...document.querySelectorAll("[data-unsaved]")];

function changed() {
  form().dispatchEvent(new Event("input", { bubbles: true }));
}

function cite(token, label) {
  if ([...form().querySelectorAll("[name=source]")].some(({ value }) => value === token)) return;
  const item = document.getElementById("cited").content.cloneNode(true);
  item.querySelector("input").value = token;
  item.querySelector("span").textContent = label;
  document.getElementById("sources").append(item);
}

function fill({ field, value, millions, sign, unit }) {
  const fields = form().elements;
  const input = fields[field];
  if (field === "figures") {
    const figure = fields.unit.value === "millions" ? millions : value;
    value = `${input.value.trim()} ${sign} ${figure}`.replace(/^ \+? ?/, "");
  } else if (unit) {
    fields.rate_unit.value = unit;
  }
  input.value = value;
  input.closest?.("details")?.setAttribute("open", "");
}

function openPage() {
  const url = new URL(reader().dataset.url, location);
  const page = url.pathname.match(/(\d+)\/$/)[1];
  const at = url.searchParams.get("at");
  return { url, page, at: at?.startsWith(`${page}.`) ? at : "" };
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.matches("[data-tables]")) {
    const dialog = document.getElementById("tables");
    htmx.ajax("get", `${openPage().url.pathname}tables/`, dialog.lastElementChild)
      .then(() => dialog.showModal());
  }
  if (!form() || !button?.matches(".offer, [data-uncite]")) return;
  const passage = button.closest(".coding-passage");
  if (button.dataset.field) fill(button.dataset);
  if (passage) {
    cite(passage.dataset.token, passage.dataset.label);
    passage.querySelector("a").click();
  }
  if (button.matches("[data-uncite]")) button.closest("li").remove();
  if (button.matches("[data-cite-page]")) {
    const { page, at } = openPage();
    const title = reader().querySelector(".source button").textContent;
    cite(`${reader().dataset.document}:${page}:${at}`, `${title}, page ${page}`);
  }
  changed();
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
