// A table that is too wide for the window would cut its numbers in half, so its rows are stacked.

const fitting = new ResizeObserver((entries) => requestAnimationFrame(() => entries.forEach(({ target }) => fit(target))));

function fit(frame) {
  const table = frame.querySelector("table");
  table.classList.remove("stacked");
  table.classList.toggle("stacked", frame.scrollWidth > frame.clientWidth);
}

function watch() {
  for (const table of document.querySelectorAll(".scrolls > .scores")) {
    const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
    for (const cell of table.querySelectorAll("tbody :is(th, td):not([colspan])")) {
      cell.dataset.heading = headings[cell.cellIndex];
    }
    fitting.observe(table.parentElement);
  }
}

watch();
document.addEventListener("htmx:afterSettle", watch);
