// Answers wait here, in the browser's storage, until the server says it has committed them.

import { csrfToken } from "../site.js";

const BATCH = 100;
const TIMEOUT = 15_000;
const RETRY_DELAYS = [500, 1000, 2000, 4000];

export class Outbox {
  /** "saved", "saving", "offline" or "signed-out". */
  state = "saved";
  #sending = false;
  #failures = 0;
  #timer;
  #last = 0;
  // Holds what storage would not take, for as long as the page is open.
  #unstored = new Map();

  constructor({ api, campaign, username }, onChange) {
    this.url = `${api}judgements/batch/`;
    this.username = username;
    this.prefix = `outbox:${campaign}:${username}:`;
    this.onChange = onChange;
    for (const event of ["online", "focus"]) addEventListener(event, () => this.send());
    addEventListener("beforeunload", (event) => this.#unstored.size && event.preventDefault());
  }

  /** One storage entry each, so that two tabs cannot overwrite one another's. Oldest first. */
  get #entries() {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(this.prefix));
    const stored = names.map((name) => JSON.parse(localStorage.getItem(name))).filter(Boolean);
    return [...stored, ...this.#unstored.values()].sort((a, b) => a.order - b.order);
  }

  get waiting() {
    return this.#entries.filter((entry) => !entry.refusal);
  }

  get refused() {
    return this.#entries.filter((entry) => entry.refusal);
  }

  add(judgement, title) {
    const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    this.#last = Math.max(Date.now(), this.#last + 1);
    this.#put({ order: this.#last, title, judgement: { ...judgement, key } });
    if (this.state === "saved") this.state = "saving";
    // After the next item is painted, and together with the rest of a sweep.
    if (!this.#failures) this.#later(0);
  }

  dismissRefused() {
    for (const entry of this.refused) this.#remove(entry);
    this.onChange();
  }

  async send(size = BATCH) {
    if (this.#sending) return;
    const entries = this.waiting.slice(0, size);
    if (!entries.length) return this.#become("saved");
    this.#sending = true;
    const { status, body } = await this.#post(entries);
    this.#sending = false;
    if (status === 400 && entries.length > 1) return this.send(1);
    if (status !== 200 && status !== 400) {
      this.#later(RETRY_DELAYS[this.#failures++] ?? RETRY_DELAYS.at(-1));
      this.problem = body?.detail;
      return this.#become([401, 403, 404].includes(status) ? "signed-out" : "offline");
    }
    entries.forEach((entry, place) => {
      const refusal = status === 400 ? body.detail : body.results[place].detail;
      this.#remove(entry);
      if (refusal) this.#put({ ...entry, refusal });
    });
    this.#failures = 0;
    this.#become("saving");
    this.send();
  }

  async #post(entries) {
    try {
      const response = await fetch(this.url, {
        method: "POST",
        headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
        body: JSON.stringify({
          annotator: this.username,
          judgements: entries.map((entry) => entry.judgement),
        }),
        signal: AbortSignal.timeout(TIMEOUT),
      });
      return { status: response.status, body: await response.json() };
    } catch {
      return {};
    }
  }

  #later(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.send(), delay);
  }

  #become(state) {
    this.state = state;
    this.onChange();
  }

  #put(entry) {
    try {
      localStorage.setItem(this.prefix + entry.judgement.key, JSON.stringify(entry));
    } catch {
      this.#unstored.set(entry.judgement.key, entry);
    }
  }

  #remove(entry) {
    localStorage.removeItem(this.prefix + entry.judgement.key);
    this.#unstored.delete(entry.judgement.key);
  }
}
