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
  const waveform = new Waveform(document.getElementById("waveform"), { onSeek: () => {}, onDragged: () => {} });
  document.querySelector("[data-key=r]").onclick = () => excerpts.play(around(2, 1.5));
  document.querySelector("[data-key=e]").onclick = () => excerpts.play(around(0.3, 0.3));
  excerpts.play(around(2, 1.5));
  (function animate() {
    waveform.show({ start: time, end: time, label: "none" }, []);
    waveform.draw(media()?.currentTime);
    requestAnimationFrame(animate);
  })();
  await waveform.load(dataset.peaks);
}
