// Plays a few seconds and stops. Where only the sound plays, the server cuts the picture.

import { media, panel, playFrom } from "./player.js";

const SETTLE = 80; // ms; no picture is cut for rows that a held key passes over

export class Excerpts {
  /** `pictureUrl` is missing for a film with no picture. */
  constructor(pictureUrl) {
    this.pictureUrl = pictureUrl;
    this.clips = new Map();
    this.picture = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
    const watch = () => {
      if (media()?.currentTime >= this.stopAt) {
        this.stopAt = undefined;
        media().pause();
      }
      requestAnimationFrame(watch); // timeupdate is too coarse to stop on
    };
    watch();
    for (const event of ["playing", "pause", "seeked"]) {
      panel.addEventListener(event, ({ target }) => target === media() && this.#follow(), true);
    }
  }

  async play(span, nextSpan) {
    playFrom(span[0]);
    this.stopAt = span[1];
    if (!this.pictureUrl || media()?.tagName !== "AUDIO") return;
    this.span = span;
    this.picture.removeAttribute("src"); // rather no picture than the last row's
    this.picture.load();
    if (!this.picture.isConnected) panel.prepend(this.picture);
    await new Promise((resolve) => setTimeout(resolve, SETTLE));
    if (this.span !== span) return;
    const url = await this.#clip(span);
    if (this.span !== span || !url) return;
    this.picture.src = url;
    this.#follow();
    if (nextSpan) this.#clip(nextSpan);
  }

  #follow() {
    if (!this.picture.src) return;
    this.picture.currentTime = Math.max(0, media().currentTime - this.span[0]);
    if (media().paused) this.picture.pause();
    else this.picture.play().catch(() => {});
  }

  #clip(span) {
    const name = span.map((time) => Math.round(1000 * time)).join("-");
    if (!this.clips.has(name)) {
      const fetched = fetch(this.pictureUrl + name).then((response) => response.blob());
      this.clips.set(name, fetched.then(URL.createObjectURL, () => null));
    }
    const clip = this.clips.get(name);
    for (const old of [...this.clips.keys()].slice(0, -20)) {
      this.clips.get(old).then(URL.revokeObjectURL);
      this.clips.delete(old);
    }
    return clip;
  }
}
