// Draws a document's page afresh when its state changes, unless that would lose an edit.
(() => {
  // A form that was sent back with a fault holds an edit already.
  let edited = Boolean(document.querySelector("[aria-invalid]"));
  document.addEventListener("input", () => (edited = true));
  document.addEventListener("outdated", () => edited || location.reload());
})();
