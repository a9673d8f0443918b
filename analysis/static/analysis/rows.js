// A set's rows in the browser: those that are stored, with the unsent changes on top.

import { Outbox } from "./outbox.js";

const MOST_UNDOS = 2000;
const FIELDS = ["start", "end", "label", "confidence", "text", "pending"];
export const toRow = (values) => Object.fromEntries(FIELDS.map((name, i) => [name, values[i]]));
const toValues = (row) => FIELDS.map((name) => row[name]);

export class Rows {
  /** `onRefused` gets a reason and the rows concerned. The other options are an Outbox's. */
  constructor(stored, { onRefused, ...options }) {
    this.onRefused = onRefused;
    this.historyName = `done ${options.name} ${options.user}`;
    this.outbox = new Outbox({ ...options, onRefused: (change, answer) => this.#refused(change, answer) });
    const arrived = this.outbox.waiting.filter(({ key }) => stored.keys.includes(key));
    arrived.forEach((change) => this.outbox.remove(change));
    this.#startFrom(stored);
    this.outbox.send();
  }

  /** What can be undone. It lasts as long as the tab. */
  get #done() {
    return JSON.parse(sessionStorage.getItem(this.historyName)) ?? [];
  }

  set #done(changes) {
    sessionStorage.setItem(this.historyName, JSON.stringify(changes.slice(-MOST_UNDOS)));
  }

  /** Returns the new rows. */
  swap(before, after) {
    const isNew = (time) => !before.some(({ start, end }) => start <= time && time <= end);
    const times = [...this.span, ...after.flatMap(({ start, end }) => [start, end]).filter(isNew)];
    const spans = { spanBefore: this.span, spanAfter: [Math.min(...times), Math.max(...times)] };
    const change = this.outbox.add({ before: before.map(toValues), after: after.map(toValues), ...spans });
    this.#done = [...this.#done, change];
    return this.#apply(change);
  }

  /** Returns the rows that were affected. */
  undo() {
    const last = this.#done.at(-1);
    if (!last) return [];
    this.#done = this.#done.slice(0, -1);
    const { key, before, after, spanBefore, spanAfter } = last;
    const change = this.outbox.add({ before: after, after: before, spanBefore: spanAfter, spanAfter: spanBefore, undoes: key });
    return [...this.#apply(change), ...after.map(toRow)];
  }

  /** A change whose rows are gone does nothing here, and the server will refuse it. */
  #apply({ before, after, spanAfter }) {
    const rest = [...this.all];
    for (const values of before) {
      const index = rest.findIndex((row) => FIELDS.every((name, i) => row[name] === values[i]));
      if (index < 0) return [];
      rest.splice(index, 1);
    }
    const added = after.map(toRow);
    this.all = [...rest, ...added].sort((a, b) => a.start - b.start || a.end - b.end);
    this.span = spanAfter;
    return added;
  }

  #startFrom({ rows, span }) {
    Object.assign(this, { all: rows.map(toRow), span });
    this.outbox.waiting.forEach((change) => this.#apply(change));
  }

  #refused(change, answer) {
    this.#done = this.#done.filter(({ key }) => key !== change.key);
    this.#startFrom(answer);
    this.onRefused(answer.error, [...change.after, ...change.before].map(toRow));
  }
}
