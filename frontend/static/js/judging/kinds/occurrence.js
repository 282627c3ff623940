// Draws an item that is one occurrence of an entry.

import { element, highlighted } from "../dom.js";

export function draw(item, { more, language, direction }) {
  const studied = { lang: language, dir: direction };
  const around = (text) => more && text && element("span", { className: "muted" }, ` ${text} `);
  const [only, second] = item.senses;
  return element("div", { className: "evidence stack tight", dir: direction },
    element("h1", studied, item.form),
    !second && only?.definition && element("p", { className: "muted", dir: "auto" }, only.definition),
    element("ul", { className: "examples" }, element("li", {},
      element("p", { className: "example", ...studied }, around(item.before), highlighted(item), around(item.after)),
      more && element("cite", {}, item.source))),
    // On a phone the buttons have no room for the definitions.
    second && matchMedia("(width < 40rem)").matches && element("ol", { className: "small" }, item.senses.map(({ definition }) => element("li", { dir: "auto" }, definition))));
}

export function row(item, { language, direction }) {
  const studied = { lang: language, dir: direction };
  return element("div", { className: "summary" },
    element("span", { className: "expression", ...studied }, item.form),
    element("span", { className: "example", ...studied }, highlighted(item)));
}

/** Only the senses that this entry has, each with its definition. */
export function labels({ senses }, all, text) {
  const several = senses.length > 1;
  return all.flatMap((label) => {
    const number = label.name.match(/^sense (\d)$/)?.[1];
    if (number) return several && senses[number - 1] ? [{ ...label, description: senses[number - 1].definition }] : [];
    return [several && label.admits ? { ...label, description: text.other_sense } : label];
  });
}

export const spoken = (item) => `${item.form}. ${item.text}`;
