// While the form of excluded spans is open, dragging on the timeline writes its lines.

import { clock } from "./player.js";

const exact = (seconds) => clock(seconds) + (seconds % 1).toFixed(3).slice(1).replace(/\.?0+$/, "");

export function dragToExclude(chart, panel) {
  const field = panel.querySelector("textarea");
  const duration = chart.layout.xaxis.maxallowed;
  const spanOf = ({ x0, x1 }) => [x0, x1].sort((a, b) => a - b);
  const write = (time) => (time >= duration ? "end" : exact(Math.max(0, Math.round(100 * time) / 100)));
  // For each shape, its times and the line that stands for it.
  let known = chart.layout.shapes.map((shape, i) => [spanOf(shape), field.defaultValue.trim().split("\n")[i]]);

  chart.on("plotly_relayout", () => {
    const lines = field.value.split("\n").filter((line) => line.trim());
    known = chart.layout.shapes.map((shape, i) => {
      const [times, line] = known[i] ?? [];
      if (String(times) === String(spanOf(shape))) return known[i];
      const written = spanOf(shape).map(write).join(" - ");
      lines[lines.includes(line) ? lines.indexOf(line) : lines.length] = written;
      field.value = lines.join("\n");
      return [spanOf(shape), written];
    });
  });
  panel.addEventListener("toggle", () => {
    const shapes = chart.layout.shapes.map((shape) => ({ ...shape, editable: panel.open }));
    Plotly.relayout(chart, { dragmode: panel.open ? "drawrect" : "zoom", shapes });
  });
}
