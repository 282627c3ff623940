// Draws an item that is a sentence to be marked. Its answer is its spans, saved with Enter.

import { element } from "../dom.js";
import { SpanEditor } from "../spans.js";

const editors = new WeakMap();

function editorOf(item, { language, direction, text }) {
  if (!editors.has(item)) {
    const spans = item.draft ?? item.answers?.spans ?? item.preannotation ?? [];
    editors.set(item, new SpanEditor(item, spans, { language, direction, text, onChange: (now) => (item.draft = now) }));
  }
  return editors.get(item);
}

export function draw(item, view) {
  const around = (text) => text && element("p", { className: "example muted", lang: view.language, dir: view.direction }, text);
  return element("div", { className: "stack" },
    around(item.before),
    editorOf(item, view).node,
    view.more && around(item.after),
    view.more && element("cite", { className: "small muted" }, `${item.document}, ${item.sentence + 1}`),
    element("p", { className: "small muted keys-hint", dir: "auto" }, item.preannotation?.length ? `${view.text.preannotated} ` : "", view.text.span_keys));
}

/** The whole answer, or null if it is unfinished. */
export function answer(item, view) {
  const spans = editorOf(item, view).finish();
  return spans && { label: spans.length ? "marked" : "none", answers: { spans } };
}

export const onKey = (event, item, view) => editorOf(item, view).onKey(event);

export const spoken = (item) => item.form;
