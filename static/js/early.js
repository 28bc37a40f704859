// Keeps the keys that are typed while a screen's modules are still loading, for keys.js to replay.
// It blocks the page, so that nothing can be seen before it listens.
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
  // On the window it comes after htmx has made the page's controls work.
  addEventListener("DOMContentLoaded", () => {
    removeEventListener("keydown", keep, true);
    document.dispatchEvent(new CustomEvent("shockbook:typed", { detail: typed }));
  });
})();
