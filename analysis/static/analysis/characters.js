// The pages that play lines: buttons with `data-play` hold their times, and `data-key` is a shortcut.

import { media, playFrom } from "./player.js";

let queue = [];

function playNext() {
  if (queue.length) playFrom(queue[0]);
  else media()?.pause();
}

function play(buttons) {
  queue = buttons.flatMap(({ dataset }) => dataset.play.trim().split(" ").map(Number));
  playNext();
}

// timeupdate is too coarse to stop on. Whoever seeks away from a line has taken over the player.
setInterval(() => {
  if (!queue.length || !media() || media().seeking) return;
  const [start, end] = queue;
  const time = media().currentTime;
  if (time < start - 1 || time > end + 1.5) queue = [];
  else if (time >= end || media().ended) {
    queue = queue.slice(2);
    playNext();
  }
}, 20);

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-play]");
  if (button) play([button]);
});

const rows = [...document.querySelectorAll("[data-row]")];
const currentRow = () => document.activeElement.closest("[data-row]");

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { target } = event;
  if (target.matches("select, input:not([type=checkbox])")) {
    if (event.key === "Escape") (currentRow() ?? rows[0])?.focus();
    if (event.key === "Enter" && target.matches("select")) target.form.requestSubmit();
    return;
  }
  const key = event.key.toLowerCase();
  const row = currentRow() ?? rows[0];
  const step = { j: 1, k: -1 }[key];
  if (step) return (currentRow() ? rows[rows.indexOf(row) + step] : row)?.focus();
  if (key === "p" && row) return play([...row.querySelectorAll(".excerpt")]);
  const selector = `[data-key="${CSS.escape(key)}"]`;
  const control = row?.querySelector(selector) ?? document.querySelector(`${selector}:not([data-row] *)`);
  if (!control || event.repeat) return;
  event.preventDefault();
  if (control.matches("select, input:not([type=checkbox])")) {
    control.focus();
    control.select?.();
  } else control.click();
});

rows.find(({ id }) => `#${id}` === location.hash)?.focus();
const question = document.querySelector("[data-autoplay]");
if (question) play([...question.querySelectorAll(".excerpt")]);
