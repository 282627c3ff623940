// Campaign pages: keys that press buttons, and the parts of forms that come and go.

import { isTyping, keyOf } from "./judging/dom.js";

const keyed = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);
let leaving = false;

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && isTyping(event)) return event.target.blur();
  if (leaving || event.repeat || event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
  const target = keyed(keyOf(event, keyed));
  if (!target) return;
  event.preventDefault();
  if (target.matches("fieldset")) {
    const options = [...target.querySelectorAll("input")];
    options[(options.findIndex((option) => option.checked) + 1) % options.length].checked = true;
  } else if (target.matches("textarea, input")) {
    target.focus();
  } else {
    target.click();
  }
});

// A second key press must not decide the item that is on its way out.
addEventListener("submit", (event) => (leaving = !event.defaultPrevented));
addEventListener("pageshow", () => (leaving = false));

// Figures that keep changing cannot be read out or copied, so they can be held still.
addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.id === "dashboard" && document.querySelector("#live:not(:checked)")) event.preventDefault();
});

/** `data-when="field=a|b"` shows a part of a form only for those values. */
function showChosenParts() {
  for (const part of document.querySelectorAll("[data-when]")) {
    const [name, values] = part.dataset.when.split("=");
    part.hidden = !values.split("|").includes(part.closest("form").elements[name].value);
  }
}

function addRow(prefix) {
  const total = document.getElementById(`id_${prefix}-TOTAL_FORMS`);
  const row = document.getElementById(`${prefix}-row`).content.firstElementChild.cloneNode(true);
  for (const field of row.querySelectorAll("[name]")) {
    field.name = field.name.replace("__prefix__", total.value);
    field.removeAttribute("id");
  }
  total.value = Number(total.value) + 1;
  document.getElementById(`${prefix}-rows`).append(row);
  return row;
}

function fillRows(prefix, rows) {
  document.getElementById(`${prefix}-rows`).replaceChildren();
  document.getElementById(`id_${prefix}-TOTAL_FORMS`).value = 0;
  for (const values of rows) {
    for (const field of addRow(prefix).querySelectorAll("[name]")) {
      field[field.type === "checkbox" ? "checked" : "value"] = values[field.name.split("-").at(-1)] ?? "";
    }
  }
}

function adaptTemplate({ elements }) {
  const chosen = JSON.parse(document.getElementById("templates").textContent)[elements.template.value];
  fillRows("labels", chosen.labels);
  fillRows("questions", chosen.questions);
  elements.prompt.value = chosen.prompt;
  elements.ordinal.checked = chosen.ordinal;
  elements.rule.value ||= chosen.rule;
  document.querySelector("[name=template][value='']").checked = true;
  showChosenParts();
  elements.prompt.focus();
}

addEventListener("click", ({ target }) => {
  if (target.dataset.addRow) addRow(target.dataset.addRow).querySelector("input").focus();
  if ("adapt" in target.dataset) adaptTemplate(target.form);
  if (target.dataset.tickAll) {
    for (const box of target.form.querySelectorAll(`[name=${target.dataset.tickAll}]`)) box.checked = target.checked;
  }
});
addEventListener("change", showChosenParts);
showChosenParts();
