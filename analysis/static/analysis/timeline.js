// Ties a timeline of lanes (analysis/pages/lanes.py) to the player.

import { draw } from "./charts.js";
import { dragToExclude } from "./exclusions.js";
import { clock, media, onTimeChange, panel, playFrom, position, seek } from "./player.js";

const chart = document.getElementById("timeline");
const playhead = document.getElementById("playhead");

await draw(chart, document.getElementById("timeline-figure").textContent);
labelAsClock(chart);

const segments = chart.data
  .filter((trace) => trace.meta?.steps)
  .flatMap(({ meta, base, x, customdata }) =>
    base.map((start, i) => ({ ...meta, start, end: start + x[i], sureness: customdata[i].replace(/^[^,]*/, "") })),
  )
  .sort((a, b) => a.start - b.start);
const segmentAt = (time) => segments.find(({ start, end }) => start <= time + 0.01 && time < end);

/** Keeps an x axis of seconds labelled as a player's clock, at any zoom and width. */
function labelAsClock(element) {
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

/** The plot's box on the screen, and the times at its two sides. */
function plotArea() {
  const { left, right, top, bottom } = chart.querySelector(".nsewdrag").getBoundingClientRect();
  const [from, to] = chart.layout.xaxis.range;
  return { left, width: right - left, top, height: bottom - top, from, to };
}

function showPosition() {
  const time = position();
  if (!time && media()?.paused !== false) return;
  const { left, width, top, height, from, to } = plotArea();
  const frame = chart.getBoundingClientRect();
  playhead.hidden = time < from || time > to;
  playhead.style.left = `${left - frame.left + ((time - from) / (to - from)) * width}px`;
  playhead.style.top = `${top - frame.top}px`;
  playhead.style.height = `${height}px`;
  const here = segmentAt(time);
  document.getElementById("now").textContent = clock(time) + (here ? ` · ${here.meaning}${here.sureness}` : "");
}

// Plotly's own click event fires only on a bar, but a missed line is worth hearing too.
chart.addEventListener("pointerdown", (down) => {
  if (!down.target.matches(".nsewdrag")) return;
  const seekUnlessDragged = (up) => {
    if (Math.abs(up.clientX - down.clientX) >= 5) return;
    const { left, width, from, to } = plotArea();
    const secondsPerPixel = (to - from) / width;
    const time = from + (down.clientX - left) * secondsPerPixel;
    // In a long film a bar is thinner than the pointer, so a near miss plays it from its start.
    const near = segments.filter(({ start }) => Math.abs(start - time) < 4 * secondsPerPixel);
    near.sort((a, b) => Math.abs(a.start - time) - Math.abs(b.start - time));
    playFrom(near[0]?.start ?? time);
  };
  window.addEventListener("pointerup", seekUnlessDragged, { once: true });
});
for (const button of panel.querySelectorAll("[data-step]")) {
  button.onclick = () => {
    const time = position();
    const target =
      button.dataset.step === "1"
        ? segments.find(({ start }) => start > time + 0.05)
        : segments.findLast(({ start }) => start < time - 1);
    if (target) playFrom(target.start);
  };
}
for (const button of panel.querySelectorAll("[data-play]")) button.onclick = () => playFrom(Number(button.dataset.play));
onTimeChange(showPosition);
chart.on("plotly_afterplot", showPosition);

// "Fix this segment" offers the segment being heard or just heard, or else the last two seconds.
document.getElementById("fix")?.addEventListener("click", () => {
  media()?.pause();
  const time = position();
  const heard = segmentAt(time) ?? segments.findLast(({ end }) => end <= time && time < end + 1);
  const { start, end, label } = heard ?? { start: Math.max(0, time - 2), end: time || 2, label: "none" };
  const form = document.getElementById("correction");
  form.hidden = false;
  form.elements.start.value = Number(start.toFixed(3));
  form.elements.end.value = Number(end.toFixed(3));
  form.elements.label.value = label === "ignore" ? "none" : label;
  form.elements.label.focus();
});
const resumeAt = Number(location.hash.match(/^#t=([\d.]+)/)?.[1]);
if (resumeAt) seek(resumeAt);

const exclusions = document.getElementById("exclusions");
if (exclusions) dragToExclude(chart, exclusions);
