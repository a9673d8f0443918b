// The film's player, which is a video where the browser can play the file and else its preview.

export const panel = document.getElementById("player");

export const media = () => panel.querySelector("video[controls], audio");

// The server can only guess what this browser plays. If it guessed wrong, use the preview.
const video = panel.querySelector("video");
function useSoundOnly() {
  video.remove();
  panel.querySelector(".sound").hidden = false;
}
video?.addEventListener("error", useSoundOnly);
if (video?.error) useSoundOnly();

// Without media there is still a position, so that a segment can be chosen and fixed.
let chosen = 0;
export const position = () => media()?.currentTime ?? chosen;

export function seek(time) {
  chosen = Math.max(0, time);
  if (media()) media().currentTime = chosen;
  else panel.dispatchEvent(new Event("timeupdate"));
}

export function playFrom(time) {
  seek(time);
  media()?.play().catch(() => {}); // interrupted by the next click, or not allowed before the first
}

export function onTimeChange(listener) {
  panel.addEventListener("timeupdate", () => listener(position()), true); // it does not bubble
}

export function clock(seconds) {
  const text = new Date(Math.floor(seconds) * 1000).toISOString().slice(11, 19);
  return text.replace(/^00:0?|^0/, "");
}
