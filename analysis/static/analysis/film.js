// The film page: ties the timeline to the player.

import { clock, draw, labelAsClock } from "./charts.js";

const chart = document.getElementById("timeline");
const panel = document.getElementById("player");
const playhead = document.getElementById("playhead");
const NAMES = { Women: "A woman's voice", Men: "A man's voice", Singing: "Singing, not counted" };

const media = () => panel.querySelector("video, audio");

// The server can only guess what this browser plays. If it guessed wrong, use the preview.
const video = panel.querySelector("video");
function useSoundOnly() {
  video.remove();
  panel.querySelector(".sound").hidden = false;
}
video?.addEventListener("error", useSoundOnly);
if (video?.error) useSoundOnly();

await draw(chart, document.getElementById("timeline-figure").textContent);
labelAsClock(chart);

const segments = chart.data
  .filter((trace) => trace.type === "bar")
  .flatMap(({ name, base, x, customdata }) =>
    base.map((start, i) => ({ start, end: start + x[i], name, confidence: customdata[i][1] })),
  )
  .sort((a, b) => a.start - b.start);

function playFrom(time) {
  if (!media()) return;
  media().currentTime = time;
  media().play().catch(() => {}); // interrupted by the next click
}

/** The plot's box on the screen, and the times at its two sides. */
function plotArea() {
  const { left, right, top, bottom } = chart.querySelector(".nsewdrag").getBoundingClientRect();
  const [from, to] = chart.layout.xaxis.range;
  return { left, width: right - left, top, height: bottom - top, from, to };
}

function showPosition() {
  const time = media()?.currentTime;
  if (!time && media()?.paused !== false) return;
  const { left, width, top, height, from, to } = plotArea();
  const frame = chart.getBoundingClientRect();
  playhead.hidden = time < from || time > to;
  playhead.style.left = `${left - frame.left + ((time - from) / (to - from)) * width}px`;
  playhead.style.top = `${top - frame.top}px`;
  playhead.style.height = `${height}px`;
  const here = segments.find(({ start, end }) => start <= time + 0.01 && time < end);
  const what = here ? `${NAMES[here.name]}, confidence ${Math.round(100 * here.confidence)}%` : "No speech";
  document.getElementById("now").textContent = `${clock(time)} · ${what}`;
}

// Plotly's own click event fires only on a bar, but a missed line is worth hearing too.
chart.addEventListener("pointerdown", (down) => {
  if (!down.target.matches(".nsewdrag")) return;
  const seekUnlessDragged = (up) => {
    const { left, width, from, to } = plotArea();
    if (Math.abs(up.clientX - down.clientX) < 5) playFrom(from + ((down.clientX - left) / width) * (to - from));
  };
  window.addEventListener("pointerup", seekUnlessDragged, { once: true });
});
for (const button of panel.querySelectorAll("[data-step]")) {
  button.onclick = () => {
    const time = media()?.currentTime ?? 0;
    const target =
      button.dataset.step === "1"
        ? segments.find(({ start }) => start > time + 0.05)
        : segments.findLast(({ start }) => start < time - 1);
    if (target) playFrom(target.start);
  };
}
panel.addEventListener("timeupdate", showPosition, true); // media events do not bubble
chart.on("plotly_afterplot", showPosition);
