// The library's tick boxes, and what is done with them.

document.addEventListener("change", ({ target }) => {
  if (target.id !== "tick-all") return;
  for (const box of document.getElementsByName("chosen")) box.checked = target.checked;
});

const action = document.getElementById("id_action");
function showItsFields() {
  for (const field of document.querySelectorAll("[data-for]")) {
    field.hidden = !field.dataset.for.split(" ").includes(action.value);
  }
}
action?.addEventListener("change", showItsFields);
showItsFields();

// Refreshing the list would clear the ticks.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (document.querySelector("[name=chosen]:checked")) event.preventDefault();
});
