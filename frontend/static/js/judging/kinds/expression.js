// Draws an item that is an expression. Each kind of item has a module with these exports. It may add
// `labels(item, all, text)`, or, to gather the whole answer, `answer(item, view)` and `onKey`.

import { element, fill, highlighted } from "../dom.js";

const FIRST_EXAMPLES = 3;
const FIRST_FORMS = 4;
const CONTEXT = 32;

export function draw(item, { more, language, direction, text }) {
  const studied = { lang: language };
  const examples = item.examples.slice(0, more ? undefined : FIRST_EXAMPLES);
  const count = item.freq === 1 ? text.once : fill(text.times, { n: item.freq.toLocaleString() });
  const forms = (title, list, number) => list.length > 0 && [
    element("dt", {}, title),
    element("dd", {}, list.slice(0, more ? undefined : FIRST_FORMS).map((each) =>
      element("span", {}, element("bdi", { lang: language }, each.form), " ", element("small", {}, each[number].toLocaleString())))),
  ];
  return element("div", { className: "evidence", dir: direction },
    element("h1", studied, item.form),
    element("p", { className: "muted" }, element("bdi", {}, item.freq ? [count, item.pos].filter(Boolean).join(" · ") : text.unattested)),
    element("ul", { className: "examples" }, examples.map((example) =>
      element("li", {},
        element("p", { className: "example", ...studied }, highlighted(example)),
        more && element("cite", {}, [example.corpus, example.document].filter(Boolean).join(", "))))),
    element("dl", { className: "forms" },
      forms(text.variants, item.variants.length > 1 ? item.variants : [], "count"),
      forms(text.longer, item.longer, "freq"),
      forms(text.shorter, item.shorter, "freq")));
}

export function row(item, { language }) {
  return element("div", { className: "summary", lang: language },
    element("span", { className: "expression" }, item.form),
    element("span", { className: "example" }, item.examples.slice(0, 1).flatMap(excerpt)));
}

/** Only the words around the marks, so that a whole sheet fits on the screen. */
function excerpt(example) {
  const parts = highlighted(example);
  const [before, after] = [[...parts[0]], [...parts.at(-1)]];
  if (before.length > CONTEXT) parts[0] = `…${before.slice(-CONTEXT).join("").replace(/^\S{1,15} /, " ")}`;
  if (after.length > CONTEXT) parts[parts.length - 1] = `${after.slice(0, CONTEXT).join("").replace(/ \S{1,15}$/, " ")}…`;
  return parts;
}

export const spoken = (item) => [item.form, item.examples[0]?.text].filter(Boolean).join(". ");
