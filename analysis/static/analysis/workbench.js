// The keyboard workbench: hear a row, press its label, hear the next.

import { Excerpts } from "./excerpts.js";
import { clock, media } from "./player.js";
import { Rows, toRow } from "./rows.js";
import { Waveform } from "./waveform.js";

const CONTEXT = 0.5; // s heard before and after a row
const NUDGE = 0.05; // s
const SHORTEST = 0.05; // s
const KEYS = { f: "female", m: "male", b: "both", c: "child", n: "none", s: "ignore" };
const NAMES = {
  female: gettext("Woman"),
  male: gettext("Man"),
  both: gettext("Both"),
  child: gettext("Child"),
  none: gettext("No speech"),
  ignore: gettext("Skipped"),
};
const TROUBLES = {
  offline: gettext("The server cannot be reached. Your changes are kept in this browser, and will be saved when it can."),
  failing: gettext("The server has a fault. Your changes are kept in this browser, and will be saved when it works again."),
  signedOut: gettext("You have been signed out. Your changes are kept in this browser, and will be saved when you sign in again."),
  forbidden: gettext("Your account may no longer edit labels. Your changes are kept in this browser, and will be saved if it gets that role back."),
  deleted: gettext("This set of labels has been deleted, so nothing more can be saved."),
};

const part = (id) => document.getElementById(id);
const { dataset } = part("workbench");
const rounded = (time) => Math.round(1000 * time) / 1000;
const withContext = (row) => row && [Math.max(0, row.start - CONTEXT), row.end + CONTEXT];

const excerpts = new Excerpts(dataset.picture);
const duration = Number(dataset.duration) || Infinity;
const rows = new Rows(JSON.parse(part("stored").textContent), {
  url: dataset.rows,
  name: dataset.name,
  user: Number(dataset.user),
  onState: showState,
  onRefused: (reason, [row]) => {
    const textContent = interpolate(gettext("At %(time)s: %(reason)s"), { time: clock(row.start), reason }, true);
    part("refusals").append(Object.assign(document.createElement("li"), { textContent }));
    part("refused").hidden = false;
    if (!isAtEnd) select(nearest(current));
    showProgress();
  },
});
const waveform = new Waveform(part("waveform"), {
  onSeek: (time) => media() && (media().currentTime = time),
  onDragged: moveEdge,
});
let current;
let isAtEnd = false; // past the last row, where a stray key must change nothing

function showState(state) {
  const isLost = !part("refused").hidden;
  const trouble = TROUBLES[state];
  const whenIdle = isLost ? gettext("Not all saved") : gettext("Saved");
  const textContent = trouble ? gettext("Not saved") : state === "saving" ? gettext("Saving…") : whenIdle;
  Object.assign(part("saved"), { textContent, className: `badge ${trouble || isLost ? "failed" : "done"}` });
  part("saved").dataset.state = state;
  part("trouble").hidden = !trouble;
  if (trouble && part("reason").textContent !== trouble) part("reason").textContent = trouble;
  part("sign-in").hidden = state !== "signedOut";
  part("workbench").inert = state === "deleted";
}

part("dismiss").onclick = () => {
  part("refusals").replaceChildren();
  part("refused").hidden = true;
  showState(part("saved").dataset.state);
};

const nearest = (row) =>
  rows.all.find(({ start, end }) => start === row?.start && end === row.end) ??
  rows.all.findLast(({ start }) => start <= row?.start) ??
  rows.all[0];
const neighbour = (step) => rows.all[rows.all.indexOf(current) + step];

/** The next row that still needs a label; in a finished set, simply the next. */
function upcoming() {
  const later = rows.all.slice(rows.all.indexOf(current) + 1);
  return later.find((row) => row.pending) ?? rows.all.find((row) => row.pending && row !== current) ?? later[0];
}

function showProgress() {
  const left = rows.all.filter(({ pending }) => pending).length;
  const words = left ? gettext("%(left)s of %(count)s to do") : gettext("All %(count)s rows are labelled");
  part("progress").textContent = interpolate(words, { left, count: rows.all.length }, true);
}

