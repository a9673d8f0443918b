// A subtitle's cues with their predicted gender, beside the player.

import { onTimeChange, playFrom } from "./player.js";

const NAMES = {
  female: gettext("Woman"),
  male: gettext("Man"),
  none: gettext("No speech found"),
  other: gettext("Not dialogue"),
};
const list = document.getElementById("cues");
const rows = JSON.parse(document.getElementById("cue-rows").textContent);

const span = (className, textContent) => Object.assign(document.createElement("span"), { className, textContent });
const buttons = rows.map(([start, , time, text, label]) => {
  const button = list.appendChild(document.createElement("li")).appendChild(document.createElement("button"));
  button.append(span("muted", time), span("", text), span(`badge ${label}`, NAMES[label]));
  button.onclick = () => playFrom(start);
  return button;
});

onTimeChange((time) => {
  const now = buttons[rows.findLastIndex(([start]) => start <= time + 0.01)];
  const before = list.querySelector("[aria-current]");
  if (now === before) return;
  before?.removeAttribute("aria-current");
  now?.setAttribute("aria-current", "true");
  if (now && !list.matches(":hover")) list.scrollTop = now.parentElement.offsetTop - list.clientHeight / 3;
});
document.getElementById("only-missed")?.addEventListener("change", (event) => {
  list.classList.toggle("only-missed", event.target.checked);
});
