// Keeps the keys that are typed while a screen's modules are still loading, for keys.js to replay.
// It is a blocking script, so it is listening before any of the page is shown.
(() => {
  const OURS = /^(.|Enter|Tab|Escape|Backspace|Delete|Home|End|Arrow.+)$/u;
  const typed = [];

  function keep(event) {
    const isCommand = event.metaKey || event.ctrlKey !== event.altKey;
    if (!OURS.test(event.key) || (isCommand && !["a", "Enter"].includes(event.key))) return;
    if (!event.repeat) typed.push(event);
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  addEventListener("keydown", keep, true);
  // On the window, this listener runs after htmx has set up the page's controls.
  addEventListener("DOMContentLoaded", () => {
    removeEventListener("keydown", keep, true);
    document.dispatchEvent(new CustomEvent("shockbook:typed", { detail: typed }));
  });
})();
