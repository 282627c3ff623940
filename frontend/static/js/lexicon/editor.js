// The entry editor: adding and moving rows, and saving through the REST API.

import { csrfToken, toast } from "../site.js";
import { offerEntries, offerEquivalents } from "./lookups.js";
import { addRow, field, kept, list, readEntry } from "./rows.js";

const form = document.querySelector("#editor");
const refusal = form.querySelector("#refusal");
const senses = list(form, "senses");
const controls = () => [...form.querySelectorAll("input, select, textarea, button, summary")];
const content = () => JSON.stringify(readEntry(form));
let saved;

/** Suggestions go to the sense that was last worked on. */
function currentSense() {
  return senses.querySelector(".current") ?? senses.firstElementChild ?? addRow(form, "senses");
}

function offerSensesToExamples() {
  const ids = [...senses.children].map((sense) => kept(sense).id);
  for (const select of form.querySelectorAll("[data-field=sense]")) {
    const chosen = select.value;
    const options = ids.map((id, n) => new Option(`${form.dataset.sense} ${n + 1}`, id));
    select.replaceChildren(new Option(form.dataset.whole, ""), ...options);
    select.value = ids.includes(chosen) ? chosen : "";
    select.hidden = ids.length < 2;
  }
}

function offerSubtypes(type) {
  const select = field(form, "subtype");
  const names = JSON.parse(type.dataset.typology)[type.value] ?? [];
  select.replaceChildren(select.options[0], ...names.map((name) => new Option(name)));
}

function changed() {
  form.querySelector("#unsaved").hidden = content() === saved;
}

function addEmpty(button) {
  const name = button.dataset.new;
  const language = localStorage.getItem("translation language") ?? "";
  const row = addRow(button.closest("[data-row]"), name, name === "translations" ? { language } : {});
  const fields = [...row.querySelectorAll("input:not([type=checkbox]), textarea")];
  fields.find((control) => !control.value).focus();
}

function addSuggested({ dataset }) {
  const sense = currentSense();
  addRow(sense, dataset.add, JSON.parse(dataset.values)).scrollIntoView({ block: "center" });
  field(sense, "definition").value ||= dataset.definition ?? "";
}

/** The focus moves on to the next control, so that the keyboard keeps its place. */
function remove(row) {
  const follows = (control) => row.compareDocumentPosition(control) === Node.DOCUMENT_POSITION_FOLLOWING;
  const following = controls().filter(follows);
  row.remove();
  following.find((control) => control.checkVisibility())?.focus();
}

function moveUp(row, button) {
  row.after(row.previousElementSibling);
  (row.previousElementSibling ? button : field(row, "definition")).focus();
}

function relate(entry) {
  const row = addRow(form, "relations", { target: entry.id });
  row.querySelector("[data-name]").textContent = entry.headword;
  form.querySelector("#relate").value = "";
  form.querySelector("#relatable").replaceChildren();
  field(row, "type").focus();
  changed();
}

async function save() {
  const body = content();
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken(), "If-Match": `"${form.dataset.version}"` };
  const address = `${form.dataset.api}entries/${form.dataset.id}/`;
  const focused = document.activeElement;
  // Nothing typed from now on could be in what is saved.
  form.inert = true;
  const response = await fetch(address, { method: "PATCH", headers, body }).catch(() => null);
  if (response?.ok) {
    saved = body;
    const open = [...form.querySelectorAll("details")].map((details) => details.open);
    sessionStorage.setItem("just saved", JSON.stringify({ open, place: controls().indexOf(focused) }));
    location.reload();
  } else if (response?.status === 412) {
    saved = body;
    const conflict = document.querySelector("#conflict");
    conflict.elements.document.value = body;
    conflict.elements.csrfmiddlewaretoken.value = csrfToken();
    conflict.submit();
  } else {
    const detail = await response?.json().then((answer) => answer.detail, () => null);
    refusal.textContent = response?.status === 401 ? form.dataset.signedOut : (detail ?? form.dataset.offline);
    refusal.hidden = false;
    form.inert = false;
    focused.focus();
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button?.matches("[data-new], [data-add], [data-remove], [data-up], [data-unfold]")) return;
  const row = button.closest("[data-row]");
  if (button.matches("[data-new]")) addEmpty(button);
  if (button.matches("[data-add]")) addSuggested(button);
  if (button.matches("[data-remove]")) remove(row);
  if (button.matches("[data-up]")) moveUp(row, button);
  if (button.matches("[data-unfold]")) {
    const folded = [...list(form, "examples").children].filter((example) => example.hidden);
    for (const example of folded) example.hidden = false;
    folded[0]?.querySelector("input").focus();
    button.remove();
  }
  offerSensesToExamples();
  changed();
});

form.addEventListener("input", ({ target }) => {
  const row = target.closest("[data-row]");
  if (target.matches("[data-typology]")) offerSubtypes(target);
  if (target.matches("#relate")) offerEntries(form, target.value, relate);
  if (target.matches("[data-field=language]")) localStorage.setItem("translation language", target.value);
  if (target.matches("[list=equivalents]")) offerEquivalents(form, field(row, "language").value, target.value);
  changed();
});

senses.addEventListener("focusin", ({ target }) => {
  for (const sense of senses.children) sense.classList.toggle("current", sense.contains(target));
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  save();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("#relate")) event.preventDefault();
  if ((event.ctrlKey || event.metaKey) && event.key === "s") {
    event.preventDefault();
    if (!form.inert) form.requestSubmit();
  }
});

addEventListener("beforeunload", (event) => {
  if (content() !== saved) event.preventDefault();
});

if (!senses.children.length) addRow(form, "senses");
offerSensesToExamples();
saved = content();

const before = JSON.parse(sessionStorage.getItem("just saved"));
if (before) {
  sessionStorage.removeItem("just saved");
  form.querySelectorAll("details").forEach((details, place) => (details.open = before.open[place]));
  controls()[before.place]?.focus({ preventScroll: true });
  toast(form.dataset.saved);
}
