// The editor's form as an entry. A [data-row] is an object: its [data-field] controls are its
// values, its [data-list] boxes hold further rows, and data-kept is what no control shows.

const OF_TEXT = new Set(["paraphrases", "aliases"]);

function own(row, selector) {
  const all = [...row.querySelectorAll(selector)];
  return all.filter((part) => part.closest("[data-row]") === row);
}

export function field(row, name) {
  return own(row, `[data-field=${name}]`)[0];
}

export function list(row, name) {
  return own(row, `[data-list=${name}]`)[0];
}

export function kept(row) {
  return JSON.parse(row.dataset.kept ?? "{}");
}

export function addRow(parent, name, values = {}) {
  const row = document.querySelector(`template[data-of=${name}]`).content.firstElementChild.cloneNode(true);
  if (name === "senses") values = { id: newSenseId() };
  row.dataset.kept = JSON.stringify(values);
  for (const [key, value] of Object.entries(values)) {
    if (field(row, key)) field(row, key).value = value;
  }
  list(parent, name).append(row);
  return row;
}

/** Made here, so that an example can be given to a sense before either is saved. */
function newSenseId() {
  const bytes = [...crypto.getRandomValues(new Uint8Array(6))];
  return `s${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

function readRow(row) {
  const data = kept(row);
  for (const control of own(row, "[data-field]")) {
    data[control.dataset.field] = control.type === "checkbox" ? control.checked : control.value;
  }
  for (const control of own(row, "[data-own-field]")) {
    data.fields = { ...data.fields, [control.dataset.ownField]: control.value };
  }
  for (const box of own(row, "[data-list]")) {
    const rows = [...box.children].map(readRow);
    data[box.dataset.list] = OF_TEXT.has(box.dataset.list) ? rows.map(({ text }) => text) : rows;
  }
  return data;
}

/** "She *took* it *off*" as text and spans, which count code points. */
function starred(typed) {
  let text = "";
  const spans = [];
  typed.trim().split(/\*([^*]+)\*/).forEach((piece, place) => {
    const start = [...text].length;
    text += piece;
    if (place % 2) spans.push([start, [...text].length]);
  });
  return { text, spans };
}

/** The sense that an entry without one is offered, or a new one, with nothing filled in. */
function isUnused(sense) {
  const { id, ...said } = sense;
  return !("count" in sense) && Object.values(said).every((value) => !value.length);
}

export function readEntry(form) {
  const { gap, reorders, examples, senses, ...entry } = readRow(form);
  const chosen = (wanted) =>
    examples
      .filter(({ picked }) => picked === wanted)
      .map(({ picked, typed, ...example }) => (typed === undefined ? example : { ...example, ...starred(typed) }));
  return {
    ...entry,
    senses: senses.filter((sense) => !isUnused(sense)),
    examples: chosen(true),
    suggested_examples: chosen(false),
    flexibility: gap === "" && !reorders ? null : { gap: Number(gap), reorders },
  };
}
