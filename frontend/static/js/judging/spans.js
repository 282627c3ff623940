// Marking expressions in one sentence, by keyboard or mouse. Words are numbered from 1.

import { element, keyButton, keyOf } from "./dom.js";

// The letters are those that the judging screen leaves free.
const KEYS = [..."1234567890qwertyiopadjkzxvbn"];
const COLOURS = 5;

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** A button has no direction of its own, so "New York" would be turned round in an Arabic line. */
const directionMark = (word) => (!/\p{L}/u.test(word) ? "" : RIGHT_TO_LEFT.test(word) ? "\u200f" : "\u200e");

export const sameWords = (one, other) => one.words.join() === other.words.join();

export class SpanEditor {
  selected = new Set();
  cursor = 1;
  #status = element("p", { className: "small muted", role: "status", dir: "auto" });
  #list = element("ul", { className: "marked" });

  /** `spans` is [{words, category}]; an empty category is still to be given. */
  constructor(sentence, spans, { language, direction, text, onChange }) {
    Object.assign(this, { sentence, text, onChange, language, spans: structuredClone(spans) });
    this.words = sentence.words.map((word, place) => {
      const onclick = (event) => this.#pick(place + 1, event.shiftKey);
      return element("button", { type: "button", tabIndex: -1, className: "word", onclick }, element("span", directionMark(word) ? { dir: "auto" } : {}, word), element("i", { ariaHidden: "true" }));
    });
    this.line = element("p", { className: "words", lang: language, dir: direction, role: "group", ariaLabel: text.words },
      this.words.flatMap((word, place) => {
        const mark = directionMark(sentence.words[place]);
        return [mark, word, mark, sentence.spaces[place] && " "];
      }));
    const categories = sentence.categories.map((name, place) => keyButton(KEYS[place], name, () => this.mark(name), "small"));
    this.node = element("div", { className: "span-editor stack tight", dir: document.dir || "ltr" },
      this.line, element("div", { className: "row categories", role: "group", ariaLabel: text.categories }, categories), this.#list, this.#status);
    // A click must not take the focus, or Enter and Space would press that button again.
    this.node.onmousedown = (event) => event.target.closest("button") && event.preventDefault();
    this.#draw();
  }

  /** The finished spans; or null, having said what is missing. */
  finish() {
    const open = this.spans.find((span) => !span.category);
    if (!open && !this.selected.size) return this.spans;
    if (open && !this.selected.size) this.selected = new Set(open.words);
    this.#draw(this.text.needs_category);
    return null;
  }

  /** With no word selected, the category goes to the expression at the cursor. */
  mark(category) {
    const words = this.selected.size ? [...this.selected].sort((a, b) => a - b) : this.#atCursor?.words;
    if (!words) return this.#draw(this.text.select_first);
    this.selected.clear();
    this.put({ words, category });
  }

  put(span) {
    const others = this.spans.filter((other) => !sameWords(other, span));
    this.#change([...others, span], `${this.#spell(span)}: ${span.category}`);
  }

  remove(span) {
    if (span.words.every((word) => this.selected.has(word))) this.selected.clear();
    this.#change(this.spans.filter((other) => !sameWords(other, span)), `${this.text.removed}: ${this.#spell(span)}`);
  }

  /** True if the key was one of the editor's. */
  onKey(event) {
    const forward = getComputedStyle(this.line).direction === "rtl" ? -1 : 1;
    const step = { ArrowRight: forward, ArrowLeft: -forward, Home: -Infinity, End: Infinity }[event.key];
    const category = this.sentence.categories[KEYS.indexOf(keyOf(event, () => false))];
    if (step) this.#move(this.cursor + step, event.shiftKey);
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") this.#move(this.#inNextLine(event.key === "ArrowDown" ? 1 : -1));
    else if (event.key === " " && !event.target.matches("button, summary, input")) this.#pick(this.cursor);
    else if (event.key === "Escape") this.selected.clear(), this.#draw();
    else if (event.key === "Backspace" || event.key === "Delete") this.#atCursor && this.remove(this.#atCursor);
    else if (category) this.mark(category);
    else return false;
    return true;
  }

  get #atCursor() {
    return this.spans.findLast((span) => span.words.includes(this.cursor));
  }

  #pick(word, extend) {
    if (extend) return this.#move(word, true);
    this.cursor = word;
    if (!this.selected.delete(word)) this.selected.add(word);
    this.#draw(this.#spell({ words: [...this.selected].sort((a, b) => a - b) }));
  }

  #move(to, extend) {
    const word = Math.min(Math.max(to, 1), this.words.length);
    for (let n = Math.min(word, this.cursor); extend && n <= Math.max(word, this.cursor); n++) this.selected.add(n);
    this.cursor = word;
    const state = [this.selected.has(word) && this.text.selected, this.#memberships(word)];
    this.#draw([this.sentence.words[word - 1], ...state].filter(Boolean).join(", "));
    this.words[word - 1].scrollIntoView({ block: "nearest" });
  }

  #inNextLine(direction) {
    const boxes = this.words.map((word) => word.getBoundingClientRect());
    const here = boxes[this.cursor - 1];
    const distance = (box) => 1000 * Math.abs(box.top - here.top) + Math.abs(box.left - here.left);
    const [nearest] = boxes.filter((box) => (box.top - here.top) * direction > 4).sort((a, b) => distance(a) - distance(b));
    return nearest ? boxes.indexOf(nearest) + 1 : this.cursor;
  }

  #change(spans, said) {
    this.spans = spans.sort((a, b) => a.words[0] - b.words[0] || b.words.length - a.words.length);
    this.#draw(said);
    this.onChange(this.spans);
  }

  #spell({ words }) {
    const before = (word, place) => !place ? "" : word > words[place - 1] + 1 ? " … " : this.sentence.spaces[word - 2] ? " " : "";
    return words.map((word, place) => before(word, place) + this.sentence.words[word - 1]).join("");
  }

  #memberships(word) {
    const own = this.spans.filter((span) => span.words.includes(word));
    return own.map((span) => `${this.#spell(span)}: ${span.category || "?"}`).join("; ");
  }

  #draw(said = "") {
    const tag = (place) => element("b", { className: `colour-${place % COLOURS}` }, place + 1);
    this.words.forEach((button, index) => {
      const places = this.spans.flatMap((span, place) => (span.words.includes(index + 1) ? [place] : []));
      button.ariaPressed = String(this.selected.has(index + 1));
      button.ariaCurrent = index + 1 === this.cursor ? "true" : null;
      button.ariaDescription = this.#memberships(index + 1) || null;
      button.lastChild.replaceChildren(...places.map(tag));
    });
    this.#list.replaceChildren(...this.spans.map((span, place) => element("li", {},
      tag(place),
      element("bdi", { className: "expression", lang: this.language }, this.#spell(span)),
      element("span", { className: `badge ${span.category ? "" : "warning"}` }, span.category || "?"),
      element("button", { type: "button", className: "quiet small", ariaLabel: `${this.text.remove}: ${this.#spell(span)}`, onclick: () => this.remove(span) }, "×"))));
    this.#status.textContent = said;
  }
}
