// A button with data-copy="ID" copies that field, and says so in the element "ID-copied".
document.addEventListener("click", async ({ target }) => {
  const field = document.getElementById(target.dataset.copy);
  if (!field) return;
  const status = document.getElementById(`${field.id}-copied`);
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    status.textContent = "Copied.";
  } catch {
    // Browsers let pages use the clipboard only over HTTPS or on localhost.
    status.textContent = "Selected: press Ctrl+C or ⌘C to copy it.";
  }
});
