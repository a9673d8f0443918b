// The library's tick boxes.

document.addEventListener("change", ({ target }) => {
  if (target.id !== "tick-all") return;
  for (const box of document.getElementsByName("chosen")) box.checked = target.checked;
});
// Refreshing the list would clear the ticks.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (document.querySelector("[name=chosen]:checked")) event.preventDefault();
});
