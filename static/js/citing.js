// Fills a field of the coding form from a quote, and keeps that field's quotations beside it.
const DATES = ["date_announced", "date_signed", "date_effective"];
const fields = () => document.getElementById("shock").elements;
const sources = (answers) => document.querySelector(`[data-sources="${answers}"]`);

/** A replaced quotation is struck out and not sent, but stays in view so that it can be kept. */
function strike(item, struck) {
  item.querySelector("input").disabled = struck;
  item.querySelector("button").textContent = struck ? "keep" : "remove";
}

export function cite({ token, label, url, words = "", dates = "" }, answers) {
  const value = answers ? `${token}:${answers}` : token;
  let item = [...sources(answers).children].find((each) => each.querySelector("input").value === value);
  if (!item) {
    item = document.getElementById("cited").content.firstElementChild.cloneNode(true);
    item.dataset.dates = dates;
    item.querySelector("input").value = value;
    Object.assign(item.querySelector("q"), { textContent: words, title: words });
    Object.assign(item.querySelector("a"), { textContent: label, href: url });
    sources(answers).append(item);
  }
  strike(item, false);
  item.scrollIntoView({ block: "nearest" });
  return item;
}

export function uncite(item) {
  if (item.querySelector("input").disabled) return strike(item, false);
  const stops = [...fields()].filter((each) => !item.contains(each) && each.checkVisibility());
  stops.findLast((each) => each.compareDocumentPosition(item) & Node.DOCUMENT_POSITION_FOLLOWING)?.focus();
  item.remove();
}

/** Returns the quotations that supported only the value which `field` had before. */
function outdated(field, old) {
  const items = (answers) => [...sources(answers).children];
  if (field === "figures") return items("size").filter((item) => !("rate" in item.dataset));
  if (field === "motivation") {
    const stillNamed = [fields().alternative_motivation.value, fields().second_motivation.value];
    return stillNamed.includes(old) ? [] : items("motive");
  }
  if (!DATES.includes(field)) return [];
  const gives = (item, day) => day && item.dataset.dates.split(" ").includes(day);
  return items("date").filter((item) => gives(item, old) && !DATES.some((name) => gives(item, fields()[name].value)));
}

function size(value, millions, sign) {
  if (millions && !fields().unit.value) fields().unit.value = "billions";
  const [typed, unit] = [fields().figures.value.trim(), fields().unit.selectedOptions[0].text];
  let figure = millions && unit === "million" ? millions : value;
  if (sign && millions && /[a-z]/i.test(typed)) figure += ` ${unit}`;
  if (!sign) return figure;
  // After a year and its colon, the figure is that year's level.
  return `${typed} ${sign === "+" && /(^|:)$/.test(typed) ? "" : `${sign} `}${figure}`.trim();
}

/** Does what a button of a quote offers, and returns that in words. */
export function take(button) {
  const { field, sign } = button.dataset;
  const { answers, millions, unit } = button.closest("[data-answers]")?.dataset ?? {};
  const said = [];
  if (field) {
    const input = fields()[field];
    const old = input.value.trim();
    input.value = field === "figures" ? size(button.dataset.value, millions, sign) : button.dataset.value;
    if (unit) fields().rate_unit.value = unit;
    // A table's number has no unit of its own, and the form cannot be saved until it is given one.
    if (button.closest(".cell") && !(sign && old)) fields().unit.value = "";
    input.closest?.("details")?.setAttribute("open", "");
    if (old && !sign && old !== input.value) outdated(field, old).forEach((item) => strike(item, true));
    said.push(`Filled in: ${field === "motivation" ? button.textContent : input.value}.`);
  }
  const quote = button.closest("[data-token]");
  if (quote) {
    const item = cite(quote.dataset, answers);
    if (answers === "size") item.toggleAttribute("data-rate", Boolean(unit));
    said.push(`Cited ${quote.dataset.label}.`);
  }
  return said.join(" ");
}
