// Django leaves its search and autocomplete boxes without a name that screen readers can say.

document.getElementById("searchbar")?.setAttribute("aria-label", document.getElementById("changelist-search-form").textContent);

// Through jQuery, so that it runs after Django has made the boxes.
window.django?.jQuery?.(() => {
  for (const menu of document.querySelectorAll("select.admin-autocomplete")) {
    for (const box of menu.parentElement.querySelectorAll(".select2-selection, .select2-search__field, [role=textbox]")) {
      box.removeAttribute("aria-labelledby");
      box.setAttribute("aria-label", menu.labels[0]?.textContent ?? menu.name);
    }
  }
});
