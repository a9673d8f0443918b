// Draws a figure from analysis/charts.py in the page's theme.

const dark = matchMedia("(prefers-color-scheme: dark)");

export function clock(seconds) {
  const text = new Date(Math.floor(seconds) * 1000).toISOString().slice(11, 19);
  return text.replace(/^00:0?|^0/, "");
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
  return { data, layout, config: { displayModeBar: false, responsive: true, showTips: false } };
}

export function draw(element, json) {
  dark.addEventListener("change", () => Plotly.react(element, themed(json)));
  return Plotly.newPlot(element, themed(json));
}

/** Keeps an x axis of seconds labelled as a player's clock, at any zoom and width. */
export function labelAsClock(element) {
  const relabel = () => {
    const [from, to] = element.layout.xaxis.range;
    const steps = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];
    const step = steps.find((seconds) => (to - from) / seconds < element.clientWidth / 85) ?? 21600;
    const tickvals = [];
    for (let time = Math.ceil(from / step) * step; time <= to; time += step) tickvals.push(time);
    if (String(tickvals) === String(element.layout.xaxis.tickvals)) return;
    Plotly.relayout(element, { "xaxis.tickvals": tickvals, "xaxis.ticktext": tickvals.map(clock) });
  };
  element.on("plotly_afterplot", relabel);
  relabel();
}
