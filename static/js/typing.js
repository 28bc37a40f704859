// Does what the browser would have done with a key, for keys that were held back and replayed.
const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]";

export function isTextField(element) {
  return element.matches("textarea, input:not([type=checkbox], [type=radio], [type=file])");
}

export function isEditing({ key }, element) {
  if (element.matches("select")) return !["Tab", "Enter", "Escape"].includes(key);
  return isTextField(element) && (key.length === 1 || ["Backspace", "Delete"].includes(key));
}

export function imitate(event) {
  const { key, shiftKey } = event;
  const target = document.activeElement;
  if (key === "Tab") {
    tab(target, shiftKey ? -1 : 1);
  } else if (key === "Escape") {
    target.closest("dialog")?.close();
  } else if (key === "Enter" && target.matches("input")) {
    target.form?.requestSubmit();
  } else if (target.matches("select")) {
    pick(target, key);
  } else if (isTextField(target)) {
    edit(target, event);
  } else if (["Enter", " "].includes(key) && target.matches(FOCUSABLE)) {
    target.click();
  }
}

function tab(from, step) {
  const within = from.closest("dialog") ?? document;
  const stops = [...within.querySelectorAll(FOCUSABLE)].filter((each) => each === from
    || (each.tabIndex >= 0 && each.getClientRects().length
      && !each.matches(":disabled, [type=radio]:not(:checked)")));
  const next = stops.at((stops.indexOf(from) + step) % stops.length);
  next.focus();
  if (next.matches("input") && isTextField(next)) next.select();
}

function pick(menu, key) {
  const options = [...menu.options];
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  const option = step
    ? options[menu.selectedIndex + step]
    : options.find(({ text }) => text[0].toLowerCase() === key.toLowerCase());
  if (!option) return;
  option.selected = true;
  menu.dispatchEvent(new Event("input", { bubbles: true }));
}

function edit(field, { key, ctrlKey, metaKey }) {
  const { selectionStart: start, selectionEnd: end, value } = field;
  const step = start === end ? 1 : 0;
  const [before, after] = [Math.max(start - step, 0), end + step];
  const caret = { ArrowLeft: before, ArrowRight: after, Home: 0, End: value.length }[key];
  if (key === "a" && (ctrlKey || metaKey)) return field.select();
  if (caret !== undefined) return field.setSelectionRange(caret, caret);
  if (key === "Backspace") field.setRangeText("", before, end, "end");
  else if (key === "Delete") field.setRangeText("", start, after, "end");
  else if (key === "Enter") field.setRangeText("\n", start, end, "end");
  else if (key.length === 1) field.setRangeText(key, start, end, "end");
  else return;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}
