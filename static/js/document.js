// Reloads a document's screen when its state changes, unless that would lose an edit.
(() => {
  // A form that came back with a validation error already holds an edit.
  let edited = Boolean(document.querySelector("[aria-invalid]"));
  document.addEventListener("input", () => (edited = true));
  document.addEventListener("outdated", () => edited || location.reload());
})();
