// The form that previews a table, and then imports it.
(() => {
  const input = document.getElementById("table-file");

  // A browser ignores a second choice of the same path, and will not send a file that was saved
  // again after it was chosen. So the input is given a copy that is held in memory.
  input.addEventListener("change", async () => {
    const [chosen] = input.files;
    if (!chosen) return;
    const copy = new DataTransfer();
    copy.items.add(new File([await chosen.arrayBuffer()], chosen.name));
    if (input.files[0] === chosen) input.files = copy.files;
  });

  // Import stays off until the next preview or page, whose message a second click would use up.
  function allowImport(allowed) {
    const button = input.form.elements.previewed;
    if (button) button.disabled = !allowed;
  }
  input.form.addEventListener("htmx:beforeSend", () => allowImport(false));
  input.form.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (detail.xhr.status !== 200) allowImport(true);
  });
})();
