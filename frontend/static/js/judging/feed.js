// The items fetched ahead, so that a key press never waits for the network.

const AHEAD = 30;
const REFILL_BELOW = 22;
const MOST_AT_ONCE = 100;
const RETRY_DELAY = 2000;

export class Feed {
  items = [];
  /** The server has said that there is nothing more. */
  finished = false;
  // The server lists an item until its answer arrives, and a slow list may be older still.
  #answered = new Set();
  #changes = 0;
  #fetching = false;
  #timer;

  constructor({ api, next }, outbox, onChange) {
    this.url = `${api}next/`;
    this.outbox = outbox;
    this.onChange = onChange;
    this.progress = next.progress;
    for (const { judgement } of outbox.waiting) {
      if (judgement.action === "undo") this.#answered.delete(judgement.item);
      else this.#answered.add(judgement.item);
    }
    this.#count(next.results.filter(({ item }) => this.#answered.has(item)).length);
    this.#merge(next, true);
  }

  take(item) {
    if (this.items.includes(item) && !item.previous) this.#count(1);
    this.items = this.items.filter((other) => other !== item);
    this.#answered.add(item.item);
  }

  putBack(item) {
    if (!item.previous) this.#count(-1);
    this.items = [item, ...this.items.filter((other) => other.item !== item.item)];
  }

  async refill() {
    if (this.#fetching || this.items.length >= REFILL_BELOW) return;
    if (this.#exhausted && (this.items.length || this.finished)) return;
    const [changes, unsent] = [this.#changes, this.outbox.waiting.length];
    this.#fetching = true;
    const next = await this.#fetch(Math.min(AHEAD + unsent, MOST_AT_ONCE));
    this.#fetching = false;
    const current = changes === this.#changes && !unsent;
    if (next) {
      if (current) this.progress = next.progress;
      // With everything saved, an item still listed is one whose answer was taken back.
      if (current) this.#answered.clear();
      this.#merge(next, current);
      this.onChange();
    }
    clearTimeout(this.#timer);
    if (!this.items.length && !this.finished) {
      this.#timer = setTimeout(() => this.refill(), next && !this.outbox.waiting.length ? 0 : RETRY_DELAY);
    }
  }

  get #exhausted() {
    return this.progress.left <= this.items.length;
  }

  #count(answers) {
    this.#changes += 1;
    const { done, left } = this.progress;
    this.progress = { done: done + answers, left: Math.max(left - answers, 0) };
  }

  #merge({ results, guideline_version }, current) {
    const held = new Set(this.items.map(({ item }) => item));
    this.items.push(...results.filter(({ item }) => !held.has(item) && !this.#answered.has(item)));
    this.guidelineVersion = guideline_version;
    this.finished = current && !results.length;
  }

  async #fetch(limit) {
    try {
      const response = await fetch(`${this.url}?progress=true&limit=${limit}`, {
        signal: AbortSignal.timeout(15_000),
      });
      return response.ok ? await response.json() : null;
    } catch {
      return null;
    }
  }
}
