// The keyboard workbench: hear a row, press its label, hear the next.

import { Excerpts } from "./excerpts.js";
import { clock, media } from "./player.js";
import { Rows, toRow } from "./rows.js";
import { Waveform } from "./waveform.js";

const CONTEXT = 0.5; // s heard before and after a row
const NUDGE = 0.05; // s
const SHORTEST = 0.05; // s
const KEYS = { f: "female", m: "male", b: "both", c: "child", n: "none", s: "ignore" };
const NAMES = { female: "Woman", male: "Man", both: "Both", child: "Child", none: "No speech", ignore: "Skipped" };
const STATES = { saving: "Saving…", saved: "Saved", offline: "Not saved: check that you are online and signed in" };

const part = (id) => document.getElementById(id);
const { dataset } = part("workbench");
const rounded = (time) => Math.round(1000 * time) / 1000;
const withContext = (row) => row && [Math.max(0, row.start - CONTEXT), row.end + CONTEXT];

const excerpts = new Excerpts(dataset.picture);
const rows = new Rows(JSON.parse(part("rows").textContent), {
  url: dataset.rows,
  csrf: dataset.csrf,
  onState: (state) => {
    Object.assign(part("saved"), { textContent: STATES[state], className: `badge ${state === "offline" ? "failed" : "done"}` });
  },
  onRefused: (message) => {
    Object.assign(part("trouble"), { textContent: message, hidden: false });
    select(nearest(current));
  },
});
const waveform = new Waveform(part("waveform"), {
  onSeek: (time) => media() && (media().currentTime = time),
  onDragged: moveEdge,
});
let current;

const nearest = (row) => rows.all.findLast(({ start }) => start <= row?.start) ?? rows.all[0];
const neighbour = (step) => rows.all[rows.all.indexOf(current) + step];

/** The next row that still needs a label; in a finished set, simply the next. */
function upcoming() {
  const later = rows.all.slice(rows.all.indexOf(current) + 1);
  return later.find((row) => row.pending) ?? rows.all.find((row) => row.pending && row !== current) ?? later[0];
}

function select(row) {
  current = row;
  const left = rows.all.filter(({ pending }) => pending).length;
  part("progress").textContent = left ? `${left} of ${rows.all.length} to do` : `All ${rows.all.length} rows are labelled`;
  waveform.show(row, rows.all.filter((other) => other !== row));
  if (!row) return;
  part("position").textContent = `Row ${rows.all.indexOf(row) + 1} at ${clock(row.start)}, ${(row.end - row.start).toFixed(2)} s`;
  part("words").textContent = row.text;
  part("label").textContent = row.pending ? "Not labelled yet" : (NAMES[row.label] ?? row.label);
  part("label").className = `badge ${row.label}`;
}

function hear(row) {
  if (!row) return;
  select(row);
  excerpts.play(withContext(row), withContext(upcoming()));
}

function replace(before, after) {
  part("trouble").hidden = true;
  rows.swap(before, after);
  select(after[0]);
}

function label(name) {
  const wasLastToDo = current.pending && !upcoming()?.pending;
  replace([current], [{ ...current, label: name, pending: false }]);
  if (!wasLastToDo) hear(upcoming());
}

function moveEdge(edge, time) {
  const moved = { ...current, [edge]: rounded(Math.max(0, time)) };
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
  const start = rounded(media()?.currentTime ?? 0);
  replace([], [toRow([start, rounded(start + 1), "ignore", 1, "", true])]);
}

async function togglePredictions() {
  const button = document.querySelector("[data-key=p]");
  button.ariaPressed = button.ariaPressed !== "true";
  const wanted = button.ariaPressed === "true";
  waveform.predictions = wanted ? (await (await fetch(dataset.rows)).json()).predictions.map(toRow) : [];
}

const ACTIONS = {
  ...Object.fromEntries(Object.entries(KEYS).map(([key, name]) => [key, () => label(name)])),
  r: () => hear(current),
  arrowleft: () => hear(neighbour(-1)),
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
  if (current || "au".includes(key)) ACTIONS[key]();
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

hear(rows.all.find((row) => row.pending) ?? rows.all[0]);
(function animate() {
  waveform.draw(media()?.currentTime);
  requestAnimationFrame(animate);
})();
await waveform.load(dataset.peaks);
