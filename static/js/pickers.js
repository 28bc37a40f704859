// Searchable lists (pickers): their keys, and the rule that nothing outdated is confirmed.
import { onKey } from "./keys.js";

// These hold what a form will send, and are replaced as a person types or picks.
const REPLACED = ".choices, #comparison";

document.addEventListener("click", ({ target, detail }) => {
  // Arrow keys also fire a click on a radio button, but its `detail` (the click count) is 0.
  if (detail) target.closest(".choices label")?.control.dispatchEvent(new Event("chosen"));
});

onKey((key, event) => {
  const picker = event.target.closest(".picker");
  const options = [...(picker?.querySelectorAll("[type=radio]") ?? [])];
  const chosen = options.findIndex((option) => option.checked);
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step && options.length) {
    options.at((chosen + step) % options.length).click();
    picker.querySelector(":checked").scrollIntoView({ block: "nearest" });
    return true;
  }
  if (key === "Enter" && event.target.matches("input") && options[chosen]?.form === null) {
    options[chosen].dispatchEvent(new Event("chosen"));
    return true;
  }
  return false;
});

document.addEventListener("htmx:beforeRequest", ({ detail: { target } }) => {
  if (target.matches(REPLACED)) target.dataset.outdated = "";
});

document.addEventListener("htmx:afterRequest", ({ detail: { elt, target, successful } }) => {
  if (!target.matches(REPLACED)) return;
  if (successful) return void delete target.dataset.outdated;
  target.innerHTML = `<p class="notice error" role="alert">This could not be loaded.
    <button type="button" class="link">Try again</button></p>`;
  target.querySelector("button").addEventListener("click", () => {
    // requests.js reports a failure.
    htmx.ajax("GET", elt.getAttribute("hx-get"), { source: elt, target }).catch(() => {});
  });
});

// Disabling the button would not stop a replayed Enter. After a failure, confirming tries again.
document.addEventListener("submit", (event) => {
  const outdated = event.target.querySelector("[data-outdated]");
  if (!outdated) return;
  event.preventDefault();
  event.stopPropagation();
  outdated.querySelector(".notice button")?.click();
}, true);
