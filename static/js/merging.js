// "Same act?": ticks a whole cluster, and keeps the name that stays among the ticked acts.
const all = (selector) => [...document.querySelectorAll(selector)];

document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-ticks-alike]")) return;
  const on = !all("[name=alike]").every((box) => box.checked);
  all("[name=alike]").forEach((box) => (box.checked = on));
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("#comparison [name=merged]")) return;
  const nameOf = (box) => box.closest("section").querySelector("[name=keep]");
  const names = all("#comparison [name=merged]:checked").map(nameOf).sort((a, b) => a.dataset.rank - b.dataset.rank);
  nameOf(target).disabled = !target.checked;
  if (names.length && !names.some((name) => name.checked)) names[0].checked = true;
  const button = target.form.querySelector(".primary");
  button.disabled = names.length < 2;
  button.textContent = button.disabled ? "Tick at least two acts" : `Merge these ${names.length} acts`;
});
