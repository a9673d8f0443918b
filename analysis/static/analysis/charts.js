// Draws a Plotly figure in the page's theme.

const dark = matchMedia("(prefers-color-scheme: dark)");
const narrow = matchMedia("(width < 30rem)");

/** Or long names would leave a phone no room for the marks. An entity counts as one letter. */
function shortened(name) {
  const letters = name.match(/&\w+;|./gu) ?? [];
  return letters.length > 17 ? `${letters.slice(0, 16).join("")}…` : name;
}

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
  if (narrow.matches && layout.yaxis?.ticktext) layout.yaxis.ticktext = layout.yaxis.ticktext.map(shortened);
  const config = { displayModeBar: false, showSendToCloud: false, responsive: true, showTips: false };
  return { data, layout, config };
}

export function draw(element, json) {
  for (const query of [dark, narrow]) query.addEventListener("change", () => Plotly.react(element, themed(json)));
  const figure = themed(json);
  if (figure.layout.height) element.style.height = `${figure.layout.height}px`;
  return Plotly.newPlot(element, figure);
}

for (const element of document.querySelectorAll("[data-figure]")) {
  await draw(element, document.getElementById(element.dataset.figure).textContent);
  element.on("plotly_click", ({ points: [{ customdata }] }) => customdata && location.assign(customdata));
}