function select(row, atEnd = false) {
  [current, isAtEnd] = [row, atEnd];
  part("end").hidden = !isAtEnd;
  showProgress();
  waveform.show(row, rows.all.filter((other) => other !== row));
  if (!row) return;
  const place = { number: rows.all.indexOf(row) + 1, time: clock(row.start), seconds: (row.end - row.start).toFixed(2) };
  part("position").textContent = interpolate(gettext("Row %(number)s at %(time)s, %(seconds)s s"), place, true);
  part("words").textContent = row.text;
  part("label").textContent = row.pending ? gettext("Not labelled yet") : (NAMES[row.label] ?? row.label);
  part("label").className = `badge ${row.label}`;
}

function hear(row) {
  if (!row) return;
  select(row);
  excerpts.play(withContext(row), withContext(upcoming()));
}

function replace(before, after) {
  select(rows.swap(before, after)[0]);
}

function label(name) {
  const wasLastToDo = current.pending && !upcoming()?.pending;
  if (current.pending || current.label !== name) replace([current], [{ ...current, label: name, pending: false }]);
  if (wasLastToDo || !upcoming()) select(current, true);
  else hear(upcoming());
}

function moveEdge(edge, time) {
  const moved = { ...current, [edge]: rounded(Math.min(Math.max(0, time), Math.max(duration, current.end))) };
  if (moved.end - moved.start >= SHORTEST && moved[edge] !== current[edge]) replace([current], [moved]);
  else select(current);
}

function split() {
  const time = rounded(media()?.currentTime);
  const isInside = time > current.start + SHORTEST && time < current.end - SHORTEST;
  const at = isInside ? time : rounded((current.start + current.end) / 2);
  if (at - current.start >= SHORTEST) replace([current], [{ ...current, end: at }, { ...current, start: at }]);
}

function join() {
  const next = neighbour(1);
  if (!next) return;
  const text = [...new Set([current.text, next.text])].join("\n").trim();
  const undecided = current.label === next.label ? {} : { label: "ignore", pending: true };
  replace([current, next], [{ ...current, end: Math.max(current.end, next.end), text, ...undecided }]);
}

function add() {
  const start = rounded(Math.max(0, Math.min(media()?.currentTime ?? 0, duration - SHORTEST)));
  const end = rounded(Math.min(start + 1, duration));
  // A gap inside the span means no speech, so the time that the span gains is marked as skipped.
  const gaps = [[end, rows.span[0]], [rows.span[1], start]].filter(([from, to]) => from < to);
  const skipped = gaps.map((gap) => toRow([...gap, "ignore", 1, gettext("Nobody has labelled this time."), false]));
  replace([], [toRow([start, end, "ignore", 1, "", true]), ...skipped]);
}

async function togglePredictions() {
  const button = document.querySelector("[data-key=p]");
  button.ariaPressed = button.ariaPressed !== "true";
  const wanted = button.ariaPressed === "true";
  waveform.predictions = wanted ? (await (await fetch(dataset.rows)).json()).predictions.map(toRow) : [];
}

const ACTIONS = {
  ...Object.fromEntries(Object.entries(KEYS).map(([key, name]) => [key, () => label(name)])),
  r: () => hear(nearest(current)),
  arrowleft: () => hear(isAtEnd ? nearest(current) : neighbour(-1)),
  arrowright: () => hear(neighbour(1)),
  u: () => select(nearest(rows.undo()[0] ?? current)),
  x: split,
  j: join,
  a: add,
  1: () => moveEdge("start", current.start - NUDGE),
  2: () => moveEdge("start", current.start + NUDGE),
  3: () => moveEdge("end", current.end - NUDGE),
  4: () => moveEdge("end", current.end + NUDGE),
  p: togglePredictions,
};

function press(key) {
  const needsNoRow = ["a", "u", "p", "r", "arrowleft", "arrowright"].includes(key);
  if (!part("workbench").inert && (needsNoRow || (current && !isAtEnd))) ACTIONS[key]();
}

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  // A key that is held down must not label a run of rows unheard.
  const isHeld = event.repeat && Object.hasOwn(KEYS, key);
  if (!Object.hasOwn(ACTIONS, key) || event.ctrlKey || event.metaKey || event.altKey || isHeld) return;
  event.preventDefault();
  press(key);
});
for (const button of document.querySelectorAll("[data-key]")) button.onclick = () => press(button.dataset.key);

select();
hear(rows.all.find((row) => row.pending) ?? rows.all[0]);
(function animate() {
  waveform.draw(media()?.currentTime);
  requestAnimationFrame(animate);
})();
await waveform.load(dataset.peaks);
