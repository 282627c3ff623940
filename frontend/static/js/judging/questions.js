// The extra questions that follow a label, one at a time.

import { element, keyButton } from "./dom.js";

const KEYS = [..."1234567890qwertyiopadjkzxvbn"];
const MAX_TEXT = 2000;

export class Questions {
  #answers = [];

  constructor(scheme, label, item, text) {
    Object.assign(this, { label, item, text });
    const boundaries = { name: "boundaries", prompt: text.boundaries, type: "text", when: {} };
    this.questions = [...scheme.questions, ...(label.asks_boundaries ? [boundaries] : [])];
  }

  get answers() {
    return Object.fromEntries(this.#answers.filter(([, value]) => value !== null));
  }

  /** The question to ask now; none once all are answered. */
  get current() {
    const given = { ...Object.fromEntries(this.#answers), label: this.label.name };
    const applies = ({ when }) => Object.entries(when).every(([name, wanted]) => wanted.includes(given[name]));
    return this.questions.find((question) => !Object.hasOwn(given, question.name) && applies(question));
  }

  answer(value) {
    this.#answers.push([this.current.name, value]);
  }

  /** False if there is no earlier question to go back to. */
  back() {
    return Boolean(this.#answers.pop());
  }

  /** The possible answers by key. On a short scale, a number is its own key. */
  get choices() {
    const { type, options, low, high, required } = this.current;
    if (type === "text") return [];
    const values = type === "scale" ? Array.from({ length: high - low + 1 }, (_, n) => low + n) : options;
    const digits = type === "scale" && low >= 0 && high <= 9;
    const choices = values.map((value, n) => ({ key: digits ? String(value) : KEYS[n], value }));
    return required ? choices : [...choices, { key: "enter", value: null }];
  }

  draw(onAnswer, onBack) {
    const question = this.current;
    const prompt = element("p", { id: "question", dir: "auto", tabIndex: -1 }, question.prompt || question.name);
    const head = element("div", { className: "row spread" },
      element("div", { className: "row" }, element("span", { className: "badge info" }, this.label.name), prompt),
      keyButton("Esc", this.text.back, onBack, "quiet small"));
    if (question.type === "text") return [head, this.#textForm(question, onAnswer)];
    const buttons = this.choices.map(({ key, value }) =>
      keyButton(key === "enter" ? "Enter" : key, String(value ?? this.text.no_answer), () => onAnswer(value)));
    return [head, element("div", { className: "labels" }, buttons)];
  }

  #textForm({ name, required }, onAnswer) {
    const extent = name === "boundaries";
    const value = this.item.answers?.[name] ?? (extent ? this.item.form : "");
    const input = element("input", { className: "grow", dir: "auto", maxLength: MAX_TEXT, required, value });
    input.setAttribute("aria-labelledby", "question");
    const onsubmit = (event) => {
      event.preventDefault();
      const typed = input.value.trim();
      if (typed || !required) onAnswer(typed && !(extent && typed === this.item.form) ? typed : null);
    };
    const relatives = extent ? [...(this.item.longer ?? []), ...(this.item.shorter ?? [])] : [];
    const offers = relatives.slice(0, 4).map(({ form }) => keyButton("", form, () => onAnswer(form), "small"));
    return element("form", { className: "stack tight", onsubmit },
      element("div", { className: "row" }, input, element("button", { className: "primary" }, this.text.next)),
      offers.length > 0 && element("div", { className: "row" }, offers));
  }
}
