// The "Add films" page: a row for each file, uploaded one after another.

import { TusUpload } from "./tus.js";

const drop = document.getElementById("drop");
const list = document.getElementById("uploads");
const picker = drop.querySelector("input");
const uploads = new Map(); // by row
let queue = Promise.resolve();

function adopt(row) {
  uploads.set(row, new TusUpload({ ...drop.dataset, url: row.dataset.url }));
  row.querySelector(".remove").onclick = async () => {
    await uploads.get(row).remove();
    row.remove();
  };
  return row;
}

function rowFor(file, fingerprint) {
  const isSameFile = ({ dataset }) => dataset.fingerprint === fingerprint && dataset.name === file.name;
  const earlier = [...list.children].find(isSameFile);
  if (earlier) return earlier;
  const row = document.getElementById("upload-row").content.firstElementChild.cloneNode(true);
  Object.assign(row.dataset, { fingerprint, name: file.name });
  row.querySelector(".name").textContent = file.name;
  return adopt(list.appendChild(row));
}

function add(file) {
  const fingerprint = `${file.size}-${file.lastModified}`;
  const row = rowFor(file, fingerprint);
  if (row.matches(".busy")) return;
  row.className = "card busy";
  row.querySelector(".status").textContent = gettext("Waiting");
  queue = queue.then(() => send(file, fingerprint, row));
}

async function send(file, fingerprint, row) {
  const [bar, status, link] = ["progress", ".status", ".open"].map((part) => row.querySelector(part));
  bar.max = file.size;
  let since = null; // when this stretch of sending began, and at which byte
  const report = (sent) => {
    if (sent === null) {
      since = null;
      status.textContent = gettext("The connection is lost. Trying again…");
      return;
    }
    since ??= { time: performance.now(), sent };
    const secondsLeft = ((performance.now() - since.time) / 1000 / (sent - since.sent)) * (file.size - sent);
    bar.value = sent;
    status.textContent = `${Math.floor((100 * sent) / file.size)}%${timeLeft(secondsLeft)}`;
  };
  try {
    const response = await uploads.get(row).send(file, { filename: file.name, fingerprint }, report);
    const duplicate = response.getResponseHeader("Film-Was-Duplicate") === "true";
    bar.value = file.size;
    link.href = response.getResponseHeader("Film-Location");
    status.textContent = duplicate ? `${gettext("This file is already in the library.")} ` : "";
    const target = status.appendChild(document.createElement("span"));
    htmx.ajax("GET", `${link.pathname}outcome/`, { source: target, target, swap: "outerHTML" });
    link.hidden = false;
    row.querySelector(".remove").hidden = true;
    row.classList.remove("busy");
    if (list.children.length === 1 && !duplicate) location.assign(link.href);
  } catch (refusal) {
    row.classList.replace("busy", "failed");
    status.textContent = refusal.message;
  }
}

function timeLeft(seconds) {
  if (!Number.isFinite(seconds)) return "";
  if (seconds < 90) return `, ${interpolate(gettext("%s s left"), [Math.ceil(seconds)])}`;
  return `, ${interpolate(gettext("about %s min left"), [Math.round(seconds / 60)])}`;
}

[...list.children].forEach(adopt);
picker.onchange = () => {
  [...picker.files].forEach(add);
  picker.value = "";
};
// The whole page takes drops: a near miss would otherwise open the film and end the uploads.
document.ondragover = (event) => {
  event.preventDefault();
  drop.classList.add("over");
};
document.ondragleave = () => drop.classList.remove("over");
document.ondrop = (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  [...event.dataTransfer.files].forEach(add);
};
window.addEventListener("beforeunload", (event) => list.querySelector(".busy") && event.preventDefault());
