// A package's grid: moves by keyboard, codes the rest at once, and warns of unsaved changes.
const form = () => document.getElementById("grid");
const field = (row, name) => row?.querySelector(`select[name$="-${name}"], input:not([type=hidden])[name$="-${name}"]`);
const rows = () => [...form().querySelectorAll("[data-row]:not([hidden])")];
const isUnsaved = () => form()?.hasAttribute("data-unsaved");
const sideOf = (row) => (field(row, "instrument").value === "spending" ? "spending" : "taxes");
const amounts = (row) => [...row.querySelectorAll("[data-amount]")];
const isSigned = ({ value }) => /^\s*[-+−]/.test(value);
// The side and the change that each row had when it took the focus.
let before = {};

function useNet(row) {
  const net = form().querySelector(`[data-row=${sideOf(row)}]`);
  net.hidden = false;
  if (field(net, "how")) field(net, "how").value = "own";
}

function flip(row) {
  for (const input of amounts(row).filter(isSigned)) {
    input.value = input.value.replace(/[-+−]/g, (sign) => (sign === "+" ? "-" : "+"));
  }
}

function note(row) {
  before = field(row, "change") ? { side: sideOf(row), change: field(row, "change").value } : {};
}

function quote(row) {
  document.getElementById("quoted").replaceChildren(row.querySelector("template")?.content.cloneNode(true) ?? "");
}

document.addEventListener("focusin", ({ target }) => {
  const row = target.closest("[data-row], [data-total]");
  if (!row || target.matches("[data-row] a")) return;
  note(row);
  quote(row);
});

document.addEventListener("mouseover", ({ target }) => {
  const total = target.closest("[data-total]");
  if (total) quote(total);
});

// Writes the sum of a side's ticked totals in its net amount's row.
function addUp(side) {
  // A preview that is on its way would bring back the ticks as they were.
  const totals = document.getElementById("totals");
  totals.dispatchEvent(new CustomEvent("htmx:abort", { bubbles: true, detail: { elt: totals } }));
  for (const input of amounts(form().querySelector(`[data-row=${side.dataset.side}]`))) {
    const name = input.name.slice(side.dataset.side.length + 1);
    const cells = [...side.querySelectorAll(`tr:has(:checked) [data-field="${name}"]`)];
    const sum = Number(cells.reduce((before, cell) => before + Number(cell.dataset.figure), 0).toFixed(9));
    input.value = cells.length ? `${sum > 0 ? "+" : ""}${sum}` : "";
  }
}

document.addEventListener("input", ({ target }) => {
  const side = target.closest("[data-side]");
  if (side) addUp(side);
  else if (!target.name || !target.closest("#grid")) return;
  form().setAttribute("data-unsaved", "");
  document.getElementById("outcome").textContent = "";
  const row = target.closest("[data-row]");
  if (!row) return;
  const [how, change] = [field(row, "how"), field(row, "change")];
  const keepsItNetted = how.value === "net" && target === field(row, "instrument");
  if (target !== how && !keepsItNetted) how.value = "own";
  if (how.value === "net") useNet(row);
  // Figures are signed by the budget balance, so a rise of tax is a cut of spending.
  if (target === change && before.change && change.value && change.value !== before.change) flip(row);
  else if (before.side && before.side !== sideOf(row) && amounts(row).some(isSigned)) {
    change.value = { rise: "cut", cut: "rise" }[change.value] ?? "";
  }
  note(row);
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[value=undo]") && isUnsaved() && !confirm("Discard what you have typed and not saved?")) {
    event.preventDefault();
  }
  const wanted = event.target.closest("[data-rest]")?.dataset.rest;
  if (!wanted) return;
  const outcome = document.getElementById("outcome");
  const least = wanted === "own" ? Number(document.getElementById("threshold").value.replace(/[, ]/g, "")) : 0;
  if (Number.isNaN(least)) return void (outcome.textContent = "Write the least size as a number, such as 250.");
  const chosen = rows().filter((row) =>
    !("net" in row.dataset) && field(row, "how")?.value === "" && Number(row.dataset.largest) >= least);
  for (const row of chosen) {
    field(row, "how").value = wanted;
    if (wanted === "net") useNet(row);
  }
  outcome.textContent = `${chosen.length} marked, and not yet saved.`;
  if (chosen.length) form().setAttribute("data-unsaved", "");
  form().dispatchEvent(new Event("input"));
});

function move(from, step) {
  const row = from.closest("[data-row]");
  const name = from.name.slice(row.dataset.row.length + 1);
  const others = step > 0 ? rows().slice(rows().indexOf(row) + 1) : rows().slice(0, rows().indexOf(row)).reverse();
  const next = others.map((other) => field(other, name)).find(Boolean);
  next?.focus();
  next?.select?.();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) form()?.querySelector("[value=save]")?.click();
  else if (!target.matches("#grid :is(input, select)")) return;
  else if (key === "Enter" && target.id === "threshold") form().querySelector("[data-rest=own]").click();
  else if (key === "Enter" && target.closest("[data-row]")) move(target, event.shiftKey ? -1 : 1);
  else if (key === "Enter") form().elements[[...form().elements].indexOf(target) + 1].focus();
  else if (/^Arrow(Up|Down)$/.test(key) && target.matches("[data-row] input")) move(target, key === "ArrowUp" ? -1 : 1);
  else return;
  event.preventDefault();
});

// What is typed while a save is on its way would be lost when the grid is drawn again.
let focused = null;
document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr } }) => {
  if (elt !== form()) return;
  focused = document.activeElement.closest("fieldset") && document.activeElement.name;
  elt.inert = true;
  xhr.addEventListener("loadend", () => (elt.inert = false));
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id === "totals") {
    const dates = JSON.parse(document.getElementById("inherited-dates").textContent);
    for (const row of rows()) field(row, "date_effective")?.setAttribute("placeholder", dates[row.dataset.row] ?? "");
  } else if (target.id === "package" && form()) {
    const problem = target.querySelector("[aria-invalid=true], [data-problem]");
    (problem ?? (form().elements[focused] || document.getElementById("outcome"))).focus({ preventScroll: !problem });
  }
});

// A package is begun with its dates.
if (!form()?.querySelector(".defaults [value]:is(input)")) form()?.querySelector(".defaults input").focus();

addEventListener("beforeunload", (event) => {
  if (isUnsaved()) event.preventDefault();
});
