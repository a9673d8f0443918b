// A set's rows in the browser. A change shows at once and is saved in order; see editing.py.

const FIELDS = ["start", "end", "label", "confidence", "text", "pending"];
export const toRow = (values) => Object.fromEntries(FIELDS.map((name, i) => [name, values[i]]));
const toValues = (row) => FIELDS.map((name) => row[name]);

export class Rows {
  #done = [];
  #unsaved = [];

  /** `onState` gets "saving", "saved" or "offline"; `onRefused` a message. */
  constructor(values, { url, csrf, onState, onRefused }) {
    Object.assign(this, { all: values.map(toRow), url, csrf, onState, onRefused });
    window.addEventListener("beforeunload", (event) => this.#unsaved.length && event.preventDefault());
  }

  swap(before, after) {
    this.#done.push({ before, after });
    this.#apply(before, after);
  }

  /** Returns the rows that were affected. */
  undo() {
    const last = this.#done.pop();
    if (last) this.#apply(last.after, last.before);
    return last ? [...last.before, ...last.after] : [];
  }

  #apply(before, after) {
    this.all = this.all.filter((row) => !before.includes(row)).concat(after);
    this.all.sort((a, b) => a.start - b.start || a.end - b.end);
    if (this.#unsaved.push({ before: before.map(toValues), after: after.map(toValues) }) === 1) this.#save();
  }

  async #save() {
    while (this.#unsaved.length) {
      this.onState("saving");
      const options = { method: "POST", headers: { "X-CSRFToken": this.csrf }, redirect: "manual" };
      const response = await fetch(this.url, { ...options, body: JSON.stringify(this.#unsaved[0]) }).catch(() => null);
      if (response?.ok) {
        this.#unsaved.shift();
      } else if (response?.status === 409) {
        // Later keys may rest on the one that was refused, so start again from what is stored.
        const { error, rows } = await response.json();
        const lost = this.#unsaved.length;
        [this.all, this.#done, this.#unsaved] = [rows.map(toRow), [], []];
        this.onRefused(`${error} Changes of yours not saved: ${lost}. You now see the stored labels.`);
      } else {
        this.onState("offline");
        await new Promise((resolve) => setTimeout(resolve, 2000));
      }
    }
    this.onState("saved");
  }
}
