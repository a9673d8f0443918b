// A spot check's clip: plays the moment with its context, and takes the answer from a key.

import { Excerpts } from "./excerpts.js";
import { media } from "./player.js";
import { Waveform } from "./waveform.js";

const { dataset } = document.getElementById("clip");
const time = Number(dataset.time);
const around = (before, after) => [Math.max(0, time - before), time + after];

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`)?.click();
});

if (dataset.peaks) {
  const excerpts = new Excerpts(dataset.picture);
  const canvas = document.getElementById("waveform");
  const waveform = new Waveform(canvas, { onSeek: () => {}, onDragged: () => {} });
  document.querySelector("[data-key=r]").onclick = () => excerpts.play(around(2, 1.5));
  document.querySelector("[data-key=e]").onclick = () => excerpts.play(around(0.3, 0.3));
  excerpts.play(around(2, 1.5));
  (function animate() {
    waveform.show({ start: time, end: time, label: "none" }, []);
    // The playhead shows only while it moves, so that it is never taken for the mark.
    waveform.draw(media()?.paused ? NaN : media()?.currentTime);
    nameTheMark(canvas, (time - waveform.from) / (waveform.to - waveform.from));
    requestAnimationFrame(animate);
  })();
  await waveform.load(dataset.peaks);
}

function nameTheMark(canvas, place) {
  const pen = canvas.getContext("2d");
  const style = getComputedStyle(canvas);
  pen.fillStyle = style.getPropertyValue("--ink");
  pen.font = `600 13px ${style.fontFamily}`;
  const text = [gettext("◀ Who speaks here?"), place * canvas.clientWidth + 5, 14];
  Object.assign(pen, { strokeStyle: style.getPropertyValue("--paper"), lineWidth: 5, lineJoin: "round" });
  pen.strokeText(...text); // to stand out from a loud waveform
  pen.fillText(...text);
}
