// What the annotator is looking at, and what each answer, skip and undo does to it.

const SHEET_ROWS = 12;
const UNDO_STEPS = 30;

export class Session {
  /** In list mode, the items on view, answered or not. */
  sheet = null;
  cursor = 0;
  #shownAt = performance.now();

  constructor(config, feed, outbox) {
    Object.assign(this, { feed, outbox, guidelineVersion: config.next.guideline_version });
    const name = `session:${config.campaign}:${config.round}:${config.username}`;
    const kept = JSON.parse(sessionStorage.getItem(name)) ?? { steps: [], drafts: [] };
    this.steps = kept.steps;
    for (const { item, comment, flag, draft } of kept.drafts) {
      Object.assign(feed.items.find((other) => other.item === item) ?? {}, { comment, flag, draft });
    }
    if (config.revising) feed.putBack(config.revising);
    addEventListener("pagehide", () => {
      const drafts = feed.items.filter((item) => item.comment || item.flag || item.draft);
      sessionStorage.setItem(name, JSON.stringify({ steps: this.steps, drafts }));
    });
  }

  get item() {
    return this.sheet ? this.sheet[this.cursor] : this.feed.items[0];
  }

  get unanswered() {
    return this.sheet.filter((item) => !item.given);
  }

  setListMode(on) {
    this.sheet = on ? this.feed.items.slice(0, SHEET_ROWS) : null;
    this.cursor = 0;
  }

  move(rows) {
    this.cursor = Math.min(Math.max(this.cursor + rows, 0), this.sheet.length - 1);
  }

  /** `answer` is {label, answers} or {action: "skip"}. Several items make one step to undo. */
  answer(items, answer) {
    const milliseconds = Math.round((performance.now() - this.#shownAt) / items.length);
    for (const item of items) {
      item.previous = item.given ?? item.previous;
      item.given = { ...answer, comment: item.comment ?? "", flag: item.flag ?? false };
      item.answers = answer.answers;
      this.#send(item, { ...item.given, milliseconds: Math.min(milliseconds, 2 ** 31 - 1) });
      this.feed.take(item);
    }
    const again = new Set(items.map(({ item }) => item));
    const earlier = this.steps.map((step) => step.filter(({ item }) => !again.has(item)));
    this.steps = [...earlier.filter((step) => step.length), items].slice(-UNDO_STEPS);
    this.#advance();
  }

  undo() {
    const step = this.steps.pop() ?? [];
    for (const item of step.toReversed()) {
      this.#send(item, item.previous ?? { action: "undo" });
      item.given = null;
      this.feed.putBack(item);
    }
    if (!step.length) return false;
    this.#shownAt = performance.now();
    if (this.sheet?.includes(step[0])) this.cursor = this.sheet.indexOf(step[0]);
    else if (this.sheet) this.setListMode(true);
    return true;
  }

  #send(item, judgement) {
    const whole = { item: item.item, ...judgement, guideline_version: this.guidelineVersion };
    this.outbox.add(whole, item.form);
  }

  #advance() {
    this.#shownAt = performance.now();
    if (!this.sheet) return;
    const open = this.unanswered;
    if (!open.length) return this.setListMode(true);
    const below = open.find((item) => this.sheet.indexOf(item) > this.cursor);
    this.cursor = this.sheet.indexOf(below ?? open[0]);
  }
}
