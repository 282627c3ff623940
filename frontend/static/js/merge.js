// Settling a sentence: each annotator's spans side by side, and an editor for those that stand.

import { element, isTyping } from "./judging/dom.js";
import { SpanEditor, sameWords } from "./judging/spans.js";

const { sentence, versions, start, language, direction, text, editable, draft } = JSON.parse(document.getElementById("merge-data").textContent);
const form = document.getElementById("decision");
const editor = new SpanEditor(sentence, JSON.parse(sessionStorage.getItem(draft)) ?? start, { language, direction, text, onChange });
const same = (one, other) => sameWords(one, other) && one.category === other.category;
const proposed = versions.flatMap(({ spans }) => spans)
  .filter((span, place, all) => all.findIndex((other) => same(span, other)) === place)
  .sort((a, b) => a.words[0] - b.words[0]);
// For the disputed spans, unless so many categories need these keys too.
const KEYS = sentence.categories.length < 24 ? [..."zxvbn"] : [];

const stands = (span) => editor.spans.some((other) => same(span, other));
const disputed = proposed.filter((span) => !versions.every(({ spans }) => spans.some((other) => same(span, other))));
const toggle = (span) => (stands(span) ? editor.remove(span) : editor.put(span));

function onChange(spans) {
  sessionStorage.setItem(draft, JSON.stringify(spans));
  drawRows();
}

function drawRows() {
  document.getElementById("merge-rows").replaceChildren(...proposed.map((span) => {
    const key = KEYS[disputed.indexOf(span)];
    const box = element("input", { type: "checkbox", checked: stands(span), disabled: !editable, onchange: () => toggle(span) });
    const words = span.words.map((word) => sentence.words[word - 1]).join(" ");
    return element("tr", { className: disputed.includes(span) ? "disputed" : "" },
      element("td", {}, element("label", { className: "check" }, box, editable && key && element("kbd", {}, key),
        element("bdi", { className: "expression", lang: language }, words), element("span", { className: "badge" }, span.category))),
      versions.map(({ spans }) => element("td", {}, spans.some((other) => same(span, other)) ? "✓" : "–")));
  }));
}

document.getElementById("merge-editor").append(editable ? editor.node : editor.line);
editor.line.inert = !editable;
drawRows();

form?.addEventListener("submit", (event) => {
  const spans = editor.finish();
  if (!spans) return event.preventDefault();
  form.elements.label.value = spans.length ? "marked" : "none";
  form.elements.answers.value = JSON.stringify({ spans });
});

// Captured, so that the editor's keys come before the page's own.
if (editable) addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
  const row = disputed[KEYS.indexOf(event.key)];
  if (row) toggle(row);
  else if (event.key === "Enter" && !event.repeat && !event.target.matches("a, button, summary")) form.requestSubmit();
  else if (!editor.onKey(event)) return;
  event.preventDefault();
  event.stopPropagation();
}, true);
