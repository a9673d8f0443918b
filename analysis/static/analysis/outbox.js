// Changes on their way to the server, in order. Each is kept in the browser until the server has
// answered for it, and has a key by which the server stores it only once; see workbench.py.

const RETRY = 1000; // ms
const PATIENCE = 15000; // ms to wait for a reply

const newKey = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
// Read each time, since signing in again changes it.
const csrfToken = () => document.cookie.match(/(?:^|; )mediagender_csrf=([^;]*)/)?.[1] ?? "";

export class Outbox {
  #isSending = false;
  #lastOrder = 0;

  /**
   * `name` tells this set and user from others in the same browser.
   * `onState` gets saving, saved, offline, failing, signedOut, forbidden or deleted.
   * `onRefused` gets the change and the server's answer.
   */
  constructor({ url, name, user, onState, onRefused }) {
    Object.assign(this, { url, prefix: `unsent ${name} ${user} `, user, onState, onRefused });
    // An item for each change, so that two tabs cannot overwrite each other's.
    const own = Object.keys(localStorage).filter((item) => item.startsWith(this.prefix));
    this.waiting = own.map((item) => JSON.parse(localStorage.getItem(item))).sort((a, b) => a.order - b.order);
    this.#lastOrder = this.waiting.at(-1)?.order ?? 0;
    window.addEventListener("beforeunload", (event) => this.waiting.length && event.preventDefault());
  }

  add(fields) {
    this.#lastOrder = Math.max(Date.now(), this.#lastOrder + 1);
    const change = { ...fields, key: newKey(), user: this.user, order: this.#lastOrder };
    localStorage.setItem(this.prefix + change.key, JSON.stringify(change));
    this.waiting.push(change);
    this.send();
    return change;
  }

  remove(change) {
    localStorage.removeItem(this.prefix + change.key);
    this.waiting = this.waiting.filter((other) => other !== change);
  }

  async send() {
    if (this.#isSending) return;
    this.#isSending = true;
    this.onState("saving");
    while (this.waiting.length) {
      const state = await this.#post(this.waiting[0]).catch(() => "offline");
      if (state === "deleted") {
        this.waiting.forEach((change) => this.remove(change));
        return this.onState(state);
      }
      this.onState(state);
      if (state !== "saving") await new Promise((resolve) => setTimeout(resolve, RETRY));
    }
    this.#isSending = false;
    this.onState("saved");
  }

  async #post(change) {
    const response = await fetch(this.url, {
      method: "POST",
      headers: { "X-CSRFToken": csrfToken() },
      body: JSON.stringify(change),
      redirect: "manual",
      signal: AbortSignal.timeout(PATIENCE),
    });
    if (response.type === "opaqueredirect" || response.status === 401) return "signedOut";
    if (response.status === 403) return csrfToken() ? "forbidden" : "signedOut";
    if (response.status === 404) return "deleted";
    if (![200, 400, 409].includes(response.status)) return "failing";
    const answer = await response.json(); // a network's own sign-in page is no answer
    this.remove(change);
    if (!response.ok) this.onRefused(change, answer);
    return "saving";
  }
}
