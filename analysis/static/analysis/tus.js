// A tus 1.0 client: one file, in chunks, going on from wherever the server says that it is.

const CHUNK_BYTES = 16 << 20;
const LONGEST_WAIT_SECONDS = 15;

/** The server said no, and asking again would not help. */
export class Refusal extends Error {}

export class TusUpload {
  /** `url` is that of an earlier, unfinished upload of the same file, if there is one. */
  constructor({ endpoint, csrf, url }) {
    Object.assign(this, { endpoint, csrf, url });
  }

  /** Resolves to the last response. `report` gets the bytes sent, or null while offline. */
  async send(file, metadata, report) {
    let failures = 0;
    for (;;) {
      try {
        let response = await this.#begin(file, metadata);
        for (let offset; (offset = Number(response.getResponseHeader("Upload-Offset"))) < file.size; ) {
          const headers = { "Upload-Offset": offset, "Content-Type": "application/offset+octet-stream" };
          const chunk = await readChunk(file, offset);
          response = await this.#request("PATCH", this.url, headers, chunk, (sent) => report(offset + sent));
          failures = 0;
        }
        return response;
      } catch (error) {
        if (error instanceof Refusal) throw error;
        report(null);
        const seconds = Math.min(2 ** failures++ / 2, LONGEST_WAIT_SECONDS);
        await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
      }
    }
  }

  async remove() {
    this.removed = true;
    this.current?.abort();
    if (this.url) await this.#request("DELETE", this.url).catch(() => {});
  }

  async #begin(file, metadata) {
    if (!this.url) {
      const pairs = Object.entries(metadata).map(([key, value]) => `${key} ${base64(value)}`);
      const headers = { "Upload-Length": file.size, "Upload-Metadata": pairs.join(",") };
      this.url = (await this.#request("POST", this.endpoint, headers)).getResponseHeader("Location");
    }
    return this.#request("HEAD", this.url);
  }

  // XMLHttpRequest, since fetch reports no upload progress.
  #request(method, url, headers = {}, body = null, onSent = () => {}) {
    return new Promise((resolve, reject) => {
      if (this.removed && method !== "DELETE") return reject(new Refusal(gettext("Removed.")));
      const request = (this.current = new XMLHttpRequest());
      request.open(method, url);
      const all = { "Tus-Resumable": "1.0.0", "X-CSRFToken": this.csrf, ...headers };
      for (const [name, value] of Object.entries(all)) request.setRequestHeader(name, value);
      request.upload.onprogress = (event) => onSent(event.loaded);
      request.onerror = request.onabort = () => reject(new Error("The connection broke."));
      request.onload = () => (request.status < 300 ? resolve(request) : reject(failure(request)));
      request.send(body);
    });
  }
}

// Read here, or a file on an unplugged drive would look like a broken connection.
async function readChunk(file, offset) {
  try {
    return new Blob([await file.slice(offset, offset + CHUNK_BYTES).arrayBuffer()]);
  } catch {
    throw new Refusal(gettext("The file cannot be read. It may be a folder, or have been moved or changed."));
  }
}

function failure(response) {
  if ([409, 423, 502, 503, 504].includes(response.status)) return new Error("Try again.");
  const explained = response.getResponseHeader("Content-Type")?.startsWith("text/plain");
  const fallback = interpolate(gettext("The server refused it (%s). Reload the page and add the file again."), [response.status]);
  return new Refusal((explained && response.responseText) || fallback);
}

function base64(text) {
  return btoa(String.fromCharCode(...new TextEncoder().encode(text)));
}
