// Draws a figure from analysis/charts/ in the page's theme.

const dark = matchMedia("(prefers-color-scheme: dark)");

function themed(json) {
  const style = getComputedStyle(document.documentElement);
  const value = (name) => style.getPropertyValue(name).trim();
  const { data, layout } = JSON.parse(json, (_, item) =>
    typeof item === "string" && item.startsWith("var(--") ? value(item.slice(4, -1)) : item,
  );
  Object.assign(layout, {
    font: { family: value("--sans"), color: value("--muted"), size: 12 },
    hoverlabel: { bgcolor: value("--ink"), bordercolor: value("--ink"), font: { color: value("--paper") } },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    uirevision: "keep the zoom",
  });
  const config = { displayModeBar: false, showSendToCloud: false, responsive: true, showTips: false };
  return { data, layout, config };
}

export function draw(element, json) {
  dark.addEventListener("change", () => Plotly.react(element, themed(json)));
  const figure = themed(json);
  if (figure.layout.height) element.style.height = `${figure.layout.height}px`;
  return Plotly.newPlot(element, figure);
}

for (const element of document.querySelectorAll("[data-figure]")) {
  await draw(element, document.getElementById(element.dataset.figure).textContent);
  element.on("plotly_click", ({ points: [{ customdata }] }) => customdata && location.assign(customdata));
}
