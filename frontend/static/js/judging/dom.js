// Building elements. Text always goes in as text, never as markup.

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export function keyButton(key, caption, onclick, className = "") {
  const button = element("button", { type: "button", className, onclick }, caption);
  if (key) {
    button.prepend(element("kbd", { ariaHidden: "true" }, key));
    button.ariaKeyShortcuts = key;
  }
  return button;
}

/** Spans count code points, and JavaScript's strings do not. */
export function highlighted({ text, spans }) {
  const characters = [...text];
  const parts = [];
  let done = 0;
  for (const [start, end] of spans) {
    parts.push(characters.slice(done, start).join(""));
    parts.push(element("mark", {}, characters.slice(start, end).join("")));
    done = end;
  }
  return [...parts, characters.slice(done).join("")];
}

export const fill = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);

/** What a key press means: its character, or on a Greek or French layout the key's own name. */
export function keyOf(event, known) {
  const typed = event.key.toLowerCase();
  if (known(typed) || typed.length > 1 || /[a-z?]/.test(typed)) return typed;
  return event.code.match(/^(?:Key|Digit|Numpad)(\w)$/)?.[1].toLowerCase() ?? typed;
}

/** A field keeps the focus for a moment after its dialog has closed. */
export const isTyping = ({ target }) =>
  target.matches("textarea, select, input:not([type=radio], [type=checkbox])") && !target.closest("dialog:not([open])");
