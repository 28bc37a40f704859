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
  const [typed, unit] = [fields().figures.value.trim(), fields().unit.selectedOptions[0].text];
  // A table's cell has no unit of its own, and goes in as it is printed.
  let figure = millions && unit === "million" ? millions : value;
  if (sign && millions && /[a-z]/i.test(typed)) figure += ` ${unit}`;
  if (!sign) return figure;
  // After a year and its colon, the figure is that year's level.
  return `${typed} ${sign === "+" && /(^|:)$/.test(typed) ? "" : `${sign} `}${figure}`.trim();
}

/** Keeps in the note what a field's value assumes, so that it is not published as exact. */
function noteAssumption(field, words = "") {
  const note = fields().note;
  const old = note.getAttribute(`data-${field}`);
  note.value = `${old ? note.value.replace(old, "") : note.value} ${words}`.trim();
  note.setAttribute(`data-${field}`, words);
  if (words) note.closest("details").open = true;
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
    noteAssumption(field, button.dataset.note);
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
